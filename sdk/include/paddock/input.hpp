// What a person does in a live renderer.
#pragma once

#include <string_view>

#include "paddock/basics.hpp"

namespace paddock {

struct InputEvent {
  enum class Kind : std::uint8_t {
    key_down,  ///< `name` is the character typed, or one of space, escape, f5, left, right, up and
               ///< down; "alt+" comes before a digit.
    key_up,
    click,   ///< At `position`. `name` is left, middle or right.
    button,  ///< `name` is the button's.
    select,  ///< `object` was picked from the panel's list.
    hover,   ///< The pointer has moved to `position`.
    drag     ///< The frame's handle `name` was dragged to `position`.
  };
  Kind kind = Kind::key_down;
  std::string_view name;
  Vec2 position;
  ObjectId object = nobody;
  bool with_shift = false;  ///< For a click.
};

}  // namespace paddock
