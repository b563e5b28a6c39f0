"""Many worlds that step together."""

import math
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import Error
from ._lockstep import Lockstep
from ._records import Flag
from ._world import World
from .values import Bools, Floats, Key, as_floats

_Post = tuple[_core.Request, str, Floats]


class WorldBatch:
    """Steps many copies of a world in one call.

    The batch holds `count` worlds, which are copied from `layouts` in their current state. If
    `layouts` is a list of worlds, they are used in turn. Each copy gives exactly the results that
    it would give alone. The number of `threads` does not affect the results, and 0 means one per
    core.

    The `agents` are the objects that take your commands. By default, they are all the robots that
    can move. You read the batch through these arrays:

    - `states` has the shape (worlds, agents, state size). A state begins with x, y and theta.
    - `goals` has the shape (worlds, agents, 3), for x, y and theta.
    - `last_commands` has the shape (worlds, agents, command size).
    - `velocities` has the shape (worlds, agents, 2). It is in m/s, in the world frame.
    - `flags` has the shape (worlds, agents), and holds the bits of `Flag`.
    - `channels` maps each channel that you asked for to an array of shape (worlds, agents, ...).
    - `steps` has the shape (worlds,), and holds the step count of each world.

    The arrays are read-only. Each call overwrites them in place, so copy what you want to keep.

    A `mask` is a boolean array of shape (worlds,) that selects the worlds on which a method acts.
    If one world fails, the others still go on, and the call then raises an exception. Reset the
    world that failed before you use it again.
    """

    def __init__(
        self,
        layouts: World | Sequence[World],
        count: int,
        agents: Iterable[Key] | None = None,
        *,
        channels: Iterable[str] = (),
        threads: int = 0,
    ) -> None:
        worlds = [layouts] if isinstance(layouts, World) else list(layouts)
        if count < 1 or not worlds:
            raise Error("a batch needs a world and a layout")
        first = worlds[0]
        if agents is None:
            agents = [id for id in first.robots.tolist() if not first.has_flag(id, Flag.STATIC)]
        self.count = count
        self.agents = [first.id_of(key) for key in _as_list(agents)]
        if not self.agents:
            raise Error("a batch needs an agent")
        self._layout_count = len(worlds)
        self._core = _core.WorldBatch(
            [world._core for world in worlds], count, self.agents, _as_list(channels), threads
        )
        self._lockstep = Lockstep(self._core, worlds, count)
        fields, arrays = self._core.views()
        self.states: Floats = fields["states"]
        self.goals: Floats = fields["goals"]
        self.last_commands: Floats = fields["last_commands"]
        self.velocities: Floats = fields["velocities"]  # in the world frame
        self.flags: NDArray[np.uint16] = fields["flags"]
        self.steps: NDArray[np.uint64] = fields["steps"]
        self.channels: Mapping[str, NDArray[Any]] = MappingProxyType(arrays)

    def __len__(self) -> int:
        return self.count

    def has_flag(self, flags: Flag) -> Bools:
        """Returns whether each agent has any of these flags, in the shape (worlds, agents).

        Combine flags with `|`, as in `Flag.ARRIVED | Flag.COLLIDED`.
        """
        found: Bools = (self.flags & int(flags)) != 0
        return found

    def step(
        self,
        commands: ArrayLike | None = None,
        mask: ArrayLike | None = None,
        *,
        targets: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        """Takes one step in every world, or in the worlds that `mask` selects.

        `commands` has the shape (worlds, agents, command size). Without `commands`, the agents
        follow their behaviors. `targets` maps the names of target channels to arrays of shape
        (worlds, agents, width), and fills those channels as `World.write` does. If there is only
        one agent, you may leave out the agents' axis.
        """
        table = None
        if commands is not None:
            table = self._agent_table(commands, "commands", self.last_commands.shape[2:])
        posts = [
            (_core.Request.write, name, self._agent_table(values, f"the target {name!r}"))
            for name, values in (targets or {}).items()
        ]
        chosen = self._mask(mask)
        self._lockstep.decide(chosen, driven=() if table is None else self.agents)
        with self._lockstep.sensing():
            self._core.step(table, chosen, posts)

    def reset(
        self,
        mask: ArrayLike | None = None,
        *,
        episodes: ArrayLike | None = None,
        layouts: ArrayLike | None = None,
        states: ArrayLike | None = None,
        goals: ArrayLike | None = None,
    ) -> None:
        """Returns every world, or those that `mask` selects, to its layout as it was loaded.

        Each array has an entry for every world, including the worlds that `mask` leaves out.

        - `episodes` has an episode number for each world, which determines its noise. By default, a
          world goes on to its next episode. All copies begin with the same number, so give them
          different numbers if their noise should differ.
        - `layouts` has the index of a layout for each world. By default, a world keeps its layout.
        - `states` has the agents' new states, in the shape (worlds, agents, state size).
        - `goals` has the agents' new goals, in the shape (worlds, agents, 2) or
          (worlds, agents, 3).
        """
        posts: list[_Post] = []
        if states is not None:
            posts.append((_core.Request.teleport, "", self._agent_table(states, "states")))
        if goals is not None:
            poses = self._agent_table(goals, "goals", (2, 3))
            if poses.shape[2] == 2:
                poses = np.pad(poses, [(0, 0), (0, 0), (0, 1)], constant_values=math.nan)
            posts.append((_core.Request.set_goals, "", poses))
        with self._lockstep.sensing():
            self._core.reset(
                self._mask(mask),
                self._numbers(episodes, "episodes", np.uint64, 2**64),
                self._numbers(layouts, "layouts", np.uint32, self._layout_count),
                posts,
            )

    def copy_from(self, source: int, mask: ArrayLike | None = None) -> None:
        """Replaces every world, or those that `mask` selects, with a copy of world `source`.

        The copies also have the same noise, so you can try many actions from one state.
        """
        self._core.copy_from(self._checked_index(source), self._mask(mask))

    def world(self, index: int) -> World:
        """Returns an independent copy of the world with this index, in its current state."""
        return World(self._core.clone(self._checked_index(index)))

    def _checked_index(self, index: int) -> int:
        if not 0 <= index < self.count:
            raise Error(f"there is no world {index} among {self.count}")
        return int(index)

    def _agent_table(self, values: ArrayLike, what: str, widths: Sequence[int] = ()) -> Floats:
        """With one agent, its axis may be left out."""
        table = as_floats(values, what)
        shape = (self.count, len(self.agents))
        rows = table[:, None] if table.ndim == 2 and len(self.agents) == 1 else table
        if rows.ndim != 3 or rows.shape[:2] != shape or (widths and rows.shape[2] not in widths):
            width = " or ".join(map(str, widths)) or "..."
            raise Error(
                f"{what} must have the shape ({shape[0]}, {shape[1]}, {width}), not {table.shape}"
            )
        return rows

    def _mask(self, mask: ArrayLike | None) -> NDArray[np.uint8] | None:
        if mask is None:
            return None
        flags = np.ascontiguousarray(mask)
        if flags.shape != (self.count,) or flags.dtype != np.bool_:
            raise Error(f"a mask has True or False for each of the {self.count} worlds")
        return flags.view(np.uint8)

    def _numbers(self, values: ArrayLike | None, what: str, dtype: type, end: int) -> Any:
        if values is None:
            return None
        numbers = np.asarray(values)
        suits = numbers.shape == (self.count,) and numbers.dtype.kind in "iu"
        if not suits or int(numbers.min()) < 0 or int(numbers.max()) >= end:
            raise Error(f"{what} has a whole number from 0 to {end - 1} for each world")
        return np.ascontiguousarray(numbers, dtype)


def _as_list(items: Iterable[Any]) -> list[Any]:
    return [items] if isinstance(items, str) else list(items)
