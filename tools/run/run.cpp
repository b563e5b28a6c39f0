#include "common/builtin.hpp"
#include "run/run_options.hpp"

namespace paddock::tools {
namespace {

struct Run {
  std::string path;
  RunOptions options;

  static constexpr std::array params{
      param<&Run::path>("world", "The world file").positional().required(),
      include<&Run::options>()};

  int run(Host& host) const {
    return options.execute(host, *options.load(host, {.path = path}), path);
  }
};

}  // namespace

constexpr Descriptor run_tool = tool<Run>("run", "Run a world, and print how it ended");

}  // namespace paddock::tools
