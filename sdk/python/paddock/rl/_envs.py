"""The Gymnasium environments. They pass their other options on to `Task`."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from paddock import Error, World
from paddock.values import Bools, Key, Source, checked_seed

from ._observations import Observation, for_arrays, put_rows, row_of
from ._task import Task, checked_render_mode, refuse_options

Array = NDArray[Any]
Info = dict[str, Any]


def _agent(robot: Key | None) -> Sequence[Key] | slice:
    return slice(1) if robot is None else [robot]


class NavigationEnv(gymnasium.Env[Array, ArrayLike]):
    """A Gymnasium environment in which one robot must reach its goal.

    `world` is a world file, or a mapping with the same keys. The agent is `robot`, which defaults
    to the first robot. The other robots follow their behaviors. An action is the agent's command,
    and `paddock.navigation.NavigationBatch` describes the default observation.

    All environments in `paddock.rl` accept these keyword options:

    - `max_steps` is the number of steps after which an episode is truncated. The default is 500.
    - `reward` is a function that takes a `Step` and returns a reward for each row. The default is
      `default_reward`.
    - `terminated` is a function that takes a `Step` and returns whether each row's episode has
      ended. By default, an episode ends when the agent arrives or crashes.
    - `observation` is a function that takes a `Step` and returns the observations, as an array or a
      dict of arrays. You can also give their `observation_space`.
    - `channels` names the channels to put in each `Step`.
    - `random_starts` gives each episode a random start and goal. It is true by default.
    - `goal_distance` and `clearance` limit those starts and goals, as
      `paddock.navigation.RandomStarts` describes.
    - `layouts` is the number of layouts, by default 1. A layout is the world loaded with one seed.
    - `layout_seed` is the seed of the first layout, by default 0.
    - `set` overrides keys of the world file by their dotted paths.
    - `threads` is the number of threads, and 0 means one per core. It does not affect the results.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}

    def __init__(
        self,
        world: Source,
        robot: Key | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self._task = Task(world, 1, _agent(robot), **{"threads": 1, **options})
        self.metadata = {**self.metadata, "render_fps": 1 / self._task.step_time}
        self.action_space = self._task.action_space
        self.observation_space = self._task.observation_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Begins a new episode, and returns its first observation and an empty info dict.

        `seed` determines the starts, goals and noise. `options` must be empty.
        """
        refuse_options(options, "reset")
        super().reset(seed=None if seed is None else checked_seed(seed))
        self._task.seed([0], [seed])
        step = self._task.begin(self._task.all_worlds)
        return row_of(self._task.observe(step), 0), {}

    def step(self, action: ArrayLike) -> tuple[Array, float, bool, bool, Info]:
        """Applies one command, and returns (observation, reward, terminated, truncated, info).

        The entries `arrived`, `crashed` and `timed_out` of `info` say how an episode has ended.
        """
        task = self._task
        step = task.advance(
            task.all_worlds, task.checked_actions(action, ()), np.zeros(1, np.bool_)
        )
        info = {key: bool(flags[0]) for key, flags in task.outcome(step).items()}
        reward = float(task.reward(step)[0])
        return (
            row_of(task.observe(step), 0),
            reward,
            bool(step.terminated[0]),
            info["timed_out"],
            info,
        )

    def world(self) -> World:
        """Returns an independent copy of the world in its current state."""
        return self._task.world(0)

    def render(self) -> Any:
        """Returns an RGB image of shape (height, width, 3), or None without a `render_mode`."""
        return self._task.render(self.render_mode)

    def close(self) -> None:
        """Frees the world. The environment can't be used afterwards."""
        self._task.close()


class VectorEnv(gymnasium.vector.VectorEnv[Array, ArrayLike, Array]):
    """A Gymnasium vector environment that steps `num_envs` worlds in one call, without the GIL.

    Each world has one agent, as in `NavigationEnv`, and the keyword options are the same. All of
    Gymnasium's autoreset modes are supported. `max_episode_steps` is another name for the option
    `max_steps`.
    """

    def __init__(
        self,
        world: Source,
        num_envs: int = 1,
        robot: Key | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self._mode = AutoresetMode(autoreset_mode)
        if max_episode_steps is not None:  # as `make_vec` names it
            if options.get("max_steps", max_episode_steps) != max_episode_steps:
                raise Error("'max_episode_steps' and 'max_steps' are one option; give just one")
            options["max_steps"] = max_episode_steps
        task = Task(world, num_envs, _agent(robot), **options)
        self._task = task
        self.num_envs = num_envs
        self.metadata = {
            **NavigationEnv.metadata,
            "render_fps": 1 / task.step_time,
            "autoreset_mode": self._mode,
        }
        self.single_action_space = task.action_space
        self.single_observation_space = task.observation_space
        self.action_space = batch_space(task.action_space, num_envs)
        self.observation_space = batch_space(task.observation_space, num_envs)
        self._ended: Bools = np.zeros(num_envs, np.bool_)
        self._last: Observation = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        """Begins new episodes, and returns every world's observation and an empty info dict.

        If `seed` is a number, world k gets the seed `seed + k`. If it is a list, each world gets
        its own entry. `np_random` is seeded with the first of the seeds.

        To reset only some worlds, pass a boolean array of shape (num_envs,) as
        `options["reset_mask"]`. The first reset must include every world.
        """
        refuse_options(options, "reset", ["reset_mask"])
        task = self._task
        seeds: Sequence[int | None]
        if seed is None:
            seeds = [None] * self.num_envs
        elif isinstance(seed, (int, np.integer)):
            seeds = [int(seed) + k for k in range(self.num_envs)]
        elif len(seed) == self.num_envs:
            seeds = seed
        else:
            raise Error(f"there are {len(seed)} seeds for {self.num_envs} worlds")
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs)), np.bool_)
        if mask.shape != self._ended.shape or (self._last is None and not mask.all()):
            raise Error("'reset_mask' has a flag for each world, and the first reset takes all")
        worlds = task.all_worlds[mask]
        task.seed(worlds.tolist(), [seeds[k] for k in worlds])
        first_seed = next((checked_seed(given) for given in seeds if given is not None), None)
        super().reset(seed=first_seed)
        seen = task.observe(task.begin(worlds))
        if self._last is not None and not mask.all():
            merged = for_arrays(np.copy, self._last)
            put_rows(merged, mask, seen)
            seen = merged
        self._ended[mask] = False
        self._last = seen
        return seen, {}

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        """Steps every world, and returns (observations, rewards, terminated, truncated, info).

        `actions` has the shape (num_envs, command size), and each result has one row per world. The
        arrays `arrived`, `crashed` and `timed_out` in `info` say how episodes have ended.
        """
        task = self._task
        commands = task.checked_actions(actions, (self.num_envs,))
        restart = self._ended & (self._mode == AutoresetMode.NEXT_STEP)
        step = task.advance(task.all_worlds, commands, restart)
        outcome = task.outcome(step)
        terminated, truncated = step.terminated, outcome["timed_out"].copy()
        self._ended = terminated | truncated
        seen = task.observe(step)
        reward = task.reward(step)
        info: Info = {**outcome, **{f"_{key}": ~restart for key in outcome}}
        if self._mode == AutoresetMode.SAME_STEP and self._ended.any():
            worlds = task.all_worlds[self._ended]
            info["final_obs"] = np.full(self.num_envs, None, object)
            for world in worlds:
                info["final_obs"][world] = for_arrays(np.copy, row_of(seen, world))
            info["final_info"] = {key: info[key] for name in outcome for key in (name, f"_{name}")}
            info["_final_obs"] = self._ended.copy()
            info["_final_info"] = info["_final_obs"]
            put_rows(seen, worlds, task.observe(task.begin(worlds)))
        self._last = seen
        return seen, reward, terminated, truncated, info

    def copy_from(self, source: int) -> None:
        """Replaces every world with a copy of world `source`, until the world's next episode.

        The copies also have the same noise, so you can try many actions from one state.
        """
        self._task.copy_from(source)
        self._ended[:] = self._ended[source]
        if self._last is not None:
            self._last = for_arrays(lambda array: array[[source] * self.num_envs], self._last)

    def world(self, index: int) -> World:
        """Returns an independent copy of the world with this index, in its current state."""
        return self._task.world(index)

    def render(self) -> Any:
        """Returns a tuple with an RGB image of each world, or None without a `render_mode`."""
        if self.render_mode is None:
            return None
        return tuple(self._task.render(self.render_mode, k) for k in range(self.num_envs))

    def close_extras(self, **options: Any) -> None:
        """Frees the worlds. Gymnasium calls this method from `close`."""
        refuse_options(options, "close")
        if hasattr(self, "_task"):  # Gymnasium also closes one whose constructor has failed
            self._task.close()


