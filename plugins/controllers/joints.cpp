// Holds joints at setpoints, which targets, velocities, trajectories and `cartesian` move.
#include <fmt/format.h>

#include "controller.hpp"
#include "held_joint.hpp"
#include "trajectory.hpp"

namespace {

using namespace paddock;
using namespace controllers;

struct TrajectoryPoint {
  double time = 0;
  std::vector<double> positions, velocities;

  using K = TrajectoryPoint;
  static constexpr std::array params{
      param<&K::time>("time", "Time of this point, from the start of the trajectory")
          .in("s")
          .at_least(0)
          .required(),
      param<&K::positions>("positions", "Position of each joint at this point").or_nan().required(),
      param<&K::velocities>(
          "velocities",
          "Velocity of each joint at this point; with velocities, the interpolation is cubic")
          .or_nan()};
};

class Joints : public Controller {
 public:
  std::vector<std::string> names;
  std::vector<double> target;
  std::vector<TrajectoryPoint> points;
  double velocity_timeout = 0.5;
  int max_points = 128;
  GainKeys gain_keys;
  std::string prefix;
  bool optional = false;

  static constexpr std::array params{
      param<&Joints::names>(
          "joints",
          "The joints to control; by default all actuated joints except wheels and fingers")
          .items(1, 4096),
      param<&Joints::target>("target", "Target position of each joint").or_nan(),
      param<&Joints::points>("trajectory", "Timed points for the joints to pass through"),
      param<&Joints::velocity_timeout>("velocity_timeout",
                                       "Time after which a velocity command expires")
          .in("s")
          .above(0)
          .or_infinite(),
      param<&Joints::max_points>("max_points",
                                 "Number of points that the joint_trajectory channel can hold")
          .between(1, 100'000),
      include<&Joints::gain_keys>(),
      param<&Joints::prefix>("prefix", "Prefix for the names of this controller's channels"),
      param<&Joints::optional>(
          "optional",
          "Accept a model that has no joints to control instead of reporting an error")};

  void build(Setup& setup) {
    const ControllerList list = begin(setup, "joints");
    joints_ = names.empty() ? list.arm_joints() : find_driven_joints(names, "joints");
    if (joints_.empty() && optional) return stay_idle();
    if (joints_.empty()) {
      throw Error(model_name() +
                      " has no driven joints except wheels, fingers and those of other "
                      "controllers; name the ones to hold in 'joints'",
                  "name");
    }
    const Gains gains(gain_keys, joints_.size());
    for (std::size_t k = 0; k < joints_.size(); ++k)
      held_.emplace_back(model(), claim_joint(joints_[k]), gains, k);
    check_prefix(list, prefix);
    check_length(target, "target");
    read_trajectory();
    declare_channels(setup);
    for (const ControllerList::Entry& cartesian : list.named("cartesian")) {
      cartesian_rates_.push_back(
          setup.input<double>(cartesian.prefix + "cartesian_rates", Setup::Need::optional));
    }
  }

  /// Takes what has been written. This comes before the `update` in which `cartesian` gives way.
  void pre_step(World& world) const {
    for (std::size_t row = 0; row < rows(); ++row) {
      take_velocities(row, velocity_targets_[row]);
      std::ranges::fill(velocity_targets_[row], no_wish);
      take_positions(row, position_targets_[row]);
      std::ranges::fill(position_targets_[row], no_wish);

      const Trajectory written(trajectory_targets_[row], joints_.size());
      if (!written.has(0)) continue;
      if (const std::string problem = problem_with(written); !problem.empty()) {
        throw Error(fmt::format("in the {}joint_trajectory of '{}', {}", prefix,
                                world.object(object(row)).name, problem),
                    "name");
      }
      take_trajectory(row, trajectory_targets_[row]);
      std::ranges::fill(trajectory_targets_[row], no_wish);
    }
  }

  void control(const Control& control) const {
    if (is_idle()) return;
    for (std::size_t row = control.first_row; row < control.first_row + control.size; ++row) {
      if (control.substep == 0) std::ranges::fill(commanded_[row], 0);
      follow_cartesian(row, control.dt);
      follow_velocities(row, control.dt);
      follow_trajectory(row, control.dt);
      const std::span<double> setpoints = setpoints_[row];
      for (std::size_t k = 0; k < held_.size(); ++k) {
        setpoints[k] = held_[k].within_range(setpoints[k]);
        held_[k].hold(body(row), setpoints[k]);
      }
    }
  }

  void post_step(World& /*world*/) const {
    for (std::size_t row = 0; row < rows(); ++row) report(row);
  }

 private:
  /// What moves a joint's setpoint.
  enum Source : std::uint8_t { nothing, velocity, trajectory };

  void check_length(const std::vector<double>& numbers, const std::string& key) const {
    if (numbers.empty() || numbers.size() == joints_.size()) return;
    throw Error(
        fmt::format("'{}' has {} numbers for the {}", key, numbers.size(), describe(joints_)), key);
  }

  /// Lays out the parameter as the channel is.
  void read_trajectory() {
    given_trajectory_.assign(points.size() * Trajectory::point_size(joints_.size()), no_wish);
    const Trajectory given(given_trajectory_, joints_.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      check_length(points[i].positions, fmt::format("trajectory.{}.positions", i));
      check_length(points[i].velocities, fmt::format("trajectory.{}.velocities", i));
      given.time(i) = points[i].time;
      std::ranges::copy(points[i].positions, given.positions(i).begin());
      std::ranges::copy(points[i].velocities, given.velocities(i).begin());
    }
    if (const std::string problem = problem_with(given); !problem.empty())
      throw Error("in 'trajectory', " + problem, "trajectory");
  }

  void declare_channels(Setup& setup) {
    const std::size_t count = joints_.size(), point_size = Trajectory::point_size(count);
    const std::size_t capacity = std::max(static_cast<std::size_t>(max_points), points.size());
    position_targets_ = setup.target(prefix + "joint_targets", count, no_wish);
    velocity_targets_ = setup.target(prefix + "joint_velocities", count, no_wish);
    trajectory_targets_ = setup.target(prefix + "joint_trajectory", capacity * point_size, no_wish);
    const std::vector<std::int32_t> places(joints_.begin(), joints_.end());
    setup.shared<std::int32_t>(prefix + std::string(controlled_joints_channel), places);

    setpoints_ = setup.reading<double>(prefix + "joint_setpoints", count);
    errors_ = setup.reading<double>(prefix + "joint_errors", count);
    time_left_ = setup.reading<double>(prefix + "trajectory_time_left").in("s");

    commanded_ = setup.state<std::uint8_t>(prefix + "joints_commanded", model().joints().size());
    sources_ = setup.state<std::uint8_t>("setpoint_sources", count);
    rates_ = setup.state<double>("setpoint_rates", count);
    lapses_in_ = setup.state<double>("velocity_lapses_in", count);
    followed_ = setup.state("followed_trajectory", (1 + capacity) * point_size, no_wish);
    elapsed_ = setup.state<double>("trajectory_time").in("s");
    next_point_ = setup.state<std::int32_t>("next_point");

    joint_keys_.declare(setup, "joint_keys_seen");
    joint_keys_.add(joints_);
    joint_keys_.add(std::array{capacity});
    target_keys_.declare(setup, "joint_target_keys_seen");
    target_keys_.add(target);
    target_keys_.add(given_trajectory_);
  }

  void follow_keys(const World& /*world*/, std::size_t row) override {
    const bool is_new = joint_keys_.is_news(row);
    if (is_new) {
      for (std::size_t k = 0; k < held_.size(); ++k) {
        setpoints_[row][k] = held_[k].within_range(held_[k].position(body(row)));
        stop(row, k);
      }
      end_trajectory(row);
    }
    if (!target_keys_.is_news(row) && !is_new) return;
    take_positions(row, target);
    if (!points.empty()) take_trajectory(row, given_trajectory_);
    // Whatever `cartesian` is told before the first step comes later than these.
    if (is_new) std::ranges::fill(commanded_[row], 0);
    report(row);
  }

  void stop(std::size_t row, std::size_t k) const {
    sources_[row][k] = nothing;
    rates_[row][k] = 0;
  }

  void hand_to(Source source, std::size_t row, std::size_t k) const {
    sources_[row][k] = source;
    commanded_[row][joints_[k]] = 1;
  }

  void take_positions(std::size_t row, std::span<const double> positions) const {
    for (std::size_t k = 0; k < positions.size(); ++k) {
      const double position = held_[k].within_range(positions[k]);
      if (!std::isfinite(position)) continue;
      hand_to(nothing, row, k);
      setpoints_[row][k] = position;
      rates_[row][k] = 0;
    }
  }

  void take_velocities(std::size_t row, std::span<const double> velocities) const {
    for (std::size_t k = 0; k < velocities.size(); ++k) {
      if (!std::isfinite(velocities[k])) continue;
      hand_to(velocity, row, k);
      rates_[row][k] = velocities[k];
      lapses_in_[row][k] = velocity_timeout;
    }
  }

  /// The one that is followed begins with a point for where the setpoints are now.
  void take_trajectory(std::size_t row, std::span<const double> numbers) const {
    const std::span<double> room = followed_[row].subspan(Trajectory::point_size(joints_.size()));
    std::ranges::fill(room, no_wish);
    std::ranges::copy(numbers, room.begin());
    const Trajectory followed(followed_[row], joints_.size());
    followed.time(0) = 0;
    std::ranges::copy(setpoints_[row], followed.positions(0).begin());
    std::ranges::copy(rates_[row], followed.velocities(0).begin());

    end_trajectory(row);
    for (std::size_t k = 0; k < joints_.size(); ++k) {
      if (!std::isnan(followed.positions(1)[k])) hand_to(trajectory, row, k);
    }
    elapsed_[row][0] = 0;
    next_point_[row][0] = 1;
  }

  void end_trajectory(std::size_t row) const {
    next_point_[row][0] = 0;
    for (std::size_t k = 0; k < joints_.size(); ++k) {
      if (sources_[row][k] == trajectory) stop(row, k);
    }
  }

  void follow_cartesian(std::size_t row, double dt) const {
    for (const Input<double>& input : cartesian_rates_) {
      const std::span<const double> rates = input[row];
      if (rates.empty()) continue;
      for (std::size_t k = 0; k < joints_.size(); ++k) {
        const double rate = rates[joints_[k]];
        if (std::isnan(rate)) continue;
        stop(row, k);
        setpoints_[row][k] += rate * dt;
      }
    }
  }

  void follow_velocities(std::size_t row, double dt) const {
    const std::span<const std::uint8_t> sources = sources_[row];
    for (std::size_t k = 0; k < sources.size(); ++k) {
      if (sources[k] != velocity) continue;
      double& lapses_in = lapses_in_[row][k];
      setpoints_[row][k] += rates_[row][k] * std::min(dt, lapses_in);
      lapses_in -= dt;
      if (lapses_in <= 0) stop(row, k);
    }
  }

  /// Moves the setpoints to where the trajectory is at the end of this sub-step.
  void follow_trajectory(std::size_t row, double dt) const {
    if (next_point_[row][0] <= 0) return;
    if (std::ranges::count(sources_[row], trajectory) == 0) return end_trajectory(row);
    const Trajectory followed(followed_[row], joints_.size());
    elapsed_[row][0] += dt;
    const double now = elapsed_[row][0];
    auto next = std::min(static_cast<std::size_t>(next_point_[row][0]), followed.capacity());
    constexpr double rounding = 1e-9;  // s
    while (followed.has(next) && followed.time(next) <= now + rounding) ++next;
    next_point_[row][0] = static_cast<std::int32_t>(next);

    const bool is_over = !followed.has(next);
    for (std::size_t k = 0; k < joints_.size(); ++k) {
      if (sources_[row][k] != trajectory) continue;
      const double position = held_[k].within_range(is_over ? followed.positions(next - 1)[k]
                                                            : interpolate(followed, next, k, now));
      rates_[row][k] = (position - setpoints_[row][k]) / dt;
      setpoints_[row][k] = position;
    }
    if (is_over) end_trajectory(row);
  }

  /// The error of a joint that is on a trajectory is counted from that trajectory's end.
  void report(std::size_t row) const {
    const Trajectory followed(followed_[row], joints_.size());
    auto last = static_cast<std::size_t>(next_point_[row][0]);
    const bool is_following = last > 0 && followed.has(last);
    while (is_following && followed.has(last + 1)) ++last;
    time_left_[row][0] = is_following ? followed.time(last) - elapsed_[row][0] : 0;
    for (std::size_t k = 0; k < held_.size(); ++k) {
      const double goal = is_following && sources_[row][k] == trajectory
                              ? held_[k].within_range(followed.positions(last)[k])
                              : setpoints_[row][k];
      errors_[row][k] = goal - held_[k].position(body(row));
    }
  }

  std::vector<std::size_t> joints_;
  std::vector<HeldJoint> held_;
  std::vector<double> given_trajectory_;
  KeyWatch joint_keys_, target_keys_;

  Channel<double> position_targets_, velocity_targets_, trajectory_targets_;
  Channel<double> setpoints_, errors_, time_left_;
  Channel<std::uint8_t> sources_;
  Channel<double> rates_, lapses_in_, followed_, elapsed_;
  Channel<std::int32_t> next_point_;  // 0 while no trajectory is followed

  // These have a value for each joint of the model.
  Channel<std::uint8_t> commanded_;  // whether it has been given a target for this step
  std::vector<Input<double>> cartesian_rates_;
};

}  // namespace

PADDOCK_EXPORT(paddock::controller<Joints>(
    "joints", "Holds a 3D robot's joints at targets, and follows velocities and trajectories"))
