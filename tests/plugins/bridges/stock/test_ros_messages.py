"""What the messages say, read from bags by rosbags and held against the world's geometry."""

import collections

import numpy as np
import pytest
from ros_types import STORE, decode
from rosbags.rosbag2 import Reader
from rosbags.typesys import get_types_from_msg

YARD = """
world: {step_time: 0.05, collision_mode: mujoco3d}
robot:
  - name: rover
    model_file: models/rover.xml
    state: [2, 5, 0.2]
    goal: [4, 6]
    behavior: dash
    sensors:
      - {name: camera, pos: [0.3, 0, 0.4], width: 16, height: 12, points: true, rate: 5}
      - {name: lidar3d, pos: [0, 0, 0.6], columns: 90, rows: 3, elevation: [0, 0.1]}
      - {name: lidar2d, pos: [0.1, 0, 0.5], number: 5, angle_range: 0.2}
      - {name: imu, site: imu, rpy: [0, 1.5707963, 0]}
      - {name: detector, objects: [wall], pos: [0, 0.2, 0], rpy: [0, 0, 1]}
      - contact_monitor
  - {name: arm, model_file: models/arm.xml, state: [1, 1, 0], home: home,
     sensors: [{name: force_torque, site: tool, frame: world}]}
obstacle: {name: wall, shape: {name: rectangle, length: 2, width: 40}, state: [7, 5, 0], height: 9}
"""
WALL = 6  # the x of its face


def read(path):
    topics = collections.defaultdict(list)
    with Reader(path) as bag:
        for channel in bag.connections:
            for name, (_, fields) in get_types_from_msg(
                channel.msgdef.data, channel.msgtype
            ).items():
                assert fields == STORE.fielddefs[name][1]
        for channel, _, data in bag.messages():
            topics[channel.topic].append(decode(channel.msgtype, data))
    return topics


def matrix(place, turn):
    axis = np.array([turn.x, turn.y, turn.z])
    skew = np.cross(np.eye(3), axis)
    whole = np.eye(4)
    whole[:3, :3] += 2 * turn.w * skew + 2 * skew @ skew
    whole[:3, 3] = place.x, place.y, place.z
    return whole


def in_map(topics, header, space=""):
    """Follows the tree of frames from the message's up to `map`, at its time."""
    (moving,) = (m for m in topics[space + "/tf"] if m.transforms[0].header.stamp == header.stamp)
    edges = moving.transforms + topics[space + "/tf_static"][-1].transforms
    parents = {edge.child_frame_id: edge for edge in edges}
    assert len(parents) == len(edges)
    frame, whole = header.frame_id, np.eye(4)
    while frame != "map":
        edge = parents[frame]
        whole = matrix(edge.transform.translation, edge.transform.rotation) @ whole
        frame = edge.header.frame_id
    return whole


def moved(whole, points):
    return points @ whole[:3, :3].T + whole[:3, 3]


def test_depths_may_be_whole_millimetres(record):
    facing_wall = YARD.replace("[2, 5, 0.2]", "[2, 5, 0]").replace("behavior: dash", "")
    topics = read(record(facing_wall.replace("points: true", "depth_encoding: 16UC1, far: 20"), 5))
    depth = topics["/rover/camera/depth/image_rect_raw"][0]
    assert (depth.encoding, depth.step, len(depth.data)) == ("16UC1", 2 * 16, 2 * 16 * 12)
    assert set(depth.data.view("<u2")[: 16 * 6]) == {round(1000 * (WALL - 2 - 0.3))}


