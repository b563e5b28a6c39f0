import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import paddock
from paddock import rl
from paddock.rl._envs import SubEnv


@pytest.fixture
def field(worlds):
    return worlds / "learning.yaml"


def toward_goal(seen):
    return np.stack([np.maximum(seen[..., -4], 0), 2 * np.sign(seen[..., -3])], axis=-1)


@pytest.mark.filterwarnings("ignore:.*symmetric and normalized")
def test_gymnasium_accepts_the_environment(field, worlds):
    for world in (field, worlds / "plaza.yaml", worlds / "kinematics.yaml"):
        check_env(
            gymnasium.make("paddock/Navigation-v0", world=world, render_mode="rgb_array").unwrapped
        )
    assert isinstance(gymnasium.make_vec("paddock/Navigation-v0", 3, world=field), rl.VectorEnv)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_native_vector_equals_gymnasium_s_loop_over_single_ones(field, mode):
    options = {"max_steps": 60, "set": {"robot.sensors.noise": True}}
    native = rl.VectorEnv(field, 40, threads=2, autoreset_mode=mode, **options)
    loop = gymnasium.vector.SyncVectorEnv(
        [lambda: rl.NavigationEnv(field, **options)] * 40, autoreset_mode=mode
    )
    seen = native.reset(seed=7)[0]
    assert (seen == loop.reset(seed=7)[0]).all()
    outcomes = np.zeros(3)
    for _ in range(150):
        ours, theirs = native.step(toward_goal(seen)), loop.step(toward_goal(seen))
        for own, other in zip(ours[:4], theirs[:4], strict=True):
            assert (own == other).all()
        seen, _, terminated, truncated, info = ours
        for k in np.flatnonzero(info.get("_final_obs", [])):
            assert (info["final_obs"][k] == theirs[4]["final_obs"][k]).all()
        assert (info["arrived"] ^ info["crashed"] == terminated).all()
        assert (info["timed_out"] == truncated).all()
        outcomes += [info[key].sum() for key in ("arrived", "crashed", "timed_out")]
    assert outcomes.min() > 0


def test_starts_and_goals_are_clear_and_the_observation_tells_the_way(field):
    env = rl.VectorEnv(field, 200, layouts=20, goal_distance=(3, 5), clearance=0.3)
    seen, _ = env.reset(seed=0)
    assert len(np.unique(seen[:, -5])) == 200
    for k, world in enumerate(map(env.world, range(200))):
        (x, y, theta), goal = world.states()[0], world.goals()[0]
        bearing = np.arctan2(goal[1] - y, goal[0] - x) - theta
        expected = [np.hypot(goal[0] - x, goal[1] - y), np.cos(bearing), np.sin(bearing), 0, 0]
        assert seen[k] == pytest.approx([*world.scans()[0], *expected], abs=1e-6)
        assert 3 <= expected[0] <= 5
        assert world.clearances()[0] >= 0.3
        world.teleport(0, [*goal[:2], 0])
        assert world.clearances()[0] >= 0.3


def test_own_reward_and_observation_and_copying_one_world_into_all(field):
    env = rl.VectorEnv(field, 64, reward=lambda s: s.command[:, 1], observation=lambda s: s.state)
    assert env.single_observation_space.shape == (3,)
    start = env.reset(seed=1)[0][5]
    env.copy_from(5)
    turns = np.linspace(-1, 1, 64)
    seen, reward, *_ = env.step(np.column_stack([0 * turns, turns]))
    assert reward == pytest.approx(turns)
    assert seen[:, :2] == pytest.approx(np.tile(start[:2], (64, 1)))
    assert np.cos(seen[:, 2]) == pytest.approx(np.cos(start[2] + turns / 10), abs=1e-6)


def test_bad_actions_change_nothing(field):
    env = rl.VectorEnv(field, 2)
    with pytest.raises(paddock.Error, match="reset before"):
        env.step(np.zeros((2, 2)))
    env.reset(seed=0)
    before = [env.world(k).hash() for k in range(2)]
    for actions, message in (([[1, 0], [np.nan, 0]], "not finite"), (np.zeros((2, 3)), "shape")):
        with pytest.raises(paddock.Error, match=message):
            env.step(actions)
    assert [env.world(k).hash() for k in range(2)] == before
    env.close()
    with pytest.raises(paddock.Error, match="closed"):
        env.step(np.zeros((2, 2)))
    with pytest.raises(paddock.Error, match="no room"):
        rl.NavigationEnv(field, goal_distance=(50, 60)).reset()


