"""This package provides navigation environments for Gymnasium, PettingZoo and Stable-Baselines3.

Importing it registers "paddock/Navigation-v0" for `gymnasium.make` and `gymnasium.make_vec`.
"""

import gymnasium

from ._envs import NavigationEnv, VectorEnv
from ._parallel import ParallelEnv
from ._task import Step, default_reward

__all__ = ["NavigationEnv", "ParallelEnv", "Step", "VectorEnv", "default_reward"]

gymnasium.register(
    "paddock/Navigation-v0",
    entry_point="paddock.rl:NavigationEnv",
    vector_entry_point="paddock.rl:VectorEnv",
)
