// Nav2's NavigateToPose and NavigateThroughPoses, carried out by the object's own behavior.
#pragma once

#include "action_server.hpp"

namespace ros {

class NavigationTask final : public Task {
 public:
  enum class Goals { one, several };

  /// `take_over` is called with each new goal.
  NavigationTask(World& world, ObjectId id, Goals goals, std::function<void()> take_over)
      : world_(world), id_(id), goals_(goals), take_over_(std::move(take_over)) {}

  /// Reads a `PoseStamped`.
  static Pose read_goal(Reader& in);
  /// Sends the object there, with or without an action that waits for it.
  void go_through(std::span<const Pose> poses);

  void start(Reader& goal) override;
  GoalStatus advance() override;
  void halt() override;
  void put_feedback(Writer& out) const override;
  void put_result(Writer& out, std::string_view why) const override;

 private:
  GoalStatus fail(std::string_view why);

  World& world_;
  ObjectId id_;
  Goals goals_;
  std::function<void()> take_over_;
  Vec2 destination_;
  double started_at_ = 0;  // s
  std::string_view failure_;
};

}  // namespace ros
