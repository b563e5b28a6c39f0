// For the plugins that read numbers from a world's tree themselves.
#pragma once

#include <paddock/tree.hpp>

namespace controllers {

/// The end of a message such as "'kp' takes a number", which says why this value is none.
inline std::string why_not_a_number(const paddock::Node& value) {
  if (!value.is_scalar()) return {};
  std::string given = ", not " + paddock::quote(value.text);
  if (value.quoted && paddock::parse_number(value.text)) return given + "; remove the quotes";
  if (value.text.find(',') == std::string_view::npos) return given;
  return given + "; write a decimal point, or put a list in brackets";
}

}  // namespace controllers
