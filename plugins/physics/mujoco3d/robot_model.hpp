// A robot or a prop as its recipe makes it, with all that is known of it before it is in a scene.
#pragma once

#include <deque>
#include <paddock/physics3d.hpp>
#include <paddock/solid_store.hpp>

#include "assembly.hpp"

namespace mujoco3d {

/// A geom as it is seen, in its link's frame.
struct Look {
  int link = 0;
  Color color;
  std::vector<Vec3> extremes;  // their hull is about its shape
};

/// Links, joints and the rest are counted as in `model`, whose link 1 is the root.
class RobotModel {
 public:
  RobotModel(const Recipe& recipe, std::span<const Part* const> parts, Mount own_mount);
  RobotModel(const RobotModel&) = delete;
  RobotModel& operator=(const RobotModel&) = delete;

  /// The name that users give for one of MuJoCo's; empty if it has none.
  std::string shown_name(mjtObj type, int id) const;

  std::string file;
  std::string identity;  // equal for models that are the same
  std::string digest;    // of each of its parts' files, parted by "-"
  Mount mount;
  SpecPtr spec;  // without what is only seen
  ModelPtr model;
  std::set<std::string> inputs;
  std::vector<std::string> notices, warnings;

  std::vector<JointInfo> joints;
  std::vector<ActuatorInfo> actuators;
  std::vector<FrameInfo> frames;
  std::vector<std::string_view> sensors;
  std::vector<int> joint_ids, frame_ids;  // for each of those, its joint, and its link or site
  std::vector<std::size_t> idle_wheels;   // actuators that turn freely until they are claimed

  std::vector<double> home;   // MuJoCo's qpos
  Pose3 base_at_home;         // in the model's own frame
  std::vector<Vec3> outline;  // about the hull of what collides at home, from the base's position
  std::vector<Look> looks;

  std::vector<CameraInfo> cameras;
  std::vector<RigidPart> rigid_parts;
  std::vector<int> part_links;  // for each of those, its first link
  Bounds3 bounds;               // in the base's frame

 private:
  void choose_home(const Recipe& recipe, std::span<const Part* const> parts);
  void set_home(const Home& given, std::span<const int> own_joints, const Part& part,
                const std::string& prefix, std::set<int>& known);
  void describe_joints(const mjData& data);
  void locate_joint(const mjData& data, int joint, JointInfo& info) const;
  void describe_actuators(const mjData& data, const std::set<std::string>& wheels);
  void describe_frames();
  void describe_shape(const mjData& data);
  void describe_rigid_parts(const mjData& data);
  void describe_cameras();
  void exclude_overlapping_links(const mjData& data, std::span<const Part* const> parts);
  std::string_view keep(std::string name) { return names_.emplace_back(std::move(name)); }

  std::vector<std::string> stems_;  // of the parts' files
  std::deque<std::string> names_;
  SolidStore store_;
  std::vector<std::vector<Solid>> solids_;  // of each rigid part
  std::deque<std::vector<std::size_t>> moved_joints_;
};

/// The outline as seen from above, anticlockwise, when the model is tilted so.
std::vector<Vec2> footprint_of(const RobotModel& robot, Quaternion tilt);

}  // namespace mujoco3d
