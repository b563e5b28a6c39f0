// The part of a condition that is about where an object, or a site of it, is in three dimensions.
#pragma once

#include <paddock/physics3d.hpp>

#include "keys.hpp"
#include "names.hpp"

namespace scenario {

/// Of an object's base. Without 3D physics, it lies upright at z = 0.
Pose3 base_pose(const World& world, Service<Physics3d> physics, Index i);

class SpatialCondition {
 public:
  /// `key` is the condition's place in the parameters.
  SpatialCondition(const Condition& condition, Setup& setup, const std::string& key);

  /// Throws if there are watched objects, and none has the site.
  void check(const World& world) const;
  /// Whether it compares with where objects were, and so needs `note_origins`.
  bool has_origins() const { return condition_.displaced || condition_.rotated; }
  /// Notes where those objects are that have no origin yet.
  void note_origins(const World& world);
  void forget_origin(Index i) const;
  bool holds(const World& world, Index i);

 private:
  std::optional<std::size_t> find_site(Index i) const;
  /// Nothing if the object lacks the site.
  std::optional<Pose3> pose_of(const World& world, Index i);
  bool is_displaced(Vec3 shift) const;
  bool is_near(const World& world, Index i, Vec3 position);

  const Condition& condition_;
  std::string key_;
  Service<Physics3d> physics_;  // none in a 2D world
  Channel<double> origins_;     // a pose for each object, or NaN
  ObjectCache<std::optional<std::size_t>> sites_;
  ObjectCache<Index> others_;  // the object of `near`
};

}  // namespace scenario
