"""What someone who builds a layer like `paddock.irsim` or `paddock.rl` uses."""

import gc
import math
import pickle
import weakref

import numpy as np
import pytest

import paddock
from paddock import Flag
from paddock.drawing import Form, Primitive, rgba
from paddock.navigation import NavigationBatch, RandomStarts

CAR = {
    "name": "car",
    "kinematics": "acker",
    "shape": {"name": "rectangle", "length": 2, "width": 1, "wheelbase": 1.5},
    "state": [2, 7, 0, 0],
    "color": "#102030",
}
ROVER = {
    "name": "rover",
    "kinematics": "omni",
    "shape": {"radius": 0.5},
    "state": [1, 1, 0],
    "goal": [[[2, 2], [3, 3, 1], [4, 4]]],
    "sensors": {"name": "lidar2d", "number": 3},
}
POST = {"name": "post", "shape": {"radius": 1}, "state": [6, 1, 0]}


@pytest.fixture
def world():
    return paddock.load({"robot": [ROVER, CAR], "obstacle": POST})


def test_an_object_is_described_as_its_keys_gave_it(world):
    car, post = world.info("car"), world.info(2)
    assert (car.kinematics, car.axes, car.state_size) == ("acker", ("forward", "steer"), 4)
    assert (car.wheelbase, car.color, car.centroid.tolist()) == (1.5, "#102030", [0.75, 0])
    assert np.ptp(car.parts[0].points, axis=0).tolist() == [2, 1]
    assert (post.kinematics, post.is_driven, post.parts[0].radius) == (None, False, 1)
    assert [world.has_flag(id, Flag.STATIC) for id in world.objects] == [False, False, True]
    assert world.settings("rover")["sensors"] == ROVER["sensors"]
    assert world.column("state", "car").tolist() == [[2], [7], [0], [0]]
    np.testing.assert_equal(world.waypoints("rover"), [[3, 3, 1], [4, 4, math.nan]])
    assert world.reading("ranges", "rover") == pytest.approx([10, 4, 10])
    assert world.reading("ranges", "car") is None


def test_overlaps_and_collisions(world):
    assert (world.overlaps("rover"), world.overlaps("rover", [4.6, 1])) == ([], [2])
    assert [world.overlaps_disc([3, 1], radius) for radius in (1.4, 1.6, 2.1)] == [[], [0], [0, 2]]
    world.teleport("rover", [4.6, 1, 0])
    assert (world.collisions(), world.has_flag("rover", Flag.COLLIDED)) == ([(0, 2)], True)


def test_step_one_equals_step_for_every_form_of_command(world):
    twin = world.clone()
    pair = np.array([0.5, 0.25])
    for command in (pair, pair[:, None], pair[None], pair[::-1], pair.astype("f4"), [0.5, 0.25]):
        world.step_one("rover", command)
        twin.step({0: command})
        assert world.hash() == twin.hash()


def test_a_history_follows_objects_that_come_and_go(world):
    history = paddock.History(world)
    for step in range(5):
        if step == 2:
            world.remove("car")
            world.add_robot(kinematics="omni", state=[8, 8, 0])
        world.step_one("rover", [1, 0])
        history.record()
    assert [state[0] for state in history.states(0)] == pytest.approx([1.1, 1.2, 1.3, 1.4, 1.5])
    assert [state.tolist() for state in history.states(1)] == [[2, 7, 0, 0]] * 2
    assert (len(history.states(3)), history.states(2)) == (3, [])


def test_a_disc_is_planned_round_what_is_not_skipped(world):
    path, search = world.plan_for_disc(0.5, [3, 1], [9, 1], "rrt", with_search=True)
    assert np.hypot(path[:, 0] - 6, path[:, 1] - 1).min() >= 1.5
    assert search[0, 0].tolist() == [3, 1]
    assert world.plan_for_disc(0.5, [3, 1], [6, 1]).path is None
    assert world.plan_for_disc(0.5, [3, 1], [6, 1], skip=Flag.OBSTACLE).path is not None


