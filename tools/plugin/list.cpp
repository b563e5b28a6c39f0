#include <fmt/core.h>

#include <paddock/sdk.hpp>
#include <paddock/text.hpp>

#include "common/builtin.hpp"

namespace paddock::tools {
namespace {

struct List {
  bool json = false;

  static constexpr std::array params{param<&List::json>("json", "Print one JSON object")};

  int run(Host& host) const {
    std::vector<PluginInfo> plugins;
    const auto warn = [](std::string_view problem) {
      fmt::print(stderr, "warning: {}\n", problem);
    };
    host.plugins([&](const PluginInfo& plugin) { plugins.push_back(plugin); }, warn);
    std::size_t width = 0;
    for (const PluginInfo& plugin : plugins) width = std::max(width, plugin.name.size());

    std::string rows;
    for (const PluginInfo& plugin : plugins) {
      try {
        const std::string_view kind = name_of(plugin.kind),
                               summary =
                                   host.plugin(fmt::format("{}/{}", kind, plugin.name)).summary;
        rows += json
                    ? fmt::format(R"({}{{"kind":"{}","name":{},"summary":{},"library":{}}})",
                                  rows.empty() ? "" : ",", kind, quote(plugin.name), quote(summary),
                                  quote(plugin.library.empty() ? "sim" : plugin.library))
                    : fmt::format("{:<10}  {:<{}}  {}\n", kind, plugin.name, width, summary);
      } catch (const Error& error) {
        warn(error.what());
      }
    }
    fmt::print("{}", json ? R"({"plugins":[)" + rows + "]}\n" : rows);
    return 0;
  }
};

}  // namespace

constexpr Descriptor plugin_list_tool =
    tool<List>("plugin list", "List the plugins that can be found");

}  // namespace paddock::tools
