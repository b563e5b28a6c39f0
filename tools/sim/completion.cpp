#include "sim/completion.hpp"

#include <fmt/format.h>

#include <paddock/text.hpp>
#include <set>

namespace paddock::tools {
namespace {

using Candidates = std::set<std::string>;

/// Without a kind, all but the tools.
void add_plugins(const Host& host, std::optional<Kind> kind, Candidates& candidates) {
  host.plugins(
      [&](const PluginInfo& plugin) {
        if (kind ? plugin.kind == *kind : plugin.kind != Kind::tool)
          candidates.emplace(plugin.name);
      },
      {});
}

/// `words` are those after the tool's name.
void add_arguments(Host& host, const Descriptor& tool, std::span<const std::string> words,
                   Candidates& candidates) {
  const std::string previous = words.size() > 1 ? words[words.size() - 2] : "";
  if (previous == "--render" || previous == "--planner") {
    add_plugins(host, previous == "--render" ? Kind::renderer : Kind::planner, candidates);
    return;
  }
  const bool wants_option = words.back().starts_with('-');
  if (wants_option) candidates = {"--help", "--plugin-path"};
  else if (tool.name == "plugin show") add_plugins(host, std::nullopt, candidates);
  host.describe(tool, [&](const ParamInfo& info) {
    std::string option = "--" + std::string(info.name);
    std::ranges::replace(option, '_', '-');
    if (!info.param->is_positional && wants_option) candidates.insert(option);
    const bool wants_its_value = info.param->is_positional ? words.size() == 1 : previous == option;
    if (!wants_its_value || *info.param->choices == '\0') return;
    for (const std::string_view choice : split(info.param->choices, ' '))
      candidates.emplace(choice);
  });
}

}  // namespace

void print_completions(Host& host, std::span<const std::string> words) {
  if (words.empty()) return;
  Candidates tools, candidates;
  add_plugins(host, Kind::tool, tools);
  for (const std::string& tool : tools) {
    const std::vector<std::string_view> name = split(tool, ' ');
    const std::size_t typed = std::min(name.size(), words.size() - 1);
    if (!std::ranges::equal(std::span(name).first(typed), words.first(typed))) continue;
    if (typed < name.size()) candidates.emplace(name[typed]);
    else add_arguments(host, host.plugin("tool/" + tool), words.subspan(typed), candidates);
  }
  for (const std::string& candidate : candidates) {
    if (candidate.starts_with(words.back())) fmt::print("{}\n", candidate);
  }
}

}  // namespace paddock::tools
