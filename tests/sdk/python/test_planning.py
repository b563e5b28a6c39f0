"""Each part of the navigation stack, swapped for one in Python."""

import copy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import paddock
from paddock.drawing import PictureContents

PILLAR = {"shape": {"radius": 1}, "state": [5, 5, 0]}
LIDAR = {"name": "lidar2d", "number": 180, "range_max": 2}
seen = []


def load(behavior, obstacle=PILLAR, **keys):
    robot = {"kinematics": "diff", "shape": {"radius": 0.2}, "state": [1, 5, 0], "goal": [9, 5]}
    robot |= {"behavior": {"name": "navigate", **behavior}, **keys}
    return paddock.load({"robot": robot, "obstacle": obstacle})


def arrives(world):
    while not world.done and world.time < 100:
        world.step()
    return world.status == "Arrived"


@paddock.local_planner("test.carrot")
def carrot(task, *, gain=3):
    seen.append(task)
    way = task.path[min(4, len(task.path) - 1), :2] - task.pose[:2]
    bearing = np.angle(np.exp(1j * (np.arctan2(way[1], way[0]) - task.pose[2])))
    return [0.5 * max(np.cos(bearing), 0), gain * bearing]


@paddock.local_planner("test.probe")
def probe(task):
    commands = np.tile([[[5.0, 0.3]], [[0.2, -0.4]]], (1, 10, 1))
    seen.append((task.roll_out(commands), task.gaps([[2, 5, 0], [5, 3, 1]], [0, 1], limit=9)))
    return commands[0, 0]


@paddock.planner("test.detour")
def detour(query, *, y=8):
    points = [query.start[:2], [5, y], query.goal[:2]]
    poses = np.column_stack([points, np.zeros(3)])
    seen.append(query.is_free([[5, 5, 0], [5, 8, 0]]).tolist())
    return points if query.is_clear(poses[:-1], poses[1:]).all() else None


@paddock.sensor("test.mapper", channels={"map_points": 22})
def mapper(world, ids):
    wall = np.column_stack([np.full(11, 5), np.linspace(4.5, 5.5, 11)])
    return {"map_points": np.tile(wall.ravel(), (len(ids), 1))}


@paddock.sensor("test.biased", channels={"estimated_pose": 3})
def biased(world, ids):
    return {"estimated_pose": world.states(ids)[:, :3] + np.array([0, 1, 0])}


@pytest.fixture(autouse=True)
def forget():
    seen.clear()


def test_a_local_planner_drives_the_robot_and_its_clone():
    world = load({"local": {"name": "test.carrot", "gain": 2}})
    world.step(steps=20)
    twin = copy.copy(world)
    assert arrives(world) and arrives(twin)
    assert twin.hash() == world.hash()
    with pytest.raises(paddock.Error, match="only be used in the call"):
        seen[0].gaps([0, 0, 0])


def test_a_task_has_only_what_the_lidar_has_shown():
    load({"local": "test.carrot", "map": "sensed"}, sensors=[LIDAR]).step()
    load({"local": "test.carrot"}, state=[3, 5, 0]).step()
    load({"local": "test.carrot", "map": "sensed"}, sensors=[LIDAR], state=[3, 5, 0]).step()
    unseen, known, sensed = (task.obstacles for task in seen)
    assert unseen.shape == (0, 7)
    assert known.tolist() == [[5, 5, 5, 5, 1, 0, 0]]
    assert np.hypot(*(sensed[:, :2] - 5).T) == pytest.approx(1, abs=0.01)


def test_rollouts_are_the_steps_that_follow_and_gaps_foresee_a_mover():
    mover = {"kinematics": "omni", "shape": {"radius": 0.3}, "state": [2, 6, 0], "goal": [9, 6]}
    world = load({"local": "test.probe"}, {**mover, "behavior": "dash"}, acce=[1, 1])
    world.step(steps=10)
    assert seen[0][0][0, -1] == pytest.approx(world.states()[0], abs=1e-12)
    # The mover is at (2.1, 6) in the second step, and goes 1 m in a second.
    assert seen[1][1] == pytest.approx([np.hypot(0.1, 1) - 0.5, np.hypot(1.9, 3) - 0.5])


def test_a_local_planner_says_that_it_needs_navigate():
    world = paddock.load({"robot": {"kinematics": "diff", "behavior": "test.carrot"}})
    with pytest.raises(paddock.Error, match="name: navigate, local"):
        world.step()


def test_a_planner_gives_the_path_or_says_that_there_is_none():
    world = load({"planner": "test.detour"})
    world.step(steps=50)
    assert world.states()[0, 1] > 7
    assert seen[0] == [False, True]
    assert arrives(world)
    blocked = load({"planner": {"name": "test.detour", "y": 5}})
    blocked.step(steps=60)
    assert blocked.metrics()["no_path"] == 1


def test_a_mapper_s_wall_is_shunned_though_it_is_not_there():
    world = load({"map": "test.mapper"}, [])
    world.step(steps=42)
    assert abs(world.states()[0, 1] - 5) > 0.7
    assert arrives(world)


def test_a_robot_goes_where_its_localiser_says_that_the_goal_is():
    world = load({"pose": "test.biased"}, [])
    world.step(steps=150)
    assert world.states()[0, :2] == pytest.approx([9, 4], abs=0.1)


def test_a_picture_has_the_path_the_rollouts_the_map_and_the_particles():
    world = load({"local": "dwa", "map": "sensed", "pose": "estimated"}, sensors=[LIDAR])
    world.step(steps=20)
    primitives = PictureContents.of(world.picture()).primitives

    def points_of(part):
        return [np.reshape(each.points, (-1, 2)) for each in primitives if each.part == part]

    place = world.states()[0, :2]
    assert points_of("path")[0][-1] == pytest.approx([9, 5])
    assert len(points_of("rollouts")) > 10
    assert all(line[0] == pytest.approx(place, abs=0.11) for line in points_of("rollouts"))
    assert np.hypot(*(points_of("sensed_map")[-1] - 5).T) == pytest.approx(1, abs=0.3)
    assert points_of("particles")[0][::2].mean(axis=0) == pytest.approx(place, abs=0.3)


def test_the_manual_s_twenty_lines_score_on_barn(shared, tmp_path):
    root = Path(__file__).resolve().parents[3]
    script = root / "docs/examples/barn.py"
    assert script.read_text() in (root / "docs/guides/navigation.md").read_text()
    assert sum(bool(line) for line in script.read_text().splitlines()) <= 20
    courses = tmp_path / "courses.tsv"
    courses.write_text("\n".join((shared / "corpus/barn/courses.tsv").read_text().split("\n")[:4]))
    sim = Path(paddock.__file__).parent / "bin/sim"
    subprocess.run(
        [shared / "bench/barn", sim, "--courses", courses, "--keep", tmp_path], check=True
    )
    output = subprocess.check_output([sys.executable, script, courses, tmp_path], text=True)
    assert output.endswith("3 of 3 arrived\n")
    assert float(output.split()[1].rstrip(";")) > 0.45
