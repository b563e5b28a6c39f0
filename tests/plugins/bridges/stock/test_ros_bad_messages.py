"""Messages that are cut short or garbled are answered or dropped, and the run goes on."""

import random

from ros_types import encode
from stock_peer import stamped_pose

WORLD = """
world: {collision_mode: mujoco3d}
robot:
  - {name: scout, kinematics: diff, shape: {radius: 0.2}, state: [1, 1, 0], behavior: navigate}
  - {name: arm, model_file: models/arm.xml, state: [5, 5, 0], home: home}
"""
POINT = {"positions": [0.1], "velocities": [0], "time_from_start": {"sec": 1}}
PATH = {
    "trajectory": {"joint_names": ["elbow"], "points": [POINT]},
    "goal_tolerance": [{"name": "elbow"}],
}
BOUNDS = {"type": 3, "points": [{}, {"x": 3}]}
CALLS = {
    "/arm/arm_controller/follow_joint_trajectory/_action/send_goal": (
        "control_msgs/action/FollowJointTrajectory_SendGoal",
        {"goal": PATH},
    ),
    "/arm/gripper_controller/gripper_cmd/_action/send_goal": (
        "control_msgs/action/GripperCommand_SendGoal",
        {"goal": {"command": {"position": 0.01}}},
    ),
    "/scout/navigate_to_pose/_action/send_goal": (
        "nav2_msgs/action/NavigateToPose_SendGoal",
        {"goal": {"pose": stamped_pose(3, 2)}},
    ),
    "/get_entities": (
        "simulation_interfaces/srv/GetEntities",
        {"filters": {"filter": "s.*", "bounds": BOUNDS}},
    ),
    "/spawn_entities": (
        "simulation_interfaces/srv/SpawnEntities",
        {"spawn_requests": [{"entity_resource": {"resource_string": "obstacle: {name: a}"}}]},
    ),
}


def test_garbled_requests_are_answered(here):
    sim = here.run(WORLD, "paused: true")
    peer, chance = here.peer(), random.Random(1)
    for service, (kind, fields) in CALLS.items():
        peer.call(service, kind, **fields)
        for count in range(60):
            if "goal" in fields:
                fields = fields | {"goal_id": {"uuid": list(chance.randbytes(16))}}
            data = bytearray(encode(kind + "_Request", fields))
            data[chance.randrange(4, len(data))] = chance.choice([0, 1, 0x7F, 0xFF])
            if count % 3 == 0:
                del data[chance.randrange(8, len(data)) // 4 * 4 :]
            peer.ask("write", f"rq{service}Request", data.hex(), f"rr{service}Reply")
            peer.take(f"rr{service}Reply")
            peer.step(1)
    assert sim.poll() is None
