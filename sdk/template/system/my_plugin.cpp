#include <paddock/sdk.hpp>

struct MyPlugin {
  double range = 5;
  paddock::Channel<double> driven;

  static constexpr std::array params{
      paddock::param<&MyPlugin::range>("range", "How far a tank goes").in("m").above(0)};

  // The engine holds this for each object, so reset, clone and restore need no code here.
  void build(paddock::Setup& setup) { driven = setup.state<double>("driven"); }

  void limit(const paddock::Commands& commands) const {
    for (paddock::Index i = 0; i < commands.world.bodies().moving; ++i) {
      for (std::size_t k = 0; k < commands.command.count && driven[i][0] >= range; ++k)
        commands.command[k][i] = 0;
    }
  }

  void post_step(paddock::World& world) const {
    const paddock::Bodies& bodies = world.bodies();
    for (paddock::Index i = 0; i < bodies.moving; ++i)
      driven[i][0] += std::hypot(bodies.vx[i], bodies.vy[i]) * world.clock().dt;
  }
};

PADDOCK_EXPORT(paddock::system<MyPlugin>("my.plugin", "Stops objects when their fuel runs out"))
