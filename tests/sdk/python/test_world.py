import ast
import json
import math
import pickle
import subprocess
import sys
import threading
import zlib
from pathlib import Path

import numpy as np
import pytest
import shapely

import paddock

ROBOT = {"kinematics": "diff", "shape": {"radius": 0.2}, "goal": [9, 1], "behavior": "dash"}
LIDAR = {"name": "lidar2d", "number": 3}


def pair():
    robots = [
        {**ROBOT, "name": n, "state": [1, y, 0], "sensors": LIDAR} for n, y in (("a", 1), ("b", 4))
    ]
    return paddock.load({"robot": robots, "obstacle": {"state": [6, 1, 0]}})


def test_a_run_has_the_hash_of_the_command_line(worlds):
    world = paddock.load(worlds / "fleet.yaml", seed=3, set={"robot.number": 50}, threads=2)
    world.step(steps=40)
    words = [
        "run",
        worlds / "fleet.yaml",
        "--steps=40",
        "--seed=3",
        "--set=robot.number=50",
        "--json",
    ]
    printed = subprocess.check_output([sys.executable, "-m", "paddock", *words])
    assert world.hash() == int(json.loads(printed)["hash"], 16)


def test_actions_scans_and_events_follow_the_closed_form():
    world = pair()
    world.step([[1, 0], [0, 0.5]], steps=10)
    assert world.states() == pytest.approx(np.array([[2, 1, 0], [1, 4, 0.5]]))
    assert world.scans(["a"])[0] == pytest.approx([10, 3, 10])
    world.step({"b": [0, 0]})
    assert world.velocities() == pytest.approx(np.array([[1, 0], [0, 0]]))
    world.teleport("a", [4.75, 1, 0])
    assert world.scans()[0, 1] == pytest.approx(0.25)
    world.step()
    assert [(e.kind, e.object, e.other) for e in world.events()] == [
        ("teleport", 0, None),
        ("collision", 0, 2),
    ]
    assert world.collided().tolist() == [True, False]


def test_limits_are_set_one_by_one_and_last_until_a_reset():
    world = pair()
    world.set_limits("a", vel_max=[0.5, 1])
    world.set_limits("a", acce=[2, math.inf])
    speeds = []
    for _ in range(4):
        world.step([[1, 0], [1, 0]])
        speeds.append(world.velocities()[:, 0].tolist())
    assert np.array(speeds) == pytest.approx(np.array([[0.2, 1], [0.4, 1], [0.5, 1], [0.5, 1]]))
    assert pickle.loads(pickle.dumps(world)).limits()[1].tolist() == [[0.5, 1], [1, 1]]
    world.reset()
    assert world.limits()[1].tolist() == [[1, 1], [1, 1]]


def test_a_colour_that_is_set_looks_as_one_in_the_file():
    world = paddock.load({"robot": ROBOT})
    before = world.frame()
    world.set_color(0, "#123456")
    assert world.info(0).color == "#123456"
    assert (world.frame() == paddock.load({"robot": {**ROBOT, "color": "#123456"}}).frame()).all()
    assert (world.frame() != before).any()


def test_the_path_that_a_behavior_follows_leads_round_the_obstacle():
    robots = [{**ROBOT, "behavior": "navigate"}, {**ROBOT, "state": [1, 8, 0], "goal": [2, 8]}]
    world = paddock.load({"robot": robots, "obstacle": {"state": [6, 1, 0]}})
    world.step()
    path = world.path(0)
    assert path[-1, :2] == pytest.approx([9, 1])
    assert shapely.LineString([(1, 1), *path[:, :2]]).distance(shapely.Point(6, 1)) >= 1.2
    assert world.path(1).shape == (0, 3)


def test_clones_saves_and_pickles_go_on_alike(worlds):
    for world in (
        paddock.load(worlds / "warehouse.yaml", seed=5),
        paddock.load({"robot": ROBOT}, grid=np.eye(9)[::-1]),
    ):
        world.step(steps=5)
        world.add_obstacle(state=[3, 3, 0], shape={"radius": 0.1})
        state, twins = world.save(), [world.clone(), pickle.loads(pickle.dumps(world))]
        world.step(steps=20)
        expected = world.hash()
        world.restore(state)
        for twin in [*twins, world]:
            twin.step(steps=20)
            assert twin.hash() == expected


