#include "trajectory_task.hpp"

#include <fmt/core.h>

#include <paddock/controller_channels.hpp>
#include <paddock/text.hpp>

namespace ros {
namespace {

constexpr double not_given = std::numeric_limits<double>::quiet_NaN();
constexpr double clock_rounding = 1e-9;  // s
constexpr std::int32_t successful = 0, invalid_goal = -1, path_tolerance_violated = -4,
                       goal_tolerance_violated = -5;

std::size_t place_of_joint(const ArmState& arm, const std::string& name) {
  const auto found = std::ranges::find(arm.names, name);
  if (found == arm.names.end()) throw Error("the arm has no joint " + quote(name));
  return static_cast<std::size_t>(found - arm.names.begin());
}

/// A list with a number for each of the message's joints, or with none, in the arm's order.
std::vector<double> read_row(Reader& in, std::span<const std::size_t> places, std::size_t joints) {
  std::vector<double> row(joints, not_given);
  const std::size_t count = in.count();
  if (count != 0 && count != places.size())
    throw Error(fmt::format("a point has {} numbers for {} joints", count, places.size()));
  for (std::size_t k = 0; k < count; ++k) {
    row[places[k]] = in.read<double>();
    require_finite({&row[places[k]], 1});
  }
  return row;
}

void skip_numbers(Reader& in) {
  for (std::size_t left = in.count(); left > 0; --left) in.read<double>();
}

void require_no_multi_dof(Reader& in) {
  if (in.count() != 0) throw Error("it has multi-DOF joints");
}

}  // namespace

std::vector<TrajectoryTask::Point> TrajectoryTask::read_points(Reader& in) const {
  const ArmState state = arm();
  const Stamp stamp = in.stamp();
  const double start = stamp.nanoseconds == 0 ? world_.clock().time : stamp.seconds();
  in.text();
  std::vector<std::size_t> places;
  for (std::size_t left = in.count(); left > 0; --left) {
    const std::size_t place = place_of_joint(state, in.text());
    if (std::ranges::count(places, place) > 0) throw Error("it names a joint twice");
    places.push_back(place);
  }
  std::vector<Point> points;
  for (std::size_t left = in.count(); left > 0; --left) {
    Point point{};
    point.positions = read_row(in, places, state.names.size());
    point.velocities = read_row(in, places, state.names.size());
    skip_numbers(in);  // accelerations
    skip_numbers(in);  // efforts
    point.time = start + in.stamp().seconds();
    points.push_back(std::move(point));
  }
  return points;
}

void TrajectoryTask::check(const std::vector<Point>& points) const {
  if (points.empty()) throw Error("it has no points");
  if (points.back().time < world_.clock().time) throw Error("it ends in the past");
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (std::ranges::all_of(points[k].positions, [](double value) { return std::isnan(value); }))
      throw Error("a point has no positions");
    if (k > 0 && points[k].time <= points[k - 1].time)
      throw Error("the times of its points must increase");
  }
}

std::vector<double> TrajectoryTask::read_tolerances(Reader& in, double unless_given) const {
  const ArmState state = arm();
  std::vector<double> tolerances(state.names.size(), unless_given);
  for (std::size_t left = in.count(); left > 0; --left) {
    const std::size_t place = place_of_joint(state, in.text());
    // Of a position, a velocity and an acceleration. 0 is the default, and -1 lifts it.
    const double position = in.read<std::array<double, 3>>()[0];
    if (position > 0) tolerances[place] = position;
    if (position < 0) tolerances[place] = infinity;
  }
  require_no_multi_dof(in);
  return tolerances;
}

void TrajectoryTask::start(Reader& goal) {
  constexpr double usual_goal_tolerance = 0.05;  // rad or m, which allows for a servo's sag
  constexpr double usual_time_tolerance = 2;     // s
  std::vector<Point> points = read_points(goal);
  check(points);
  goal.frame();
  require_no_multi_dof(goal);  // their names
  require_no_multi_dof(goal);  // their points
  std::vector<double> on_path = read_tolerances(goal, infinity);
  std::vector<double> at_goal = read_tolerances(goal, usual_goal_tolerance);
  const double time_tolerance = goal.stamp().seconds();
  path_tolerances_ = std::move(on_path);
  goal_tolerances_ = std::move(at_goal);
  deadline_ = points.back().time + (time_tolerance > 0 ? time_tolerance : usual_time_tolerance);
  error_code_ = successful;
  error_.clear();
  begin(std::move(points));
}

