#include <algorithm>
#include <paddock/sdk.hpp>

struct MyPlugin {
  double heading = 0, gain = 2;
  paddock::Channel<double> target;

  static constexpr std::array params{
      paddock::param<&MyPlugin::heading>("heading", "The target until another is written")
          .in("rad"),
      paddock::param<&MyPlugin::gain>("gain", "Turn rate for a radian of error")
          .in("1/s")
          .above(0)};

  // Programs and other plugins set a target with `world.write(id, "heading", values)`.
  void build(paddock::Setup& setup) { target = setup.target<double>("heading", 1, heading); }

  // Once a step. To act before each sub-step of the physics, add the hook `control`.
  void update(const paddock::Control& control) const {
    for (std::size_t i = 0; i < control.size; ++i) {
      const paddock::Index self = control.objects[i];
      const double error =
          paddock::wrap_angle(target.of(control)[i][0] - control.bodies.theta[self]);
      control.command[0][self] = std::max(std::cos(error), 0.0);
      control.command[1][self] = gain * error;
    }
  }
};

PADDOCK_EXPORT(paddock::controller<MyPlugin>("my.plugin", "Drives on, and holds a heading"))
