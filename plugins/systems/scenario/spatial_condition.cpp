#include "spatial_condition.hpp"

#include <paddock/rotation.hpp>

#include "last_step.hpp"

namespace scenario {

Pose3 base_pose(const World& world, Service<Physics3d> physics, Index i) {
  if (physics) return physics->body(i).pose(Multibody::base);
  const Pose pose = world.bodies().pose(i);
  return {{pose.x, pose.y, 0}, about({0, 0, 1}, pose.theta)};
}

SpatialCondition::SpatialCondition(const Condition& condition, Setup& setup, const std::string& key)
    : condition_(condition), key_(key), physics_(setup.service<Physics3d>(Setup::Need::optional)) {
  if (condition.displaced == 0 || (condition.displaced.value_or(0) < 0 && !condition.along))
    throw Error("'displaced' takes a distance above 0; it can be negative only with 'along'",
                key + ".displaced");
  if (!condition.height.empty() && condition.height[0] > condition.height[1])
    throw Error("this range is empty; give [low, high]", key + ".height");
  if (condition.near && !condition.near->object.empty() &&
      condition.near->object == condition.object && condition.site.empty())
    setup.warn("an object's distance to itself never changes; name another object in 'near'",
               key + ".near.object");
  if (has_origins())
    origins_ = setup.state<double>(key + ".origin", to_numbers({}).size(), std::nan(""));
}

void SpatialCondition::check(const World& world) const {
  const auto needs_3d = [&](bool is_given, const char* name) {
    if (!is_given || physics_) return;
    throw Error("this needs 3D physics; set 'world.collision_mode' to mujoco3d", key_ + "." + name);
  };
  needs_3d(!condition_.height.empty(), "height");
  needs_3d(condition_.along == Condition::WorldAxis::z, "along");
  needs_3d(!condition_.site.empty(), "site");

  Index first = nobody;
  bool found = false;
  for_each_subject(world, condition_.object, [&](Index i) {
    if (first == nobody) first = i;
    found = found || find_site(i).has_value();
  });
  if (first == nobody || found) return;
  std::vector<std::string_view> names;
  for (const FrameInfo& frame : physics_->body(first).frames()) names.push_back(frame.name);
  throw Error(fmt::format("none of the watched objects has a site or link {}{}",
                          quote(condition_.site), suggestion(condition_.site, names)),
              key_ + ".site");
}

std::optional<std::size_t> SpatialCondition::find_site(Index i) const {
  if (condition_.site.empty()) return Multibody::base;
  if (!physics_) return std::nullopt;
  const std::span<const FrameInfo> frames = physics_->body(i).frames();
  std::optional<std::size_t> found;
  for (std::size_t k = 0; k < frames.size(); ++k) {
    // A site goes before a link of the same name.
    if (frames[k].name == condition_.site && (!found || frames[k].is_site)) found = k;
  }
  return found;
}

std::optional<Pose3> SpatialCondition::pose_of(const World& world, Index i) {
  if (condition_.site.empty()) return base_pose(world, physics_, i);
  const std::optional<std::size_t> site = sites_.get(world, i, [&] { return find_site(i); });
  if (!site) return std::nullopt;
  return physics_->body(i).pose(*site);
}

void SpatialCondition::note_origins(const World& world) {
  for_each_subject(world, condition_.object, [&](Index i) {
    if (!std::isnan(origins_[i][0])) return;
    if (const std::optional<Pose3> pose = pose_of(world, i))
      std::ranges::copy(to_numbers(*pose), origins_[i].begin());
  });
}

void SpatialCondition::forget_origin(Index i) const {
  if (origins_) std::ranges::fill(origins_[i], std::nan(""));
}

bool SpatialCondition::is_displaced(Vec3 shift) const {
  if (!condition_.displaced) return true;
  const double wanted = *condition_.displaced;
  if (!condition_.along) return length3(shift) + rounding >= wanted;
  const double part =
      std::array{shift.x, shift.y, shift.z}.at(static_cast<std::size_t>(*condition_.along));
  return (wanted > 0 ? part : -part) + rounding >= std::abs(wanted);
}

bool SpatialCondition::is_near(const World& world, Index i, Vec3 position) {
  if (!condition_.near) return true;
  const Near& near = *condition_.near;
  Vec3 point{near.offset[0], near.offset[1], near.offset[2]};
  if (!near.object.empty()) {
    const Index other = others_.get(world, 0, [&] { return world.find(near.object); });
    // Of all the robots that are watched, the one that is named is not near itself.
    if (other == nobody || (other == i && condition_.object.empty() && condition_.site.empty()))
      return false;
    point = point + base_pose(world, physics_, other).position;
  }
  return length3(position - point) <= near.distance + rounding;
}

bool SpatialCondition::holds(const World& world, Index i) {
  const std::optional<Pose3> pose = pose_of(world, i);
  if (!pose || !is_near(world, i, pose->position)) return false;
  const std::vector<double>& height = condition_.height;
  if (!height.empty() && (pose->position.z < height[0] || pose->position.z > height[1]))
    return false;
  if (!has_origins()) return true;
  const Pose3 origin = to_pose(origins_[i]);
  if (!is_displaced(pose->position - origin.position)) return false;
  if (!condition_.rotated) return true;
  const double angle = length3(rotation_vector(pose->rotation * origin.rotation.inverse()));
  return angle + rounding >= *condition_.rotated;
}

}  // namespace scenario
