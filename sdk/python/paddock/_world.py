"""Loading a world, and running it."""

import json
import os
import struct
import warnings
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from . import values as v
from ._plugins import host
from ._view import Key, WorldView
from .drawing import MARKERS, POLYLINE, TEXT, Mark, places, rgba

Source = str | os.PathLike[str] | Mapping[str, Any]


class WorldWarning(UserWarning):
    """A warning or a notice about a world file."""


class Frame(np.ndarray[Any, np.dtype[np.uint8]]):
    """Rows of RGB pixels from the top down, which a notebook shows as a picture."""

    def _repr_png_(self) -> bytes | None:
        if self.ndim != 3 or self.shape[2] != 3 or self.dtype != np.uint8:
            return None

        def chunk(body: bytes) -> bytes:
            return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

        head = struct.pack(">IIBBBBB", self.shape[1], self.shape[0], 8, 2, 0, 0, 0)
        rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in self))
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            map(chunk, (b"IHDR" + head, b"IDAT" + rows, b"IEND"))
        )


class World(WorldView):
    """A running world, from `load`. A change takes effect at once; one that is refused raises
    `Error` and leaves no trace. One thread at a time may use a world."""

    def __init__(self, core: _core.World, grid: NDArray[np.uint8] | None = None) -> None:
        super().__init__(core)
        self._core = core
        self._grid = grid

    def step(
        self, actions: ArrayLike | Mapping[Key, ArrayLike] | None = None, steps: int = 1
    ) -> None:
        """Runs `steps` steps without the GIL. `actions` has a row for each robot, or maps some
        objects to their commands; it takes the place of their behaviors."""
        if steps < 0:
            raise _core.Error(f"a world can't take {steps} steps")
        if actions is None:
            return self._core.step(steps, None, None)
        if isinstance(actions, Mapping):
            ids = self._ids(actions.keys())
            sizes = [len(self._core.column("velocity", id)) for id in ids.tolist()]
            commands = [
                v.vector(command, f"the action of {key!r}", size)
                for (key, command), size in zip(actions.items(), sizes, strict=True)
            ]
            return self._core.step(steps, ids, np.concatenate([np.empty(0), *commands]))
        ids = self.robots
        table, shape = v.floats(actions, "actions"), self.velocities(ids).shape
        if table.shape != shape and (1, *table.shape) != shape:
            raise _core.Error(f"these robots take actions of the shape {shape}, not {table.shape}")
        self._core.step(steps, ids, table.reshape(shape))

    def reset(self, episode: int | None = None) -> None:
        """Returns to the world as loaded. `episode` decides the noise; by default it counts up."""
        self._core.reset(None if episode is None else v.checked_seed(episode), False)

    def clone(self) -> "World":
        """A copy that goes on exactly as this one would, without its renderers."""
        return World(self._core.clone(), self._grid)

    def save(self) -> bytes:
        """The state, in the format of `sim run --save-state`."""
        return self._core.save()

    def restore(self, state: bytes) -> None:
        self._core.restore(state)

    def close(self) -> None:
        """Completes the files of the world's renderers and recorders, and frees it."""
        self._core.close()

    @property
    def done(self) -> bool:
        return self._core.done()

    def hash(self) -> int:
        """Of all state and readings."""
        return self._core.hash()

    def metrics(self) -> dict[str, float]:
        return self._core.metrics()

    def plan(
        self,
        robot: Key | None = None,
        planner: str | Mapping[str, Any] = "default",
        *,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
        seed: int | None = None,
    ) -> v.Floats | None:
        """Rows of x, y and theta from start to goal, round what never moves; None without a path.
        By default it takes the first robot, with its pose and its goal."""
        if robot is None and len(self.robots) == 0:
            raise _core.Error("the world has no robot to plan for")
        own = self.object(self.robots[0] if robot is None else robot)
        path, _ = self._core.plan(
            v.to_yaml(planner),
            own.id,
            None,
            v.pose(own.state if start is None else start, "the start", own.state[2]),
            v.pose(own.goal if goal is None else goal, "the goal"),
            v.UNOBSTRUCTED | v.MOBILE,
            self.seed if seed is None else v.checked_seed(seed),
            False,
        )
        return path if len(path) else None

    def frame(self) -> Frame:
        return self._core.pixels().view(Frame)

    def save_picture(self, path: str | os.PathLike[str]) -> None:
        """As .png, .svg or .pdf."""
        write_pictures(self._core, path, [None])

    def draw_path(self, name: str, points: ArrayLike, color: Any = "#D55E00") -> None:
        """Draws on every later frame, in place of what had this name."""
        self._core.overlay(name, [Mark(POLYLINE, places(points), line=rgba(color))])

    def draw_points(self, name: str, points: ArrayLike, color: Any = "#D55E00") -> None:
        self._core.overlay(name, [Mark(MARKERS, places(points), fill=rgba(color), size=2)])

    def draw_text(self, name: str, place: ArrayLike, text: str, color: Any = "black") -> None:
        point = v.vector(place, "a place", 2)
        self._core.overlay(name, [Mark(TEXT, point, fill=rgba(color), size=10, text=text)])

    def erase(self, name: str) -> None:
        self._core.overlay(name, [])

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __copy__(self) -> "World":
        return self.clone()

    def __deepcopy__(self, _: object) -> "World":
        return self.clone()

    def __reduce__(self) -> tuple[Callable[..., "World"], tuple[Any, ...]]:
        return _unpickle, (self._core.resolved(), self.seed, self._grid, self.save())

    def _repr_png_(self) -> bytes | None:
        return self.frame()._repr_png_()


