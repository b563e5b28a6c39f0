"""Stock peers drive robots in the plane, and call the simulation's services."""

import math

import pytest
from stock_peer import ABORTED, CANCELED, SUCCEEDED, Goal, stamped_pose, wait_for

NAVIGATE = "nav2_msgs/action/NavigateToPose"
ODOMETRY, TWIST = "nav_msgs/msg/Odometry", "geometry_msgs/msg/Twist"
ROOM = """
robot: {name: scout, kinematics: diff, shape: {radius: 0.2}, state: [1, 1, 0], behavior: navigate}
obstacle:
  - {name: post, shape: {radius: 0.5}, state: [3, 1, 0]}
  - {name: crate, shape: {name: rectangle, length: 2, width: 2}, state: [8, 8, 0]}
"""


def place(pose):
    return pose.position.x, pose.position.y


def heading(pose):
    return 2 * math.atan2(pose.orientation.z, pose.orientation.w)


def test_a_peer_steers_a_robot_to_its_goal(here, maker):
    here.run("robot: {name: scout, kinematics: diff, shape: {radius: 0.2}}", "lock_step: true")
    peer, last = here.peer(maker), None
    for _ in range(200):
        odometry = peer.read(
            "/scout/odom", ODOMETRY, lambda message, last=last: message.header.stamp != last
        )
        last, (x, y) = odometry.header.stamp, place(odometry.pose.pose)
        if math.dist((x, y), (3, 4)) < 0.1:
            break
        error = math.remainder(math.atan2(4 - y, 3 - x) - heading(odometry.pose.pose), math.tau)
        twist = {"linear": {"x": 0.8 * max(math.cos(error), 0)}, "angular": {"z": 3 * error}}
        header = {"stamp": {"sec": last.sec, "nanosec": last.nanosec}}
        peer.publish("/scout/cmd_vel", TWIST + "Stamped", header=header, twist=twist)
    assert place(peer.pose("scout")) == pytest.approx((3, 4), abs=0.1)


@pytest.mark.parametrize(
    ("kinematics", "turn_rate"), [("holonomic", 0), ("omni3", 0), ("omni3", 0.5)]
)
def test_a_twist_drives_models_with_commands_of_their_own(here, kinematics, turn_rate):
    limits = "vel_min: [-20, -20, -20], vel_max: [20, 20, 20]" if kinematics == "omni3" else ""
    robot = f"name: r, kinematics: {kinematics}, shape: {{radius: 0.2}}, state: [5, 5, 1]"
    here.run(f"robot: {{{robot}, {limits}}}", "lock_step: true")
    peer = here.peer()
    x, y, theta = 5, 5, 1
    for step in range(10):
        twist = {"linear": {"x": 0.2, "y": 0.3}, "angular": {"z": turn_rate}}
        peer.publish("/r/cmd_vel", TWIST, **twist)
        x += 0.1 * (0.2 * math.cos(theta) - 0.3 * math.sin(theta))
        y += 0.1 * (0.2 * math.sin(theta) + 0.3 * math.cos(theta))
        theta += 0.1 * turn_rate
        peer.read(
            "/clock",
            "rosgraph_msgs/msg/Clock",
            lambda m, step=step: m.clock.sec * 10 + m.clock.nanosec / 1e8 > step,
        )
    assert place(peer.pose("r")) == pytest.approx((x, y))


