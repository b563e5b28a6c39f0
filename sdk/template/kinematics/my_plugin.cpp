#include <paddock/sdk.hpp>

struct MyPlugin {
  double slip = 0.1;

  static constexpr std::array params{
      paddock::param<&MyPlugin::slip>("slip", "Share of the speed that is lost").between(0, 1)};

  // What each number of a command means. Behaviors go by this.
  static constexpr paddock::Layout layout{
      .command = {paddock::Axis::forward, paddock::Axis::turn_rate}};

  // Element i of every span belongs to the same object.
  void move(const paddock::Drive& drive) const {
    for (std::size_t i = 0; i < drive.size; ++i) {
      const double distance = (1 - slip) * drive.command[0][i] * drive.dt;
      drive.x[i] += distance * drive.cos[i];
      drive.y[i] += distance * drive.sin[i];
      drive.theta[i] += drive.command[1][i] * drive.dt;
    }
  }
};

PADDOCK_EXPORT(paddock::kinematics<MyPlugin>("my.plugin", "Differential drive on slipping wheels"))
