// Opt-in: the engine's service that tells how near bodies came to each other between two steps.
#pragma once

#include "paddock/geometry.hpp"

namespace paddock {

/// The motion of one step. Each body slid and turned evenly from its start to its current pose.
struct Moves {
  std::span<const Pose> starts;  ///< The start of each body that can move.
  double longest = 0;            ///< No point of any body has gone further than this, in m.
};

/// The service that finds the smallest gap between bodies during a step.
class Approaches {
 public:
  static constexpr std::string_view service_name = "paddock.approaches";

  /// Returns what came nearest to `object` during the moves, if anything came nearer than `limit`.
  /// Between the start and the end of the moves, the distance is accurate to a micrometre, or to
  /// 0.1 mm if a body turns.
  virtual Clearance closest_approach(Index object, const Moves& moves, double limit,
                                     Filter filter) const noexcept = 0;

 protected:
  ~Approaches() = default;
};

}  // namespace paddock