@pytest.mark.parametrize("space", ["", "/rover"])
def test_each_sensor_sees_the_wall_where_it_is(record, space):
    topics = read(record(YARD, 30))
    depths = topics["/rover/camera/depth/image_rect_raw"]
    assert [image.header.stamp.nanosec for image in depths[:3]] == [0, 2e8, 4e8]
    depth, lens = depths[-1], topics["/rover/camera/depth/camera_info"][-1].k.reshape(3, 3)
    rows, columns = np.mgrid[: depth.height, : depth.width].reshape(2, -1)
    rays = np.column_stack([columns, rows, np.ones_like(rows)]) @ np.linalg.inv(lens).T
    points = rays * depth.data.view("f4")[:, None]
    cloud = topics["/rover/camera/depth/color/points"][-1]
    assert cloud.data.view("f4").reshape(-1, 3) == pytest.approx(points, abs=1e-4)
    upper_half = moved(in_map(topics, depth.header, space), points[: len(points) // 2])
    assert upper_half[:, 0] == pytest.approx(WALL, abs=1e-3)
    color = topics["/rover/camera/color/image_raw"][-1]
    assert (color.encoding, color.step, len(color.data)) == ("rgb8", 48, 48 * 12)

    cloud = topics["/rover/livox/lidar"][-1]
    hits = moved(in_map(topics, cloud.header, space), cloud.data.view("f4").reshape(-1, 3))
    assert np.count_nonzero(abs(hits[:, 0] - WALL) < 1e-3) > 60
    scan = topics["/rover/scan"][-1]
    angles = scan.angle_min + scan.angle_increment * np.arange(5)
    hits = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]) * scan.ranges[:, None]
    assert moved(in_map(topics, scan.header, space), hits)[:, 0] == pytest.approx(WALL, abs=1e-3)

    (detection,) = topics["/rover/detections"][-1].detections
    center = detection.results[0].pose.pose
    seen = in_map(topics, detection.header, space) @ matrix(center.position, center.orientation)
    assert (detection.id, *seen[:2, 3]) == ("wall", pytest.approx(7), pytest.approx(5))
    imu = topics["/rover/imu"][-1]
    turned = matrix(center.position, imu.orientation)[:3, :3]
    assert in_map(topics, imu.header, space)[:3, :3] == pytest.approx(turned)
    assert not topics["/rover/collision"][-1].data

    imu.header.frame_id = "base_footprint" if space else "rover/base_footprint"
    assert in_map(topics, imu.header, space)[2] == pytest.approx([0, 0, 1, 0])
    wrench = topics["/arm/force_torque/wrench"][-1]
    assert in_map(topics, wrench.header)[:3, :3] == pytest.approx(np.eye(3))
    assert wrench.wrench.force.z < -1
    state, joints = (
        topics[f"/arm/{name}"][-1] for name in ("arm_controller/controller_state", "joint_states")
    )
    assert (state.joint_names, *state.feedback.positions) == (joints.name[:6], *joints.position[:6])


def test_odometry_states_the_spread_of_its_errors(record):
    """Four hundred robots drive the same arc, and each one's odometry errs in its own way."""
    robot = (
        "- {kinematics: diff, shape: {radius: 0.1}, state: [1, 1, 0], goal: [9, 9], behavior: dash,"
        " unobstructed: true, sensors: [{name: odometry, veer_std: 0.03}]}\n"
    )
    topics = read(record("robot:\n" + robot * 400, 40, "every: 40"))
    last = [messages[-1] for topic, messages in topics.items() if topic.endswith("/odom")]
    poses = [message.pose.pose for message in last]
    estimates = [(p.position.x, p.position.y, 2 * np.arcsin(p.orientation.z)) for p in poses]
    stated = last[0].pose.covariance.reshape(6, 6)[np.ix_([0, 1, 5], [0, 1, 5])]
    # In units of the stated spread, 400 samples give the identity within four standard errors.
    scale = np.linalg.inv(np.linalg.cholesky(stated))
    assert scale @ np.cov(estimates, rowvar=False) @ scale.T == pytest.approx(np.eye(3), abs=0.3)
    speeds = [message.twist.twist.linear.x for message in last]
    assert np.var(speeds) == pytest.approx(last[0].twist.covariance[0], rel=0.3)


def test_topics_can_be_renamed(record):
    world = (
        "robot: [{name: a, sensors: [lidar2d]}, {name: b, state: [5, 5, 0], sensors: [lidar2d]}]"
    )
    topics = read(record(world, 1, "topics: {scan: front/scan, /b/scan: /other, map: floor}"))
    assert {"/a/front/scan", "/other", "/floor"} <= set(topics)
    assert not {"/a/scan", "/b/scan", "/b/front/scan", "/map"} & set(topics)
