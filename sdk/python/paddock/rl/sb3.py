"""This module adapts `paddock.rl.VectorEnv` to Stable-Baselines3."""

from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common import vec_env

from paddock.values import Source

from ._envs import SubEnv, VectorEnv
from ._task import refuse_options


class VecEnv(vec_env.VecEnv):  # type: ignore[misc,unused-ignore]
    """A Stable-Baselines3 vector environment with `num_envs` navigation worlds.

    It takes the options of `paddock.rl.VectorEnv`, except `autoreset_mode`. The attribute `env` is
    the underlying `VectorEnv`. The attribute `envs` has one environment per world, and `get_attr`,
    `set_attr` and `env_method` act on those.
    """

    def __init__(self, world: Source, num_envs: int = 1, **options: Any) -> None:
        self.env = VectorEnv(world, num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        self.envs = [SubEnv(self.env, index) for index in range(num_envs)]
        self._actions: NDArray[Any] = np.empty(0)
        super().__init__(num_envs, self.env.single_observation_space, self.env.single_action_space)

    def reset(self) -> NDArray[Any]:
        """Begins a new episode in every world, and returns the observations, one row per world."""
        options = self._options
        self._reset_options()
        for world_options in options:
            refuse_options(world_options, "reset")
        seen, _ = self.env.reset(seed=self._seeds)
        for env, seed in zip(self.envs, self._seeds, strict=True):
            if seed is not None:
                env._np_random, env._np_random_seed = seeding.np_random(int(seed))
        self._reset_seeds()
        return seen

    def step_async(self, actions: NDArray[Any]) -> None:
        """Stores the actions for `step_wait`. They have the shape (num_envs, command size)."""
        self._actions = actions

    def step_wait(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        """Steps every world, and returns (observations, rewards, dones, infos).

        A world whose episode ends is reset at once. Its info then has the entries `arrived`,
        `crashed`, `timed_out`, `is_success`, `TimeLimit.truncated` and `terminal_observation`. The
        other infos are empty.
        """
        seen, rewards, terminated, truncated, info = self.env.step(self._actions)
        ended = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for k in np.flatnonzero(ended):
            infos[k] = {key: bool(info[key][k]) for key in ("arrived", "crashed", "timed_out")}
            infos[k]["is_success"] = infos[k]["arrived"]
            infos[k]["TimeLimit.truncated"] = infos[k]["timed_out"]
            infos[k]["terminal_observation"] = info["final_obs"][k]
        return seen, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        """Frees the worlds. The environment can't be used afterwards."""
        self.env.close()

    def get_images(self) -> Any:
        """Returns a list with an RGB image of each world. Each is None without a `render_mode`."""
        return [env.render() for env in self.envs]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """Returns an attribute of each environment that `indices` selects, by default all."""
        return [getattr(self.envs[k], attr_name) for k in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        """Sets an attribute of each environment that `indices` selects, by default all."""
        for k in self._get_indices(indices):
            setattr(self.envs[k], attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any
    ) -> list[Any]:
        """Calls a method of each environment that `indices` selects, and returns the results."""
        return [method(*args, **kwargs) for method in self.get_attr(method_name, indices)]

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        """Returns False for each environment that `indices` selects, as none has a wrapper."""
        return [False for _ in self._get_indices(indices)]
