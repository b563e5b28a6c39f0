"""ROS 2's types from rosbags, which shares no code with the bridge, and those that it lacks."""

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

STORE = get_typestore(Stores.ROS2_JAZZY)

POINT = "trajectory_msgs/JointTrajectoryPoint"
MULTI = "trajectory_msgs/MultiDOFJointTrajectoryPoint"
DURATION = "builtin_interfaces/Duration"
HEADER = "std_msgs/Header header"
UUID = "unique_identifier_msgs/UUID goal_id"
GRIP = "float64 position, float64 effort, bool stalled, bool reached_goal"
PROGRESS = (
    f"geometry_msgs/PoseStamped current_pose, {DURATION} navigation_time, {DURATION} "
    "estimated_time_remaining, int16 number_of_recoveries, float32 distance_remaining"
)
SPAWN_PLACE = "string entity_namespace, geometry_msgs/PoseStamped initial_pose"


def several(kind, names, prefix=""):
    return ", ".join(f"{kind} {prefix}{name}" for name in names.split())


MESSAGES = {
    "control_msgs": {
        "JointTolerance": "string name, " + several("float64", "position velocity acceleration"),
        "JointComponentTolerance": "string joint_name, uint16 component, "
        + several("float64", "position velocity acceleration"),
        "GripperCommand": "float64 position, float64 max_effort",
        "JointTrajectoryControllerState": f"{HEADER}, string[] joint_names, "
        + several(POINT, "reference feedback error output")
        + ", string[] multi_dof_joint_names, "
        + several(MULTI, "reference feedback error output", "multi_dof_")
        + ", float64 speed_scaling_factor",
    },
    "vision_msgs": {
        "ObjectHypothesis": "string class_id, float64 score",
        "ObjectHypothesisWithPose": "ObjectHypothesis hypothesis, "
        "geometry_msgs/PoseWithCovariance pose",
        "BoundingBox3D": "geometry_msgs/Pose center, geometry_msgs/Vector3 size",
        "Detection3D": f"{HEADER}, ObjectHypothesisWithPose[] results, BoundingBox3D bbox, "
        "string id",
        "Detection3DArray": f"{HEADER}, Detection3D[] detections",
    },
    "simulation_interfaces": {
        "Result": "uint8 result, string error_message",
        "SimulatorFeatures": "uint16[] features, string[] spawn_formats, string custom_info",
        "SimulationState": "uint8 state",
        "EntityState": f"{HEADER}, geometry_msgs/Pose pose, geometry_msgs/Twist twist, "
        "geometry_msgs/Accel acceleration",
        "Resource": "string uri, string resource_string",
        "SpawnEntity": f"string name, bool allow_renaming, Resource entity_resource, {SPAWN_PLACE}",
        "SpawnResult": "Result result, string entity_name",
        "EntityCategory": "uint8 category",
        "TagsFilter": "string[] tags, uint8 filter_mode",
        "Bounds": "uint8 type, geometry_msgs/Vector3[] points",
        "EntityFilters": "string filter, EntityCategory[] categories, TagsFilter tags, "
        "Bounds bounds",
    },
}

SIMULATION = {
    "GetSimulatorFeatures": ("", "SimulatorFeatures features"),
    "GetSimulationState": ("", "SimulationState state, Result result"),
    "SetSimulationState": ("SimulationState state", "Result result"),
    "StepSimulation": ("uint64 steps", "Result result"),
    "ResetSimulation": ("uint8 scope", "Result result"),
    "DeleteEntity": ("string entity", "Result result"),
    "SetEntityState": ("string entity, EntityState state", "Result result"),
    "GetEntityState": ("string entity", "Result result, EntityState state"),
    "GetEntities": ("EntityFilters filters", "Result result, string[] entities"),
    "SpawnEntity": (
        f"string name, bool allow_renaming, string uri, string resource_string, {SPAWN_PLACE}",
        "Result result, string entity_name",
    ),
    "SpawnEntities": ("SpawnEntity[] spawn_requests", "Result result, SpawnResult[] results"),
}
SERVICES = {
    "std_srvs/srv/SetBool": ("bool data", "bool success, string message"),
    "action_msgs/srv/CancelGoal": (
        "GoalInfo goal_info",
        "int8 return_code, GoalInfo[] goals_canceling",
    ),
    **{f"simulation_interfaces/srv/{name}": fields for name, fields in SIMULATION.items()},
}

