// ROS's joint trajectory controller, on top of a `joints` controller's channels.
#pragma once

#include "../ros_messages/arms.hpp"
#include "action_server.hpp"

namespace ros {

class TrajectoryTask final : public Task {
 public:
  /// `prefix` stands before the names of the controller's channels.
  TrajectoryTask(World& world, ObjectId id, std::string prefix)
      : world_(world), id_(id), prefix_(std::move(prefix)) {}

  /// These take a `JointTrajectory` from a topic. One without points stops the arm.
  void follow(Reader& in);
  void move_at_velocities(Reader& in);

  /// After each step. A trajectory may be longer than the channel, so it goes there in parts.
  void feed();
  void forget() { points_.clear(); }

  void start(Reader& goal) override;
  GoalStatus advance() override;
  void halt() override;
  void put_feedback(Writer& out) const override;
  void put_result(Writer& out, std::string_view why) const override;

 private:
  /// With a number for each of the controller's joints, and NaN where none is given.
  struct Point {
    double time;  // s on the world's clock
    std::vector<double> positions, velocities;
  };

  ArmState arm() const { return {world_, world_.index_of(id_), prefix_}; }
  std::vector<Point> read_points(Reader& in) const;
  std::vector<double> read_tolerances(Reader& in, double unless_given) const;
  void check(const std::vector<Point>& points) const;
  void begin(std::vector<Point> points);
  void write_from_now();
  std::size_t channel_width() const;
  GoalStatus fail(std::int32_t code, std::string why);

  World& world_;
  ObjectId id_;
  std::string prefix_;
  std::vector<Point> points_;
  double written_until_ = 0, deadline_ = 0;  // s
  std::vector<double> path_tolerances_, goal_tolerances_;
  std::int32_t error_code_ = 0;
  std::string error_;
};

}  // namespace ros
