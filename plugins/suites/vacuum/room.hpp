// What the system `vacuum`, its behaviors and its tool know of each other.
#pragma once

#include "plan.hpp"

namespace vacuum {

/// What the system `vacuum` tells the behaviors.
class Room {
 public:
  static constexpr std::string_view service_name = "paddock.vacuum";

  virtual const Plan& plan() const noexcept = 0;
  /// Not zero on each tile with trash.
  virtual std::span<const std::uint8_t> trash() const noexcept = 0;
  /// Rises when walls change or trash is added or taken by hand.
  virtual std::int32_t version() const noexcept = 0;

 protected:
  ~Room() = default;
};

/// The behaviors that the mode button and `sim vacuum compare` go through.
struct Mode {
  std::string_view name;
  int range = -1;  // if it has one

  std::string label() const {
    return std::string(name) + (range < 0 ? "" : ' ' + std::to_string(range));
  }
  std::string setting() const {
    return std::string("{name: ").append(name) +
           (range < 0 ? "" : std::string(", range: ") + std::to_string(range)) + '}';
  }
};
inline constexpr std::array<Mode, 6> modes{
    {{"bump"}, {"vision", 2}, {"vision", 4}, {"explore", 0}, {"explore", 4}, {"full"}}};
/// A behavior's shared channel: its name's first place in `modes`, and its range.
inline constexpr std::string_view mode_channel = "vacuum_mode";

}  // namespace vacuum
