import os
import pickle
import subprocess
import traceback
from pathlib import Path

import numpy as np
import pytest

import paddock

ROBOTS = {
    "number": 2,
    "kinematics": "omni",
    "shape": {"radius": 0.2},
    "state": [[1, 1, 0], [3, 1, 0]],
}


@paddock.behavior("test.shy", reach=5)
def shy(robot, neighbors, *, gain=0.1):
    return gain * sum((robot.state[:2] - other.state[:2] for other in neighbors), np.zeros(2))


@paddock.fleet_behavior("test.gather")
def gather(world, ids):
    places = world.states(ids)[:, :2]
    return places.mean(axis=0) - places


@paddock.behavior("test.ramp")
class Ramp:
    def __init__(self, rate):
        self.rate, self.speed = rate, 0

    def __call__(self, robot, neighbors, *, rng):
        self.speed += self.rate
        return self.speed, rng.uniform(-1, 1)


@paddock.kinematics("test.mass", command=["other"], state_size=4)
def mass(states, commands, dt):
    states[:, 0] += states[:, 3] * dt + commands[:, 0] * dt**2 / 2
    states[:, 3] += commands[:, 0] * dt
    return states


@paddock.sensor("test.gap", channels={"gap": 1})
def gap(world, ids, *, limit=10):
    return {"gap": world.clearances(ids, limit)}


@paddock.map_generator("test.wall")
def wall(extent, *, column):
    return np.arange(10)[None, :] == column


def test_behaviors_get_their_neighbours_and_keys():
    world = paddock.load({"robot": {**ROBOTS, "behavior": {"name": "test.shy", "gain": 0.25}}})
    world.step()
    assert world.velocities()[:, 0] == pytest.approx([-0.5, 0.5])
    world = paddock.load({"robot": {**ROBOTS, "behavior": "test.gather"}})
    world.step(steps=3)
    assert world.states()[:, 0] == pytest.approx([2 - 0.9**3, 2 + 0.9**3])
    with pytest.raises(paddock.Error, match=r"1:\d+: error: .*unknown key 'gian'"):
        paddock.load({"robot": {**ROBOTS, "behavior": {"name": "test.shy", "gian": 1}}})


def test_a_class_s_state_is_cloned_pickled_and_reset():
    world = paddock.load({"robot": {**ROBOTS, "behavior": {"name": "test.ramp", "rate": 0.1}}})
    world.step(steps=3)
    for twin in (world.clone(), pickle.loads(pickle.dumps(world))):
        twin.step()
        ahead = world.clone()
        ahead.step()
        assert twin.velocities()[:, 0] == pytest.approx([0.4, 0.4])
        assert (twin.states() == ahead.states()).all()
    world.reset()
    world.step()
    assert world.velocities()[:, 0] == pytest.approx([0.1, 0.1])


def test_kinematics_sensors_and_maps_work_together():
    robot = {"kinematics": "test.mass", "shape": {"radius": 0.5}, "sensors": "test.gap"}
    world = paddock.load(
        {"world": {"obstacle_map": {"name": "test.wall", "column": 8}}, "robot": robot}
    )
    world.step([1], steps=20)
    assert world.states()[0] == pytest.approx([3, 1, 0, 2])
    assert world.readings("gap")[0, 0] == pytest.approx(4.5)


def test_a_command_may_be_long():
    joints = 20

    @paddock.kinematics("test.arm", command=["other"] * joints, state_size=3 + joints)
    def arm(states, commands, dt):
        states[:, 3:] += commands * dt
        return states

    rates = np.linspace(-1, 1, joints)
    paddock.behavior("test.wave")(lambda robot, neighbors: rates)
    world = paddock.load({"robot": {"kinematics": "test.arm", "behavior": "test.wave"}})
    world.step()
    world.step([rates])
    world.step_one(0, rates)
    world.set_limits(0, vel_min=np.zeros(joints))
    world.step_one(0, rates)
    assert world.states()[0, 3:] == pytest.approx(0.3 * rates + 0.1 * rates.clip(0))
    assert world.info(0).axes == ("other",) * joints
    with pytest.raises(paddock.Error, match="after the first 8"):
        paddock.kinematics("test.late", command=["other"] * 8 + ["forward"])