class SubEnv(gymnasium.Env[Array, ArrayLike]):
    """One world of a `VectorEnv`, as an environment with its own attributes.

    It can't be stepped or closed separately from the other worlds.
    """

    def __init__(self, vector: VectorEnv, index: int) -> None:
        self._vector, self._index = vector, index
        self.render_mode = vector.render_mode
        self.metadata = {key: vector.metadata[key] for key in NavigationEnv.metadata}
        self.action_space = vector.single_action_space
        self.observation_space = vector.single_observation_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Begins a new episode in this world only, and returns its observation and an info dict."""
        refuse_options(options, "reset")
        super().reset(seed=None if seed is None else checked_seed(seed))
        mask = np.arange(self._vector.num_envs) == self._index
        seeds = [seed if is_own else None for is_own in mask]
        seen, info = self._vector.reset(seed=seeds, options={"reset_mask": mask})
        return row_of(seen, self._index), info

    def step(self, action: ArrayLike) -> tuple[Array, float, bool, bool, Info]:
        """Raises `Error`, because the worlds of a vector environment step together."""
        raise Error("the worlds of a vector environment step together")

    def world(self) -> World:
        """Returns an independent copy of the world in its current state."""
        return self._vector.world(self._index)

    def render(self) -> Any:
        """Returns an RGB image of shape (height, width, 3), or None without a `render_mode`."""
        return self._vector._task.render(checked_render_mode(self.render_mode), self._index)

    def close(self) -> None:
        """Raises `Error`, because the worlds of a vector environment close together."""
        raise Error("the worlds of a vector environment close together")