def test_a_primitive_covers_its_share_of_the_frame(world):
    def green_pixels(side):
        square = 7 + side * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        world.draw("square", [Primitive(Form.POLYGON, square, rgba("#00FF00"))])
        return (world.frame() == [0, 255, 0]).all(axis=2).sum()

    assert green_pixels(2) / green_pixels(1) == pytest.approx(4, rel=0.05)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda w: w.column("speed", 0), "no field"),
        (lambda w: w.info(1.5), "id or its name"),
        (lambda w: w.has_flag(2**70, Flag.ROBOT), "id or its name"),
        (lambda w: w.step_one(7, np.zeros(2)), "id 7"),
        (lambda w: w.step_one(0, np.zeros(3)), "takes 2 numbers"),
        (lambda w: w.overlaps_disc([math.nan, 0], 1), "not finite"),
        (lambda w: w.plan_for_disc(-1, [3, 3], [4, 4]), "radius"),
        (lambda w: w.draw("x", [Primitive(Form.TEXT, [])]), "one point"),
        (lambda w: w.draw("x", [Primitive(Form.SEGMENTS, [[0, 0]])]), "two points"),
        (lambda w: w.draw("x", [Primitive(Form.POLYLINE, [[0, 0, 0]])]), "last axis"),
        (lambda w: w.draw("x", [Primitive(5, [[0, 0]])]), "Form"),
    ],
)
def test_bad_input_is_refused(world, act, message):
    with pytest.raises(paddock.Error, match=message):
        act(world)


def test_warnings_go_to_the_caller_under_the_name_that_it_gave():
    warnings = []
    paddock.load({"robot": {"colour": "red"}}, name="mine", on_warning=warnings.append)
    assert [warning.startswith("mine:1:") and "colour" in warning for warning in warnings] == [True]


class Cruise:
    def __init__(self, gain):
        self.gain = gain

    def __call__(self, call):
        assert (call.name, call.group, call.ignored_roles) == ("cruise", None, Flag.OBSTACLE)
        return self.gain * call.keys["speed"] * np.ones_like(call.world.velocities(call.ids))


CRUISER = {**ROVER, "behavior": {"name": "cruise", "speed": 0.25, "target_roles": "robot"}}


def test_each_world_and_its_copies_ask_their_own_fallback():
    slow, fast = (paddock.load({"robot": CRUISER}, fallback_behavior=Cruise(k)) for k in (1, 2))
    copies = [fast.clone(), pickle.loads(pickle.dumps(slow))]
    for world, speed in zip([slow, fast, *copies], [0.25, 0.5, 0.5, 0.25], strict=True):
        world.step()
        assert world.velocities().tolist() == [[speed, speed]]
    with pytest.raises(paddock.Error, match="unknown behavior"):
        paddock.load({"robot": CRUISER})


def test_a_fallback_that_holds_its_world_is_collected():
    fallback = Cruise(1)
    fallback.world = paddock.load({"robot": CRUISER}, fallback_behavior=fallback)
    alive = weakref.ref(fallback.world)
    del fallback
    gc.collect()
    assert alive() is None


def test_a_batch_steps_the_chosen_worlds_and_leaves_its_layouts_alone(world):
    batch = NavigationBatch([world], 3, ["rover"])
    world.close()
    first = batch.advance([0, 2], [[1, 0], [0, 0.5]], [0, 0])
    assert first.state == pytest.approx(np.array([[1.1, 1, 0], [1, 1.05, 0]]))
    assert first.observation[0, 3:] == pytest.approx(
        [1.81**0.5, 0.9 / 1.81**0.5, 1 / 1.81**0.5, 1, 0]
    )
    for worlds, commands, message in (
        ([1, 1], np.zeros((2, 2)), "rising"),
        ([1, 3], np.zeros((2, 2)), "no such world"),
        ([0, 1], np.zeros((2, 3)), "a command for each"),
        ([0, 1], [[0, 0], [math.nan, 0]], "not finite"),
    ):
        with pytest.raises(paddock.Error, match=message):
            batch.advance(worlds, commands, [0, 0])
    assert [batch.world(k).steps for k in range(3)] == [1, 0, 1]


def test_a_batch_refuses_layouts_that_differ(world):
    with pytest.raises(paddock.Error, match="every layout"):
        NavigationBatch([world, paddock.load({"robot": CAR})], 2, [0])
    with pytest.raises(paddock.Error, match="same movable objects"):
        NavigationBatch(
            [world, paddock.load({"robot": ROVER})], 2, [0], random_starts=RandomStarts()
        )
