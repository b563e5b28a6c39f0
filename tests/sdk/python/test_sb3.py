"""Beside Stable-Baselines3's own loop over single environments, where that is installed."""

import numpy as np
import pytest

import paddock
from paddock import rl

vec_env = pytest.importorskip("stable_baselines3.common.vec_env")
sb3 = pytest.importorskip("paddock.rl.sb3")


def test_it_equals_a_dummy_vec_env(worlds):
    field, options = worlds / "learning.yaml", {"max_steps": 9, "render_mode": "rgb_array"}
    native = sb3.VecEnv(field, 4, **options)
    loop = vec_env.DummyVecEnv([lambda: rl.NavigationEnv(field, **options)] * 4)

    def transcript(env):
        env.seed(3)
        yield env.reset()
        yield [random.random() for random in env.get_attr("np_random", [3, 1])]
        env.set_attr("level", 0)
        env.set_attr("level", 7, indices=[1, 2])
        yield env.get_attr("level")
        yield env.get_attr("action_space", 2)[0].shape
        yield [seen for seen, _ in env.env_method("reset", seed=8, indices=2)]
        yield env.env_method("render", indices=[3])
        for _ in range(20):
            yield from env.step(np.full((4, 2), 0.5))[:3]
        yield [world.hash() for world in env.env_method("world", indices=[2, 0])]

    for ours, theirs in zip(transcript(native), transcript(loop), strict=True):
        assert np.array_equal(ours, theirs)


def test_options_are_refused(worlds):
    env = sb3.VecEnv(worlds / "learning.yaml", 2)
    env.set_options({"goal": [1, 1]})
    with pytest.raises(paddock.Error, match="no option 'goal'"):
        env.reset()
