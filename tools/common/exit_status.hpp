// What `sim` exits with. docs/reference/commands.md has the table.
#pragma once

namespace paddock::tools::exit_status {

inline constexpr int success = 0;
inline constexpr int check_failed = 1;
inline constexpr int bad_input = 2;
/// Plus the signal's number, as a shell reports a process that a signal has killed.
inline constexpr int interrupted = 128;

}  // namespace paddock::tools::exit_status
