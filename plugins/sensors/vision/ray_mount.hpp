// Where a sensor that casts rays in 3D sits on its object, and what its rays pass through.
#pragma once

#include <paddock/multibody_plugin.hpp>
#include <paddock/rays3d.hpp>
#include <paddock/rotation.hpp>

#include "../sensor_filter.hpp"

namespace sensors3d {

using namespace paddock;

struct RayMountKeys {
  std::string site;
  std::optional<std::array<double, 3>> pos, rpy;

  bool is_given() const { return !site.empty() || pos || rpy; }

  using K = RayMountKeys;
  static constexpr std::array params{
      param<&K::site>("site",
                      "The site or link that the sensor is mounted on; by default the base"),
      param<&K::pos>("pos",
                     "Sensor position relative to its site, or to the bottom of a plain shape; by "
                     "default the middle")
          .in("m"),
      param<&K::rpy>(
          "rpy",
          "Roll, pitch and yaw of the sensor relative to its site; with all 0, it looks along x")
          .in("rad")};
};

class RayMount {
 public:
  /// Only 3D physics sets `model_digest`, so a 2D world's lidars stay in one batch.
  static constexpr std::string_view batched_by =
      "model_digest,attach,rail,base,home,scale,door,person";

  /// With a `camera` of the model, the keys count from that. Gives it, or null if none is named.
  const CameraInfo* build(Setup& setup, const RayMountKeys& keys, const std::string& camera = {}) {
    rays_ = setup.service<Rays3d>();
    filter_.build(setup);
    const auto [x, y, z] = keys.pos.value_or(std::array<double, 3>{});
    offset_ = {{x, y, z}, from_rpy(keys.rpy.value_or(std::array<double, 3>{}))};
    if (!camera.empty() && !keys.site.empty())
      throw Error("give a 'site' or a 'camera', but not both", "site");

    auto* const physics = setup.world().service<Physics3d>();
    const Index first = setup.members().front();
    const bool is_model = physics != nullptr && !physics->body(first).parts().empty();
    if (!is_model && keys.site.empty() && camera.empty()) {
      counts_from_foot_ = keys.pos.has_value();
      return nullptr;
    }
    if (physics == nullptr) {
      throw Error(
          "sites and cameras are parts of 3D models; choose 3D physics (mujoco3d) in "
          "'world.collision_mode', or give 'pos'",
          camera.empty() ? "site" : "camera");
    }
    const Multibody& body = physics->body(first);
    const std::string_view owner =
        body.file().empty() ? setup.world().object(first).name : body.file();
    const CameraInfo* found = nullptr;
    if (!keys.site.empty()) frame_ = find_frame(body, owner, keys.site, "site");
    if (!camera.empty()) {
      found = &body.cameras()[find_named(body.cameras(), owner, "camera", camera, "camera")];
      frame_ = found->frame;
      offset_ = found->camera.pose * offset_;
    }
    if (keys.site.empty() && camera.empty() && !keys.pos) offset_.position = body.bounds().middle();
    else housing_ = body.frames()[frame_].part;
    return found;
  }

  /// Turns and moves it further, in its own frame.
  void shift(const Pose3& by) { offset_ = offset_ * by; }
  const RayScene& scene(Surfaces surfaces) const { return rays_->scene(surfaces); }
  std::optional<std::size_t> housing() const { return housing_; }

  /// With the pose and the filter of the chunk's sensor i.
  RayBundle bundle(const Sensors& sensors, const RayScene& scene, std::size_t i) const {
    const Filter flat = filter_.of(sensors, i);
    Pose3 offset = offset_;
    if (counts_from_foot_) offset.position.z -= scene.height(flat.ignore) / 2;
    return {.pose = scene.pose(flat.ignore, frame_) * offset,
            .filter = {flat.ignore, housing_, static_cast<Flags>(flat.skip & ~flag::unobstructed)}};
  }

 private:
  Service<Rays3d> rays_;
  SensorFilter filter_;
  std::size_t frame_ = Multibody::base;
  std::optional<std::size_t> housing_;
  Pose3 offset_;
  bool counts_from_foot_ = false;  // of a plain shape, whose base is its middle
};

}  // namespace sensors3d
