#include "action_server.hpp"

#include <fmt/core.h>

namespace ros {

ActionServer::ActionServer(const World& world, Ports& ports, const std::string& name,
                           const std::string& type, std::unique_ptr<Task> task)
    : world_(world),
      ports_(ports),
      name_(name),
      task_(std::move(task)),
      feedback_(ports.open({name + "/_action/feedback", type + "_FeedbackMessage"})),
      status_(ports.open({name + "/_action/status", "action_msgs/msg/GoalStatusArray", true})) {
  ports.offer(name + "/_action/send_goal", type + "_SendGoal",
              std::bind_front(&ActionServer::take_goal, this));
  ports.offer(name + "/_action/get_result", type + "_GetResult",
              std::bind_front(&ActionServer::take_result_request, this));
  ports.offer(name + "/_action/cancel_goal", "action_msgs/srv/CancelGoal",
              std::bind_front(&ActionServer::take_cancellation, this));
}

void ActionServer::take_goal(Reader& in, const Message& reply) {
  constexpr std::size_t most_kept = 32;  // goals whose results can still be asked for
  const Stamp now = Stamp::at(world_.clock().time);
  Writer out;
  try {
    const auto id = in.read<GoalId>();
    if (std::ranges::count(goals_, id, &Goal::id) > 0) throw Error("another goal has the same id");
    task_->start(in);
    abort("a new goal took its place");
    if (goals_.size() == most_kept) goals_.pop_front();
    goals_.push_back({id, now});
    out.append(true, now);
  } catch (const Error& error) {
    // A rejection has no room for a reason.
    fmt::print(stderr, "ros2: warning: rejected a goal for {}, as {}\n", name_, error.what());
    out.append(false, now);
  }
  ports_.reply(reply, out.bytes());
  publish_status();
}

void ActionServer::take_result_request(Reader& in, const Message& reply) {
  constexpr std::size_t most_waiting = 1000;
  const auto goal = std::ranges::find(goals_, in.read<GoalId>(), &Goal::id);
  if (goal == goals_.end()) {
    Writer out;
    out.append(static_cast<std::int8_t>(GoalStatus::unknown));
    task_->put_result(out, "no goal has that id");
    ports_.reply(reply, out.bytes());
  } else if (goal->status != GoalStatus::executing) {
    ports_.reply(reply, goal->result);
  } else if (waiting_.size() < most_waiting) {
    waiting_.push_back(reply);
  }
}

void ActionServer::take_cancellation(Reader& in, const Message& reply) {
  constexpr std::int8_t accepted = 0, rejected = 1, unknown_goal = 2, goal_terminated = 3;
  const auto id = in.read<GoalId>();
  const std::int64_t until = in.stamp().nanoseconds;
  // With no id and no time it means all goals. A time means those that were accepted by then.
  const bool has_id = id != GoalId{};
  const auto is_meant = [&](const Goal& goal) {
    if (has_id && goal.id == id) return true;
    return until == 0 ? !has_id : goal.accepted_at.nanoseconds <= until;
  };
  Writer out;
  if (is_busy() && is_meant(goals_.back())) {
    out.append(accepted, std::uint32_t{1}, goals_.back().id, goals_.back().accepted_at);
    ports_.reply(reply, out.bytes());
    task_->halt();
    return finish(GoalStatus::canceled, "it was canceled");
  }
  const bool is_known = std::ranges::count(goals_, id, &Goal::id) > 0;
  const std::int8_t for_id = is_known ? goal_terminated : unknown_goal;
  out.append(has_id ? for_id : rejected, std::uint32_t{0});
  ports_.reply(reply, out.bytes());
}

void ActionServer::post_step() {
  if (!is_busy()) return;
  const GoalStatus status = task_->advance();
  if (status != GoalStatus::executing) return finish(status, "");
  Writer out;
  out.append(goals_.back().id);
  task_->put_feedback(out);
  ports_.publish(feedback_, out);
}

void ActionServer::abort(std::string_view why) {
  if (is_busy()) finish(GoalStatus::aborted, why);
}

void ActionServer::finish(GoalStatus status, std::string_view why) {
  Writer out;
  out.append(static_cast<std::int8_t>(status));
  task_->put_result(out, why);
  goals_.back().status = status;
  goals_.back().result = out.bytes();
  for (const Message& reply : std::exchange(waiting_, {})) ports_.reply(reply, out.bytes());
  publish_status();
}

void ActionServer::publish_status() const {
  Writer out;
  out.append(static_cast<std::uint32_t>(goals_.size()));
  for (const Goal& goal : goals_)
    out.append(goal.id, goal.accepted_at, static_cast<std::int8_t>(goal.status));
  ports_.publish(status_, out);
}

}  // namespace ros