def test_navigate_to_pose(here, maker):
    here.run(ROOM, "paused: true")
    peer = here.peer(maker)

    def send(x, y, frame="map"):
        return Goal(peer, "/scout/navigate_to_pose", NAVIGATE, pose=stamped_pose(x, y, frame))

    assert not send(5, 1, "kitchen").accepted
    # A goal takes the robot back from cmd_vel.
    peer.publish("/scout/cmd_vel", TWIST, linear={"x": 0.1})
    wait_for(lambda: peer.step(1) or place(peer.pose("scout")) != (1, 1), "the command")
    replaced, goal = send(1, 9), send(5, 1)
    assert replaced.outcome()[0] == ABORTED
    peer.step(3)
    assert 3.7 < goal.feedback().distance_remaining < 5
    peer.step(150)
    status, result = goal.outcome()
    assert (status, result.error_code) == (SUCCEEDED, 0)
    assert place(peer.pose("scout")) == pytest.approx((5, 1), abs=0.1)
    assert goal.cancel() == 3

    canceled = send(5, 9)
    peer.step(30)
    assert (canceled.cancel(), canceled.outcome()[0]) == (0, CANCELED)
    peer.step(100)
    assert 1.5 < peer.pose("scout").position.y < 5

    blocked = send(8, 8)
    peer.step(600)
    status, result = blocked.outcome()
    assert (status, result.error_msg) == (ABORTED, "something stands on the goal")
    statuses = peer.read(
        "/scout/navigate_to_pose/_action/status",
        "action_msgs/msg/GoalStatusArray",
        durability="latched",
    )
    assert [goal.status for goal in statuses.status_list] == [ABORTED, SUCCEEDED, CANCELED, ABORTED]

    # One that waits for the result hears of a reset.
    waiting = send(1, 9)
    peer.simulation("ResetSimulation")
    assert waiting.outcome()[1].error_msg == "the world was reset"


def test_a_robot_follows_goal_pose(here):
    here.run(ROOM, "namespaces: false")
    peer = here.peer()
    peer.publish("/goal_pose", "geometry_msgs/msg/PoseStamped", **stamped_pose(5, 2))
    wait_for(lambda: math.dist(place(peer.pose("scout")), (5, 2)) < 0.1, "its arrival")


def test_each_service_answers(here, maker):
    sim = here.run(ROOM, speed=1)
    call = here.peer(maker).simulation

    def spawn(resource, **fields):
        reply = call(
            "SpawnEntity", resource_string=resource, initial_pose=stamped_pose(5, 5), **fields
        )
        return reply.result.result, reply.entity_name

    def entities(**filters):
        reply = call("GetEntities", filters=filters)
        return reply.entities if reply.result.result == 1 else reply.result.result

    assert {0, 6, 8, 50} <= set(call("GetSimulatorFeatures").features.features)
    assert call("StepSimulation", steps=1).result.result == 4
    assert call("SetSimulationState", state={"state": 2}).result.result == 1
    assert call("GetSimulationState").state.state == 2
    assert call("StepSimulation", steps=1).result.result == 1

    assert spawn("obstacle: {}") == (102, "")
    assert spawn("obstacle: {}", uri="file:///a.sdf") == (103, "")
    assert spawn("") == (104, "")
    assert spawn("obstacle: {name: own}") == (1, "own")
    assert spawn("obstacle: {name: own}", allow_renaming=True) == (1, "own_2")
    order = {"name": "twin", "entity_resource": {"resource_string": "robot: {kinematics: diff}"}}
    reply = call("SpawnEntities", spawn_requests=[order, order, order | {"allow_renaming": True}])
    assert reply.result.result == 150
    assert [(one.result.result, one.entity_name) for one in reply.results] == [
        (1, "twin"),
        (101, ""),
        (1, "twin_2"),
    ]

    assert entities(filter="^(own|post)$") == ["post", "own"]
    assert entities(categories=[{"category": 1}]) == ["scout", "twin", "twin_2"]
    assert entities(bounds={"type": 3, "points": [{"x": 9.5, "y": 8}, {"x": 0.6}]}) == ["crate"]
    assert entities(bounds={"type": 3, "points": [{"x": 9.5, "y": 8}, {"x": 0.4}]}) == []
    assert entities(bounds={"type": 1, "points": [{"x": 4, "y": 2}, {"x": 3.4}]}) == ["post"]
    assert (entities(filter="("), entities(bounds={"type": 2})) == (4, 0)

    state = stamped_pose(2, 7)
    assert call("SetEntityState", entity="post", state=state).result.result == 1
    assert place(call("GetEntityState", entity="post").state.pose) == (2, 7)
    state["twist"] = {"linear": {"x": 1}}
    assert call("SetEntityState", entity="post", state=state).result.result == 4
    assert call("DeleteEntity", entity="scout").result.result == 1
    assert call("ResetSimulation").result.result == 1
    assert entities() == ["scout", "post", "crate"]
    assert call("SetSimulationState", state={"state": 3}).result.result == 1
    assert sim.wait(60) == 0
