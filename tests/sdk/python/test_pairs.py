"""Batches and plugins in Python work with the features that were built apart from them."""

import os
import pty
import re
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode

import numpy as np
import pytest
from PIL import Image, ImageGrab
from rosbags.rosbag2 import Reader

import paddock

sys.path.append(str(Path(__file__).resolve().parents[2] / "plugins/bridges/stock"))
from ros_types import decode
from stock_peer import Peer, wait_for

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("PADDOCK_BUILD", ROOT / "build/release"))
SIM = (Path(paddock.__file__).parent / "bin/sim").resolve()
ROVER = str(ROOT / "worlds/models/rover.xml")
LIDAR = {"name": "lidar2d", "number": 30, "angle_range": 6.2}
FLAT = {"kinematics": "diff", "shape": {"radius": 0.25}}


@paddock.fleet_behavior("test.pairs_circle")
def circle(world, ids):
    return np.column_stack([0.1 * world.scans(ids).min(axis=1), np.ones(len(ids))])


def world_with(body, **keys):
    return {
        "world": {"collision_mode": "stop" if body is FLAT else "mujoco3d"},
        "gui": {"speed": float("inf")},
        "robot": [
            {**body, "state": [2, 4, 0], "goal": [8, 4], "sensors": [LIDAR], **keys},
            {**body, "state": [2, 8, 0], "sensors": [LIDAR], "behavior": "test.pairs_circle"},
        ],
        "obstacle": {"shape": {"radius": 0.5}, "state": [5, 4, 0]},
    }


@pytest.mark.parametrize("body", [FLAT, {"model_file": ROVER}], ids=["2d", "3d"])
@pytest.mark.parametrize(
    "keys",
    [{"group_behavior": "traffic"}, {"behavior": {"name": "navigate", "map": "sensed"}}],
    ids=["traffic", "sensed"],
)
def test_a_batch_and_a_restored_state_run_as_the_world_alone_does(body, keys):
    world = paddock.load(world_with(body, **keys))
    batch = paddock.WorldBatch(world, 3, threads=2)
    for _ in range(10):
        world.step()
        batch.step()
    resumed = paddock.load(world_with(body, **keys))
    resumed.restore(world.save())
    batch.reset(np.array([False, True, False]))
    batch.copy_from(0, np.array([False, True, False]))
    for _ in range(10):
        for run in (world, resumed, batch):
            run.step()
    assert np.abs(world.states(world.robots)[0, :3] - [2, 4, 0]).max() > 0.1
    assert {resumed.hash(), *(batch.world(k).hash() for k in range(3))} == {world.hash()}


# The robot arrives in the last step, and gets its paint only then. So a picture that has this
# colour shows the end of the run.
STEPS, PAINT = 10, (255, 0, 255)
PLUGINS = f"""
import paddock

@paddock.sensor("homing", channels=dict(way=2))
def homing(world, ids, *, rng):
    way = world.goals(ids)[:, :2] - world.states(ids)[:, :2]
    return dict(way=way + rng.normal(0, 0.01, way.shape))

@paddock.fleet_behavior("home")
class Home:
    steps_left = {STEPS}

    def __call__(self, world, ids):
        time_left = self.steps_left * world.step_time
        self.steps_left -= 1
        if self.steps_left == 1:
            world.set_color("rover", "#FF00FF")  # which takes effect in the next step
        return world.readings("way", ids) / time_left
"""
HOMING_WORLD = """
gui: {speed: .inf}
robot: {name: rover, kinematics: omni, shape: {radius: 0.8}, state: [2, 5, 0], goal: [8, 5],
        vel_max: [9, 9], behavior: home, sensors: [homing]}
"""
WITH_PLUGINS = ["--plugin-path", "homing.py"]
INTERRUPTED = 128 + signal.SIGINT  # an exit status
ODOMETRY = "nav_msgs/msg/Odometry"
RUN = [SIM, "run", "w.yaml", *WITH_PLUGINS]


def hash_in(output):
    return re.search(r"hash ([0-9a-f]{16})", output)[1]


def run(*words, status=0):
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


@contextmanager
def started(*words, **options):
    """It is killed if the test leaves it running."""
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(words, text=True, **streams | options) as process:
        try:
            yield process
        finally:
            process.kill()


def final_hash(process, status=0):
    output, _ = process.communicate(timeout=60)  # only a hang takes a minute
    assert process.returncode == status, output
    return hash_in(output)


def has_paint(image):
    return (np.asarray(image.convert("RGB")) == PAINT).all(axis=2).any()


@pytest.fixture
def plain_hash(tmp_path, monkeypatch):
    """Puts the world and its plugins in the working folder, and runs them without any output."""
    monkeypatch.chdir(tmp_path)
    Path("homing.py").write_text(PLUGINS)
    Path("w.yaml").write_text(HOMING_WORLD)
    output = run(*RUN)
    assert f"Arrived after {STEPS} steps" in output
    return hash_in(output)


@pytest.fixture
def terminal():
    """A live view that is started from a terminal stays open when its world is done."""
    screen, device = pty.openpty()
    os.set_blocking(screen, False)
    with open(screen, "rb", buffering=0) as output, open(device, "rb", buffering=0):
        yield SimpleNamespace(device=device, read=lambda: output.read(2**16) or b"")


