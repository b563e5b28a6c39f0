// What a person does in a live renderer.
#pragma once

#include <string_view>

#include "paddock/basics.hpp"

namespace paddock {

struct InputEvent {
  enum class Kind : std::uint8_t {
    key_down,  ///< `name` is the character typed, or one of space, escape, delete, f5, left, right,
               ///< up and down; "alt+" comes before a digit.
    key_up,
    click,   ///< At `position`. `name` is left, middle or right.
    button,  ///< `name` is the button's.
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
  bool with_shift = false;  ///< For a click.
  bool continues = false;   ///< For a drag: the pointer has been held since the last such event.
  std::string_view text;
};

}  // namespace paddock
