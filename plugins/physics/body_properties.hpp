// The keys that physics plugins share: mass, friction, gravity and the like.
#pragma once

#include <paddock/keys.hpp>

namespace paddock {

struct WorldPhysicsKeys {
  static constexpr Section section = Section::world;
  double gravity = 9.81, friction = 0.5, restitution = 0, drive_tau = 0;

  using K = WorldPhysicsKeys;
  static constexpr std::array params{
      param<&K::gravity>("gravity", "Acceleration of gravity, for contact physics")
          .in("m/s^2")
          .above(0),
      param<&K::friction>("friction", "Friction coefficient of objects that do not set their own")
          .at_least(0),
      param<&K::restitution>("restitution",
                             "Restitution (bounciness) of objects that do not set their own")
          .between(0, 1),
      param<&K::drive_tau>(
          "drive_tau",
          "Time constant of the drive's lag, for objects that do not set their own 'tau'")
          .in("s")
          .at_least(0)};
};

struct BodyKeys {
  static constexpr Section section = Section::object;
  bool unobstructed = false;
  std::optional<double> mass, friction, restitution, inertia;
  InputFile model_file;

  using K = BodyKeys;
  static constexpr std::array params{
      param<&K::unobstructed>("unobstructed",
                              "The object collides with nothing, and lidars do not see it"),
      param<&K::mass>("mass",
                      "Mass of the object; by default 1 if it has kinematics, and otherwise inf")
          .in("kg")
          .above(0)
          .or_infinite(),
      param<&K::friction>("friction", "Friction coefficient; by default the world's").at_least(0),
      param<&K::restitution>("restitution", "Restitution (bounciness); by default the world's")
          .between(0, 1),
      param<&K::inertia>("inertia", "Moment of inertia about the centroid")
          .in("kg m^2")
          .above(0)
          .or_infinite(),
      param<&K::model_file>(
          "model_file",
          "Model of the body, such as an MJCF or URDF file, for physics plugins that read one")};

  void apply(KeyReading& reading) const {
    if (unobstructed) reading.add_flags(flag::unobstructed);
    if (mass.value_or(infinity) < infinity) reading.make_movable("mass");
  }
};

struct DriveLagKey {
  static constexpr Section section = Section::kinematics;
  std::optional<double> tau;

  static constexpr std::array params{
      param<&DriveLagKey::tau>("tau",
                               "Time constant with which the drive follows its command; by default "
                               "the world's drive_tau")
          .in("s")
          .at_least(0)};
};

/// An object with its physical keys, and the world's where it has none.
struct BodyProperties : ObjectInfo {
  double mass = infinity, friction = 0, restitution = 0;
  std::optional<double> inertia;  ///< If the world gives one.
  double drive_lag = 0;           ///< s
  double gravity = 0;             ///< m/s^2
  std::string model_file;         ///< Perhaps empty.
};

/// Of every object, by index. They hold until `objects_changed` or `reset`.
inline std::vector<BodyProperties> body_properties(const World& world) {
  std::vector<Index> all(world.bodies().size);
  for (Index i = 0; i < all.size(); ++i) all[i] = i;
  const auto defaults = world.keys<WorldPhysicsKeys>();
  KeyRows<BodyKeys> bodies;
  KeyRows<DriveLagKey> drives;
  bodies.update(world, all);
  drives.update(world, all);

  std::vector<BodyProperties> properties;
  properties.reserve(all.size());
  for (const Index i : all) {
    const ObjectInfo object = world.object(i);
    const BodyKeys& own = bodies[i];
    properties.push_back({object, own.mass.value_or(object.layout != nullptr ? 1 : infinity),
                          own.friction.value_or(defaults.friction),
                          own.restitution.value_or(defaults.restitution), own.inertia,
                          drives[i].tau.value_or(defaults.drive_tau), defaults.gravity,
                          own.model_file});
  }
  return properties;
}

}  // namespace paddock