@pytest.fixture
def private_network(monkeypatch):
    """The words that start a program in a network namespace which has nothing but loopback."""
    for name in [name for name in os.environ if name.startswith(("ROS_", "CYCLONE", "FAST"))]:
        monkeypatch.delenv(name)
    hold = "ip link set lo up && echo up && exec cat"
    with started("unshare", "--map-root-user", "--net", "sh", "-c", hold) as holder:
        if holder.stdout.readline() != "up\n":
            pytest.skip("this kernel allows no private network namespaces")
        yield ["nsenter", f"--target={holder.pid}", "-U", "-n", "--preserve-credentials"]


def test_a_ros_node_steps_python_plugins_and_sees_where_they_drive(plain_hash, private_network):
    quitting = {"state": {"state": 3}}  # of simulation_interfaces
    bridge = "plugins=[{name: ros2, network: loopback, paused: true}]"
    with (
        started(*private_network, *RUN, "--set", bridge) as sim,
        started(*private_network, BUILD / "tests/ros_peer", "cyclone", stderr=None) as node,
    ):
        peer = Peer(node)
        peer.step(STEPS)
        peer.read("/rover/odom", ODOMETRY, until=lambda odom: odom.pose.pose.position.x > 7.8)
        service = "simulation_interfaces/srv/SetSimulationState"
        peer.request("/set_simulation_state", service, quitting)
        assert final_hash(sim) == plain_hash


def test_a_bag_has_each_step_that_python_plugins_drive(plain_hash):
    assert hash_in(run(*RUN, "--set", "plugins=[{name: mcap, file: a.mcap}]")) == plain_hash
    with Reader(Path("a.mcap")) as reader:
        places = [
            decode(ODOMETRY, data).pose.pose.position.x
            for channel, _, data in reader.messages()
            if channel.topic == "/rover/odom"
        ]
    assert len(places) == 1 + STEPS
    assert (places[0], places[-1]) == pytest.approx((2, 8), abs=0.1)


def test_an_image_shows_the_run_of_python_plugins(plain_hash):
    assert hash_in(run(*RUN, "-o", "a.png")) == plain_hash
    assert has_paint(Image.open("a.png"))


class Page:
    """Asks the server of a running `sim` what its page would."""

    def __init__(self, sim):
        address = re.search(r"http://127\.0\.0\.1:(\d+)/\?token=(\w+)", sim.stdout.readline())
        self.port, self.token = int(address[1]), address[2]

    def ask(self, method, path, **query):
        with closing(HTTPConnection("127.0.0.1", self.port)) as server:
            server.request(method, f"{path}?{urlencode({'token': self.token, **query})}")
            return server.getresponse().read()

    def watch_to_the_end(self):
        wait_for(lambda: b"#ff00ff" in self.ask("GET", "/frame", after=0, aspect=1), "the paint")
        self.ask("POST", "/input", kind="button", name="quit")


def test_the_page_shows_the_run_of_python_plugins(plain_hash, terminal):
    with started(*RUN, "--render", "web", stdin=terminal.device) as sim:
        Page(sim).watch_to_the_end()
        assert final_hash(sim) == plain_hash


def test_a_recording_replays_only_with_its_python_plugins(plain_hash):
    with started(*RUN, "--render", "web", "--set", "gui.paused=true", "--record", "r.jsonl") as sim:
        page = Page(sim)
        page.ask("POST", "/input", kind="keydown", name="space")
        page.watch_to_the_end()
        assert final_hash(sim) == plain_hash
    assert '"space"' in Path("r.jsonl").read_text()
    replay = [SIM, "batch", "replay", "r.jsonl"]
    assert hash_in(run(*replay, *WITH_PLUGINS, "-o", "a.png")) == plain_hash
    assert has_paint(Image.open("a.png"))
    assert "unknown sensor plugin 'homing'" in run(*replay, status=2)
    Path("homing.py").write_text(PLUGINS.replace("0.01", "0.02"))
    assert hash_in(run(*replay, *WITH_PLUGINS, status=1)) != plain_hash


def test_a_terminal_shows_the_run_of_python_plugins(plain_hash, terminal, monkeypatch):
    monkeypatch.setenv("COLORTERM", "truecolor")
    shown = bytearray()

    def has_shown(pattern):
        shown.extend(terminal.read())
        return re.search(pattern, shown)

    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal.device)
    with started(*RUN, "--render", "terminal", **streams) as sim:
        wait_for(lambda: has_shown(b"2;255;0;255m"), "the paint")
        sim.send_signal(signal.SIGINT)
        wait_for(lambda: has_shown(b"hash [0-9a-f]{16}"), "the hash")
        assert sim.wait() == INTERRUPTED
    assert hash_in(shown.decode(errors="replace")) == plain_hash


def test_a_window_shows_the_run_of_python_plugins(plain_hash, terminal, display):
    with started(*RUN, "--render", "window", stdin=terminal.device) as sim:
        wait_for(lambda: has_paint(ImageGrab.grab(xdisplay=display)), "the paint")
        sim.send_signal(signal.SIGINT)
        assert final_hash(sim, INTERRUPTED) == plain_hash
