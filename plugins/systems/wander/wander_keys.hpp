#pragma once

#include <fmt/core.h>

#include <paddock/keys.hpp>

/// Beside any behavior's own keys.
struct WanderKeys {
  static constexpr paddock::Section section = paddock::Section::behavior;
  static constexpr double furthest = 1e8;  // m

  bool wander = false;
  std::array<double, 3> range_low{0, 0, -paddock::pi}, range_high{10, 10, paddock::pi};

  static constexpr std::array params{
      paddock::param<&WanderKeys::wander>("wander",
                                          "Pick a random goal at the start and after each arrival"),
      paddock::param<&WanderKeys::range_low>("range_low",
                                             "Minimum x, y and theta of the random goals")
          .between(-furthest, furthest),
      paddock::param<&WanderKeys::range_high>("range_high",
                                              "Maximum x, y and theta of the random goals")
          .between(-furthest, furthest)};

  /// `uniform(low, high)` is called for x, y and theta in turn.
  template <class Uniform>
  paddock::Pose draw_goal(const Uniform& uniform) const {
    return {uniform(range_low[0], range_high[0]), uniform(range_low[1], range_high[1]),
            uniform(range_low[2], range_high[2])};
  }

  void apply(paddock::KeyReading& reading) const {
    if (!wander) return;
    reading.take_over_goals();
    reading.add_plugin(paddock::Kind::system, "wander", "wander");
    const char* const key =
        reading.source().find("range_low") != nullptr ? "range_low" : "range_high";
    for (std::size_t k = 0; k < range_low.size(); ++k) {
      if (range_low[k] <= range_high[k]) continue;
      reading.messages().error(reading.source().locate(key),
                               fmt::format("'{}' has its lower bound {} above its upper bound {}",
                                           key, range_low[k], range_high[k]));
    }
  }

  void place(paddock::Placement& placement) const {
    if (wander) placement.set_goals(std::array{draw_goal(placement.uniform)});
  }
};
