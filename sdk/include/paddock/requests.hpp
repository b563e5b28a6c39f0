// Requests, which change a running world. `World` has short cuts such as `set_pose` for some of
// them.
#pragma once

#include <string_view>

#include "paddock/basics.hpp"

namespace paddock {

/// A change that is carried out between two steps, in the order of posting. `spawn`, `remove` and
/// `set` take time in proportion to the world's size. The other kinds only write a few numbers.
struct Request {
  /// State files hold these numbers, so new kinds go at the end.
  enum class Kind : std::uint8_t {
    drive,     ///< `values` is the object's command for one step, in place of its behavior's.
    teleport,  ///< `values` is the new state: x, y, theta and perhaps more.
    /// `values` holds x, y and theta (or NaN) for each waypoint. If it is empty, the goal is
    /// cleared.
    set_goals,
    spawn,  ///< `text` is YAML with `robot` or `obstacle` sections, as in a world file.
    remove,
    /// `text` is a YAML mapping from dotted paths to values, such as "{behavior.loop: true}". A
    /// path names a key of the object, unless it begins with `world.`, `gui.` or `plugins.`.
    set,
    set_last_command,  ///< `values` takes the place of the object's last command.
    set_limits,        ///< `values` holds `vel_min`, then `vel_max`, then `acce`.
    set_color,         ///< `values` holds red, green, blue and opacity.
    write              ///< `values` becomes the object's row of the target channel named `text`.
  };

  Kind kind = Kind::drive;
  ObjectId object = nobody;
  std::span<const double> values;
  std::string_view text;
};

}  // namespace paddock
