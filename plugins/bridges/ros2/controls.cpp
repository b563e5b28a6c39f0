#include "controls.hpp"

#include <fmt/core.h>

#include <paddock/body_keys_3d.hpp>
#include <paddock/physics3d.hpp>

#include "gripper_task.hpp"
#include "navigation_task.hpp"
#include "trajectory_task.hpp"

namespace ros {

Abilities::Abilities(const World& world, Index i)
    : arms(prefixes_of_target(world, i, "joint_trajectory")),
      grippers(prefixes_of_target(world, i, "gripper_target")) {
  // With any other behavior, the action's name is left free for a Nav2 that drives the robot.
  world.service<ObjectChannels>()->owners(i, [&](const ChannelOwner& owner) {
    navigates = navigates || (owner.kind == Kind::behavior && owner.name == "navigate");
  });
  if (world.service<Physics3d>() == nullptr) return;
  const auto keys = world.keys<BodyKeys3d>(i);
  is_person = keys.person;
  is_belt = keys.conveyor.has_value();
  is_door = keys.door.has_value();
  for (const FaultKeys& fault : keys.faults) faults.push_back(as_ros_name(fault.name));
}

Controls::Controls(World& world, ObjectId id, const Outlets& names, Node& node, Routes& routes,
                   Commands& commands)
    : world_(world),
      id_(id),
      abilities_(world, world.index_of(id)),
      namespace_(names.prefix()),
      ports_(node, routes) {
  add_navigation(names, commands);
  for (const std::string& prefix : abilities_.arms) add_arm(names, prefix);
  for (const std::string& prefix : abilities_.grippers) {
    actions_.emplace_back(
        world, ports_, names.resolve(as_ros_name(prefix + "gripper_controller") + "/gripper_cmd"),
        "control_msgs/action/GripperCommand", std::make_unique<GripperTask>(world, id, prefix));
  }
  if (abilities_.is_belt) add_number(names.resolve("speed"), "belt_speed");
  if (abilities_.is_door) add_number(names.resolve("cmd"), "door_open");
  for (const std::string& fault : std::set(abilities_.faults.begin(), abilities_.faults.end()))
    add_fault(names, fault);
}

void Controls::add_navigation(const Outlets& names, Commands& commands) {
  const auto take_over = [&commands, id = id_] { commands.release(id); };
  using Goals = NavigationTask::Goals;
  if (abilities_.is_person) {
    actions_.emplace_back(world_, ports_, names.resolve("navigate_through_poses"),
                          "nav2_msgs/action/NavigateThroughPoses",
                          std::make_unique<NavigationTask>(world_, id_, Goals::several, take_over));
  }
  if (!abilities_.navigates) return;
  auto owned = std::make_unique<NavigationTask>(world_, id_, Goals::one, take_over);
  NavigationTask& task = *owned;
  ActionServer& action = actions_.emplace_back(world_, ports_, names.resolve("navigate_to_pose"),
                                               "nav2_msgs/action/NavigateToPose", std::move(owned));
  ports_.subscribe({names.resolve("goal_pose"), "geometry_msgs/msg/PoseStamped"},
                   [&task, &action](Reader& in) {
                     task.go_through(std::array{NavigationTask::read_goal(in)});
                     action.abort("a goal_pose took its place");
                   });
}

void Controls::add_arm(const Outlets& names, const std::string& prefix) {
  const std::string controller = as_ros_name(prefix + "arm_controller");
  auto owned = std::make_unique<TrajectoryTask>(world_, id_, prefix);
  TrajectoryTask& task = *arms_.emplace_back(owned.get());
  ActionServer& action =
      actions_.emplace_back(world_, ports_, names.resolve(controller + "/follow_joint_trajectory"),
                            "control_msgs/action/FollowJointTrajectory", std::move(owned));
  const auto listen = [&](const char* topic, void (TrajectoryTask::*take)(Reader&)) {
    ports_.subscribe({names.resolve(controller + topic), "trajectory_msgs/msg/JointTrajectory"},
                     [&task, &action, take](Reader& in) {
                       (task.*take)(in);
                       action.abort("a command on a topic took its place");
                     });
  };
  listen("/joint_trajectory", &TrajectoryTask::follow);
  listen("/joint_velocity", &TrajectoryTask::move_at_velocities);
}

void Controls::add_number(const std::string& topic, const char* channel) {
  ports_.subscribe({topic, "std_msgs/msg/Float64"}, [this, channel](Reader& in) {
    const std::array number{in.read<double>()};
    require_finite(number);
    world_.write(id_, channel, number);
  });
}

void Controls::add_fault(const Outlets& names, const std::string& fault) {
  ports_.offer(
      names.resolve(fault + "/override"), "std_srvs/srv/SetBool",
      [this, fault](Reader& in, const Message& reply) {
        const bool is_active = in.boolean();
        std::string changes;  // several faults may share a name
        for (std::size_t k = 0; k < abilities_.faults.size(); ++k) {
          if (abilities_.faults[k] == fault)
            changes += fmt::format("faults.{}.active: {}, ", k, is_active);
        }
        Writer out;
        try {
          world_.post({.kind = Request::Kind::set, .object = id_, .text = '{' + changes + '}'});
          out.append(true, "");
        } catch (const Error& error) {
          out.append(false, error.what());
        }
        ports_.reply(reply, out.bytes());
      });
}

bool Controls::suit(const Outlets& names) const {
  return namespace_ == names.prefix() && abilities_ == Abilities(world_, world_.index_of(id_));
}

void Controls::post_step() {
  for (TrajectoryTask* arm : arms_) arm->feed();
  for (ActionServer& action : actions_) action.post_step();
}

void Controls::abort(std::string_view why) {
  for (TrajectoryTask* arm : arms_) arm->forget();
  for (ActionServer& action : actions_) action.abort(why);
}

}  // namespace ros
