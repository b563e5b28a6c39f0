// Running the program gnuplot.
#pragma once

#include <string>

namespace paddock::tools {

/// Any text as a string in a script. gnuplot runs what stands between backquotes and expands macros
/// before it reads escapes, so each byte is written as an escape.
std::string gnuplot_string(std::string_view text);

/// Gives what the script writes to standard output. The user's own settings are not read.
std::string run_gnuplot(std::string_view script);

}  // namespace paddock::tools
