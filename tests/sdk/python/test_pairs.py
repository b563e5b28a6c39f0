"""Batches and plugins in Python work with the features that were built apart from them."""

from pathlib import Path

import numpy as np
import pytest

import paddock

ROVER = str(Path(__file__).resolve().parents[3] / "worlds/models/rover.xml")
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
