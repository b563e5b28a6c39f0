#include <fmt/core.h>

#include "common/builtin.hpp"
#include "common/options.hpp"

namespace paddock::tools {
namespace {

struct Show {
  std::string path;
  WorldOptions world_options;

  static constexpr std::array params{
      param<&Show::path>("world", "The world file").positional().required(),
      include<&Show::world_options>()};

  int run(Host& host) const {
    fmt::print("{}", world_options.load(host, path, {.headless = true})->resolved());
    return 0;
  }
};

}  // namespace

constexpr Descriptor world_show_tool =
    tool<Show>("world show", "Print a world as one file, with its 'extends' and --set applied");

}  // namespace paddock::tools
