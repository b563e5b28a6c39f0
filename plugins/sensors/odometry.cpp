// Dead reckoning: it adds up each step's true motion, with errors.
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

struct Odometry {
  double distance_std = 0.02, turn_std = 0.02, veer_std = 0.01, scale_error = 0, veer = 0;
  const std::span<const Index>* carriers = nullptr;
  Channel<double> estimate;    // x, y and theta
  Channel<double> covariance;  // of the estimate, 3 by 3
  Channel<double> twist;       // forward, leftward and turning, as measured over the last step
  Channel<double> twist_variance;
  Channel<double> before;  // the true pose as the step began
  enum Phase : std::uint8_t { unstarted, resting, moving };
  Channel<std::uint8_t> phase;

  static constexpr std::array params{
      param<&Odometry::distance_std>(
          "distance_std", "Standard deviation of the distance error after driving one metre")
          .in("m")
          .at_least(0),
      param<&Odometry::turn_std>("turn_std",
                                 "Standard deviation of the heading error after turning one radian")
          .in("rad")
          .at_least(0),
      param<&Odometry::veer_std>("veer_std",
                                 "Standard deviation of the heading error after driving one metre")
          .in("rad")
          .at_least(0),
      param<&Odometry::scale_error>(
          "scale_error", "Systematic error: the fraction by which distances are overestimated")
          .between(-1, 1),
      param<&Odometry::veer>("veer", "Systematic error: the heading drift for each metre driven")
          .in("rad/m")};

  void build(Setup& setup) {
    carriers = &setup.members();
    estimate = setup.reading<double>("pose", 3);
    covariance = setup.state<double>("pose_covariance", 9);
    twist = setup.state<double>("odometry_twist", 3);
    twist_variance = setup.state<double>("twist_variance", 3);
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
        advance(sensors, i,
                measured_motion(pose_in(before.of(sensors)[i]), now, sensors.random(i)));
      own = resting;
    }
  }

  /// A step's motion as the wheels tell it, in the frame in which the step began.
  struct Motion {
    Vec2 shift;
    double turn;
    Vec2 shift_error;  // one standard deviation, along the way
    double turn_error;
  };

  /// Errors add up as in a random walk.
  Motion measured_motion(Pose from, Pose to, Random random) const {
    const Vec2 shift = unrotate(to.position() - from.position(), direction(from.theta));
    const double distance = length(shift);
    const double turn = wrap_angle(to.theta - from.theta);
    const double scale_std = distance > 0 ? distance_std / std::sqrt(distance) : 0;
    const double scale = distance > 0 ? random.normal(1 + scale_error, scale_std) : 0;
    const double deviation =
        std::sqrt(turn_std * turn_std * std::abs(turn) + veer_std * veer_std * distance);
    return {scale * shift, random.normal(turn + veer * distance, deviation), scale_std * shift,
            deviation};
  }

  void advance(const Sensors& sensors, std::size_t i, const Motion& motion) const {
    const Pose old = pose_in(estimate.of(sensors)[i]);
    const Vec2 heading = direction(old.theta), shift = rotate(motion.shift, heading);
    store(estimate.of(sensors)[i],
          {old.x + shift.x, old.y + shift.y, wrap_angle(old.theta + motion.turn)});
    widen(covariance.of(sensors)[i], shift, rotate(motion.shift_error, heading), motion.turn_error);
    const std::array moved{motion.shift.x, motion.shift.y, motion.turn};
    const std::array errors{motion.shift_error.x, motion.shift_error.y, motion.turn_error};
    for (std::size_t k = 0; k < 3; ++k) {
      twist.of(sensors)[i][k] = moved[k] / sensors.dt;
      twist_variance.of(sensors)[i][k] = errors[k] * errors[k] / (sensors.dt * sensors.dt);
    }
  }

  /// A Kalman filter's prediction: an error in heading swings the step's shift sideways.
  static void widen(std::span<double> matrix, Vec2 shift, Vec2 shift_error, double turn_error) {
    const std::array swing{-shift.y, shift.x, 0.0}, along{shift_error.x, shift_error.y, 0.0};
    const std::array with_heading{matrix[2], matrix[5], matrix[8]};
    for (std::size_t row = 0; row < 3; ++row) {
      for (std::size_t column = 0; column < 3; ++column)
        matrix[3 * row + column] +=
            swing[row] * with_heading[column] + with_heading[row] * swing[column] +
            swing[row] * swing[column] * with_heading[2] + along[row] * along[column];
    }
    matrix[8] += turn_error * turn_error;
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
                                "Estimates the pose by dead reckoning from the start, with drift"))
