#pragma once

#include "convex.hpp"

namespace contact {

/// What doesn't change about a body.
struct Material {
  /// Null for what never moves and is not a single convex piece: that is met wall by wall.
  std::shared_ptr<const Hull> hull;
  double reach = 0;                              // the hull's
  Vec2 centroid;                                 // in the body frame
  double inverse_mass = 0, inverse_inertia = 0;  // 0 for what can't be moved
  double friction = 0, restitution = 0;
  double grip = 0;       // N: friction times weight
  double drive_lag = 0;  // s
  const Layout* layout = nullptr;
  bool driven = false, passive = false;  // neither, for what never moves
  bool takes_part = false;               // it is not `unobstructed`
  bool is_disc = false;
  std::size_t first_point = 0;  // in the arrays of placed points
};

/// A body while it is being parted from others.
struct Body {
  Vec2 center, heading{1, 0};
  double theta = 0;
  Pose start;  // of this part of the step
  bool is_held = false, is_in_heap = false;
  double travel = 0;      // m that its outline has been moved by, at most
  double placed_at = -1;  // `travel` when its points were last placed
  Vec2 shift;             // what pushes have done in this step
  double turn = 0;
  Vec2 velocity;  // before any push
  double spin = 0;

  // The normals of what won't give way to it in this pass, and their friction.
  std::array<Vec2, 2> blocks;
  std::array<double, 2> block_friction{};
  std::uint32_t block_count = 0;
  std::uint32_t rank = 0;                        // in a jam, it gives way to bodies of a lower rank
  std::uint64_t visit = 0;                       // the last search of `load_ahead` that reached it
  std::uint32_t first_link = 0, link_count = 0;  // the pairs that it is in
};

}  // namespace contact
