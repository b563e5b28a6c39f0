#include <paddock/eigen.hpp>
#include <paddock/sdk.hpp>

// The state is the tractor's x, y and theta at its rear axle, and then the trailer's heading.
struct Truck {
  double wheelbase = 3, trailer = 6;

  static constexpr std::array params{
      paddock::param<&Truck::wheelbase>("wheelbase", "Of the tractor").in("m").above(0),
      paddock::param<&Truck::trailer>("trailer", "From the hitch to its axle").in("m").above(0)};
  static constexpr paddock::Layout layout{
      .state_size = 4, .command = {paddock::Axis::forward, paddock::Axis::steer}};

  void move(const paddock::Drive& drive) const {
    for (std::size_t i = 0; i < drive.size; ++i) {
      const double speed = drive.command[0][i], steer = drive.command[1][i];
      const auto rate = [&](const Eigen::Vector4d& s) -> Eigen::Vector4d {
        return speed * Eigen::Vector4d(std::cos(s[2]), std::sin(s[2]), std::tan(steer) / wheelbase,
                                       std::sin(s[2] - s[3]) / trailer);
      };
      Eigen::Vector4d state(drive.x[i], drive.y[i], drive.theta[i], drive.extra[0][i]);
      state += drive.dt * rate(state + drive.dt / 2 * rate(state));  // the midpoint rule
      drive.x[i] = state[0];
      drive.y[i] = state[1];
      drive.theta[i] = state[2];
      drive.extra[0][i] = paddock::wrap_angle(state[3]);
    }
  }
};

PADDOCK_EXPORT(paddock::kinematics<Truck>("acme.truck", "A tractor with one trailer"))
