// The JSON that the commands print and write.
#pragma once

#include <nlohmann/json.hpp>

namespace paddock::tools {

/// Keys keep the order in which they are given.
using Json = nlohmann::ordered_json;

/// One line of ASCII with its line end, so that no text in it can act on a terminal. Bytes that are
/// not UTF-8 become U+FFFD, a whole number has no ".0", and a number that is not finite is null.
std::string json_line(Json value);

/// Rounds to significant decimal digits, so that 3 × 0.1 is written as 0.3.
double round_to_digits(double number, int digits);

}  // namespace paddock::tools
