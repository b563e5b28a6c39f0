"""The navigation task over many worlds, which every environment is a view of."""

import copy
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .. import values as v
from .._view import Key
from .._world import Source, World, load
from ..values import Floats, Ids

Bools = NDArray[np.bool_]


@dataclass(slots=True)
class Step:
    """What a step or a reset has led to. Each array has a row for each agent of each world."""

    observation: NDArray[np.float32]  # the built-in one
    ranges: NDArray[np.float32]
    state: Floats
    goal: Floats
    command: Floats
    distance: Floats  # to the goal
    progress: Floats  # toward it in this step, in m
    arrived: Bools
    crashed: Bools
    steps: Ids  # of the episode so far

    @property
    def terminated(self) -> Bools:
        return self.arrived | self.crashed


def default_reward(step: Step) -> Floats:
    """The metres gained, 10 for arriving and -10 for crashing."""
    return step.progress + 10.0 * step.arrived - 10.0 * step.crashed


def _keys_of(world: World, id: int) -> dict[str, Any]:
    return v.lower_keys(json.loads(world._core.keys(id)))


def _idlers(world: World, ids: list[int]) -> list[int]:
    """Those that have nowhere to go, or no speed, and that their behaviors leave standing."""
    trial_steps = 10
    suspects = []
    for id in ids:
        way = world.goals([id])[0, :2] - world.states([id])[0, :2]
        has_way = np.hypot(*way) > _keys_of(world, id).get("goal_threshold", 0.1)
        if not has_way or not np.any(world.limits([id])):
            suspects.append(id)
    if not suspects:
        return []
    # Some behaviors need no goal, and only a trial tells which.
    trial = world.clone()
    for _ in range(trial_steps):
        trial.step()
    left = trial._core.ids(v.ROBOT | v.OBSTACLE)
    return [
        id
        for id in suspects
        if id in left and np.array_equal(trial.states([id]), world.states([id]))
    ]


def _placement_rules(
    world: World, agents: Ids, goal_distance: tuple[float, float] | None, clearance: float | None
) -> tuple[float, float, float, list[int]]:
    least, most = (1, np.inf) if goal_distance is None else goal_distance
    clearance = 0.1 if clearance is None else clearance
    if not (clearance >= 0 and 0 <= least <= most):
        raise _core.Error("'clearance' is at least 0, and 'goal_distance' a range from 0 up")
    others = np.setdiff1d(world._core.ids(v.ROBOT | v.OBSTACLE), agents)
    parked, driven = [], []
    for id in others[world._core.flags(others) & v.FIXED == 0].tolist():
        keys = _keys_of(world, id)
        if keys.get("behavior") or keys.get("group_behavior"):
            driven.append(id)
        else:
            parked.append(id)
    return clearance, least, most, sorted(parked + _idlers(world, driven))


