#include "navigation_task.hpp"

#include <paddock/text.hpp>

namespace ros {

Pose NavigationTask::read_goal(Reader& in) {
  if (const std::string frame = in.frame(); !is_map_frame(frame))
    throw Error("its frame is " + quote(frame) + " and not 'map'");
  return in.pose();
}

void NavigationTask::go_through(std::span<const Pose> poses) {
  if (poses.empty()) throw Error("it has no poses");
  world_.set_goals(id_, poses);
  take_over_();
  destination_ = poses.back().position();
  started_at_ = world_.clock().time;
  failure_ = "";
}

void NavigationTask::start(Reader& goal) {
  std::vector<Pose> poses;
  for (std::size_t left = goals_ == Goals::one ? 1 : goal.count(); left > 0; --left)
    poses.push_back(read_goal(goal));
  go_through(poses);
}

GoalStatus NavigationTask::fail(std::string_view why) {
  halt();
  failure_ = why;
  return GoalStatus::aborted;
}

GoalStatus NavigationTask::advance() {
  const Index i = world_.index_of(id_);
  const Bodies& bodies = world_.bodies();
  if (bodies.is(i, flag::crashed)) return fail("it has crashed");
  bool has_arrived = bodies.is(i, flag::finished);
  for (const Event& event : world_.events()) {
    if (event.object != id_) continue;
    if (event.kind == "no_path") return fail("there is no path to the goal");
    if (event.kind == "goal_blocked") return fail("something stands on the goal");
    if (event.kind == "stuck") return fail("it is stuck");
    has_arrived = has_arrived || event.kind == "arrival";
  }
  const std::vector<Pose> goals = world_.goals(i);
  const bool is_own = !goals.empty() && goals.back().position() == destination_;
  // One that loops or wanders has its next goal by now.
  const bool is_there = length(bodies.position(i) - destination_) <= bodies.goal_threshold[i];
  if ((is_own && has_arrived) || (!is_own && is_there)) return GoalStatus::succeeded;
  if (is_own) return GoalStatus::executing;
  failure_ = "it was given another goal";
  return GoalStatus::aborted;
}

void NavigationTask::halt() { world_.set_goals(id_, {}); }

void NavigationTask::put_feedback(Writer& out) const {
  const Index i = world_.index_of(id_);
  const Bodies& bodies = world_.bodies();
  const std::vector<Pose> goals = world_.goals(i);
  std::vector<Pose> way = world_.path(i);
  way.insert(way.end(), goals.begin(), goals.end());
  double distance = 0;
  Vec2 from = bodies.position(i);
  for (const Pose& pose : way) {
    distance += length(pose.position() - from);
    from = pose.position();
  }
  constexpr double least_speed = 0.01;  // m/s; below it Nav2 too gives no estimate
  constexpr std::int16_t recoveries = 0;
  const double speed = length({bodies.vx[i], bodies.vy[i]}), now = world_.clock().time;
  out.append(Stamp::at(now), map_frame, bodies.pose(i), Stamp::at(now - started_at_));
  out.append(Stamp::at(speed > least_speed ? distance / speed : 0), recoveries,
             static_cast<float>(distance));
  if (goals_ == Goals::several) out.append(static_cast<std::int16_t>(goals.size()));
}

void NavigationTask::put_result(Writer& out, std::string_view why) const {
  constexpr std::uint16_t no_error = 0, unknown_error = 9000;
  if (why.empty()) why = failure_;
  out.append(why.empty() ? no_error : unknown_error, why);
}

}  // namespace ros