def test_agents_leave_a_parallel_environment_one_by_one(field):
    env = rl.ParallelEnv(field, set={"robot.number": 8}, max_steps=80)
    seen, _ = env.reset(seed=2)
    assert env.agents == [f"robot_{k}" for k in range(8)]
    assert env.world().clearances().min() >= 0.1
    with pytest.raises(paddock.Error, match="no action"):
        env.step({})
    ends = {}
    while living := env.agents:
        results = env.step({name: toward_goal(seen[name]) for name in living})
        assert all(list(result) == living for result in results)
        seen, _, terminated, truncated, _ = results
        assert all(env.observation_space(name).contains(seen[name]) for name in living)
        ends |= {name: env.world().steps for name in living if terminated[name] or truncated[name]}
    assert len(ends) == 8
    assert len(set(ends.values())) > 2


def layout_of(world):
    return world.seed, world.states(world.obstacles).tobytes()


@pytest.mark.parametrize("kind", [rl.NavigationEnv, rl.ParallelEnv])
def test_a_single_world_goes_through_its_layouts_as_its_seed_says(field, kind):
    env = kind(field, layouts=5, layout_seed=10)

    def layouts(seed):
        seen = []
        for own in [seed, *[None] * 60]:
            env.reset(seed=own)
            seen.append(layout_of(env.world()))
        return seen

    first = layouts(0)
    assert set(first) == {layout_of(paddock.load(field, seed=seed)) for seed in range(10, 15)}
    assert layouts(1) != first
    assert layouts(0) == first


@pytest.mark.parametrize(
    ("layouts", "expected"), [(2, [{0}, {1}, {0}]), (7, [{0, 3, 6}, {1, 4}, {2, 5}])]
)
def test_a_vector_uses_every_layout_even_after_a_copy(field, layouts, expected):
    env = rl.VectorEnv(field, 3, layouts=layouts)
    seen = [set(), set(), set()]
    for seed in range(0, 120, 3):
        env.reset(seed=seed)
        for k, own in enumerate(seen):
            own.add(env.world(k).seed)
        env.copy_from(1)
    assert seen == expected


def test_no_option_is_passed_over(field):
    for options, message in (
        ({"random_starts": False, "clearance": 1}, "need random_starts"),
        ({"random_starts": False, "goal_distance": (1, 2)}, "need random_starts"),
        ({"goal_distance": (3, 2)}, "a range"),
        ({"max_steps": 5, "max_episode_steps": 6}, "one option"),
        ({"observation_space": gymnasium.spaces.Box(0, 1, (2,))}, "shape"),
        ({"render_mode": "human"}, "render_mode"),
    ):
        with pytest.raises(paddock.Error, match=message):
            rl.VectorEnv(field, **options)
    with pytest.raises(paddock.Error, match="twice"):
        rl.ParallelEnv(field, [0, "robot_0"])
    for env in (rl.NavigationEnv(field), rl.VectorEnv(field)):
        with pytest.raises(paddock.Error, match="no option 'goal'"):
            env.reset(options={"goal": [1, 1]})
    with pytest.warns(UserWarning, match="'goal'.* no effect"):
        rl.ParallelEnv(field).reset(options={"goal": [1, 1]})


@pytest.mark.parametrize("kind", [rl.NavigationEnv, rl.VectorEnv, rl.ParallelEnv])
def test_reset_seeds_np_random(field, kind):
    env, expected = kind(field), np.random.default_rng(5)
    env.reset(seed=np.int64(5))
    assert (env.np_random_seed, env.np_random.random()) == (5, expected.random())
    env.reset()
    assert env.np_random.random() == expected.random()


def test_one_world_of_a_vector_is_reset_and_drawn_alone(field):
    whole = rl.VectorEnv(field, 3, render_mode="rgb_array")
    whole.reset(seed=0)
    before = [whole.world(k).hash() for k in range(3)]
    middle = SubEnv(whole, 1)
    assert (middle.reset(seed=9)[0] == rl.NavigationEnv(field).reset(seed=9)[0]).all()
    assert [whole.world(k).hash() == before[k] for k in range(3)] == [True, False, True]
    assert (middle.render() == whole.world(1).frame()).all()


def test_the_parallel_state_lies_in_its_space(field):
    env = rl.ParallelEnv(field, set={"robot.number": 3})
    env.reset(seed=0)
    env.step(dict.fromkeys(env.agents, (0.5, 1)))
    world = env.world()
    expected = np.hstack([world.states(), world.goals()[:, :2], world.velocities()])
    assert env.state().tolist() == expected.ravel().tolist()
    assert env.state_space.contains(env.state())


def test_the_parallel_environment_takes_its_base_from_pettingzoo(tmp_path):
    (tmp_path / "pettingzoo.py").write_text("class ParallelEnv: ...")
    check = (
        "import pettingzoo as z, paddock.rl as r; assert r.ParallelEnv.__base__ is z.ParallelEnv"
    )
    subprocess.run([sys.executable, "-c", check], cwd=tmp_path, check=True)


def test_a_million_resets_leave_memory_flat(field, growth):
    env = rl.VectorEnv(field, 1000)
    assert growth(env.reset, 1000) < 3
