#pragma once

#include <paddock/tree.hpp>

namespace irsim {

/// Reads any of Matplotlib's ways to write a colour as text, but for its xkcd names.
void read_matplotlib_color(paddock::ColorName& name);

}  // namespace irsim
