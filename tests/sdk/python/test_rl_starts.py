"""Random starts and goals. Shapely says which places a way joins."""

import numpy as np
import pytest
import shapely

import paddock
from paddock import irsim, rl
from paddock.values import to_yaml

OMNI = {"kinematics": "omni", "shape": {"radius": 0.2}, "state": [-5, -5, 0]}


def draws(world, count=400, **options):
    """A row of x and y for each start, and one for each goal."""
    env = rl.VectorEnv(world, count, observation=lambda s: np.c_[s.state, s.goal], **options)
    seen, _ = env.reset(seed=0)
    return seen[:, :2], seen[:, 3:5]


def two_rooms(door, theta=0, **keys):
    """A wall through the middle of a world of 10 by 10 m, with a door in it."""
    walls = [
        {"shape": {"name": "linestring", "vertices": [[0, side * door / 2], [0, side * 9]]}}
        for side in (-1, 1)
    ]
    return {"robot": OMNI, "obstacle": [{**w, "state": [5, 5, theta], **keys} for w in walls]}


def share_that_crosses(world, theta=0):
    starts, goals = ((ends - 5) @ [np.cos(theta), np.sin(theta)] for ends in draws(world))
    return np.mean(starts * goals < 0)


@pytest.mark.parametrize("theta", [0, 0.3, np.pi / 4, np.pi / 2])
def test_goals_lie_beyond_a_door_only_if_the_robot_fits_through(theta):
    assert share_that_crosses(two_rooms(0.399, theta), theta) == 0
    assert share_that_crosses(two_rooms(0.46, theta), theta) > 0.4


def test_what_is_parked_is_in_the_way_and_what_has_a_behavior_is_not():
    assert share_that_crosses(two_rooms(0.3, kinematics="omni")) == 0
    assert share_that_crosses(two_rooms(0.3, kinematics="omni", behavior="dash")) > 0.4
    assert share_that_crosses(two_rooms(0.3, unobstructed=True)) > 0.4


@pytest.mark.parametrize(
    "keys", [{"goal": []}, {"goal": [5, 5]}, {"vel_min": [0, 0], "vel_max": [0, 0]}]
)
def test_what_its_behavior_never_moves_is_in_the_way(keys):
    assert share_that_crosses(two_rooms(0.3, kinematics="omni", behavior="dash", **keys)) == 0


def test_what_moves_without_a_goal_is_not_in_the_way():
    drift = {"goal": [], "vel_min": [0.5, 0], "vel_max": [0.5, 0]}
    assert share_that_crosses(two_rooms(0.3, kinematics="omni", behavior="dash", **drift)) > 0.4


CLUTTER = [
    {"number": 25, "distribution": {"name": "random", "min_distance": 0}, "shape": shape}
    for shape in ({"name": "rectangle", "length": 3.5, "width": 0.1}, {"radius": 0.3})
]
CAVES = {"name": "perlin", "resolution": 0.1, "fill": 0.45, "complexity": 0.08}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("keys", [{"obstacle": CLUTTER}, {"world": {"obstacle_map": CAVES}}])
def test_a_way_joins_each_start_to_its_goal(keys, seed, tmp_path):
    (path := tmp_path / "w.yaml").write_text(to_yaml({"robot": OMNI, **keys}))
    solids = [o.geometry for o in irsim.make(str(path), display=False, seed=seed).obstacle_list]
    free = shapely.box(0, 0, 10, 10) - shapely.union_all(solids).buffer(0.2)
    rooms = shapely.get_parts(free)

    def room_of(points):
        is_within = shapely.contains_xy(rooms[:, None], *points.T)
        assert is_within.any(axis=0).all()
        return is_within.argmax(axis=0)

    starts, goals = map(room_of, draws(path, layout_seed=seed))
    assert (starts == goals).all()
    assert len(set(starts)) > 1


def test_agents_of_two_sizes_start_apart_and_each_gets_goals_for_its_size():
    large = {**OMNI, "shape": {"radius": 1}, "state": [-5, 5, 0]}
    env = rl.ParallelEnv({**two_rooms(1), "robot": [large, OMNI]})
    crossings = np.zeros(2)
    for seed in range(200):
        env.reset(seed=seed)
        world = env.world()
        assert world.clearances().min() >= 0.1
        crossings += (world.states()[:, 0] < 5) != (world.goals()[:, 0] < 5)
    assert crossings[0] == 0
    assert crossings[1] > 60


def test_goals_that_all_lie_out_of_reach_are_refused():
    env = rl.NavigationEnv(
        {**two_rooms(0), "world": {"height": 1, "offset": [0, 4.5]}}, goal_distance=(6, 9)
    )
    with pytest.raises(paddock.Error, match="can reach"):
        env.reset(seed=0)


@pytest.mark.parametrize(("kinematics", "arrivals"), [("omni", range(6)), ("omni_angular", [20])])
def test_a_goal_keeps_its_heading_and_the_observation_tells_the_turn(kinematics, arrivals):
    keys = {"goal": [3, 1, 1.5], "arrive_mode": "state", "goal_threshold": 0.3}
    env = rl.NavigationEnv({"robot": {**OMNI, "kinematics": kinematics, **keys}})
    arrived = 0
    for seed in range(20):
        seen, _ = env.reset(seed=seed)
        assert env.world().goals()[0, 2] == 1.5
        turn = 1.5 - env.world().states()[0, 2]
        assert seen[-2:] == pytest.approx([np.cos(turn), np.sin(turn)], abs=1e-6)
        ended = late = False
        while not (ended or late):
            action = [*seen[1:3] * min(1, seen[0]), np.arctan2(seen[-1], seen[-2])]
            seen, _, ended, late, info = env.step(action[: env.action_space.shape[0]])
        arrived += info["arrived"]
    assert arrived in arrivals
