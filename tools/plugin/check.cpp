#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <paddock/engine.hpp>

#include "common/builtin.hpp"
#include "common/exit_status.hpp"
#include "plugin/rules.hpp"
#include "plugin/test_run.hpp"

namespace paddock::tools {
namespace {

/// A host with `library`, and all that `usual` has.
std::unique_ptr<Host> host_with(const Host& usual, const std::string& library) {
  std::vector<std::string_view> libraries{library};
  usual.plugins(
      [&](const PluginInfo& plugin) {
        if (!plugin.library.empty()) libraries.push_back(plugin.library);
      },
      {});
  return make_host(libraries);
}

struct CheckLibrary {
  std::string path, world;
  int timeout = 60;

  static constexpr std::array params{
      param<&CheckLibrary::path>("library", "The plugin library, a .so file")
          .positional()
          .required(),
      param<&CheckLibrary::world>(
          "world", "Test plugins in this world if it names them; others get a generated world")
          .in("FILE"),
      param<&CheckLibrary::timeout>("timeout", "Seconds after which a plugin counts as hung")
          .in("S")
          .at_least(1)};

  int run(Host& usual) const {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error))
      throw Error(path + ": error: there is no such file");
    const std::string library = std::filesystem::canonical(path);
    const std::unique_ptr<Host> host = host_with(usual, library);
    std::vector<std::string> names;
    std::string problem =
        "it is not a Paddock plugin library; build it with paddock_add_plugin() and PADDOCK_EXPORT";
    const std::string prefix = fmt::format("cannot load {}: ", library);
    host->plugins(
        [&](const PluginInfo& plugin) {
          if (plugin.library == library)
            names.push_back(fmt::format("{}/{}", name_of(plugin.kind), plugin.name));
        },
        [&](std::string_view broken) {
          if (broken.starts_with(prefix)) problem = broken.substr(prefix.size());
        });
    if (names.empty()) throw Error(fmt::format("{}: error: {}", path, problem));

    int status = exit_status::success;
    for (const std::string& name : names)
      status = std::max(status, check_in_subprocess(*host, name));
    return status;
  }

  /// In a process of its own, so that a crash or a hang is just a finding.
  int check_in_subprocess(Host& host, const std::string& name) const {
    static_cast<void>(std::fflush(stdout));
    const pid_t child = fork();
    if (child == 0) {
      alarm(static_cast<unsigned>(timeout));
      const int status = check(host, name);
      static_cast<void>(std::fflush(stdout));
      _exit(status);
    }
    int outcome = 0;
    if (child < 0 || waitpid(child, &outcome, 0) != child)
      throw Error("cannot start a process: " + std::generic_category().message(errno));
    if (WIFEXITED(outcome)) return std::min(WEXITSTATUS(outcome), exit_status::bad_input);
    fmt::print("{}: failed: {}\n", name,
               WTERMSIG(outcome) == SIGALRM
                   ? fmt::format("it hangs, or needs more than --timeout {}", timeout)
                   : fmt::format("it crashed ({}); build it with -fsanitize=address to see where",
                                 strsignal(WTERMSIG(outcome))));
    return exit_status::check_failed;
  }

  int check(Host& host, const std::string& name) const {
    const Descriptor* plugin = nullptr;
    try {
      plugin = &host.plugin(name);
      check_descriptor(host, *plugin);
      fmt::print("{}: ok; {}\n", name, try_plugin(host, *plugin, world));
      return exit_status::success;
    } catch (const std::exception& error) {
      if (plugin == nullptr) {
        fmt::print(stderr, "{}: error: {}\n", path, error.what());
        return exit_status::bad_input;
      }
      fmt::print("{}: failed: {}\n", name, error.what());
      return exit_status::check_failed;
    }
  }
};

}  // namespace

constexpr Descriptor plugin_check_tool = tool<CheckLibrary>(
    "plugin check",
    "Test that a library's plugins are deterministic, and survive reset, clone and restore");

}  // namespace paddock::tools
