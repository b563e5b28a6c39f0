#include "common/json.hpp"

#include <fmt/core.h>

#include <paddock/text.hpp>

namespace paddock::tools {
namespace {

/// Some readers of JSON tell 3.0 from 3, and take only the latter as a count.
void drop_zero_fractions(Json& value) {
  constexpr double largest_exact_integer = 0x1p53;
  if (value.is_structured()) {
    for (Json& item : value) drop_zero_fractions(item);
  } else if (value.is_number_float()) {
    const double number = value;
    if (number == std::trunc(number) && std::abs(number) <= largest_exact_integer)
      value = static_cast<std::int64_t>(number);
  }
}

}  // namespace

std::string json_line(Json value) {
  constexpr int on_one_line = -1;
  constexpr bool ensure_ascii = true;
  drop_zero_fractions(value);
  return value.dump(on_one_line, ' ', ensure_ascii, Json::error_handler_t::replace) + '\n';
}

double round_to_digits(double number, int digits) {
  return parse_number(fmt::format("{:.{}g}", number, digits)).value_or(number);
}

}  // namespace paddock::tools