def write_pictures(
    core: _core.World,
    path: str | os.PathLike[str],
    pictures: list[_core.Picture | None],
    **keys: Any,
) -> None:
    """None stands for the world as it is."""
    setting = v.to_yaml({"name": "image", "file": path, **keys})
    try:
        for picture in pictures:
            core.show(setting, picture)
    finally:
        core.close_renderer(setting)


def _unpickle(text: str, seed: int, grid: NDArray[np.uint8] | None, state: bytes) -> World:
    core, _ = host().load("(pickled world)", text or "{}", seed, 1, False, True, [], grid)
    core.restore(state)
    return World(core, grid)


def _names_a_map(core: _core.World) -> bool:
    settings = v.lower_keys(json.loads(core.keys(None))).get("world")
    return bool(v.lower_keys(settings or {}).get("obstacle_map"))


def load(
    source: Source,
    *,
    seed: int = 0,
    threads: int = 1,
    set: Mapping[str, Any] | None = None,
    grid: ArrayLike | None = None,
    strict: bool = False,
    headless: bool = False,
) -> World:
    """Loads a world file, or a mapping with the same keys.

    `threads` may be 0 for one on each core. `set` overrides keys by their dotted paths. `grid` is
    a map for a world that names none, laid out as `World.grid` gives it. `strict` makes warnings
    errors, and `headless` leaves out the world's logs, bags, renderers and bridges.
    """
    cells = None if grid is None else np.ascontiguousarray(np.asarray(grid) != 0, np.uint8)
    if cells is not None and (cells.ndim != 2 or cells.size == 0):
        raise _core.Error(f"a grid has rows and columns, not the shape {cells.shape}")
    if isinstance(source, Mapping):
        path, text = "(mapping)", v.to_yaml(source)
    else:
        path, text = os.fspath(source), ""
    changes = [f"{key}={v.to_yaml(value)}" for key, value in (set or {}).items()]
    core, said = host().load(
        path, text, v.checked_seed(seed), threads, strict, headless, changes, cells
    )
    if cells is not None and _names_a_map(core):
        raise _core.Error(f"{path} has an 'obstacle_map' of its own, so it can't take a grid")
    for warning in said:
        warnings.warn(warning, WorldWarning, stacklevel=2)
    return World(core, cells)
