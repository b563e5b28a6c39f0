#include "sim/python_launch.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <paddock/error.hpp>
#include <vector>

namespace paddock::tools {
namespace {

/// Its argument is a folder that may hold the package.
constexpr const char* python_launcher = R"(
import importlib.util, sys
sys.path[0] = sys.argv.pop(1)
if importlib.util.find_spec("paddock") is None:
    print(f"sim: error: a plugin in Python needs the package paddock, which {sys.executable} lacks;"
          " install it there, or name another Python in PADDOCK_PYTHON", file=sys.stderr)
    sys.exit(2)
from paddock.__main__ import main
main()
)";

}  // namespace

void run_in_python(std::span<const std::string> words) {
  // A build folder has the package, and notes which Python that is for.
  const std::filesystem::path built =
      std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / "python";
  std::string python = "python3";
  if (std::ifstream note(built / "interpreter"); note) std::getline(note, python);
  if (const char* const named = std::getenv("PADDOCK_PYTHON")) python = named;

  std::vector<std::string> arguments{python, "-c", python_launcher, built.string()};
  arguments.insert(arguments.end(), words.begin(), words.end());
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t k = 0; k < arguments.size(); ++k) pointers[k] = arguments[k].data();
  execvp(python.c_str(), pointers.data());
  throw Error(fmt::format("a plugin in Python needs {} ({}); name a Python in PADDOCK_PYTHON",
                          python, std::generic_category().message(errno)));
}

}  // namespace paddock::tools
