#include <fmt/core.h>

#include <paddock/text.hpp>

#include "common/builtin.hpp"
#include "common/json.hpp"
#include "common/reference.hpp"

namespace paddock::tools {
namespace {

void print_json(std::span<const Installed> plugins) {
  Json rows = Json::array();
  for (const auto& [plugin, library] : plugins) {
    rows.push_back({{"kind", name_of(plugin->kind)},
                    {"name", plugin->name},
                    {"summary", plugin->summary},
                    {"library", library.empty() ? "sim" : library}});
  }
  fmt::print("{}", json_line({{"plugins", rows}}));
}

void print_reference(Host& host, std::span<const Installed> plugins) {
  fmt::print(
      "# Plugin reference\n\n`sim plugin list --markdown` writes this page from the parameter "
      "tables.\n");
  for (const auto& [plugin, library] : plugins) {
    if (plugin->kind == Kind::tool) continue;
    fmt::print("\n## {}/{}\n\n{}.{}\n", name_of(plugin->kind), plugin->name, plugin->summary,
               plugin->aliases.empty() ? "" : fmt::format(" Also named `{}`.", plugin->aliases));
    if (!plugin->params.empty()) fmt::print("\n{}", markdown_table(keys_of(host, *plugin)));
  }
}

void print_lines(std::span<const Installed> plugins) {
  std::size_t width = 0;
  for (const Installed& installed : plugins) width = std::max(width, installed.plugin->name.size());
  for (const auto& [plugin, library] : plugins)
    fmt::print("{:<10}  {:<{}}  {}\n", name_of(plugin->kind), plugin->name, width, plugin->summary);
}

struct List {
  bool json = false, markdown = false;

  static constexpr std::array params{
      param<&List::json>("json", "Print one JSON object"),
      param<&List::markdown>("markdown", "Print a reference page with every parameter")};

  int run(Host& host) const {
    const std::vector<Installed> plugins = load_all(host);
    if (json) print_json(plugins);
    else if (markdown) print_reference(host, plugins);
    else print_lines(plugins);
    return 0;
  }
};

}  // namespace

constexpr Descriptor plugin_list_tool =
    tool<List>("plugin list", "List the plugins that can be found");

}  // namespace paddock::tools
