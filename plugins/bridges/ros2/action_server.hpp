// A ROS 2 action: three services and two topics, for one goal at a time.
#pragma once

#include <deque>

#include "ports.hpp"

namespace ros {

/// The numbers of `action_msgs/GoalStatus`.
enum class GoalStatus : std::int8_t {
  unknown = 0,
  executing = 2,
  succeeded = 4,
  canceled = 5,
  aborted = 6
};

/// What an action does in the world.
class Task {
 public:
  virtual ~Task() = default;

  /// Reads a goal and begins it, in place of any other. To reject it, it throws and changes
  /// nothing.
  virtual void start(Reader& goal) = 0;
  /// After each step.
  virtual GoalStatus advance() = 0;
  /// Brings the object to rest, as its goal is canceled.
  virtual void halt() = 0;
  virtual void put_feedback(Writer& out) const = 0;
  /// `why` is given if the goal was ended from outside. The object may be gone by then.
  virtual void put_result(Writer& out, std::string_view why) const = 0;
};

class ActionServer {
 public:
  /// `type` is as "nav2_msgs/action/NavigateToPose".
  ActionServer(const World& world, Ports& ports, const std::string& name, const std::string& type,
               std::unique_ptr<Task> task);

  void post_step();
  /// Ends the present goal, if there is one, and leaves the object to whatever has taken over.
  void abort(std::string_view why);

 private:
  using GoalId = std::array<std::uint8_t, 16>;
  struct Goal {
    GoalId id;
    Stamp accepted_at;
    GoalStatus status = GoalStatus::executing;
    std::string result;
  };

  void take_goal(Reader& in, const Message& reply);
  void take_result_request(Reader& in, const Message& reply);
  void take_cancellation(Reader& in, const Message& reply);
  bool is_busy() const { return !goals_.empty() && goals_.back().status == GoalStatus::executing; }
  void finish(GoalStatus status, std::string_view why);
  void publish_status() const;

  const World& world_;
  Ports& ports_;
  std::string name_;
  std::unique_ptr<Task> task_;
  int feedback_, status_;
  std::deque<Goal> goals_;        // the latest, of which only the last may be running
  std::vector<Message> waiting_;  // replies to those who have asked for its result
};

}  // namespace ros
