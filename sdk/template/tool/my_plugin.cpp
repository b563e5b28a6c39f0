#include <cstdio>
#include <paddock/sdk.hpp>
#include <paddock/world_options.hpp>

// The parameters are the command's options.
struct MyPlugin {
  std::string path;
  int steps = 50;
  paddock::WorldOptions options;

  static constexpr std::array params{
      paddock::param<&MyPlugin::path>("world", "The world file").positional().required(),
      paddock::param<&MyPlugin::steps>("steps", "Steps to run").in("N").at_least(0),
      paddock::include<&MyPlugin::options>()};

  int run(paddock::Host& host) const {
    const auto world = options.load(host, path);
    world->step(static_cast<std::uint64_t>(steps));
    for (const paddock::Index i : world->in_id_order()) {
      const std::string name(world->object(i).name);
      std::printf("%s is at (%.2f, %.2f)\n", name.c_str(), world->bodies().x[i],
                  world->bodies().y[i]);
    }
    return 0;
  }
};

PADDOCK_EXPORT(paddock::tool<MyPlugin>("my plugin",
                                       "Run a world, and say where its objects end up"))
