// What the system `battery` tells other plugins about each robot.
#pragma once

#include <paddock/basics.hpp>

namespace paddock::battery {

/// A channel with one double: the charge in %.
inline constexpr std::string_view level_channel = "battery";
/// A channel with one uint8_t: a `Mode`.
inline constexpr std::string_view mode_channel = "battery_mode";

/// State files hold these numbers.
enum Mode : std::uint8_t {
  working,
  low,         ///< It wants a charger, and drives on meanwhile.
  on_its_way,  ///< Its goal is a charger, and its own goal is its next waypoint.
  charging,
  queued  ///< It stands until a charger is free.
};

}  // namespace paddock::battery
