"""This module steps many copies of a world in which some robots must reach their goals.

It is the part of `paddock.rl` that runs in the engine. It computes no rewards, and does not need
Gymnasium.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._batch import WorldBatch
from ._core import Error
from ._records import Flag
from ._world import World
from .values import Bools, Floats, Key, as_floats

__all__ = ["AgentArrays", "NavigationBatch", "RandomStarts"]

_TRIAL_STEPS = 10  # in which a behavior that needs no goal is expected to get moving


class RandomStarts(NamedTuple):
    """The limits on the random start and goal of each episode.

    - `clearance` is the free space around the robot at its start and at its goal, in metres.
    - `goal_distance` is the least and the greatest straight-line distance from the start to the
      goal, in metres.
    """

    clearance: float = 0.1
    goal_distance: tuple[float, float] = (1, math.inf)


class AgentArrays(NamedTuple):
    """The result of `NavigationBatch.advance`.

    Each array has one row per agent of each world that was advanced, world by world.

    - `observation` has the shape (rows, observation size). `NavigationBatch` lists its columns.
    - `state` has the shape (rows, state size), and begins with x, y and theta.
    - `goal` has the shape (rows, 3), for x, y and theta.
    - `last_command` has the shape (rows, command size).
    - `arrived` and `collided` have the shape (rows,).
    """

    observation: NDArray[np.float32]
    state: Floats
    goal: Floats
    last_command: Floats
    arrived: Bools
    collided: Bools


class NavigationBatch:
    """Steps `count` worlds in which agents drive to goals, and builds their observations.

    The worlds are copies of the `layouts`, which are used in turn. All `agents` must have the same
    kinematics and limits. With `random_starts`, each episode gets a random start and goal.

    An observation contains these values, in order:

    - The ranges of the agent's first lidar, in metres. The attribute `beams` is their number.
    - The distance to the goal in metres, and the cosine and sine of the goal's bearing.
    - The last command.
    - The cosine and sine of the angle from the agent's heading to the goal's heading. These two are
      present only with `arrive_mode: state`, which makes the attribute `observes_heading` true.

    The attributes `low` and `high` are the bounds of an observation. The attribute `worlds` is the
    underlying `WorldBatch`, from which you can read the `channels` that you asked for.
    """

    def __init__(
        self,
        layouts: Sequence[World],
        count: int,
        agents: Iterable[Key],
        *,
        random_starts: RandomStarts | None = None,
        channels: Iterable[str] = (),
        threads: int = 1,
    ) -> None:
        if count < 1 or not layouts:
            raise Error("a batch needs a world and a layout")
        first = layouts[0]
        self.count = count
        self.agents = [first.id_of(key) for key in agents]
        _check_agents(first, self.agents)
        modes = [str(first.settings(id).get("arrive_mode")).lower() for id in self.agents]
        self.observes_heading = "state" in modes
        self.beams, lidar_range = _first_lidar(first, self.agents)

        least, most = first.limits(self.agents)
        x0, y0, x1, y1 = first.extent
        farthest = 2 * np.hypot(x1 - x0, y1 - y0)  # a robot may leave the world
        turn = np.ones(2 if self.observes_heading else 0)
        self.low = np.array([*[0] * self.beams, 0, -1, -1, *least[0], *-turn], np.float32)
        self.high = np.array(
            [*[lidar_range] * self.beams, farthest, 1, 1, *most[0], *turn], np.float32
        )
        rules = _placement_rules(first, self.agents, random_starts)
        _check_layouts(layouts, self.agents, parked=rules[-1] if rules else [])
        names = dict.fromkeys([*(["ranges"] if self.beams else []), *channels])
        self.worlds = WorldBatch(layouts, count, self.agents, channels=names, threads=threads)
        self._core = _core.NavigationBatch(
            self.worlds._core,
            layouts=len(layouts),
            random_starts=rules,
            beams=self.beams,
            observes_heading=self.observes_heading,
            low=self.low.tolist(),
            high=self.high.tolist(),
        )

    def advance(self, worlds: ArrayLike, commands: ArrayLike, episodes: ArrayLike) -> AgentArrays:
        """Steps or restarts some of the worlds, and returns the arrays of their agents.

        - `worlds` has the indices of those worlds, in increasing order.
        - `commands` has a command for each of their agents, in the shape (len(worlds), agents,
          command size).
        - `episodes` has a number for each of those worlds. If the number is 0, the world takes a
          step. Otherwise the world begins a new episode, and the number determines its layout,
          starts, goals and noise.
        """
        table = as_floats(commands, "commands")
        chosen, numbers = np.asarray(worlds, np.int64), np.asarray(episodes, np.uint64)
        lockstep = self.worlds._lockstep
        if not numbers.all():
            lockstep.decide(None, driven=self.agents)
        with lockstep.sensing():
            arrays = self._core.advance(chosen, table, numbers)
        return AgentArrays(*arrays)

    def copy_from(self, source: int) -> None:
        """Replaces every world with a copy of the world with the index `source`."""
        self.worlds.copy_from(source)

    def world(self, index: int) -> World:
        """Returns an independent copy of the world with this index, in its current state."""
        return self.worlds.world(index)


def _check_layouts(layouts: Sequence[World], agents: list[int], parked: list[int]) -> None:
    infos = (layout.info(id) for layout in layouts for id in agents)
    if len({(info.state_size, info.command_size) for info in infos}) > 1:
        raise Error("the agents must have the same kinematics in every layout")
    if parked and not all(np.isin(parked, layout.objects).all() for layout in layouts):
        raise Error("the layouts must have the same movable objects")


def _check_agents(world: World, agents: list[int]) -> None:
    if not agents or any(world.has_flag(id, Flag.STATIC) for id in agents):
        raise Error("the task needs robots that have kinematics and are not static")
    if len(set(agents)) < len(agents):
        raise Error("a robot is named twice")
    least, most = world.limits(agents)
    sizes = {(info.state_size, info.command_size) for info in map(world.info, agents)}
    if len(sizes) > 1 or (least != least[0]).any() or (most != most[0]).any():
        raise Error("the agents must have the same kinematics and limits")


def _first_lidar(world: World, agents: list[int]) -> tuple[int, float]:
    """Its number of beams, and its range."""
    for slot in range(len(world.info(agents[0]).sensors)):
        if world.reading("ranges", agents[0], slot) is None:
            continue
        beams = world.scans(agents).shape[1]
        view = world.reading("view", agents[0], slot)
        if view is None:
            return beams, math.inf
        _angle, _range_min, range_max, *_offset = view
        return beams, range_max
    return 0, math.inf


def _placement_rules(
    world: World, agents: list[int], starts: RandomStarts | None
) -> tuple[float, float, float, list[int]] | None:
    if starts is None:
        return None
    least, most = starts.goal_distance
    if not (starts.clearance >= 0 and 0 <= least <= most):
        raise Error("'clearance' is at least 0, and 'goal_distance' a range from 0 up")
    return starts.clearance, least, most, _parked(world, agents)


def _parked(world: World, agents: list[int]) -> list[int]:
    """The other objects that could move, but won't; in the order of their ids."""
    without_behavior, with_behavior = [], []
    for id in np.setdiff1d(world.objects, agents).tolist():
        if world.has_flag(id, Flag.STATIC):
            continue
        keys = world.settings(id)
        if keys.get("behavior") or keys.get("group_behavior"):
            with_behavior.append(id)
        else:
            without_behavior.append(id)
    return sorted(without_behavior + _left_standing(world, with_behavior))


def _left_standing(world: World, ids: list[int]) -> list[int]:
    """Those that have nowhere to go, or no speed, and that their behaviors leave standing."""
    candidates = []
    for id in ids:
        to_goal = world.goals([id])[0, :2] - world.states([id])[0, :2]
        is_off_goal = np.hypot(*to_goal) > world.column("goal_threshold", id).item()
        if not is_off_goal or not np.any(world.limits([id])):
            candidates.append(id)
    if not candidates:
        return []
    # Some behaviors need no goal, and only a trial tells which.
    trial = world.clone()
    trial.step(steps=_TRIAL_STEPS)
    remaining = trial.objects
    return [
        id
        for id in candidates
        if id in remaining and np.array_equal(trial.states([id]), world.states([id]))
    ]
