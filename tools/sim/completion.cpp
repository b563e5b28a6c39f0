#include "sim/completion.hpp"

#include <fmt/format.h>

#include <paddock/text.hpp>
#include <set>

namespace paddock::tools {
namespace {

using Candidates = std::set<std::string>;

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
  if (previous == "--render") return add_plugins(host, Kind::renderer, candidates);
  if (previous == "--planner") return add_plugins(host, Kind::planner, candidates);
  if (words.back().starts_with('-')) candidates = {"--help", "--plugin-path"};
  else if (tool.name == "plugin show") add_plugins(host, std::nullopt, candidates);
  host.describe(tool, [&](const ParamInfo& info) {
    std::string option = "--" + std::string(info.name);
    std::ranges::replace(option, '_', '-');
    if (!info.param->is_positional && words.back().starts_with('-')) candidates.insert(option);
    if (*info.param->choices == '\0' ||
        (info.param->is_positional ? words.size() > 1 : previous != option))
      return;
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
