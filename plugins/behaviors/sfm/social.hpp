// The force between two walkers, after Moussaid and others (2009).
#pragma once

#include "../crowd/surroundings.hpp"

namespace crowd {

struct SocialParams {
  double lambda_importance = 2, gamma = 0.35, n_angular = 2, n_velocity = 3, safety_radius = 0;

  static constexpr std::array params{
      param<&SocialParams::lambda_importance>(
          "lambda_importance",
          "Weight of relative velocity, compared with relative position, in the social force")
          .in("s")
          .at_least(0),
      param<&SocialParams::gamma>("gamma", "Scale of the range of the social force")
          .in("m")
          .above(0),
      param<&SocialParams::n_angular>(
          "n_angular", "Higher values narrow the sector in which an agent sidesteps others")
          .at_least(0),
      param<&SocialParams::n_velocity>(
          "n_velocity", "Higher values narrow the sector in which an agent slows down for others")
          .at_least(0),
      param<&SocialParams::safety_radius>(
          "safety_radius",
          "Personal space of an agent; twice this radius is subtracted from each distance")
          .in("m")
          .at_least(0)};
};

/// The sum over all neighbours.
Vec2 social_force(const SocialParams& social, Vec2 velocity, std::span<const Neighbor> neighbors);

}  // namespace crowd
