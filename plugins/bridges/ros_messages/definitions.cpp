#include "definitions.hpp"

#include <algorithm>
#include <map>
#include <paddock/text.hpp>

namespace ros {
namespace {

// As in .msg files, a message's name lacks its "msg/", and a field may end with its default.
const std::map<std::string_view, std::string_view> declarations{
    {"builtin_interfaces/Time", "int32 sec,uint32 nanosec"},
    {"std_msgs/Header", "builtin_interfaces/Time stamp,string frame_id"},
    {"rosgraph_msgs/Clock", "builtin_interfaces/Time clock"},
    {"geometry_msgs/Vector3", "float64 x,float64 y,float64 z"},
    {"geometry_msgs/Point", "float64 x,float64 y,float64 z"},
    {"geometry_msgs/Quaternion", "float64 x 0,float64 y 0,float64 z 0,float64 w 1"},
    {"geometry_msgs/Pose", "geometry_msgs/Point position,geometry_msgs/Quaternion orientation"},
    {"geometry_msgs/Twist", "geometry_msgs/Vector3 linear,geometry_msgs/Vector3 angular"},
    {"geometry_msgs/PoseWithCovariance", "geometry_msgs/Pose pose,float64[36] covariance"},
    {"geometry_msgs/TwistWithCovariance", "geometry_msgs/Twist twist,float64[36] covariance"},
    {"geometry_msgs/Transform",
     "geometry_msgs/Vector3 translation,geometry_msgs/Quaternion rotation"},
    {"geometry_msgs/TransformStamped",
     "std_msgs/Header header,string child_frame_id,geometry_msgs/Transform transform"},
    {"tf2_msgs/TFMessage", "geometry_msgs/TransformStamped[] transforms"},
    {"nav_msgs/Odometry",
     "std_msgs/Header header,string child_frame_id,geometry_msgs/PoseWithCovariance pose,"
     "geometry_msgs/TwistWithCovariance twist"},
    {"nav_msgs/MapMetaData",
     "builtin_interfaces/Time map_load_time,float32 resolution,uint32 width,uint32 height,"
     "geometry_msgs/Pose origin"},
    {"nav_msgs/OccupancyGrid", "std_msgs/Header header,nav_msgs/MapMetaData info,int8[] data"},
    {"sensor_msgs/LaserScan",
     "std_msgs/Header header,float32 angle_min,float32 angle_max,float32 angle_increment,"
     "float32 time_increment,float32 scan_time,float32 range_min,float32 range_max,"
     "float32[] ranges,float32[] intensities"},

    {"rmw_dds_common/Gid", "uint8[16] data"},
    {"rmw_dds_common/NodeEntitiesInfo",
     "string<=256 node_namespace,string<=256 node_name,"
     "rmw_dds_common/Gid[] reader_gid_seq,rmw_dds_common/Gid[] writer_gid_seq"},
    {"rmw_dds_common/ParticipantEntitiesInfo",
     "rmw_dds_common/Gid gid,rmw_dds_common/NodeEntitiesInfo[] node_entities_info_seq"},

    {"geometry_msgs/Accel", "geometry_msgs/Vector3 linear,geometry_msgs/Vector3 angular"},
    {"geometry_msgs/PoseStamped", "std_msgs/Header header,geometry_msgs/Pose pose"},
    {"geometry_msgs/TwistStamped", "std_msgs/Header header,geometry_msgs/Twist twist"},

    {"std_msgs/Bool", "bool data"},
    {"std_msgs/Float64", "float64 data"},
    {"std_srvs/srv/SetBool_Request", "bool data"},
    {"std_srvs/srv/SetBool_Response", "bool success,string message"},
    {"builtin_interfaces/Duration", "int32 sec,uint32 nanosec"},
    {"geometry_msgs/Wrench", "geometry_msgs/Vector3 force,geometry_msgs/Vector3 torque"},
    {"geometry_msgs/WrenchStamped", "std_msgs/Header header,geometry_msgs/Wrench wrench"},

    {"sensor_msgs/JointState",
     "std_msgs/Header header,string[] name,float64[] position,float64[] velocity,"
     "float64[] effort"},
    {"sensor_msgs/Image",
     "std_msgs/Header header,uint32 height,uint32 width,string encoding,uint8 is_bigendian,"
     "uint32 step,uint8[] data"},
    {"sensor_msgs/RegionOfInterest",
     "uint32 x_offset,uint32 y_offset,uint32 height,uint32 width,bool do_rectify"},
    {"sensor_msgs/CameraInfo",
     "std_msgs/Header header,uint32 height,uint32 width,string distortion_model,float64[] d,"
     "float64[9] k,float64[9] r,float64[12] p,uint32 binning_x,uint32 binning_y,"
     "sensor_msgs/RegionOfInterest roi"},
    {"sensor_msgs/PointField", "string name,uint32 offset,uint8 datatype,uint32 count"},
    {"sensor_msgs/PointCloud2",
     "std_msgs/Header header,uint32 height,uint32 width,sensor_msgs/PointField[] fields,"
     "bool is_bigendian,uint32 point_step,uint32 row_step,uint8[] data,bool is_dense"},
    {"sensor_msgs/Imu",
     "std_msgs/Header header,geometry_msgs/Quaternion orientation,"
     "float64[9] orientation_covariance,geometry_msgs/Vector3 angular_velocity,"
     "float64[9] angular_velocity_covariance,geometry_msgs/Vector3 linear_acceleration,"
     "float64[9] linear_acceleration_covariance"},

    {"vision_msgs/ObjectHypothesis", "string class_id,float64 score"},
    {"vision_msgs/ObjectHypothesisWithPose",
     "vision_msgs/ObjectHypothesis hypothesis,geometry_msgs/PoseWithCovariance pose"},
    {"vision_msgs/BoundingBox3D", "geometry_msgs/Pose center,geometry_msgs/Vector3 size"},
    {"vision_msgs/Detection3D",
     "std_msgs/Header header,vision_msgs/ObjectHypothesisWithPose[] results,"
     "vision_msgs/BoundingBox3D bbox,string id"},
    {"vision_msgs/Detection3DArray", "std_msgs/Header header,vision_msgs/Detection3D[] detections"},

    {"trajectory_msgs/JointTrajectoryPoint",
     "float64[] positions,float64[] velocities,float64[] accelerations,float64[] effort,"
     "builtin_interfaces/Duration time_from_start"},
    {"trajectory_msgs/JointTrajectory",
     "std_msgs/Header header,string[] joint_names,trajectory_msgs/JointTrajectoryPoint[] points"},
    {"trajectory_msgs/MultiDOFJointTrajectoryPoint",
     "geometry_msgs/Transform[] transforms,geometry_msgs/Twist[] velocities,"
     "geometry_msgs/Twist[] accelerations,builtin_interfaces/Duration time_from_start"},
    {"trajectory_msgs/MultiDOFJointTrajectory",
     "std_msgs/Header header,string[] joint_names,"
     "trajectory_msgs/MultiDOFJointTrajectoryPoint[] points"},
    {"control_msgs/JointTolerance",
     "string name,float64 position,float64 velocity,float64 acceleration"},
    {"control_msgs/JointComponentTolerance",
     "string joint_name,uint16 component,float64 position,float64 velocity,float64 acceleration"},
    {"control_msgs/JointTrajectoryControllerState",
     "std_msgs/Header header,string[] joint_names,"
     "trajectory_msgs/JointTrajectoryPoint reference,"
     "trajectory_msgs/JointTrajectoryPoint feedback,trajectory_msgs/JointTrajectoryPoint error,"
     "trajectory_msgs/JointTrajectoryPoint output,string[] multi_dof_joint_names,"
     "trajectory_msgs/MultiDOFJointTrajectoryPoint multi_dof_reference,"
     "trajectory_msgs/MultiDOFJointTrajectoryPoint multi_dof_feedback,"
     "trajectory_msgs/MultiDOFJointTrajectoryPoint multi_dof_error,"
     "trajectory_msgs/MultiDOFJointTrajectoryPoint multi_dof_output,float64 speed_scaling_factor"},
    {"control_msgs/GripperCommand", "float64 position,float64 max_effort"},

    {"unique_identifier_msgs/UUID", "uint8[16] uuid"},
    {"action_msgs/GoalInfo", "unique_identifier_msgs/UUID goal_id,builtin_interfaces/Time stamp"},
    {"action_msgs/GoalStatus", "action_msgs/GoalInfo goal_info,int8 status"},
    {"action_msgs/GoalStatusArray", "action_msgs/GoalStatus[] status_list"},
    {"action_msgs/srv/CancelGoal_Request", "action_msgs/GoalInfo goal_info"},
    {"action_msgs/srv/CancelGoal_Response",
     "int8 return_code,action_msgs/GoalInfo[] goals_canceling"},
    {"control_msgs/action/FollowJointTrajectory_Goal",
     "trajectory_msgs/JointTrajectory trajectory,"
     "trajectory_msgs/MultiDOFJointTrajectory multi_dof_trajectory,"
     "control_msgs/JointTolerance[] path_tolerance,"
     "control_msgs/JointComponentTolerance[] component_path_tolerance,"
     "control_msgs/JointTolerance[] goal_tolerance,"
     "control_msgs/JointComponentTolerance[] component_goal_tolerance,"
     "builtin_interfaces/Duration goal_time_tolerance"},
    {"control_msgs/action/FollowJointTrajectory_Result", "int32 error_code,string error_string"},
    {"control_msgs/action/FollowJointTrajectory_Feedback",
     "std_msgs/Header header,string[] joint_names,trajectory_msgs/JointTrajectoryPoint desired,"
     "trajectory_msgs/JointTrajectoryPoint actual,trajectory_msgs/JointTrajectoryPoint error,"
     "string[] multi_dof_joint_names,"
     "trajectory_msgs/MultiDOFJointTrajectoryPoint multi_dof_desired,"
     "trajectory_msgs/MultiDOFJointTrajectoryPoint multi_dof_actual,"
     "trajectory_msgs/MultiDOFJointTrajectoryPoint multi_dof_error"},
    {"control_msgs/action/GripperCommand_Goal", "control_msgs/GripperCommand command"},
    {"control_msgs/action/GripperCommand_Result",
     "float64 position,float64 effort,bool stalled,bool reached_goal"},
    {"control_msgs/action/GripperCommand_Feedback",
     "float64 position,float64 effort,bool stalled,bool reached_goal"},
    {"nav2_msgs/action/NavigateToPose_Goal", "geometry_msgs/PoseStamped pose,string behavior_tree"},
    {"nav2_msgs/action/NavigateToPose_Result", "uint16 error_code,string error_msg"},
    {"nav2_msgs/action/NavigateToPose_Feedback",
     "geometry_msgs/PoseStamped current_pose,builtin_interfaces/Duration navigation_time,"
     "builtin_interfaces/Duration estimated_time_remaining,int16 number_of_recoveries,"
     "float32 distance_remaining"},
    {"nav2_msgs/action/NavigateThroughPoses_Goal",
     "geometry_msgs/PoseStamped[] poses,string behavior_tree"},
    {"nav2_msgs/action/NavigateThroughPoses_Result", "uint16 error_code,string error_msg"},
    {"nav2_msgs/action/NavigateThroughPoses_Feedback",
     "geometry_msgs/PoseStamped current_pose,builtin_interfaces/Duration navigation_time,"
     "builtin_interfaces/Duration estimated_time_remaining,int16 number_of_recoveries,"
     "float32 distance_remaining,int16 number_of_poses_remaining"},

    {"simulation_interfaces/Result", "uint8 result,string error_message"},
    {"simulation_interfaces/SimulatorFeatures",
     "uint16[] features,string[] spawn_formats,string custom_info"},
    {"simulation_interfaces/SimulationState", "uint8 state"},
    {"simulation_interfaces/EntityState",
     "std_msgs/Header header,geometry_msgs/Pose pose,geometry_msgs/Twist twist,"
     "geometry_msgs/Accel acceleration"},
    {"simulation_interfaces/Resource", "string uri,string resource_string"},
    {"simulation_interfaces/SpawnEntity",
     "string name,bool allow_renaming,simulation_interfaces/Resource entity_resource,"
     "string entity_namespace,geometry_msgs/PoseStamped initial_pose"},
    {"simulation_interfaces/SpawnResult", "simulation_interfaces/Result result,string entity_name"},
    {"simulation_interfaces/EntityCategory", "uint8 category"},
    {"simulation_interfaces/TagsFilter", "string[] tags,uint8 filter_mode"},
    {"simulation_interfaces/Bounds", "uint8 type,geometry_msgs/Vector3[] points"},
    {"simulation_interfaces/EntityFilters",
     "string filter,simulation_interfaces/EntityCategory[] categories,"
     "simulation_interfaces/TagsFilter tags,simulation_interfaces/Bounds bounds"},
    {"simulation_interfaces/srv/GetSimulatorFeatures_Request", ""},
    {"simulation_interfaces/srv/GetSimulatorFeatures_Response",
     "simulation_interfaces/SimulatorFeatures features"},
    {"simulation_interfaces/srv/GetSimulationState_Request", ""},
    {"simulation_interfaces/srv/GetSimulationState_Response",
     "simulation_interfaces/SimulationState state,simulation_interfaces/Result result"},
    {"simulation_interfaces/srv/SetSimulationState_Request",
     "simulation_interfaces/SimulationState state"},
    {"simulation_interfaces/srv/SetSimulationState_Response",
     "simulation_interfaces/Result result"},
    {"simulation_interfaces/srv/StepSimulation_Request", "uint64 steps"},
    {"simulation_interfaces/srv/StepSimulation_Response", "simulation_interfaces/Result result"},
    {"simulation_interfaces/srv/ResetSimulation_Request", "uint8 scope"},
    {"simulation_interfaces/srv/ResetSimulation_Response", "simulation_interfaces/Result result"},
    {"simulation_interfaces/srv/DeleteEntity_Request", "string entity"},
    {"simulation_interfaces/srv/DeleteEntity_Response", "simulation_interfaces/Result result"},
    {"simulation_interfaces/srv/SetEntityState_Request",
     "string entity,simulation_interfaces/EntityState state"},
    {"simulation_interfaces/srv/SetEntityState_Response", "simulation_interfaces/Result result"},
    {"simulation_interfaces/srv/GetEntityState_Request", "string entity"},
    {"simulation_interfaces/srv/GetEntityState_Response",
     "simulation_interfaces/Result result,simulation_interfaces/EntityState state"},
    {"simulation_interfaces/srv/GetEntities_Request",
     "simulation_interfaces/EntityFilters filters"},
    {"simulation_interfaces/srv/GetEntities_Response",
     "simulation_interfaces/Result result,string[] entities"},
    {"simulation_interfaces/srv/SpawnEntity_Request",
     "string name,bool allow_renaming,string uri,string resource_string,string entity_namespace,"
     "geometry_msgs/PoseStamped initial_pose"},
    {"simulation_interfaces/srv/SpawnEntity_Response",
     "simulation_interfaces/Result result,string entity_name"},
    {"simulation_interfaces/srv/SpawnEntities_Request",
     "simulation_interfaces/SpawnEntity[] spawn_requests"},
    {"simulation_interfaces/srv/SpawnEntities_Response",
     "simulation_interfaces/Result result,simulation_interfaces/SpawnResult[] results"},
};

std::string short_name(std::string_view type) {
  std::string name(type);
  if (const std::size_t place = name.find("/msg/"); place != std::string::npos)
    name.erase(place, 4);
  return name;
}

std::string full_name(std::string_view type) {
  std::string name(type);
  if (std::ranges::count(name, '/') == 1) name.insert(name.find('/'), "/msg");
  return name;
}

/// The types that wrap an action's goal, result and feedback. "@" stands for the action.
const std::map<std::string_view, std::string_view> action_wrappers{
    {"_SendGoal_Request", "unique_identifier_msgs/UUID goal_id,@_Goal goal"},
    {"_SendGoal_Response", "bool accepted,builtin_interfaces/Time stamp"},
    {"_GetResult_Request", "unique_identifier_msgs/UUID goal_id"},
    {"_GetResult_Response", "int8 status,@_Result result"},
    {"_FeedbackMessage", "unique_identifier_msgs/UUID goal_id,@_Feedback feedback"}};

std::string declaration_of(std::string_view type) {
  for (const auto& [ending, wrapper] : action_wrappers) {
    if (!type.ends_with(ending)) continue;
    std::string fields(wrapper);
    if (const std::size_t place = fields.find('@'); place != std::string::npos)
      fields.replace(place, 1, type.substr(0, type.size() - ending.size()));
    return fields;
  }
  const std::string_view fields = declarations.at(short_name(type));
  // DDS has no empty structures.
  return std::string(fields.empty() ? "uint8 structure_needs_at_least_one_member" : fields);
}

std::vector<std::string> lines_of(std::string_view type) {
  const std::string fields = declaration_of(type);
  const std::vector<std::string_view> lines = paddock::split(fields, ',');
  return {lines.begin(), lines.end()};
}

/// The number that follows `mark`, or else 0.
std::size_t number_after(std::string_view text, char mark) {
  const std::size_t place = text.find(mark);
  if (place == std::string_view::npos) return 0;
  return std::strtoul(std::string(text.substr(place + 1)).c_str(), nullptr, 10);
}

}  // namespace

std::vector<Field> fields_of(std::string_view type) {
  std::vector<Field> fields;
  for (const std::string& line : lines_of(type)) {
    const std::vector<std::string_view> words = paddock::split(line, ' ');
    const std::string_view declared = words[0];
    fields.push_back({.name = std::string(words[1]),
                      .type = full_name(declared.substr(0, declared.find_first_of("[<"))),
                      .is_list = declared.ends_with(']'),
                      .count = number_after(declared, '['),
                      .longest_text = number_after(declared, '=')});
  }
  return fields;
}

std::vector<std::string> types_within(std::string_view type) {
  std::vector<std::string> types{std::string(type)};
  for (std::size_t k = 0; k < types.size(); ++k) {
    for (const Field& field : fields_of(types[k])) {
      if (field.is_nested() && std::ranges::find(types, field.type) == types.end())
        types.push_back(field.type);
    }
  }
  return {types.begin() + 1, types.end()};
}

std::string schema_of(std::string_view type) {
  std::string text;
  const auto add_fields = [&](std::string_view name) {
    for (const std::string& line : lines_of(name)) text.append(line).append("\n");
  };
  const std::string separator(80, '=');  // as the encoding ros2msg prescribes
  add_fields(type);
  for (const std::string& inner : types_within(type)) {
    text += separator + "\nMSG: " + short_name(inner) + '\n';
    add_fields(inner);
  }
  return text;
}

}  // namespace ros
