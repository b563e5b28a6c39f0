import gc

import numpy as np
import pytest

import paddock
from paddock import Flag, WorldBatch

ROVER = {"kinematics": "diff", "state": [1, 1, 0], "goal": [9, 1], "sensors": [{"number": 9}]}
CAR = {
    **ROVER,
    "kinematics": "acker",
    "state": [1, 5, 0, 0],
    "shape": {"name": "rectangle", "wheelbase": 1, "length": 1.5, "width": 1},
}


def load(*robots):
    return paddock.load({"robot": list(robots), "obstacle": {"state": [6, 1, 0]}})


def test_the_arrays_show_what_worlds_of_their_own_do():
    world = load(ROVER, CAR)
    batch = WorldBatch(world, 5, channels=["ranges"], threads=2)
    ranges, alone = batch.channels["ranges"], [world.clone() for _ in range(5)]
    for commands in np.random.default_rng(0).uniform(0, 1, (20, 5, 2, 2)):
        batch.step(commands)
        for own, rows in zip(alone, commands, strict=True):
            own.step(dict(zip(own.robots.tolist(), rows, strict=True)))
    assert np.array_equal(ranges, [own.scans(own.robots) for own in alone])
    assert np.array_equal(batch.states, [own.states(own.robots) for own in alone])
    assert batch.steps.tolist() == [20] * 5
    assert [batch.world(k).hash() for k in range(5)] == [own.hash() for own in alone]


def test_a_reset_takes_a_mask_and_starts_and_goals():
    batch = WorldBatch(load(ROVER), 3, channels=["ranges"])
    batch.step([[1, 0]] * 3)
    starts, goals = [[0, 0, 0], [3, 1, 0], [0, 0, 0]], [[0, 0], [3.15, 1], [0, 0]]
    batch.reset(np.array([False, True, False]), states=starts, goals=goals)
    assert batch.states[:, 0, 0] == pytest.approx([1.1, 3, 1.1])
    assert batch.channels["ranges"][:, 0, 4] == pytest.approx([3.9, 2, 3.9])
    batch.step([[1, 0]] * 3)
    assert batch.has_flag(Flag.ARRIVED)[:, 0].tolist() == [False, True, False]
    batch.copy_from(1, np.array([True, False, False]))
    assert batch.steps.tolist() == [1, 1, 2]


def test_targets_reach_a_plugin_in_python_and_its_exception_comes_back():
    @paddock.fleet_behavior("test.batch_follow", targets={"speed": 1})
    def follow(world, ids):
        speed = world.readings("speed", ids)
        if (speed < 0).any():
            raise KeyError("backward")
        return np.hstack([speed, 0 * speed])

    batch = WorldBatch(load({**ROVER, "behavior": "test.batch_follow"}), 40, threads=2)
    speeds = np.linspace(0, 1, 40)[:, None]
    batch.step(targets={"speed": speeds})
    assert batch.velocities[:, 0, :1] == pytest.approx(speeds)
    with pytest.raises(KeyError, match="backward"):
        batch.step(targets={"speed": 0.99 - speeds})
    assert batch.steps.tolist() == [2] * 39 + [1]


def test_the_arrays_are_read_only_and_outlive_their_batch():
    ranges = WorldBatch(load(ROVER), 1000, channels="ranges").channels["ranges"]
    gc.collect()
    assert ranges[-1, 0, 4] == 4
    with pytest.raises(ValueError, match="read-only"):
        ranges[0] = 0


def test_arrays_of_the_wrong_form_are_refused():
    batch = WorldBatch(load(ROVER, CAR), 2)
    for call, message in (
        (lambda: batch.step(np.zeros((2, 2))), r"shape \(2, 2, 2\), not \(2, 2\)"),
        (lambda: batch.step(mask=[0, 1]), "True or False"),
        (lambda: batch.reset(layouts=[0, 1]), "from 0 to 0"),
        (lambda: batch.reset(episodes=[-1, 1]), "whole number"),
        (lambda: batch.reset(goals=np.zeros((2, 2, 4))), "2 or 3"),
        (lambda: batch.step(targets={"speed": np.zeros((2, 2, 1))}), "no target channel"),
        (lambda: batch.world(2), "no world 2"),
    ):
        with pytest.raises(paddock.Error, match=message):
            call()
    assert not batch.steps.any()
