// Dead reckoning: it adds up each step's true motion, with errors.
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

struct Odometry {
  double distance_std = 0.02, turn_std = 0.02, veer_std = 0.01, scale_error = 0, veer = 0;
  const std::span<const Index>* carriers = nullptr;
  Channel<double> estimate;  // x, y and theta
  Channel<double> before;    // the true pose as the step began
  enum Phase : std::uint8_t { unstarted, resting, moving };
  Channel<std::uint8_t> phase;

  static constexpr std::array params{
      param<&Odometry::distance_std>("distance_std", "Of the error in distance after a metre")
          .in("m")
          .at_least(0),
      param<&Odometry::turn_std>("turn_std", "Of the error in heading after a radian's turn")
          .in("rad")
          .at_least(0),
      param<&Odometry::veer_std>("veer_std", "Of the error in heading after a metre")
          .in("rad")
          .at_least(0),
      param<&Odometry::scale_error>("scale_error", "Share by which it always overstates distance")
          .between(-1, 1),
      param<&Odometry::veer>("veer", "Turn that it always imagines").in("rad/m")};

  void build(Setup& setup) {
    carriers = &setup.members();
    estimate = setup.reading<double>("pose", 3);
    before = setup.state<double>("true_pose_before", 3);
    phase = setup.state<std::uint8_t>("odometry_phase");
  }

  /// Notes the true poses. Teleports are over by now, as wheels don't notice them.
  void pre_step(World& world) const {
    for (std::size_t row = 0; row < carriers->size(); ++row) {
      store(before[row], world.bodies().pose((*carriers)[row]));
      phase[row][0] = moving;
    }
  }

  void sense(const Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i) {
      const Pose now = sensors.bodies.pose(sensors.carrier[i]);
      const std::span<double> pose = estimate.of(sensors)[i];
      std::uint8_t& own = phase.of(sensors)[i][0];
      if (own == unstarted) store(pose, now);
      if (own == moving)
        store(pose,
              advanced(pose_in(pose), pose_in(before.of(sensors)[i]), now, sensors.random(i)));
      own = resting;
    }
  }

  /// Moves an estimate by the true motion between two poses. Errors add up as in a random walk.
  Pose advanced(Pose estimated, Pose from, Pose to, Random random) const {
    const Vec2 shift = unrotate(to.position() - from.position(), direction(from.theta));
    const double distance = length(shift);
    const double turn = wrap_angle(to.theta - from.theta);
    double scale = 0;
    if (distance > 0) scale = random.normal(1 + scale_error, distance_std / std::sqrt(distance));
    const double deviation =
        std::sqrt(turn_std * turn_std * std::abs(turn) + veer_std * veer_std * distance);
    const double measured_turn = random.normal(turn + veer * distance, deviation);
    const Vec2 at = estimated.position() + rotate(scale * shift, direction(estimated.theta));
    return {at.x, at.y, wrap_angle(estimated.theta + measured_turn)};
  }

  static Pose pose_in(std::span<const double> row) { return {row[0], row[1], row[2]}; }

  static void store(std::span<double> row, Pose pose) {
    row[0] = pose.x;
    row[1] = pose.y;
    row[2] = pose.theta;
  }
};

}  // namespace

PADDOCK_EXPORT(sensor<Odometry>("odometry",
                                "The pose by dead reckoning from the start, which drifts"))
