"""Stock peers steer 3D robots and props."""

import math

import pytest
from stock_peer import ABORTED, CANCELED, SUCCEEDED, Goal, stamped_pose, wait_for

FOLLOW = "/arm/arm_controller/follow_joint_trajectory", "control_msgs/action/FollowJointTrajectory"
GRIP = "/arm/gripper_controller/gripper_cmd", "control_msgs/action/GripperCommand"
TRAJECTORY, NUMBER = "trajectory_msgs/msg/JointTrajectory", "std_msgs/msg/Float64"
ARM = """
world: {step_time: 0.02, collision_mode: mujoco3d}
robot: {name: arm, model_file: models/arm.xml, state: [5, 5, 0], home: home}
"""


def point(time, *positions):
    seconds, nanoseconds = divmod(round(time * 1e9), 10**9)
    return {"positions": positions, "time_from_start": {"sec": seconds, "nanosec": nanoseconds}}


def trajectory(names, *points):
    return {"joint_names": names.split(), "points": points}


def joint(peer, name):
    now = peer.simulation("GetEntityState", entity="arm").state.header.stamp
    state = peer.read(
        "/arm/joint_states",
        "sensor_msgs/msg/JointState",
        lambda message: message.header.stamp == now,
    )
    return state.position[state.name.index(name)]


def test_an_arm_follows_a_trajectory(here, maker):
    here.run(ARM, "paused: true")
    peer = here.peer(maker)
    wrist = joint(peer, "wrist_pitch")
    # It has more points than the controller's channel, and its joints are in another order.
    points = [point(k / 100, math.sin(k / 100), k / 300) for k in range(301)]
    goal = Goal(peer, *FOLLOW, trajectory=trajectory("wrist_roll shoulder_pan", *points))
    assert goal.accepted
    peer.step(100)
    assert joint(peer, "wrist_roll") == pytest.approx(math.sin(2), abs=0.05)
    assert goal.feedback().joint_names[0] == "shoulder_pan"
    peer.step(100)
    status, result = goal.outcome()
    assert (status, result.error_code) == (SUCCEEDED, 0)
    assert joint(peer, "shoulder_pan") == pytest.approx(1, abs=0.005)
    assert joint(peer, "wrist_pitch") == pytest.approx(wrist, abs=0.02)

    grip = Goal(peer, *GRIP, command={"position": 0.02})
    peer.step(100)
    assert not grip.feedback().reached_goal
    status, result = grip.outcome()
    assert (status, result.reached_goal) == (SUCCEEDED, True)
    assert joint(peer, "left_finger") == pytest.approx(0.02, abs=0.005)


def test_a_controller_s_prefix_names_its_action(here):
    controllers = """controllers: [{name: joints, prefix: left_}, {name: gripper, prefix: left_},
      {name: cartesian, enabled: false}]"""
    here.run(ARM.replace("home: home", f"home: home, {controllers}"), "paused: true")
    peer = here.peer()
    turn = trajectory("shoulder_pan", point(1, 0.5))
    goals = [
        Goal(peer, "/arm/left_arm_controller/follow_joint_trajectory", FOLLOW[1], trajectory=turn),
        Goal(peer, "/arm/left_gripper_controller/gripper_cmd", GRIP[1], command={"position": 0.02}),
    ]
    peer.step(100)
    assert [goal.outcome()[0] for goal in goals] == [SUCCEEDED, SUCCEEDED]
    assert joint(peer, "shoulder_pan") == pytest.approx(0.5, abs=0.005)
    assert joint(peer, "left_finger") == pytest.approx(0.02, abs=0.005)


def test_an_arm_refuses_gives_up_and_stops(here):
    here.run(ARM, "paused: true")
    peer = here.peer()
    for bad in (
        trajectory("knee", point(1, 0)),
        trajectory("elbow elbow", point(1, 0, 0)),
        trajectory("elbow", point(1, 0, 0)),
        trajectory("elbow", point(1, 0), point(1, 1)),
        trajectory("elbow", point(1, math.nan)),
        trajectory("elbow"),
    ):
        assert not Goal(peer, *FOLLOW, trajectory=bad).accepted

    goal = Goal(peer, *FOLLOW, trajectory=trajectory("shoulder_pan", point(2, 2)))
    peer.step(50)
    assert (goal.cancel(), goal.outcome()[0]) == (0, CANCELED)
    peer.step(100)
    assert joint(peer, "shoulder_pan") == pytest.approx(1, abs=0.15)

    beyond_limit = Goal(peer, *FOLLOW, trajectory=trajectory("shoulder_pan", point(1, 4)))
    peer.step(200)
    status, result = beyond_limit.outcome()
    assert (status, result.error_code) == (ABORTED, -5)
    strict = [{"name": "shoulder_pan", "position": 0.01}]
    hasty = Goal(
        peer, *FOLLOW, trajectory=trajectory("shoulder_pan", point(0.2, 0)), path_tolerance=strict
    )
    peer.step(5)
    assert hasty.outcome()[1].error_code == -4

    peer.publish(
        "/arm/arm_controller/joint_trajectory",
        TRAJECTORY,
        **trajectory("shoulder_pan", point(1, 0)),
    )
    wait_for(lambda: peer.step(20) or abs(joint(peer, "shoulder_pan")) < 0.001, "the trajectory")
    peer.publish(
        "/arm/arm_controller/joint_velocity",
        TRAJECTORY,
        **trajectory("shoulder_pan", {"velocities": [0.4]}),
    )
    # A velocity lapses after 0.5 s.
    wait_for(
        lambda: peer.step(50) or abs(joint(peer, "shoulder_pan") - 0.2) < 0.005, "the velocity"
    )


def test_belts_doors_faults_and_people(here):
    here.run(
        """
world: {step_time: 0.05, collision_mode: mujoco3d}
obstacle:
  - {name: belt, shape: {name: rectangle, length: 4, width: 0.3}, state: [3, 1, 0], height: 0.1,
     conveyor: {speed: 0}}
  - {name: cube, shape: {name: rectangle, length: 0.1, width: 0.1}, state: [2, 1, 0], z: 0.1,
     mass: 0.1, faults: [{name: ghost, collides: false}]}
  - {name: door, door: {}, state: [8, 3, 0]}
  - {name: ann, person: true, state: [2, 5, 0], behavior: dash}""",
        "paused: true",
    )
    peer = here.peer()
    peer.publish("/belt/speed", NUMBER, data=0.2)
    wait_for(lambda: peer.step(10) or peer.pose("cube").position.x > 2.2, "the belt")
    peer.publish("/door/cmd", NUMBER, data=0.5)
    wait_for(
        lambda: peer.step(20) or abs(peer.read("/door/state", NUMBER).data - 0.5) < 0.02, "the door"
    )

    poses = [stamped_pose(4, 5), stamped_pose(4, 7)]
    goal = Goal(
        peer, "/ann/navigate_through_poses", "nav2_msgs/action/NavigateThroughPoses", poses=poses
    )
    peer.step(1)
    assert goal.feedback().number_of_poses_remaining == 2
    peer.step(140)
    assert goal.outcome()[0] == SUCCEEDED
    assert peer.pose("ann").position.y == pytest.approx(7, abs=0.15)

    def has_fallen(frames):
        heights = {one.child_frame_id: one.transform.translation.z for one in frames.transforms}
        return heights["cube/base_link"] < -1

    assert peer.call("/cube/ghost/override", "std_srvs/srv/SetBool", data=True).success
    peer.step(20)
    peer.read("/tf", "tf2_msgs/msg/TFMessage", has_fallen)
