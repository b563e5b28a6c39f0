"""Who finds the bridge, and what ROS's tools then see of it."""

import time

import pytest
from ros_types import STORE
from rosbags.typesys import Stores, get_typestore
from stock_peer import wait_for

WORLD = "robot: {name: scout, kinematics: diff, shape: {radius: 0.2}, state: [1, 1, 0]}"
CLOCK, TWIST = "rosgraph_msgs/msg/Clock", "geometry_msgs/msg/Twist"
GRAPH = "rmw_dds_common/msg/ParticipantEntitiesInfo"
RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
CALLING = '<Discovery><Peers><Peer address="10.9.0.1"/></Peers></Discovery>'


def drive(peer):
    def has_moved():
        peer.publish("/scout/cmd_vel", TWIST, linear={"x": 0.5})
        peer.step(1)
        return peer.pose("scout").position.x > 1

    wait_for(has_moved, "the robot to move")


def listen(machine):
    peers = [machine.peer("fast"), machine.peer("cyclone")]
    for peer in peers:
        peer.open("subscribe", "rt/clock", CLOCK)
    return peers


@pytest.mark.parametrize(
    ("keys", "variables"),
    [
        ("", {}),
        ("", {RANGE: "SUBNET", "ROS_DISTRO": "jazzy"}),
        (", network: loopback", {RANGE: "SUBNET", "ROS_STATIC_PEERS": "10.9.0.2"}),
        (", network: loopback", {RANGE: "SYSTEM_DEFAULT"}),
        (", network: any", {RANGE: "LOCALHOST"}),
        (", network: any", {"ROS_LOCALHOST_ONLY": "1", "ROS_STATIC_PEERS": "10.9.0.2"}),
    ],
)
def test_only_this_machine_takes_part(machines, keys, variables):
    here, there = machines
    early, strangers = listen(here), listen(there)
    here.run(WORLD, "paused: true" + keys, **variables)
    for peer in (*early, *listen(here)):
        peer.read("/clock", CLOCK)
    # This one calls the simulator's machine directly, as ROS_STATIC_PEERS there would have it.
    caller = there.peer("cyclone", CYCLONEDDS_URI=CALLING)
    caller.open("subscribe", "rt/clock", CLOCK)
    strangers += [*listen(there), caller]
    drive(here.peer("cyclone"))
    time.sleep(1)  # several times what the peers on this machine took
    assert not any(peer.is_matched("rt/clock") for peer in strangers)


@pytest.mark.parametrize(
    ("keys", "variables"),
    [
        (", network: any", {RANGE: "SUBNET", "ROS_DISTRO": "jazzy"}),
        (", network: any", {}),
        ("", {RANGE: "SUBNET"}),
        ("", {RANGE: "SYSTEM_DEFAULT"}),
        ("", {"ROS_STATIC_PEERS": "10.9.0.2;"}),
    ],
)
def test_another_machine_drives_once_it_is_asked_for(machines, maker, keys, variables):
    here, there = machines
    here.run(WORLD, "paused: true" + keys, **variables)
    here.peer(maker).read("/clock", CLOCK)
    there.peer("cyclone", CYCLONEDDS_URI=CALLING).read("/clock", CLOCK)
    drive(there.peer(maker))


def test_with_discovery_off_nobody_takes_part(here):
    peers = listen(here)
    sim = here.run(WORLD, speed=1, **{RANGE: "OFF"})
    time.sleep(1.5)
    assert sim.poll() is None
    assert not any(peer.is_matched("rt/clock") for peer in peers)


def test_it_is_a_node_whose_types_have_their_hashes(here):
    here.run(
        """
world: {collision_mode: mujoco3d}
robot:
  - {name: scout, kinematics: diff, shape: {radius: 0.2}, state: [1, 1, 0], behavior: navigate,
     sensors: [lidar2d, imu, contact_monitor, {name: detector, objects: [arm]},
               {name: camera, width: 8, height: 6, points: true}]}
  - {name: arm, model_file: models/arm.xml, state: [5, 5, 0], faults: [{name: ice, friction: 0}],
     sensors: [{name: force_torque, site: tool}]}
obstacle: [{door: {}, state: [8, 8, 0]}, {person: true, state: [2, 8, 0], behavior: dash}]""",
        "paused: true",
    )
    peer = here.peer()
    peer.read("/arm/joint_states", "sensor_msgs/msg/JointState")
    peer.connect("subscribe", "ros_discovery_info", GRAPH, "latched")
    (node,) = peer.take("ros_discovery_info").node_entities_info_seq
    assert (node.node_namespace, node.node_name) == ("/", "paddock")
    listed = {bytes(gid.data).hex() for gid in node.reader_gid_seq + node.writer_gid_seq}

    def seen():
        prefix = min(listed)[:24]
        return {
            guid
            for guid, topic, *_ in peer.endpoints()
            if topic != "ros_discovery_info" and guid.startswith(prefix)
        }

    wait_for(lambda: seen() >= listed, "the node's endpoints")
    assert seen() == listed
    names = {}
    for _, topic, wire_type, user_data in peer.endpoints():
        names[topic] = wire_type[:-1].replace("::dds_::", "/").replace("::", "/")
        if topic != "ros_discovery_info":
            assert user_data == f"typehash={STORE.hash_rihs01(names[topic])};", topic
    assert len(set(names.values())) > 60


def test_humble_gets_its_longer_gids(here):
    here.run(WORLD, "paused: true")
    peer = here.peer()
    peer.open("subscribe", "ros_discovery_info", GRAPH, "latched", has_hash=False)
    data = peer.take_raw("ros_discovery_info")
    graph = get_typestore(Stores.ROS2_HUMBLE).deserialize_cdr(data, GRAPH)
    assert graph.node_entities_info_seq[0].node_name == "paddock"


def test_cmd_vel_shows_the_type_of_its_publisher(here):
    here.run(WORLD, "paused: true, timeout: inf")
    watcher, kilted = here.peer(), here.peer("cyclone")

    def types():
        return {kind for _, topic, kind, _ in watcher.endpoints() if topic == "rt/scout/cmd_vel"}

    wait_for(lambda: types() == {"geometry_msgs::msg::dds_::Twist_"}, "one type")
    kilted.publish("/scout/cmd_vel", TWIST + "Stamped")
    wait_for(lambda: types() == {"geometry_msgs::msg::dds_::TwistStamped_"}, "the other type")

    def has_turned():
        kilted.publish("/scout/cmd_vel", TWIST + "Stamped", twist={"angular": {"z": 1}})
        kilted.step(1)
        return kilted.pose("scout").orientation.z > 0

    wait_for(has_turned, "the robot to turn")
    drive(watcher)
