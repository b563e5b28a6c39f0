// What is built in place of library.cpp without MuJoCo. It has the same names, and each of them
// says what to install.
#include <paddock/sdk.hpp>
#include <paddock/tree.hpp>

#include "tool_options.hpp"

namespace {

using namespace paddock;

// tools/dev looks for the words "needs MuJoCo 3".
constexpr const char* advice =
    "it needs MuJoCo 3; run it through `tools/dev run`, or install libmujoco=3.12.0 from "
    "conda-forge and build again";
constexpr std::string_view summary = "Not built, as it needs MuJoCo 3";

struct MissingPhysics {
  Setting keys;

  static constexpr std::array params{all_keys<&MissingPhysics::keys>()};

  /// This comes before the world's other plugins are checked, which would fail for lack of it.
  static void translate(Translation& /*translation*/) {
    throw Error(advice, "world.collision_mode");
  }
  static void resolve(Motion& /*motion*/) { throw Error(advice, "name"); }
};

template <class Options>
struct MissingTool : Options {
  static int run(Host& /*host*/) { throw Error(std::string("error: ") + advice); }
};

}  // namespace

PADDOCK_EXPORT(physics<MissingPhysics>("mujoco", summary),
               physics<MissingPhysics>("mujoco3d", summary),
               tool<MissingTool<mujoco::BenchOptions>>("bench mujoco", summary),
               tool<MissingTool<mujoco::ModelInfoOptions>>("model info", summary),
               tool<MissingTool<mujoco::ExportOptions>>("world export", summary))