# Each has a goal, a result and feedback.
ACTIONS = {
    "nav2_msgs/action/NavigateToPose": (
        "geometry_msgs/PoseStamped pose, string behavior_tree",
        "uint16 error_code, string error_msg",
        PROGRESS,
    ),
    "nav2_msgs/action/NavigateThroughPoses": (
        "geometry_msgs/PoseStamped[] poses, string behavior_tree",
        "uint16 error_code, string error_msg",
        PROGRESS + ", int16 number_of_poses_remaining",
    ),
    "control_msgs/action/GripperCommand": ("GripperCommand command", GRIP, GRIP),
    "control_msgs/action/FollowJointTrajectory": (
        "trajectory_msgs/JointTrajectory trajectory, trajectory_msgs/MultiDOFJointTrajectory "
        "multi_dof_trajectory, JointTolerance[] path_tolerance, JointComponentTolerance[] "
        "component_path_tolerance, JointTolerance[] goal_tolerance, JointComponentTolerance[] "
        f"component_goal_tolerance, {DURATION} goal_time_tolerance",
        "int32 error_code, string error_string",
        f"{HEADER}, string[] joint_names, {several(POINT, 'desired actual error')}, string[] "
        f"multi_dof_joint_names, {several(MULTI, 'desired actual error', 'multi_dof_')}",
    ),
}


def define(name, fields, last=None):
    """rosbags reads only messages, so each type is read as one, and then given its own name."""
    package = name.split("/")[0]
    text = fields.replace(", ", "\n") or "uint8 structure_needs_at_least_one_member"
    ((constants, members),) = get_types_from_msg(text, f"{package}/msg/Read").values()
    if last:
        members = [*members, (last[0], (Nodetype.NAME, last[1]))]
    STORE.register({name: (constants, members)})


for package, messages in MESSAGES.items():
    for name, fields in messages.items():
        define(f"{package}/msg/{name}", fields)
for name, (request, response) in SERVICES.items():
    define(f"{name}_Request", request)
    define(f"{name}_Response", response)
for name, parts in ACTIONS.items():
    for ending, fields in zip(("Goal", "Result", "Feedback"), parts, strict=True):
        define(f"{name}_{ending}", fields)
    define(f"{name}_SendGoal_Request", UUID, ("goal", f"{name}_Goal"))
    define(f"{name}_SendGoal_Response", "bool accepted, builtin_interfaces/Time stamp")
    define(f"{name}_GetResult_Request", UUID)
    define(f"{name}_GetResult_Response", "int8 status", ("result", f"{name}_Result"))
    define(f"{name}_FeedbackMessage", UUID, ("feedback", f"{name}_Feedback"))


def build(name, given):
    """A message from nested dicts. What they leave out has its default."""
    if name == "geometry_msgs/msg/Quaternion":
        given = {"w": 1, **given}
    fields = STORE.fielddefs[name][1]
    assert set(given) <= {field for field, _ in fields}
    return STORE.types[name](*(value_of(form, given.get(field)) for field, form in fields))


def value_of(form, given):
    kind, detail = form
    if kind == Nodetype.NAME:
        return build(detail, given or {})
    if kind == Nodetype.BASE:
        return given or ("" if detail[0] == "string" else 0)
    item, count = detail
    items = given if given is not None else [None] * (count if kind == Nodetype.ARRAY else 0)
    values = [value_of(item, value) for value in items]
    is_number = item[0] == Nodetype.BASE and item[1][0] != "string"
    return np.array(values, item[1][0]) if is_number else values


def encode(name, fields):
    return bytes(STORE.serialize_cdr(build(name, fields), name))


def decode(name, data):
    """Also checks that rosbags would have written the same bytes, but for the padding."""
    message = STORE.deserialize_cdr(data, name)
    again = bytes(STORE.serialize_cdr(message, name))
    assert data[4 : len(again)] == again[4:] and len(data) - len(again) < 4
    return message
