// A sweep's summary as a table for a paper or a README.
#pragma once

#include "batch/comparison.hpp"

namespace paddock::tools {

std::string as_markdown(const Summary& summary, const Names& names, const Comparison& comparison);
/// It needs the package booktabs.
std::string as_latex(const Summary& summary, const Names& names, const Comparison& comparison);

}  // namespace paddock::tools
