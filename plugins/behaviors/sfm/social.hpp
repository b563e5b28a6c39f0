// The force between two walkers, after Moussaid and others (2009).
#pragma once

#include "../crowd/surroundings.hpp"

namespace crowd {

struct SocialParams {
  double lambda_importance = 2, gamma = 0.35, n_angular = 2, n_velocity = 3, safety_radius = 0;

  static constexpr std::array params{
      param<&SocialParams::lambda_importance>("lambda_importance",
                                              "Weight of relative velocity against position")
          .in("s")
          .at_least(0),
      param<&SocialParams::gamma>("gamma", "Scales the reach of the social force").in("m").above(0),
      param<&SocialParams::n_angular>("n_angular", "Narrows the sector in which it sidesteps")
          .at_least(0),
      param<&SocialParams::n_velocity>("n_velocity", "Narrows the sector in which it slows")
          .at_least(0),
      param<&SocialParams::safety_radius>("safety_radius", "Twice this is taken off each distance")
          .in("m")
          .at_least(0)};
};

/// The sum over all neighbours.
Vec2 social_force(const SocialParams& social, Vec2 velocity, std::span<const Neighbor> neighbors);

}  // namespace crowd
