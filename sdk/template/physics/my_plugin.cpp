#include <paddock/sdk.hpp>

struct MyPlugin {
  double wind = 0.2;

  static constexpr std::array params{
      paddock::param<&MyPlugin::wind>("wind", "Drift along x").in("m/s").between(-10, 10)};

  // Optional: takes over the moving of bodies.
  void integrate(paddock::Motion& motion) const {
    motion.drive();
    const paddock::World& world = motion.world();
    for (paddock::Index i = 0; i < world.bodies().moving; ++i) {
      if (!world.bodies().is(i, paddock::flag::stopped))
        motion.state().x[i] += wind * world.clock().dt;
    }
    motion.moved();
  }

  // Decides what touching bodies do. Here, robots stop.
  void resolve(paddock::Motion& motion) const { motion.collide(paddock::flag::robot); }
};

PADDOCK_EXPORT(paddock::physics<MyPlugin>("my.plugin", "A wind that carries every body along"))
