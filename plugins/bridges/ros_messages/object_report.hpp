// One object's topics and frames.
#pragma once

#include "dead_reckoning.hpp"
#include "sensor_messages.hpp"

namespace ros {

/// An edge of the tree of frames, with their plain names.
struct Transform {
  std::string parent, child;
  Pose3 pose;
};

class ObjectReport {
 public:
  ObjectReport(const World& world, Index i, Outlets topics);

  /// Whether an obstacle has anything to tell ROS or to take from it.
  static bool has_devices(const World& world, Index i);

  /// The hooks of these names.
  void reset(const World& world, Index i);
  void objects_changed(const World& world, Index i);
  void pre_step(const World& world, Index i);
  void post_step(const World& world, Index i);

  /// All but the transforms.
  void publish(const World& world, Index i, Stamp stamp, Writer& out);
  /// From `map`, if it is `localized`, down to the sensors that may move on the body.
  std::vector<Transform> moving_frames(const World& world, Index i, bool localized) const;
  std::vector<Transform> fixed_frames() const;
  /// Those that its messages name.
  std::vector<std::string> frames_in_messages() const;

  const std::string& name() const { return name_; }
  bool is_robot() const { return is_robot_; }
  Outlets& topics() { return topics_; }
  const Outlets& topics() const { return topics_; }
  double turn_rate() const { return odometry_.true_turn_rate(); }

 private:
  struct Sensor {
    std::size_t slot;
    const SensorKind* kind;
    std::string suffix, frame;
    Pose3 mount;                      // in base_link
    std::vector<double> last_pose;    // in the world; none if the mount is fixed
    double sent_time = std::nan("");  // of the last reading that went out
  };

  Pose3 base_pose(const World& world, Index i) const;
  void follow_mounts(const World& world, Index i);
  void publish_sensors(const World& world, Index i, Stamp stamp, Writer& out);
  void publish_joints(const World& world, Index i, Stamp stamp, Writer& out);

  std::string name_;
  bool is_robot_, has_model_ = false, is_door_ = false, has_joint_sensor_ = false;
  Outlets topics_;
  DeadReckoning odometry_;
  std::vector<Sensor> sensors_;
  std::vector<std::string> arms_;       // the prefixes of their channels
  double published_at_ = std::nan("");  // s on the world's clock
};

}  // namespace ros
