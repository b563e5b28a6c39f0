#include "common/gnuplot.hpp"

#include <spawn.h>
#include <sys/wait.h>

#include <paddock/text.hpp>

#include "common/memory_file.hpp"

namespace paddock::tools {
namespace {

constexpr std::size_t largest_output_bytes = std::size_t{1} << 30;

pid_t start_gnuplot(const MemoryFile& input, const MemoryFile& output, const MemoryFile& errors) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, errors.descriptor(), STDERR_FILENO);
  std::string program = "gnuplot", option = "--default-settings";
  const std::array<char*, 3> arguments{program.data(), option.data(), nullptr};
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, program.c_str(), &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw Error(
        fmt::format("--plot: error: a plot needs the program gnuplot on PATH ({}); install it, as "
                    "Debian's gnuplot-nox, or write a --csv",
                    std::generic_category().message(error)));
  }
  return process;
}

}  // namespace

std::string gnuplot_string(std::string_view text) {
  std::string literal = "\"";
  for (const char byte : text) literal += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  return literal + '"';
}

std::string run_gnuplot(std::string_view script) {
  const MemoryFile input, output, errors;
  input.replace_content(script);
  const pid_t process = start_gnuplot(input, output, errors);
  int status = 0;
  if (waitpid(process, &status, 0) != process || status != 0) {
    const std::string messages = read_file(errors.path(), largest_output_bytes);
    throw Error(fmt::format("--plot: error: gnuplot failed: {}",
                            WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : trim(messages)));
  }
  return read_file(output.path(), largest_output_bytes);
}

}  // namespace paddock::tools
