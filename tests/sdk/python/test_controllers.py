"""Controllers in Python, on a sled whose motion has a closed form."""

import pickle

import numpy as np
import pytest

import paddock

MASS = 2  # kg
SLED = f"""<mujoco><worldbody><body name="stand"><body name="sled" pos="0 0 1">
  <joint name="x" type="slide" axis="1 0 0"/><joint name="y" type="slide" axis="0 1 0"/>
  <geom size="0.1" mass="{MASS}"/></body></body></worldbody>
  <actuator><motor name="along" joint="x"/><motor name="across" joint="y"/></actuator></mujoco>"""


@paddock.controller("test.spring", actuators=["across"])
def spring(world, ids, time, *, stiffness=8):
    return stiffness * (0.1 - world.joint_positions(ids)[:, 1])


@paddock.controller("test.thrust", targets={"thrust": 2})
def thrust(world, ids, time):
    return np.nan_to_num(world.readings("thrust", ids))


@paddock.controller("test.stairs", actuators=["along"], rate=4)
class Stairs:
    def __init__(self):
        self.times = []

    def __call__(self, world, ids, time, *, rng):
        self.times.append(time)
        return len(self.times) + 1e-9 * rng.random(len(ids))

    def measure(self):
        return {"calls": len(self.times), "last_call": self.times[-1]}


@pytest.fixture
def sleds(tmp_path):
    (tmp_path / "sled.xml").write_text(SLED)

    def load(*controllers):
        robots = {
            "number": 2,
            "model_file": tmp_path / "sled.xml",
            "state": [[2, 2, 0], [6, 6, 0]],
            "controllers": list(controllers),
        }
        return paddock.load({"world": {"collision_mode": "mujoco3d"}, "robot": robots})

    return load


def test_it_closes_its_loop_in_every_sub_step(sleds):
    world = sleds({"name": "test.spring", "stiffness": 200})
    for step in range(1, 11):
        world.step()
        expected = 0.1 * (1 - np.cos(np.sqrt(200 / MASS) * 0.1 * step))
        # The physics' Euler steps run half a sub-step ahead, which is 1 mm at the most.
        assert world.joint_positions() == pytest.approx(np.array([[0, expected]] * 2), abs=1.2e-3)


def test_it_drives_all_actuators_by_default_and_takes_targets(sleds):
    world = sleds("test.thrust")
    world.write("thrust", "robot_1", [1, -3])
    world.step(steps=5)
    assert world.joint_velocities() == pytest.approx(np.array([[0, 0], [1, -3]]) * 0.5 / MASS)


def test_controls_hold_between_calls_and_across_copies(sleds):
    world = sleds("test.stairs", "test.spring")
    world.step(steps=3)  # between the calls at 0.25 s and at 0.5 s
    restored = sleds("test.stairs", "test.spring")
    restored.restore(world.save())
    copies = [world.clone(), pickle.loads(pickle.dumps(world)), restored]
    for each in (world, *copies):
        each.step(steps=7)
    impulse = (1 + 2 + 3 + 4) * 0.25
    assert world.joint_velocities()[:, 0] == pytest.approx(impulse / MASS)
    assert world.metrics() == pytest.approx({"calls": 4, "last_call": 0.75})
    assert {copy.hash() for copy in copies} == {world.hash()}

    world.reset(0)
    world.step(steps=10)
    assert world.hash() == restored.hash()


def test_it_follows_robots_that_go_and_worlds_that_are_reset(sleds):
    world, alone = sleds("test.spring"), sleds("test.spring")
    world.step(steps=2)
    world.reset()
    world.step(steps=2)
    world.remove("robot_0")
    world.step(steps=3)
    alone.step(steps=5)
    assert world.joint_positions() == pytest.approx(alone.joint_positions(["robot_1"]))
    assert world.joint_positions()[0, 1] > 0.04


def test_an_exception_leaves_the_controls_as_they_were(sleds):
    @paddock.controller("test.tiring", actuators=["along"])
    def tiring(world, ids, time):
        return np.full(len(ids), 1 / int(time < 0.05))

    world = sleds("test.tiring")
    with pytest.raises(ZeroDivisionError):
        world.step()
    assert world.joint_velocities()[:, 0] == pytest.approx(0.1 / MASS)


def test_mistakes_are_named(sleds):
    paddock.controller("test.short")(lambda world, ids, time: np.zeros((len(ids), 1)))
    paddock.controller("test.wild")(lambda world, ids, time: np.full((len(ids), 2), np.nan))
    paddock.controller("test.lost", actuators=["up"])(spring)
    for controllers, message in [
        (["test.short"], r"shape \(2, 1\), not \(2, 2\)"),
        (["test.wild"], "not finite"),
        (["test.lost"], "no actuator 'up'; it has along, across"),
        (["test.thrust", "test.spring"], "across.*test.thrust|test.thrust.*across"),
        ([{"name": "test.spring", "stifness": 1}], "unknown key 'stifness'"),
    ]:
        with pytest.raises(paddock.Error, match=message):
            sleds(*controllers).step()
    with pytest.raises(paddock.Error, match="needs 3D physics"):
        paddock.load({"robot": {"kinematics": "diff", "controllers": ["test.thrust"]}})
    for options in ({"actuators": "along"}, {"actuators": ["a", "a"]}, {"rate": 0}):
        with pytest.raises(paddock.Error, match="a controller's"):
            paddock.controller("test.wrong", **options)