class Task:
    def __init__(
        self,
        world: Source,
        count: int,
        agents: Sequence[Key] | slice,
        *,
        max_steps: int = 500,
        reward: Callable[[Step], ArrayLike] = default_reward,
        observation: Callable[[Step], ArrayLike] | None = None,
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
            raise _core.Error("num_envs, layouts and max_steps must be at least 1")
        if not random_starts and (goal_distance is not None or clearance is not None):
            raise _core.Error("'goal_distance' and 'clearance' need random_starts=True")
        # Many worlds are shared out among the threads, and a single one uses them itself.
        own_threads, pool_threads = (threads, 1) if count == 1 else (1, threads)
        sources = [
            load(world, seed=seed, threads=own_threads, set=set, headless=True)
            for seed in range(layout_seed, layout_seed + layouts)
        ]
        first = sources[0]
        ids = first.robots[agents] if isinstance(agents, slice) else first._ids(agents)
        infos = [first._core.info(id) for id in ids.tolist()]
        if not infos or any(info["flags"] & v.FIXED for info in infos):
            raise _core.Error("the task needs robots that have kinematics and are not static")
        if len(np.unique(ids)) < len(ids):
            raise _core.Error("a robot is named twice")
        least, most = first.limits(ids)
        kinds = {(info["state_size"], info["command_size"]) for info in infos}
        if len(kinds) > 1 or (least != least[0]).any() or (most != most[0]).any():
            raise _core.Error("the agents must have the same kinematics and limits")
        view = first._core.reading
        lidars = [
            slot
            for slot in range(len(infos[0]["sensors"]))
            if view("ranges", ids[0], slot) is not None
        ]
        beams = first.scans(ids).shape[1] if lidars else 0
        stated = view("view", ids[0], lidars[0]) if lidars else None
        x0, y0, x1, y1 = first.extent
        farthest = 2 * np.hypot(x1 - x0, y1 - y0)
        modes = [str(_keys_of(first, id).get("arrive_mode")).lower() for id in ids.tolist()]
        self.observes_heading = "state" in modes
        turn = np.ones(2 if self.observes_heading else 0)  # its cosine and sine
        self.low = np.array([*[0] * beams, 0, -1, -1, *least[0], *-turn], np.float32)
        reach = np.inf if stated is None else stated[2]
        self.high = np.array([*[reach] * beams, farthest, 1, 1, *most[0], *turn], np.float32)

        self.count, self.names = count, [str(info["name"]) for info in infos]
        self.max_steps, self.step_time = max_steps, first.step_time
        self._reward, self._observation = reward, observation
        self._beams, self.state_size = beams, infos[0]["state_size"]
        self._arena: _core.Arena | None = _core.Arena(
            [source._core for source in sources],
            load({}, threads=pool_threads)._core,
            count,
            ids.tolist(),
            _placement_rules(first, ids, goal_distance, clearance) if random_starts else None,
            self.observes_heading,
        )
        self.everyone = np.arange(count, dtype=np.int64)
        self._streams = np.random.SeedSequence().generate_state(count, np.uint64)
        self._steps = np.zeros(count, np.int64)
        self._distance = np.zeros((count, len(ids)))
        self.action_space = spaces.Box(least[0].astype(np.float32), most[0].astype(np.float32))
        self.observation_space: spaces.Space[Any] = spaces.Box(self.low, self.high)
        if observation_space is not None:
            if observation is None and observation_space.shape != self.low.shape:
                raise _core.Error(
                    f"'observation_space' has the shape {observation_space.shape}, but without "
                    f"'observation' the observations have the shape {self.low.shape}"
                )
            self.observation_space = copy.deepcopy(observation_space)
        elif observation is not None:
            sample = np.asarray(observation(self.begin(self.everyone[:1])))
            self.observation_space = spaces.Box(-np.inf, np.inf, sample.shape[1:], np.float32)
        self.has_begun = False

    @property
    def arena(self) -> _core.Arena:
        if self._arena is None:
            raise _core.Error("the environment is closed")
        return self._arena

    def close(self) -> None:
        self._arena = None

    def seed(self, worlds: Sequence[int], seeds: Sequence[int | None]) -> None:
        for world, seed in zip(
            worlds, [s if s is None else v.checked_seed(s) for s in seeds], strict=True
        ):
            if seed is not None:
                self._streams[world] = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]

    def checked(self, actions: ArrayLike, shape: tuple[int, ...]) -> Floats:
        if self.arena and not self.has_begun:
            raise _core.Error("call reset before step")
        table, wanted = v.floats(actions, "actions"), (*shape, *self.action_space.shape)
        if table.shape != wanted:
            raise _core.Error(f"actions must have the shape {wanted}, not {table.shape}")
        if not np.isfinite(table).all():
            raise _core.Error("an action is not finite")
        return table

    def begin(self, worlds: Ids) -> Step:
        idle = np.zeros((len(worlds), len(self.names), *self.action_space.shape))
        return self.advance(worlds, idle, np.ones(len(worlds), np.bool_))

    def advance(self, worlds: Ids, actions: Floats, restart: Bools) -> Step:
        """Steps the worlds, but for those marked to `restart`."""
        arena = self.arena
        self._streams[worlds[restart]] += np.uint64(2)
        episodes = (self._streams[worlds] | np.uint64(1)) * restart  # odd, and so never 0
        seen, facts = arena.advance(worlds, actions, episodes, self.low, self.high)
        self.has_begun = True
        steps = self._steps[worlds] = (self._steps[worlds] + 1) * ~restart
        size = self.state_size
        state, goal = facts[:, :size], facts[:, size : size + 3]
        distance = np.hypot(goal[:, 0] - state[:, 0], goal[:, 1] - state[:, 1])
        by_world = distance.reshape(len(worlds), len(self.names))
        progress = np.where(restart[:, None], 0, self._distance[worlds] - by_world).ravel()
        self._distance[worlds] = by_world
        steps = steps.repeat(len(self.names))
        crashed = (facts[:, -1] != 0) & (steps > 0)
        arrived = (facts[:, -2] != 0) & (steps > 0) & ~crashed
        ranges, command = seen[:, : self._beams], facts[:, size + 3 : -2]
        return Step(seen, ranges, state, goal, command, distance, progress, arrived, crashed, steps)

    def observe(self, step: Step) -> NDArray[Any]:
        if self._observation is None:
            return step.observation
        seen = np.asarray(self._observation(step), self.observation_space.dtype)
        if seen.shape != (wanted := (len(step.steps), *(self.observation_space.shape or ()))):
            raise _core.Error(f"the observation must have the shape {wanted}, not {seen.shape}")
        return seen

    def reward(self, step: Step) -> Floats:
        reward = v.floats(self._reward(step), "the reward")
        if reward.shape != step.steps.shape:
            raise _core.Error(
                f"the reward must have the shape {step.steps.shape}, not {reward.shape}"
            )
        return np.where(step.steps > 0, reward, 0)

    def outcome(self, step: Step) -> dict[str, Bools]:
        timed_out = (step.steps >= self.max_steps) & ~step.terminated
        return {"arrived": step.arrived, "crashed": step.crashed, "timed_out": timed_out}

    def index(self, world: int) -> int:
        if not 0 <= world < self.count:
            raise _core.Error(f"there is no world {world} among {self.count}")
        return world

    def world(self, index: int) -> World:
        return World(self.arena.clone(self.index(index)))

    def copy_from(self, source: int) -> None:
        self.arena.copy_from(self.index(source))
        self._steps[:], self._distance[:] = self._steps[source], self._distance[source]

    def render(self, mode: str | None, index: int = 0) -> NDArray[np.uint8] | None:
        return None if mode is None else np.asarray(self.world(index).frame())


def refuse_options(options: Mapping[str, Any] | None, call: str, known: Sequence[str] = ()) -> None:
    for key in options or {}:
        if key not in known:
            raise _core.Error(f"{call} has no option {key!r}")


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "rgb_array"):
        raise _core.Error(f"render_mode is None or 'rgb_array', not {mode!r}")
    return mode
