// Opt-in: a base for the controllers and sensors of 3D robots.
//
//   struct Wave : paddock::MultibodyPlugin {
//     std::size_t motor = 0;
//     void build(paddock::Setup& setup) {
//       connect(setup, "acme.wave");
//       motor = find_actuator("wrist", "actuator");
//       claim(motor);
//     }
//     void control(const paddock::Control& c) const {
//       for (std::size_t i = 0; i < c.size; ++i) body(c, i).set_control(motor, std::sin(time(c)));
//     }
//   };
#pragma once

#include "paddock/physics3d.hpp"
#include "paddock/plugin.hpp"

namespace paddock {

/// Returns the index of the joint, camera or other item with this name. If there is none, it throws
/// an error at the parameter `key`. `owner` names the model in the message.
template <class Info>
std::size_t find_named(std::span<const Info> all, std::string_view owner, std::string_view what,
                       std::string_view name, const std::string& key) {
  std::string names;
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (all[k].name == name) return k;
    if (!all[k].name.empty()) names.append(names.empty() ? "" : ", ").append(all[k].name);
  }
  throw Error(std::string(owner) + " has no " + std::string(what) + " '" + std::string(name) +
                  "'; it has " + (names.empty() ? "none" : names),
              key);
}

/// Finds a frame as `find_named` does. A site is preferred to a link of the same name.
inline std::size_t find_frame(const Multibody& body, std::string_view owner, std::string_view name,
                              const std::string& key) {
  const std::span<const FrameInfo> frames = body.frames();
  for (std::size_t k = 0; k < frames.size(); ++k) {
    if (frames[k].is_site && frames[k].name == name) return k;
  }
  return find_named(frames, owner, "site or link", name, key);
}

/// A base class for a controller or a sensor of 3D robots. All objects of its batch have the same
/// model, so indices found in `build` are valid for all of them. If your plugin has its own `reset`
/// or `objects_changed`, that hook must call the one here.
class MultibodyPlugin {
 public:
  static constexpr std::string_view batched_by =
      "model_file,attach,rail,base,home,motors,scale,door,person";

  void reset(World& /*world*/) { follow_members(); }
  void objects_changed(World& /*world*/) { follow_members(); }

 protected:
  /// Connects to the 3D physics. Call it first in `build`. `name` is the plugin's name, for
  /// messages.
  void connect(Setup& setup, std::string_view name) {
    world_ = &setup.world();
    members_ = &setup.members();
    name_ = name;
    follow_members();
  }

  Physics3d& physics() const { return *physics_; }
  /// Returns the body of the batch's first object. All its objects have the same names and limits.
  const Multibody& model() const { return *bodies_.front(); }
  Multibody& body(std::size_t row) const { return *bodies_[row]; }
  Multibody& body(Rows chunk, std::size_t i) const { return *bodies_[chunk.first_row + i]; }

  /// Returns the number of sub-steps since the episode began.
  std::uint64_t tick(const Control& control) const {
    return control.world.clock().step * physics_->substeps() + control.substep;
  }
  /// Returns the time at which this sub-step begins, in s.
  double time(const Control& control) const {
    return static_cast<double>(tick(control)) * control.dt;
  }
  /// Returns whether a task that runs at `rate` Hz, starting at time 0, is due in this sub-step.
  bool is_due(const Control& control, double rate) const {
    constexpr double rounding = 1e-6;  // in periods
    const double now = time(control) * rate + rounding;
    return tick(control) == 0 || std::floor(now) != std::floor(now - control.dt * rate);
  }

  // For `build`. Each throws, at the line of the parameter `key`, if the model has no such thing.

  std::size_t find_joint(std::string_view name, const std::string& key) const {
    return find_named(model().joints(), model_name(), "joint", name, key);
  }
  std::size_t find_actuator(std::string_view name, const std::string& key) const {
    return find_named(model().actuators(), model_name(), "actuator", name, key);
  }
  std::size_t find_frame(std::string_view name, const std::string& key) const {
    return paddock::find_frame(model(), model_name(), name, key);
  }
  /// Returns the model's file, or the first object's name if there is no file.
  std::string model_name() const {
    return std::string(model().file().empty() ? world_->object(members_->front()).name
                                              : model().file());
  }

  /// Makes this plugin the only owner of an actuator. Throws if another plugin owns it.
  void claim(std::size_t actuator) {
    claimed_.push_back(actuator);
    for (const Index object : *members_) physics_->claim(object, actuator, this, name_);
  }
  /// Turns on the computation that `Multibody::wrench` and `Multibody::specific_force` need.
  void track_forces() {
    tracks_forces_ = true;
    physics_->track_forces();
  }

 private:
  void follow_members() {
    physics_ = world_->service<Physics3d>();  // an edit may have replaced it
    if (physics_ == nullptr)
      throw Error("it needs 3D physics; name that in 'world.collision_mode'", "name");
    bodies_.clear();
    for (const Index object : *members_) {
      bodies_.push_back(&physics_->body(object));
      for (const std::size_t actuator : claimed_) physics_->claim(object, actuator, this, name_);
    }
    if (tracks_forces_) physics_->track_forces();
  }

  Physics3d* physics_ = nullptr;
  const World* world_ = nullptr;
  const std::span<const Index>* members_ = nullptr;
  std::string name_;
  std::vector<Multibody*> bodies_;
  std::vector<std::size_t> claimed_;
  bool tracks_forces_ = false;
};

}  // namespace paddock
