"""The vector environment as Stable-Baselines3 takes it."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common import vec_env

from .._world import Source
from ._envs import VectorEnv


class VecEnv(vec_env.VecEnv):  # type: ignore[misc,unused-ignore]
    """Takes the options of `VectorEnv`. An episode's last info has `is_success`."""

    def __init__(self, world: Source, num_envs: int = 1, **options: Any) -> None:
        self.env = VectorEnv(world, num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        self._actions: NDArray[Any] = np.empty(0)
        super().__init__(num_envs, self.env.single_observation_space, self.env.single_action_space)

    def reset(self) -> NDArray[Any]:
        seen, _ = self.env.reset(seed=self._seeds)
        self._reset_seeds()
        return seen

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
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
        self.env.close()

    def get_images(self) -> Any:
        return self.env.render()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.env, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any
    ) -> list[Any]:
        result = getattr(self.env, method_name)(*args, **kwargs)
        return [result for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