def test_a_compiled_plugin_s_target_is_written(tmp_path):
    here = Path(__file__).resolve().parent
    compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-shared", "-fPIC"]
    source = ["-I", here.parents[2] / "sdk/include", here / "throttle.cpp"]
    subprocess.run([*compiler, *source, "-o", tmp_path / "throttle.so"], check=True)
    paddock.add_plugin_path(tmp_path)
    world = paddock.load({"robot": {**ROBOTS, "behavior": "test.throttle"}})
    world.write("speed", 1, 0.5)
    with pytest.raises(paddock.Error, match="takes 1 numbers"):
        world.write("speed", 0, [1, 2])
    world.step(steps=10)
    assert world.states()[:, 0] == pytest.approx([1, 3.5])


@pytest.mark.parametrize("kind", ["behavior", "kinematics", "sensors"])
def test_an_exception_keeps_its_traceback_and_the_world_goes_on(kind):
    faults, views = [], []

    def stumble(result):
        if faults:
            raise faults.pop()
        return result

    paddock.fleet_behavior("test.flaky")(lambda w, ids: stumble(views.append(w) or np.ones((2, 2))))
    paddock.kinematics("test.flaky")(lambda states, commands, dt: stumble(states))
    paddock.sensor("test.flaky", channels={"x": 1})(lambda w, ids: stumble({"x": ids}))
    world = paddock.load({"robot": {**ROBOTS, kind: "test.flaky"}})
    faults.append(KeyError("mine"))
    with pytest.raises(KeyError, match="mine") as caught:
        world.step(steps=5)
    assert traceback.extract_tb(caught.value.__traceback__)[-1].name == "stumble"
    world.step(steps=2)
    assert world.steps == (2 if kind == "behavior" else 3)
    for view in views:
        with pytest.raises(paddock.Error, match="only for the plugin's call"):
            view.states()


def test_a_wrong_result_or_a_step_from_inside_is_refused():
    outer = []

    for code, message in (
        (lambda w, ids: np.ones(3), "shape"),
        (lambda w, ids: np.full((2, 2), np.nan), "not finite"),
        (lambda w, ids: outer[-1].step(), "middle of a step"),
        (lambda w, ids: outer[-1].close(), "middle of a step"),
    ):
        paddock.fleet_behavior("test.wrong")(code)
        outer.append(world := paddock.load({"robot": {**ROBOTS, "behavior": "test.wrong"}}))
        with pytest.raises(paddock.Error, match=message):
            world.step()
        assert world.clone().steps == 0
    with pytest.raises(paddock.Error, match="already"):
        paddock.behavior("dash")


def test_a_plugin_is_refused_what_it_would_never_get():
    @paddock.sensor("test.keyless", channels={"x": 1})
    def keyless(world, ids):
        return {"x": np.zeros(len(ids))}

    @paddock.map_generator("test.curious")
    def curious(extent, *, world):
        return np.zeros((2, 2))

    with pytest.raises(paddock.Error, match="unknown key 'tau'"):
        paddock.load({"robot": {"sensors": {"name": "test.keyless", "tau": 1}}})
    with pytest.raises(paddock.Error, match="can't be given the 'world'"):
        paddock.load({"world": {"obstacle_map": {"name": "test.curious"}}})
    with pytest.raises(paddock.Error, match="reach"):
        paddock.behavior("test.blind", reach=-1)


def test_a_plugin_declares_targets_that_programs_and_scenarios_fill():
    @paddock.fleet_behavior("test.pedal", targets={"speed": 1})
    def pedal(world, ids):
        return np.nan_to_num(world.readings("speed", ids)) * [1, 0]

    robot = {"name": "r", "kinematics": "diff", "state": [1, 1, 0], "behavior": "test.pedal"}
    stop = {
        "when": {"object": "r", "moved": 1},
        "do": [{"write": {"channel": "speed", "values": 0}}],
    }
    world = paddock.load({"robot": robot, "plugins": [{"name": "scenario", "triggers": [stop]}]})
    world.step(steps=5)
    assert world.states()[0, 0] == 1
    world.write("speed", "r", [0.5])
    copy = world.clone()
    copy.step(steps=40)
    assert copy.states()[0, 0] == pytest.approx(2)
    with pytest.raises(paddock.Error, match="takes 1 numbers"):
        world.write("speed", "r", [1, 2])
