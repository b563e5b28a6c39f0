// Opt-in: the service that casts rays in three dimensions, for cameras, lidars and coverage. It
// serves any world: flat shapes and maps are extruded, and 3D physics gives its bodies' solids.
//
//   void build(paddock::Setup& setup) { rays = setup.service<paddock::Rays3d>(); }
//
//   const paddock::RayScene& scene = rays->scene(paddock::Surfaces::collisions);
//   scene.cast({.pose = scene.pose(self), .directions = directions, .filter = {self}},
//   {distances});
#pragma once

#include <optional>

#include "paddock/error.hpp"
#include "paddock/space.hpp"

namespace paddock {

/// Which surfaces rays hit. Models and scenes have both kinds, but an `unobstructed` object has
/// only visuals.
enum class Surfaces { collisions, visuals };

/// What rays pass through.
struct RayFilter {
  Index ignore = nobody;
  /// If this is set, only this one of the ignored object's `Multibody::parts` is ignored. A ray
  /// that starts inside another part still leaves that part.
  std::optional<std::size_t> housing;
  Flags skip = 0;  ///< Objects with any of these flags are skipped: robot, obstacle, map, fixed.
};

/// Rays from one point.
struct RayBundle {
  Pose3 pose;
  /// The directions, in the frame of `pose`. Casting is fastest if neighbours in the table point
  /// nearly the same way. Distances are in multiples of a direction's length, which need not be 1.
  Table<const Float3> directions;
  double range = infinity;
  RayFilter filter;
  bool with_shadows = false;  ///< If true, `RayHits::colors` includes shadows.
};

/// Receives the results, one item per ray and row after row. Leave empty the spans that you don't
/// need.
struct RayHits {
  std::span<float> distances;  ///< The distance to the hit, or infinity for a miss.
  std::span<Index> objects;    ///< The object hit, or `nobody` for a miss or the floor.
  /// The outward unit normal at the hit, in the world frame. It is zero for a miss.
  std::span<Float3> normals;
  /// The lit colour at the hit, as red, green and blue for each ray. Only for `Surfaces::visuals`.
  std::span<std::uint8_t> colors;
};

/// The world at one moment. Any thread may use it.
class RayScene {
 public:
  /// Casts the rays. A large bundle is split among the world's threads, and the results don't
  /// depend on the number of threads.
  virtual void cast(const RayBundle& rays, const RayHits& hits) const noexcept = 0;
  /// Returns the pose of one of an object's `Multibody::frames`. Frame 0 is the base, or the middle
  /// of an extruded shape.
  virtual Pose3 pose(Index object, std::size_t frame = 0) const noexcept = 0;
  /// Returns the height in m of an extruded shape, or of a model in its starting pose.
  virtual double height(Index object) const noexcept = 0;
  /// Visits an object's solids, with their poses in the world.
  virtual void solids(Index object, FunctionRef<void(const Solid&)> visit) const noexcept = 0;

 protected:
  ~RayScene() = default;
};

/// The service that provides a `RayScene` of the current world.
class Rays3d {
 public:
  static constexpr std::string_view service_name = "paddock.rays3d";

  /// Returns the current scene, which is valid until anything moves. Call it once in each hook, on
  /// any thread. The service does no work until this is called.
  const RayScene& scene(Surfaces surfaces) {
    return *detail::checked([&](Faults& faults) { return try_scene(surfaces, faults); });
  }

 protected:
  ~Rays3d() = default;
  virtual const RayScene* try_scene(Surfaces surfaces, Faults& faults) noexcept = 0;
};

}  // namespace paddock
