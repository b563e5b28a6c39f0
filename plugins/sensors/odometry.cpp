#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

struct Odometry {
  double distance_std = 0.02, turn_std = 0.02, veer_std = 0.01, scale_error = 0, veer = 0;
  const std::span<const Index>* carriers = nullptr;
  Channel<double> estimate, before;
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

  /// After any teleport, which wheels don't notice.
  void pre_step(World& world) const {
    for (std::size_t row = 0; row < carriers->size(); ++row) {
      put(before[row], world.bodies().pose((*carriers)[row]));
      phase[row][0] = moving;
    }
  }

  void sense(const Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i) {
      const Pose now = sensors.bodies.pose(sensors.carrier[i]);
      const std::span<double> pose = estimate.of(sensors)[i], was = before.of(sensors)[i];
      std::uint8_t& own = phase.of(sensors)[i][0];
      if (own == unstarted) put(pose, now);
      if (own == moving) {
        const Vec2 shift = unrotate(now.position() - Vec2{was[0], was[1]}, direction(was[2]));
        const double distance = length(shift), turn = wrap_angle(now.theta - was[2]);
        Random random = sensors.random(i);
        const double scale = distance > 0 ? random.normal(1 + scale_error,
                                                          distance_std / std::sqrt(distance))
                                          : 0,
                     deviation = std::sqrt(turn_std * turn_std * std::abs(turn) +
                                           veer_std * veer_std * distance);
        const Vec2 at = Vec2{pose[0], pose[1]} + rotate(scale * shift, direction(pose[2]));
        put(pose,
            {at.x, at.y, wrap_angle(pose[2] + random.normal(turn + veer * distance, deviation))});
      }
      own = resting;
    }
  }

  static void put(std::span<double> row, Pose pose) {
    row[0] = pose.x;
    row[1] = pose.y;
    row[2] = pose.theta;
  }
};

}  // namespace

PADDOCK_EXPORT(sensor<Odometry>("odometry",
                                "The pose by dead reckoning from the start, which drifts"))
