// `[1,5, 2,5]` is four whole numbers to YAML, and 1.5 and 2.5 to half of the world.
#pragma once

#include "config/document.hpp"

namespace paddock::core {

/// What the writer of a list may have meant, if its commas look like decimal ones.
struct DecimalCommas {
  std::size_t count = 0;  // of numbers
  std::string advice;     // to go after a message
};

/// They look so if some commas have a digit on each side, and others have a space.
std::optional<DecimalCommas> find_decimal_commas(const Node& list);

}  // namespace paddock::core
