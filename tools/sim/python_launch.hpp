// Plugins that are written in Python need an interpreter, so the command then runs inside one.
#pragma once

#include <span>
#include <string>

namespace paddock::tools {

/// Replaces this process by `python -m paddock WORDS`. It throws if there is no such Python.
[[noreturn]] void run_in_python(std::span<const std::string> words);

}  // namespace paddock::tools
