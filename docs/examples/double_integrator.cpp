#include <paddock/eigen.hpp>
#include <paddock/sdk.hpp>

using paddock::components;

// The state is x, y, theta, vx and vy. The command is an acceleration in the world frame.
struct DoubleIntegrator {
  static constexpr paddock::Layout layout{.state_size = 5,
                                          .command = {paddock::Axis::other, paddock::Axis::other}};

  void move(const paddock::Drive& drive) const {
    for (std::size_t i = 0; i < drive.size; ++i) {
      auto velocity = components<2>(drive.extra, i);
      const Eigen::Vector2d change = components<2>(drive.command, i) * drive.dt;
      const Eigen::Vector2d shift = (velocity + change / 2) * drive.dt;
      drive.x[i] += shift.x();
      drive.y[i] += shift.y();
      velocity += change;
    }
  }

  void velocity(const paddock::Drive& drive) const {
    paddock::as_vector(drive.vx) = paddock::as_vector(drive.extra[0]);
    paddock::as_vector(drive.vy) = paddock::as_vector(drive.extra[1]);
  }

  // With this, any behavior that asks for a velocity can drive the model.
  void command_for(const paddock::Steering& steering) const {
    const paddock::Agents& agents = steering.agents;
    for (std::size_t i = 0; i < agents.size; ++i) {
      const Eigen::Vector2d wanted(steering.vx[i], steering.vy[i]);
      components<2>(agents.command, i) = (wanted - components<2>(agents.extra, i)) / agents.dt;
    }
  }
};

PADDOCK_EXPORT(paddock::kinematics<DoubleIntegrator>("acme.double_integrator", "A point mass"))
