// For gathering errors. std::max and std::min drop NaN, so a check on what they give would pass.
#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace test {

inline bool has_nan(std::initializer_list<double> values) {
  return std::ranges::any_of(values, [](double value) { return std::isnan(value); });
}

inline double max_or_nan(std::initializer_list<double> values) {
  return has_nan(values) ? std::nan("") : std::max(values);
}

inline double min_or_nan(std::initializer_list<double> values) {
  return has_nan(values) ? std::nan("") : std::min(values);
}

}  // namespace test
