// How a sensor tells the coverage tools its price.
#pragma once

#include <string_view>

namespace paddock::view {

/// A shared channel with one double: the price beside other sensors, which is 1 by default.
inline constexpr std::string_view cost = "cost";

}  // namespace paddock::view
