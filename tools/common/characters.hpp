#pragma once

#include <algorithm>
#include <string_view>

namespace paddock::tools {

/// Changes only the letters of ASCII, in any locale.
constexpr char upper(char letter) {
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

/// Of UTF-8 text, in which the later bytes of a character are 10xxxxxx.
inline std::ptrdiff_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0b1100'0000) != 0b1000'0000; });
}

}  // namespace paddock::tools
