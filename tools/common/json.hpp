// Numbers as JSON. Text goes through `paddock::quote`.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <span>
#include <string>

namespace paddock::tools {

/// The shortest text that reads back as the same number; null if it is not finite.
template <class T>
void append_json(std::string& out, T number) {
  if (!std::isfinite(static_cast<double>(number))) {
    out += "null";
    return;
  }
  std::array<char, 32> text{};
  out.append(text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr);
}

template <class T>
void append_json(std::string& out, std::span<T> numbers) {
  out += '[';
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (i > 0) out += ',';
    append_json(out, numbers[i]);
  }
  out += ']';
}

}  // namespace paddock::tools
