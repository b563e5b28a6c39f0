// A tool's options and help, made from its parameter table.
#pragma once

#include <paddock/sdk.hpp>

namespace paddock::tools {

/// Parses `words` as the tool's options and runs it, or prints its help. Returns the exit status.
int run_tool_with(Host& host, const Descriptor& tool, const std::vector<std::string>& words);

/// Takes every `--plugin-path DIR` out of `words`. It must be known before any tool can be.
std::vector<std::string> take_plugin_folders(std::vector<std::string>& words);

}  // namespace paddock::tools
