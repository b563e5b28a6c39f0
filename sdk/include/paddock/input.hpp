// Input events, which describe what a person does in a live renderer.
#pragma once

#include <string_view>

#include "paddock/basics.hpp"

namespace paddock {

/// A key press, a click or another action in a live renderer.
struct InputEvent {
  enum class Kind : std::uint8_t {
    /// A key was pressed. `name` is the character typed, or one of space, escape, delete, f5, left,
    /// right, up and down. A digit may have the prefix "alt+".
    key_down,
    key_up,
    click,   ///< A mouse click at `position`. `name` is left, middle or right.
    button,  ///< The panel's button `name` was pressed.
    select,  ///< `object` was picked from the panel's list.
    hover,   ///< The pointer has moved to `position`.
    drag,    ///< The frame's handle `name` was dragged to `position`.
    seek,    ///< The frame's scrubber was moved to the moment `position.x`.
    enter    ///< `text` was typed into the frame's field `name`.
  };
  Kind kind = Kind::key_down;
  std::string_view name;
  Vec2 position;
  ObjectId object = nobody;
  bool with_shift = false;  ///< True if Shift was held during a click.
  /// True if this continues a drag: the mouse button has been held since the last drag event.
  bool continues = false;
  std::string_view text;
};

}  // namespace paddock
