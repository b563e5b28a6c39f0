#include "wheelbase.hpp"
#include "wheeled.hpp"

namespace {

using namespace paddock;

struct Ackermann {
  enum class Mode { steer, angular };

  Mode mode = Mode::steer;
  std::optional<double> wheelbase;
  WheelNoise noise;
  const std::span<const Index>* cars = nullptr;
  KeyRows<WheelbaseKey> shapes;

  static constexpr std::array params{
      param<&Ackermann::mode>("mode",
                              "Whether the second value of the command is the steering angle "
                              "(steer) or its rate (angular)")
          .one_of("steer angular"),
      param<&Ackermann::wheelbase>(
          "wheelbase", "Distance between the axles; by default the shape's wheelbase, or else 1")
          .in("m")
          .above(0),
      include<&Ackermann::noise>()};
  static constexpr Layout layout{.state_size = 4, .command = {Axis::forward, Axis::steer}};
  static constexpr bool batched_rollouts = true;

  void build(Setup& setup) { cars = &setup.members(); }
  void reset(World& world) { shapes.update(world, *cars); }
  void objects_changed(World& world) { shapes.update(world, *cars); }

  void move(const Drive& drive) const {
    const std::span<double> steer = drive.extra[0];
    for (std::size_t i = 0; i < drive.size; ++i) {
      const auto [speed, steering] = noise.command(drive, i);
      const double axles_apart = wheelbase.value_or(shapes[drive.row(i)].or_default());
      drive.x[i] += speed * drive.cos[i] * drive.dt;
      drive.y[i] += speed * drive.sin[i] * drive.dt;
      drive.theta[i] =
          wrap_angle(drive.theta[i] + speed * std::tan(steer[i]) / axles_apart * drive.dt);
      steer[i] = mode == Mode::steer ? steering : steer[i] + steering * drive.dt;
    }
  }

  void velocity(const Drive& drive) const { roll(drive); }

  /// Points the front wheels at the velocity. A car can't turn on the spot, so it keeps its speed.
  void command_for(const Steering& steering) const {
    constexpr double sharpest = 1.2;  // rad; the turn rate grows without bound toward pi/2
    const Agents& agents = steering.agents;
    for (std::size_t i = 0; i < agents.size; ++i) {
      const Vec2 wanted = steering.in_body_frame(i);
      const double angle =
          wanted == Vec2{}
              ? 0
              : std::fmin(std::fmax(std::atan2(wanted.y, wanted.x), -sharpest), sharpest);
      agents.command[0][i] = length(wanted);
      agents.command[1][i] = mode == Mode::steer ? angle : (angle - agents.extra[0][i]) / agents.dt;
    }
  }
};

}  // namespace

PADDOCK_EXPORT(kinematics<Ackermann>(
    "acker", "A car with its origin on the rear axle; the command is speed and steering"))
