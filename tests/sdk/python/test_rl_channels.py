"""Any channel in the learning environments, and Python plugins that serve all worlds at once."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import paddock
from paddock import rl

WORLD = {
    "robot": {
        "kinematics": "diff",
        "shape": {"radius": 0.2},
        "state": [1, 1, 0],
        "goal": [9, 9],
        "sensors": [{"name": "beacon"}],
    },
    "obstacle": [
        {"shape": {"radius": 1}, "state": [5, 5, 0]},
        {
            "number": 3,
            "distribution": {"name": "random"},
            "kinematics": "omni",
            "shape": {"radius": 0.1},
            "behavior": "chase",
        },
    ],
}


def register(batched=True, mixing=False):
    calls = {"beacon": 0, "chase": 0}

    @paddock.sensor("beacon", channels={"beacon": 2}, batched=batched)
    def beacon(world, ids):
        calls["beacon"] += 1
        return {"beacon": 5 - world.states(ids)[:, :2]}

    @paddock.fleet_behavior("chase", batched=batched)
    def chase(world, ids):
        calls["chase"] += 1
        places = world.states(ids)[:, :2]
        return (places.mean(axis=0) if mixing else world.goals(ids)[:, :2]) - places

    return calls


def play(**options):
    env = rl.VectorEnv(
        WORLD,
        32,
        layouts=4,
        max_steps=15,
        channels=["beacon", "neighbors"],
        observation=lambda step: {**step.channels, "place": step.state[:, :2]},
        **options,
    )
    seen = [env.reset(seed=1)[0]]
    actions = np.random.default_rng(0).uniform(-1, 1, (40, 32, 2))
    seen += [env.step(action)[0] for action in actions]
    return {name: np.stack([own[name] for own in seen]) for name in seen[0]}


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_plugin_is_called_once_for_all_worlds_and_gives_what_it_would_in_each(mode):
    calls = register()
    together = play(autoreset_mode=mode)
    assert max(calls.values()) < 5 * 40
    calls = register(batched=False)
    np.testing.assert_equal(together, play(autoreset_mode=mode))
    assert min(calls.values()) > 30 * 40
    np.testing.assert_allclose(together["beacon"], 5 - together["place"], atol=1e-5)
    assert together["neighbors"].any()


def test_a_behavior_that_mixes_its_robots_sees_only_those_of_one_world():
    register(mixing=True)
    found_out = play()
    register(mixing=True, batched=False)
    np.testing.assert_equal(found_out, play())


STILL = {
    "robot": {"kinematics": "omni", "shape": {"radius": 0.2}, "state": [1, 5, 0], "goal": [9, 9]},
    "obstacle": {"shape": {"radius": 1}, "state": [5, 5, 0]},
    "plugins": [{"name": "battery"}],
}


def test_channels_reach_the_reward_and_the_termination():
    env = rl.VectorEnv(
        STILL,
        3,
        random_starts=False,
        channels=["clearance", "battery"],
        reward=lambda step: step.channels["clearance"][:, 0],
        terminated=lambda step: step.channels["clearance"][:, 0] < 2.05,
        observation=lambda step: step.channels["battery"],
    )
    env.reset(seed=0)
    for step in range(1, 9):
        charge, reward, terminated, _, _ = env.step([[1, 0], [0.5, 0], [0, 0]])
        np.testing.assert_allclose(reward, 2.8 - step * np.array([0.1, 0.05, 0]))
        assert terminated.tolist() == [step == 8, False, False]
    assert charge[0] < charge[1] < charge[2] <= 100


def test_neighbors_are_the_nearest_movers_in_the_robot_s_frame():
    places = np.random.default_rng(1).uniform(0, 10, (12, 3))
    robots = {"number": 12, "kinematics": "diff", "shape": {"radius": 0.1}, "state": places}
    world = paddock.load({"robot": {**robots, "sensors": [{"name": "neighbors", "range": 4}]}})
    for own, rows in zip(places, world.readings("neighbors").reshape(12, 5, 6), strict=True):
        offsets = ((places - own)[:, :2] @ [1, 1j]) * np.exp(-1j * own[2])
        near = sorted((z for z in offsets if 0 < abs(z) <= 4), key=abs)[:5]
        expected = [[z.real, z.imag, 0, 0, 0.1, 1] for z in near] + [[0] * 6] * (5 - len(near))
        np.testing.assert_allclose(rows, expected, atol=1e-5)


@pytest.mark.filterwarnings("ignore:.*(symmetric and normalized|infinity)")
def test_observations_may_be_dicts():
    options = {
        "channels": ["clearance"],
        "observation": lambda step: {"gap": step.channels["clearance"], "own": {"at": step.state}},
    }
    check_env(rl.NavigationEnv(STILL, **options), skip_render_check=True)
    team = rl.ParallelEnv(STILL, **options)
    assert team.observation_space("robot_0").contains(team.reset(seed=0)[0]["robot_0"])


def test_a_channel_that_is_missing_and_a_termination_that_is_no_flag_are_refused():
    with pytest.raises(paddock.Error, match="mood"):
        rl.VectorEnv(STILL, 2, channels=["mood"])
    with pytest.raises(paddock.Error, match="True or False"):
        rl.VectorEnv(STILL, 2, terminated=lambda step: step.distance).reset()
