// The command tree. Every command is a tool plugin named "GROUP TOOL", or a top-level verb.
#include "sim/commands.hpp"

#include <fmt/format.h>

#include <csignal>
#include <map>
#include <paddock/engine.hpp>
#include <paddock/text.hpp>

#include "common/builtin.hpp"
#include "common/exit_status.hpp"
#include "sim/command_line.hpp"
#include "sim/completion.hpp"
#include "sim/python_launch.hpp"

namespace paddock::tools {
namespace {

/// Each group's tools. A top-level verb is a group with one nameless tool.
using Tree = std::map<std::string_view, std::vector<std::string_view>>;

Tree find_tools(const Host& host) {
  Tree tree;
  host.plugins(
      [&](const PluginInfo& plugin) {
        if (plugin.kind != Kind::tool) return;
        const std::size_t space = plugin.name.find(' ');
        tree[plugin.name.substr(0, space)].push_back(
            space == std::string_view::npos ? "" : plugin.name.substr(space + 1));
      },
      {});
  return tree;
}

std::string summary_of(Host& host, const std::string& tool) {
  try {
    return std::string(host.plugin("tool/" + tool).summary);
  } catch (const Error& error) {
    return error.what();
  }
}

std::string overview(Host& host, const Tree& tree) {
  std::string verbs, groups;
  for (const auto& [group, tools] : tree) {
    if (tools.front().empty())
      verbs += fmt::format("  {:<10}{}\n", group, summary_of(host, std::string(group)));
    else groups += fmt::format("  {:<10}{}\n", group, fmt::join(tools, ", "));
  }
  return fmt::format(
      "Paddock, a multi-robot simulator in 2D and 3D.\n\n"
      "Usage: sim COMMAND [ARGUMENTS]\n"
      "       sim GROUP TOOL [ARGUMENTS]\n\n"
      "Commands:\n{}\n"
      "Groups:\n{}\n"
      "--help after a command, group or tool describes it. --version prints the version.\n"
      "--plugin-path PATH also loads plugins from a folder, a library or a Python file.\n",
      verbs, groups);
}

std::string group_help(Host& host, std::string_view group,
                       std::span<const std::string_view> tools) {
  std::string text = fmt::format("Usage: sim {} TOOL [ARGUMENTS]\n\nTools:\n", group);
  for (const std::string_view tool : tools)
    text += fmt::format("  {:<10}{}\n", tool, summary_of(host, fmt::format("{} {}", group, tool)));
  return text;
}

/// Answers a command line that stops short of naming a tool. `word` is where one was expected.
int explain(const std::string& help, const std::string* word,
            std::span<const std::string_view> known) {
  if (word != nullptr && (*word == "--help" || *word == "-h" || *word == "help")) {
    fmt::print("{}", help);
    return 0;
  }
  if (word != nullptr) {
    const std::string_view nearest = nearest_word(*word, known);
    fmt::print(stderr, "sim: error: unknown command {}{}\n\n", quote(*word),
               nearest.empty() ? "" : fmt::format("; did you mean '{}'?", nearest));
  }
  fmt::print(stderr, "{}", help);
  return exit_status::bad_input;
}

/// It takes --plugin-path out of `words`.
std::unique_ptr<Host> host_for(std::vector<std::string>& words) {
  const std::vector<std::string> all = words, paths = take_plugin_folders(words);
  const bool is_completing = !words.empty() && words[0] == "--complete";
  std::vector<std::string_view> folders;
  for (const std::string& path : paths) {
    if (!path.ends_with(".py")) folders.push_back(path);
    else if (!is_completing) run_in_python(all);
  }
  return make_host(folders);
}

int dispatch(std::vector<std::string> words, Host* host) {
  const std::unique_ptr<Host> own = host == nullptr ? host_for(words) : nullptr;
  if (own) host = own.get();
  for (const Descriptor* tool : builtin_tools) host->add(*tool);
  if (words.size() == 1 && words[0] == "--version") {
    fmt::print("sim (Paddock) {}\n", host->version());
    return 0;
  }

  if (!words.empty() && words[0] == "--complete") {
    print_completions(*host, std::span(words).subspan(1));
    return 0;
  }
  const Tree tree = find_tools(*host);
  const auto group = words.empty() ? tree.end() : tree.find(words[0]);
  if (group == tree.end()) {
    std::vector<std::string_view> names;
    for (const auto& [name, tools] : tree) names.push_back(name);
    return explain(overview(*host, tree), words.empty() ? nullptr : words.data(), names);
  }
  const std::vector<std::string_view>& tools = group->second;
  if (words.size() > 1 && !words[1].empty() && std::ranges::find(tools, words[1]) != tools.end()) {
    return run_tool_with(*host, host->plugin("tool/" + words[0] + " " + words[1]),
                         {words.begin() + 2, words.end()});
  }
  if (tools.front().empty())
    return run_tool_with(*host, host->plugin("tool/" + words[0]), {words.begin() + 1, words.end()});
  return explain(group_help(*host, words[0], tools), words.size() > 1 ? &words[1] : nullptr, tools);
}

}  // namespace
}  // namespace paddock::tools

int paddock_main(int argc, char** argv, paddock::Host* host) {
  // A file size limit is then an ordinary write error.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    const int status = paddock::tools::dispatch({argv + 1, argv + argc}, host);
    if (std::fflush(stdout) != 0) throw paddock::Error("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    const std::string_view message = error.what();
    const bool labelled = message.find("error: ") != std::string_view::npos;
    static_cast<void>(std::fprintf(stderr, "%s%s\n", labelled ? "" : "sim: error: ",
                                   paddock::printable_lines(message).c_str()));
    return paddock::tools::exit_status::bad_input;
  }
}
