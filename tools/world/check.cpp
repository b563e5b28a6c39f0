#include <fmt/core.h>

#include "common/builtin.hpp"
#include "common/exit_status.hpp"
#include "common/options.hpp"

namespace paddock::tools {
namespace {

std::size_t count_flagged(const Bodies& bodies, Flags all) {
  std::size_t count = 0;
  for (const Flags flags : bodies.flags) {
    if ((flags & all) == all) ++count;
  }
  return count;
}

struct CheckWorlds {
  std::vector<std::string> paths;
  WorldOptions world_options;

  static constexpr std::array params{
      param<&CheckWorlds::paths>("world", "World files").positional().required(),
      include<&CheckWorlds::world_options>()};

  int run(Host& host) const {
    int status = exit_status::success;
    for (const std::string& path : paths) {
      try {
        const std::unique_ptr<Simulation> world =
            world_options.load(host, path, {.headless = true});
        const Bodies& bodies = world->bodies();
        const std::size_t maps = count_flagged(bodies, flag::map);
        fmt::print("{}: ok; robots {}, obstacles {}{}\n", path, count_flagged(bodies, flag::robot),
                   count_flagged(bodies, flag::obstacle) - maps, maps > 0 ? ", and a map" : "");
      } catch (const Error& error) {
        fmt::print(stderr, "{}\n", error.what());
        status = exit_status::bad_input;
      }
      static_cast<void>(std::fflush(stdout));  // keeps results and errors in order on one pipe
    }
    return status;
  }
};

}  // namespace

constexpr Descriptor world_check_tool =
    tool<CheckWorlds>("world check", "Load worlds without running them, and report what is wrong");

}  // namespace paddock::tools
