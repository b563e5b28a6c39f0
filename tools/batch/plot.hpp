// Arranges a sweep's means as a chart.
#pragma once

#include "batch/names.hpp"
#include "common/chart.hpp"

namespace paddock::tools {

/// A panel for each metric, with key number `x_key` on its x axis and a series for each combination
/// of the other keys' values.
Chart make_chart(const Summary& summary, const Names& names, std::size_t x_key);

}  // namespace paddock::tools