void TrajectoryTask::follow(Reader& in) {
  std::vector<Point> points = read_points(in);
  if (points.empty()) return halt();
  check(points);
  begin(std::move(points));
}

void TrajectoryTask::move_at_velocities(Reader& in) {
  const std::vector<Point> points = read_points(in);
  if (points.empty()) return halt();
  forget();
  world_.write(id_, prefix_ + "joint_velocities", points[0].velocities);
}

void TrajectoryTask::begin(std::vector<Point> points) {
  points_ = std::move(points);
  write_from_now();
}

std::size_t TrajectoryTask::channel_width() const {
  const ChannelRow row =
      world_.service<ObjectChannels>()->find(world_.index_of(id_), prefix_ + "joint_trajectory");
  return row.values<double>().size();
}

void TrajectoryTask::write_from_now() {
  const double now = world_.clock().time;
  std::vector<double> row(channel_width(), not_given);
  const JointTrajectory<double> part(row, points_[0].positions.size());
  std::size_t next = 0;
  while (next + 1 < points_.size() && points_[next].time <= now + clock_rounding) ++next;
  for (std::size_t k = 0; k < part.capacity() && next + k < points_.size(); ++k) {
    const Point& point = points_[next + k];
    part.time(k) = std::max(point.time - now, 0.0);
    std::ranges::copy(point.positions, part.positions(k).begin());
    std::ranges::copy(point.velocities, part.velocities(k).begin());
    written_until_ = point.time;
  }
  world_.write(id_, prefix_ + "joint_trajectory", row);
}

void TrajectoryTask::feed() {
  if (points_.empty() || written_until_ == points_.back().time) return;
  if (arm().names.size() != points_[0].positions.size()) return forget();
  if (written_until_ < world_.clock().time + world_.clock().dt) write_from_now();
}

GoalStatus TrajectoryTask::fail(std::int32_t code, std::string why) {
  error_code_ = code;
  error_ = std::move(why);
  halt();
  return GoalStatus::aborted;
}

GoalStatus TrajectoryTask::advance() {
  constexpr double resting_speed = 0.05;  // rad/s or m/s
  const ArmState state = arm();
  if (points_.empty() || state.names.size() != goal_tolerances_.size())
    return fail(invalid_goal, "the arm was changed");
  const double now = world_.clock().time + clock_rounding;
  const bool is_on_way = now < points_.back().time, is_late = now >= deadline_;
  GoalStatus status = is_on_way ? GoalStatus::executing : GoalStatus::succeeded;
  for (std::size_t k = 0; k < state.names.size(); ++k) {
    const double goal = points_.back().positions[k];
    if (std::isnan(goal)) continue;
    const double miss = std::abs((is_on_way ? state.setpoints[k] : goal) - state.positions[k]);
    const bool is_off = miss > (is_on_way ? path_tolerances_ : goal_tolerances_)[k];
    if (is_off && (is_on_way || is_late))
      return fail(is_on_way ? path_tolerance_violated : goal_tolerance_violated,
                  fmt::format("{} is off by {:.3g}", state.names[k], miss));
    if (!is_late && (is_off || std::abs(state.velocities[k]) > resting_speed))
      status = GoalStatus::executing;
  }
  return status;
}

void TrajectoryTask::halt() {
  forget();
  const ArmState state = arm();
  if (state.names.empty()) return;
  // A trajectory that is still waiting in the channel would win over the positions.
  world_.write(id_, prefix_ + "joint_trajectory", std::vector<double>(channel_width(), not_given));
  world_.write(id_, prefix_ + "joint_targets", state.positions);
}

void TrajectoryTask::put_feedback(Writer& out) const {
  const ArmState state = arm();
  out.append(Stamp::at(world_.clock().time), "", std::span(state.names));
  state.put_points(out);
  put_no_multi_dof(out, 3);
}

void TrajectoryTask::put_result(Writer& out, std::string_view why) const {
  if (why.empty()) out.append(error_code_, error_);
  else out.append(invalid_goal, why);
}

}  // namespace ros
