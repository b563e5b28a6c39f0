#include "common/reference.hpp"

#include <fmt/core.h>

namespace paddock::tools {
namespace {

Key to_key(const ParamInfo& info) {
  return {info.param, std::string(info.name), std::string(info.type),
          std::string(info.default_value), std::string(info.range)};
}

std::string markdown_cell(std::string_view text) {
  std::string cell;
  for (const char letter : text) {
    if (letter == '|' || letter == '<' || letter == '*') cell += '\\';
    cell += letter == '\n' ? ' ' : letter;
  }
  return cell;
}

}  // namespace

std::string Key::takes() const {
  return type + (range.empty() ? "" : " " + range) +
         (*param->unit == '\0' ? "" : fmt::format(", in {}", param->unit));
}

Keys keys_of(Host& host, const Descriptor& plugin) {
  Keys keys;
  host.describe(plugin, [&](const ParamInfo& info) { keys.push_back(to_key(info)); });
  return keys;
}

std::map<std::string, Keys, std::less<>> engine_keys(Host& host) {
  std::map<std::string, Keys, std::less<>> tables;
  host.describe_keys([&](std::string_view table, const ParamInfo& info) {
    tables[std::string(table)].push_back(to_key(info));
  });
  return tables;
}

std::vector<Installed> load_all(Host& host) {
  const auto warn = [](std::string_view problem) { fmt::print(stderr, "warning: {}\n", problem); };
  std::vector<PluginInfo> listed;
  host.plugins([&](const PluginInfo& plugin) { listed.push_back(plugin); }, warn);
  std::vector<Installed> plugins;
  for (const PluginInfo& plugin : listed) {
    try {
      plugins.push_back({&host.plugin(fmt::format("{}/{}", name_of(plugin.kind), plugin.name)),
                         std::string(plugin.library)});
    } catch (const Error& error) {
      warn(error.what());
    }
  }
  return plugins;
}

std::string markdown_table(const Keys& keys) {
  std::string table = "| Key | Takes | Default | Meaning |\n|---|---|---|---|\n";
  for (const Key& key : keys) {
    table += fmt::format("| `{}` | {} | {} | {} |\n", key.name, markdown_cell(key.takes()),
                         key.param->is_required ? "required" : markdown_cell(key.default_value),
                         markdown_cell(key.param->help));
  }
  return table;
}

}  // namespace paddock::tools