def test_arrays_outlast_whatever_happens_to_the_world():
    world = pair()
    arrays = [world.states(), world.scans(), world.robots, world.frame()]
    copies = [array.copy() for array in arrays]
    world.remove("a")
    world.add_robot(number=500, **ROBOT, sensors=LIDAR, unobstructed=True)
    world.step()
    assert world.scans().shape == (501, 3)
    world.close()
    for array, copy in zip(arrays, copies, strict=True):
        assert (array == copy).all()
    with pytest.raises(paddock.Error, match="closed"):
        world.states()


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda w: w.step([1, 0]), "shape"),
        (lambda w: w.step([[1, 0], [math.nan, 0]]), "not finite"),
        (lambda w: w.step({"a": [1, 0], 7: [1, 0]}), "id 7"),
        (lambda w: w.step({"a": [1, 0], "b": [1, 0, 0]}), "takes 2 numbers"),
        (lambda w: w.step([["x", 0], [1, 0]]), "must be numbers"),
        (lambda w: w.teleport("c", [0, 0, 0]), 'named "c"'),
        (lambda w: w.teleport(-1, [0, 0, 0]), "id -1"),
        (lambda w: w.set_goal("a", [math.inf, 0]), "not finite"),
        (lambda w: w.set_limits("a", vel_max=[1, 1, 1]), "takes 2 numbers"),
        (lambda w: w.set_limits("a", vel_min=[2, 0]), "vel_min of 2"),
        (lambda w: w.set_limits(2, vel_max=[2, 2]), "no limits"),
        (lambda w: w.set_color("a", "reed"), "reed"),
        (lambda w: w.write("ranges", "a", [1, 2, 3]), "ranges"),
        (lambda w: w.add_robot(kinematics="dif"), "diff"),
        (lambda w: w.restore(b"rubbish"), "state"),
        (lambda w: w.readings("echoes"), "no sensor"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(act, message):
    world, untouched = pair(), pair()
    with pytest.raises(paddock.Error, match=message):
        act(world)
    world.step()
    untouched.step()
    assert world.hash() == untouched.hash()


def test_a_world_with_a_map_of_its_own_takes_no_grid():
    with pytest.raises(paddock.Error, match="can't take a grid"):
        paddock.load({"world": {"obstacle_map": {"name": "maze"}}}, grid=np.eye(3))


def test_a_file_s_faults_come_with_their_lines(tmp_path):
    (path := tmp_path / "w.yaml").write_text("robot:\n  colour: red\n")
    with pytest.warns(paddock.WorldWarning, match="w.yaml:2:3"):
        paddock.load(path)
    with pytest.raises(paddock.Error, match="w.yaml:2:3"):
        paddock.load(path, strict=True)


def test_stepping_lets_other_threads_run_but_not_touch_the_world(worlds):
    world = paddock.load(worlds / "fleet.yaml")
    stop = threading.Event()

    def run():
        while not stop.is_set():
            world.step(steps=20)

    (thread := threading.Thread(target=run)).start()
    try:
        # With the GIL held through the step, this thread would never find the world in use.
        with pytest.raises(paddock.Error, match="another thread"):
            for _ in range(10**7):
                assert world.time >= 0
    finally:
        stop.set()
        thread.join()


def test_planning_and_frames(tmp_path):
    world = pair()
    path = world.plan("a", {"name": "rrt_star", "max_iter": 3000})
    assert path[[0, -1], :2] == pytest.approx(np.array([[1, 1], [9, 1]]))
    assert np.hypot(path[:, 0] - 6, path[:, 1] - 1).min() >= 1.2
    assert world.plan("a", goal=[6, 1]) is None

    def reds():
        return (world.frame() == [255, 0, 0]).all(axis=2).sum()

    world.draw_path("route", path, "red")
    assert reds() > 100
    png = world.frame()._repr_png_()
    assert zlib.decompress(png[png.index(b"IDAT") + 4 :])[1:3001] == world.frame()[0].tobytes()
    world.erase("route")
    assert reds() == 0
    world.save_picture(tmp_path / "a.pdf")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_memory_stays_flat(growth):
    assert growth(lambda: pair().close(), 10_000) < 2
    assert growth(pair().reset, 1_000_000) < 2


def test_the_stub_has_the_module_s_names():
    stub = ast.parse((Path(paddock.__file__).parent / "_core.pyi").read_text())
    for node in stub.body:
        if isinstance(node, ast.ClassDef):
            stated = {item.name for item in node.body if isinstance(item, ast.FunctionDef)}
            for item in node.body:
                if isinstance(item, ast.Assign):
                    stated.add(item.targets[0].id)
            real = vars(getattr(paddock._core, node.name))
            assert stated - {"__init__"} == {name for name in real if not name.startswith("_")}
