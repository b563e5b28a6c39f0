"""The navigation task for many worlds. Every environment is a wrapper around it."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from paddock import Error, World, load
from paddock.navigation import NavigationBatch, RandomStarts
from paddock.values import Bools, Floats, Ids, Key, Source, as_floats, checked_seed

from ._observations import Observation, fitted, space_like

_SENSED_ON_DEMAND = ("clearance", "neighbors")  # each is the channel of a sensor of that name
_ARRIVAL_REWARD, _CRASH_PENALTY = 10.0, 10.0  # as much as 10 m of progress


@dataclass(slots=True)
class Step:
    """The data after a step or a reset, for your reward, observation and termination functions.

    Each array has one row per agent of each world.

    - `observation` is the default observation, in the shape (rows, observation size).
    - `ranges` has the ranges of the first lidar in metres, in the shape (rows, beams).
    - `state` has the shape (rows, state size), and begins with x, y and theta.
    - `goal` has the shape (rows, 3), for x, y and theta.
    - `command` is the last command, in the shape (rows, command size).
    - `distance` is the distance to the goal in metres, in the shape (rows,).
    - `progress` is how many metres nearer to the goal this step has brought the agent.
    - `arrived` and `crashed` are boolean. An agent that has crashed does not count as arrived.
    - `steps` is the number of steps in the episode so far. It is 0 after a reset.
    - `channels` has an array for each channel that the option `channels` names.
    - `ended` is the result of the function given as the option `terminated`, or None without one.
    """

    observation: NDArray[np.float32]
    ranges: NDArray[np.float32]
    state: Floats
    goal: Floats
    command: Floats
    distance: Floats
    progress: Floats
    arrived: Bools
    crashed: Bools
    steps: Ids
    channels: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    ended: Bools | None = None

    @property
    def terminated(self) -> Bools:
        """Whether each agent's episode has ended, in the shape (rows,).

        This is `ended` if that is set. Otherwise it is true where the agent has arrived or crashed.
        """
        return self.arrived | self.crashed if self.ended is None else self.ended


def default_reward(step: Step) -> Floats:
    """Returns the progress toward the goal in metres, plus 10 on arrival or minus 10 on a crash."""
    return step.progress + _ARRIVAL_REWARD * step.arrived - _CRASH_PENALTY * step.crashed


class Task:
    """Runs the episodes of `count` worlds. The docstring of `NavigationEnv` lists the options."""

    def __init__(
        self,
        world: Source,
        count: int,
        agents: Sequence[Key] | slice,
        *,
        max_steps: int = 500,
        reward: Callable[[Step], ArrayLike] = default_reward,
        terminated: Callable[[Step], ArrayLike] | None = None,
        channels: Sequence[str] = (),
        observation: Callable[[Step], ArrayLike | Mapping[str, ArrayLike]] | None = None,
        observation_space: spaces.Space[Any] | None = None,
        random_starts: bool = True,
        goal_distance: tuple[float, float] | None = None,
        clearance: float | None = None,
        layouts: int = 1,
        layout_seed: int = 0,
        set: Mapping[str, Any] | None = None,
        threads: int = 0,
    ) -> None:
        if count < 1 or layouts < 1 or max_steps < 1:
            raise Error("num_envs, layouts and max_steps must be at least 1")
        bounds: dict[str, Any] = {"goal_distance": goal_distance, "clearance": clearance}
        bounds = {key: value for key, value in bounds.items() if value is not None}
        if bounds and not random_starts:
            raise Error("'goal_distance' and 'clearance' need random_starts=True")
        self._channels = [channels] if isinstance(channels, str) else list(channels)
        changes = _with_sensors_for(self._channels, world, dict(set or {}), agents, layout_seed)
        sources = [
            load(world, seed=seed, threads=1, set=changes, headless=True)
            for seed in range(layout_seed, layout_seed + layouts)
        ]
        first = sources[0]
        batch = NavigationBatch(
            sources,
            count,
            _agents_in(first, agents),
            random_starts=RandomStarts(**bounds) if random_starts else None,
            channels=self._channels,
            threads=threads,
        )
        self._batch: NavigationBatch | None = batch
        infos = [first.info(id) for id in batch.agents]
        self.names = [info.name for info in infos]
        self.state_size, self.observes_heading = infos[0].state_size, batch.observes_heading
        self.max_steps, self.step_time = max_steps, first.step_time
        self._reward, self._observation, self._terminated = reward, observation, terminated
        self.all_worlds = np.arange(count, dtype=np.int64)
        self._episodes = np.random.SeedSequence().generate_state(count, np.uint64)
        self._steps = np.zeros(count, np.int64)
        self._distance = np.zeros((count, len(self.names)))
        least, most = first.limits(batch.agents)
        self.action_space = spaces.Box(least[0].astype(np.float32), most[0].astype(np.float32))
        self.observation_space: spaces.Space[Any] = spaces.Box(batch.low, batch.high)
        if observation_space is not None:
            if observation is None and observation_space.shape != batch.low.shape:
                raise Error(
                    f"'observation_space' has the shape {observation_space.shape}, but without "
                    f"'observation' the observations have the shape {batch.low.shape}"
                )
            self.observation_space = copy.deepcopy(observation_space)
        elif observation is not None:
            self.observation_space = space_like(observation(self.begin(self.all_worlds[:1])))
        self.has_begun = False

    @property
    def batch(self) -> NavigationBatch:
        if self._batch is None:
            raise Error("the environment is closed")
        return self._batch

    def close(self) -> None:
        self._batch = None

    def seed(self, worlds: Sequence[int], seeds: Sequence[int | None]) -> None:
        given = {
            world: checked_seed(seed)
            for world, seed in zip(worlds, seeds, strict=True)
            if seed is not None
        }
        for world, seed in given.items():
            self._episodes[world] = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]

    def check_running(self) -> None:
        if self._batch is None:
            raise Error("the environment is closed")
        if not self.has_begun:
            raise Error("call reset before step")

    def checked_actions(self, actions: ArrayLike, shape: tuple[int, ...]) -> Floats:
        self.check_running()
        table = as_floats(actions, "actions")
        wanted = (*shape, *self.action_space.shape)
        if table.shape != wanted:
            raise Error(f"actions must have the shape {wanted}, not {table.shape}")
        if not np.isfinite(table).all():
            raise Error("an action is not finite")
        return table

    def begin(self, worlds: Ids) -> Step:
        idle = np.zeros((len(worlds), len(self.names), *self.action_space.shape))
        return self.advance(worlds, idle, np.ones(len(worlds), np.bool_))

    def advance(self, worlds: Ids, actions: Floats, restart: Bools) -> Step:
        """Steps the given worlds. Those marked in `restart` begin a new episode instead."""
        batch = self.batch
        # A world's episodes have successive odd numbers, since 0 asks for a step.
        self._episodes[worlds[restart]] += np.uint64(2)
        episodes = (self._episodes[worlds] | np.uint64(1)) * restart
        seen, state, goal, command, arrived, collided = batch.advance(worlds, actions, episodes)
        self.has_begun = True

        world_steps = (self._steps[worlds] + 1) * ~restart
        self._steps[worlds] = world_steps
        steps = world_steps.repeat(len(self.names))

        distance = np.hypot(goal[:, 0] - state[:, 0], goal[:, 1] - state[:, 1])
        by_world = distance.reshape(len(worlds), len(self.names))
        progress = np.where(restart[:, None], 0, self._distance[worlds] - by_world).ravel()
        self._distance[worlds] = by_world

        has_stepped = steps > 0
        crashed = collided & has_stepped
        arrived = arrived & has_stepped & ~crashed
        ranges = seen[:, : batch.beams]
        step = Step(seen, ranges, state, goal, command, distance, progress, arrived, crashed, steps)
        rows = {name: batch.worlds.channels[name][worlds] for name in self._channels}
        step.channels = {name: own.reshape(-1, *own.shape[2:]) for name, own in rows.items()}
        if self._terminated is not None:
            ended = np.asarray(self._terminated(step))
            if ended.shape != steps.shape or ended.dtype != np.bool_:
                raise Error(
                    f"'terminated' must give True or False in the shape {steps.shape}, "
                    f"not {ended.dtype} in {ended.shape}"
                )
            step.ended = ended & has_stepped
        return step

    def observe(self, step: Step) -> Observation:
        if self._observation is None:
            return step.observation
        return fitted(self._observation(step), self.observation_space, len(step.steps))

    def reward(self, step: Step) -> Floats:
        reward = as_floats(self._reward(step), "the reward")
        if reward.shape != step.steps.shape:
            raise Error(f"the reward must have the shape {step.steps.shape}, not {reward.shape}")
        return np.where(step.steps > 0, reward, 0)

    def outcome(self, step: Step) -> dict[str, Bools]:
        timed_out = (step.steps >= self.max_steps) & ~step.terminated
        return {"arrived": step.arrived, "crashed": step.crashed, "timed_out": timed_out}

    def world(self, index: int) -> World:
        return self.batch.world(index)

    def copy_from(self, source: int) -> None:
        self.batch.copy_from(source)
        self._steps[:] = self._steps[source]
        self._distance[:] = self._distance[source]

    def render(self, mode: str | None, index: int = 0) -> NDArray[np.uint8] | None:
        return None if mode is None else np.asarray(self.world(index).frame())


def _agents_in(world: World, agents: Sequence[Key] | slice) -> Sequence[Key]:
    return world.robots[agents].tolist() if isinstance(agents, slice) else agents


def _with_sensors_for(
    channels: Sequence[str],
    world: Source,
    changes: dict[str, Any],
    agents: Sequence[Key] | slice,
    seed: int,
) -> dict[str, Any]:
    """`changes`, and what gives the robots those sensors that are needed and missing."""
    wanted = [name for name in _SENSED_ON_DEMAND if name in channels]
    if not wanted:
        return changes
    trial = load(world, seed=seed, set=changes, headless=True, on_warning=lambda _: None)
    for agent in _agents_in(trial, agents)[:1]:
        wanted = [name for name in wanted if trial.reading(name, agent) is None]
    # The spaces only keep the keys apart.
    added = {" " * k + "robot.*.sensors+": name for k, name in enumerate(wanted, start=1)}
    return {**changes, **added}


def refuse_options(options: Mapping[str, Any] | None, call: str, known: Sequence[str] = ()) -> None:
    for key in options or {}:
        if key not in known:
            raise Error(f"{call} has no option {key!r}")


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "rgb_array"):
        raise Error(f"render_mode is None or 'rgb_array', not {mode!r}")
    return mode
