"""Loading a world, and running it."""

import copy
import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _fallback
from ._core import Error
from ._fallback import FallbackBehavior
from ._records import Flag, Plan
from ._registry import host
from ._view import WorldView
from .drawing import Dash, Form, Frame, InputEvent, Picture, Primitive, as_points, rgba
from .values import (
    Floats,
    Ids,
    Key,
    Source,
    as_floats,
    as_pose,
    as_vector,
    checked_seed,
    lower_keys,
    to_yaml,
)

Setting = str | Mapping[str, Any]  # a plugin's name, or its keys with the name

_INK = "#D55E00"  # the vermilion of the Okabe-Ito palette
_MARKER_RADIUS, _TEXT_HEIGHT = 2, 10  # in points
_FIELDS_OF_AN_OVERLAY = 9  # a primitive's later fields are for renderers to read
_NO_OBSTACLE_TO_A_PLAN = Flag.UNOBSTRUCTED | Flag.MOBILE


class WorldWarning(UserWarning):
    """The class of Python warning that reports a warning or a notice about a world file."""


class World(WorldView):
    """A simulation that you can step, read, change and draw. Create one with `load`.

    The methods that read and change objects are inherited from `WorldView`. A change takes effect
    at once. A change that is refused raises `Error` and leaves the world as it was. Only one thread
    at a time may use a world. A `with` statement closes the world at the end of its block.
    """

    def __init__(
        self,
        core: _core.World,
        grid: NDArray[np.uint8] | None = None,
        fallback_behavior: FallbackBehavior | None = None,
    ) -> None:
        super().__init__(core)
        self._core = core
        # Training loops call these in every step, and handing on would double their time.
        vars(self).update(column=core.column, has_flag=core.has_flag, reading=core.reading)
        self._given_cells = grid
        self._fallback_behavior = fallback_behavior
        if fallback_behavior is not None:
            _fallback.owners[core.address()] = self

    # Running

    def step(
        self, actions: ArrayLike | Mapping[Key, ArrayLike] | None = None, steps: int = 1
    ) -> None:
        """Advances the world by `steps` steps, and releases the GIL while it does so.

        Without `actions`, every object follows its behavior. An object that is given an action uses
        it as its command instead. `actions` is one of these:

        - An array with one row per robot, in the same shape as `velocities()`.
        - A mapping from the ids or names of some objects to their commands.
        """
        if steps < 0:
            raise Error(f"a world can't take {steps} steps")
        if actions is None:
            self._core.step(steps)
        elif isinstance(actions, Mapping):
            core = self._core
            ids, commands = [], [np.empty(0)]
            for key, command in actions.items():
                ids.append(core.id_of(key))
                what = f"the action of {core.name(key)!r}"
                commands.append(as_vector(command, what, core.command_size(key)))
            core.step(steps, np.array(ids, np.int64), np.concatenate(commands))
        else:
            robots = self.robots
            table = as_floats(actions, "actions")
            shape = self.velocities(robots).shape
            if table.shape != shape and (1, *table.shape) != shape:
                raise Error(f"these robots take actions of the shape {shape}, not {table.shape}")
            self._core.step(steps, robots, table.reshape(shape))

    def step_one(self, key: Key, command: ArrayLike) -> None:
        """Takes one step with a command for one object.

        The result is the same as that of `step({key: command})`, but the call is much faster if
        `command` is an array of float64.
        """
        if not self._core.step_one(key, command):
            self.step({key: command})

    def reset(self, episode: int | None = None, *, keep_edits: bool = False) -> None:
        """Returns the world to the state that it had when it was loaded.

        The number `episode` determines the random noise. By default, it goes up by one at each
        reset.

        With `keep_edits`, added objects stay and removed objects do not come back. Objects also
        keep the keys, limits and colours that you have set.
        """
        self._core.reset(None if episode is None else checked_seed(episode), keep_edits)

    def reload(self, seed: int) -> None:
        """Reads the world file again and restarts with this seed. The renderers stay open."""
        self._core.reload(checked_seed(seed))

    def reseed(self, seed: int) -> None:
        """Restarts the world with this seed, from its files as they were last read.

        Unlike `reload`, this ignores any later changes to the files. The renderers stay open.
        """
        self._core.reseed(checked_seed(seed))

    def refresh(self) -> None:
        """Recomputes the objects' flags and the sensor readings, without taking a step."""
        self._core.refresh()

    def clone(self) -> "World":
        """Returns an independent copy that continues exactly as this world would.

        The copy has no renderers.
        """
        return World(self._core.clone(), self._given_cells, self._fallback_behavior)

    def save(self) -> bytes:
        """Returns the world's state for `restore`, in the format of `sim run --save-state`."""
        return self._core.save()

    def restore(self, state: bytes) -> None:
        """Puts the world into a state that `save` returned.

        The state must come from a world with the same keys and seed. Otherwise, or if the state is
        damaged, this raises `Error` and changes nothing.
        """
        self._core.restore(state)

    def close(self) -> None:
        """Finishes the files of the world's renderers and recorders, and frees the world."""
        self._core.close()

    # Reading

    @property
    def done(self) -> bool:
        """Whether the world has robots and each of them has arrived or is stopped.

        A plugin, such as a scenario, can override this rule.
        """
        return self._core.done()

    @property
    def status(self) -> str:
        """The outcome so far, as `sim run` reports it: "Running", "Arrived" or "Collision"."""
        return self._core.status()

    def hash(self) -> int:
        """Returns a hash of the whole state and all sensor readings, for comparing runs."""
        return self._core.hash()

    def metrics(self) -> dict[str, float]:
        """Returns the figures that the world's plugins have measured, by name."""
        return self._core.metrics()

    def settings(self, key: Key | None = None) -> dict[str, Any]:
        """Returns the keys that an object or the world was given, as a dict.

        With `key`, the result has that object's keys, except its name, shape, state and goal.
        Without `key`, it has the sections of the world file, except the robots and obstacles. The
        top-level keys of the dict are in lower case.
        """
        return lower_keys(json.loads(self._core.settings(key)))

    def cast_rays(
        self, poses: ArrayLike, reach: float, ignore: Key | None = None
    ) -> tuple[Floats, Ids]:
        """Casts rays, and returns the range of each in metres and the id of what it hit.

        `poses` has the shape (n, 3), with the x, y and theta of one ray in each row. Both results
        have the shape (n,). A ray that hits nothing within `reach` metres has the range `reach` and
        the id -1. The rays pass through the object `ignore`.
        """
        table = as_floats(poses, "poses")
        if table.ndim != 2 or table.shape[1] != 3:
            raise Error(
                f"poses are rows of x, y and theta, not an array of the shape {table.shape}"
            )
        return self._core.cast_rays(table, reach, ignore)

    # Planning

    def plan(
        self,
        robot: Key | None = None,
        planner: Setting = "default",
        *,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
        seed: int | None = None,
    ) -> Floats | None:
        """Plans a path for a robot around the objects that never move.

        The result has the shape (n, 3), with a row of x, y and theta for each pose from the start
        to the goal. It is None if no path is found.

        By default, the path is for the first robot, from its current pose to its goal, and the
        planner uses the world's seed. `planner` is a planner's name, or a dict with its name and
        keys.
        """
        if robot is None and len(self.robots) == 0:
            raise Error("the world has no robot to plan for")
        body = self.object(self.robots[0] if robot is None else robot)
        path, _ = self._core.plan(
            to_yaml(planner),
            id=body.id,
            radius=0,
            start=as_pose(body.state if start is None else start, "the start", body.state[2]),
            goal=as_pose(body.goal if goal is None else goal, "the goal"),
            skip=_NO_OBSTACLE_TO_A_PLAN,
            seed=self.seed if seed is None else checked_seed(seed),
            with_search=False,
        )
        return path if len(path) else None

    def plan_for_disc(
        self,
        radius: float,
        start: ArrayLike,
        goal: ArrayLike,
        planner: Setting = "default",
        *,
        skip: Flag = _NO_OBSTACLE_TO_A_PLAN,
        seed: int | None = None,
        with_search: bool = False,
    ) -> Plan:
        """Plans a path for a disc of `radius` metres that is not an object in the world.

        The path avoids every object that has none of the flags in `skip`. By default, it ignores
        objects that can move and objects that are unobstructed. The `search` field of the result is
        filled only if `with_search` is true.
        """
        path, search = self._core.plan(
            to_yaml(planner),
            id=None,
            radius=radius,
            start=as_pose(start, "the start", 0),
            goal=as_pose(goal, "the goal"),
            skip=skip,
            seed=self.seed if seed is None else checked_seed(seed),
            with_search=with_search,
        )
        return Plan(path if len(path) else None, search)

    # Drawing

    def draw(self, name: str, primitives: Iterable[Primitive]) -> None:
        """Adds a drawing to every later frame. It replaces any drawing with the same name."""
        self._core.overlay(name, [_checked_primitive(primitive) for primitive in primitives])

    def draw_path(self, name: str, points: ArrayLike, color: Any = _INK) -> None:
        """Draws a line through `points`, which has the shape (n, 2), on every later frame.

        The line replaces any drawing with the same name.
        """
        self.draw(name, [Primitive(Form.POLYLINE, as_points(points), line=rgba(color))])

    def draw_points(self, name: str, points: ArrayLike, color: Any = _INK) -> None:
        """Draws a dot at each of `points`, which has the shape (n, 2), on every later frame.

        The dots replace any drawing with the same name.
        """
        markers = Primitive(Form.MARKERS, as_points(points), rgba(color), size=_MARKER_RADIUS)
        self.draw(name, [markers])

    def draw_text(self, name: str, place: ArrayLike, text: str, color: Any = "black") -> None:
        """Draws `text` on every later frame, starting at the x and y in `place`.

        The text replaces any drawing with the same name.
        """
        point = as_vector(place, "a place", 2)
        self.draw(name, [Primitive(Form.TEXT, point, rgba(color), size=_TEXT_HEIGHT, text=text)])

    def erase(self, name: str) -> None:
        """Removes the drawing with this name from later frames."""
        self.draw(name, [])

    # Pictures and windows

    def frame(self) -> Frame:
        """Renders the world as an RGB image of uint8, in the shape (height, width, 3)."""
        return self._core.pixels().view(Frame)

    def picture(self) -> Picture:
        """Captures how the world looks now, without rendering it to pixels.

        Pass the result to `show` or `save_film`.
        """
        return self._core.picture()

    def save_picture(self, path: str | os.PathLike[str]) -> None:
        """Saves a picture of the world as a .png, .svg or .pdf file."""
        self.save_film(path, [self.picture()])

    def save_film(
        self, path: str | os.PathLike[str], pictures: Iterable[Picture], **keys: Any
    ) -> None:
        """Saves pictures from `picture` as a .gif or .mp4 file.

        The keyword arguments are keys of the `image` renderer, such as `fps`.
        """
        renderer = {"name": "image", "file": path, **keys}
        try:
            for picture in pictures:
                self.show(renderer, picture)
        finally:
            self.close_renderer(renderer)

    def show(self, renderer: Setting = "window", picture: Picture | None = None) -> None:
        """Sends a picture to a renderer. By default, it shows the current world in a window.

        `renderer` is a renderer's name, or a dict with its name and keys. The renderer is created
        on first use. It stays open until you pass the same value to `close_renderer`.
        """
        self._core.show(to_yaml(renderer), picture)

    def close_renderer(self, renderer: Setting = "window") -> None:
        """Closes a renderer that `show` opened. Pass the same value that you gave to `show`."""
        self._core.close_renderer(to_yaml(renderer))

    def poll_controls(
        self, intercept: Sequence[str] = ()
    ) -> tuple[Literal["step", "wait", "stop"], list[InputEvent]]:
        """Handles the user's input in a window, and returns an action and a list of events.

        The action tells your loop what to do next: "step", "wait" or "stop". The list holds the
        input that is left for you to handle: all mouse clicks and movements, and presses of the
        keys and buttons named in `intercept`.
        """
        action, events = self._core.poll_controls(intercept)
        return action, [InputEvent(*event) for event in events]

    # Python's protocols

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __copy__(self) -> "World":
        return self.clone()

    def __deepcopy__(self, copies: dict[int, Any]) -> "World":
        fallback_behavior = copy.deepcopy(self._fallback_behavior, copies)
        return World(self._core.clone(), self._given_cells, fallback_behavior)

    def __reduce__(self) -> tuple[Callable[..., "World"], tuple[Any, ...]]:
        text = self._core.resolved()
        return _unpickle, (text, self.seed, self._given_cells, self.save(), self._fallback_behavior)

    def _repr_png_(self) -> bytes | None:
        return self.frame()._repr_png_()


def _checked_primitive(primitive: Primitive) -> tuple[Any, ...]:
    form, _, *style = primitive[:_FIELDS_OF_AN_OVERLAY]
    points = as_floats(primitive.points, "a primitive's points")
    if points.size > 0 and points.shape[-1] != 2:
        raise Error(f"points have x and y along their last axis, not the shape {points.shape}")
    count = points.size // 2
    if form == Form.TEXT and count != 1:
        raise Error(f"a text has one point, not {count}")
    if form == Form.SEGMENTS and count % 2 != 0:
        raise Error(f"segments have two points each, not {count} in all")
    if form not in tuple(Form) or primitive.dash not in tuple(Dash):
        raise Error("a primitive's form is a Form, and its dash a Dash")
    return (form, points, *style)


def _unpickle(
    text: str,
    seed: int,
    grid: NDArray[np.uint8] | None,
    state: bytes,
    fallback_behavior: FallbackBehavior | None = None,
) -> World:
    core, _ = host(with_fallback=fallback_behavior is not None).load(
        "(pickled world)",
        text or "{}",
        seed=seed,
        threads=1,
        strict=False,
        headless=True,
        set=[],
        grid=grid,
    )
    core.restore(state)
    return World(core, grid, fallback_behavior)


def _names_a_map(world: World) -> bool:
    return bool(lower_keys(world.settings().get("world") or {}).get("obstacle_map"))


def load(
    source: Source,
    *,
    seed: int = 0,
    threads: int = 1,
    set: Mapping[str, Any] | None = None,
    model_path: Iterable[str | os.PathLike[str]] = (),
    grid: ArrayLike | None = None,
    strict: bool = False,
    headless: bool = False,
    name: str = "(mapping)",
    on_warning: Callable[[str], object] | None = None,
    fallback_behavior: FallbackBehavior | None = None,
) -> World:
    """Loads a world from a file, or from a mapping with the same keys as a world file.

    - `seed` determines everything that is random in the world.
    - `threads` is the number of threads that step the world. 0 means one per core.
    - `set` overrides keys by their dotted paths, as in `{"robot.number": 50}`.
    - `model_path` lists more folders to search for 3D models.
    - `grid` is an occupancy map for a world that has no `obstacle_map`. It has the shape
      (rows, columns), with row 0 at the bottom. Cells that are not zero are occupied.
    - `strict` turns warnings into errors.
    - `headless` leaves out the world's logs, bags, renderers and bridges.
    - `name` is what messages call a world that is loaded from a mapping.
    - `on_warning` is called with the text of each warning, instead of a `WorldWarning` being
      issued.
    - `fallback_behavior` lets the world use behavior names that no plugin provides. In every step,
      this function is called with a `BehaviorCall` for each such behavior. It must return an array
      with one command for each of the call's `ids`.

    A world that is not valid raises `Error`.
    """
    cells = None if grid is None else np.ascontiguousarray(np.asarray(grid) != 0, np.uint8)
    if cells is not None and (cells.ndim != 2 or cells.size == 0):
        raise Error(f"a grid has rows and columns, not the shape {cells.shape}")
    if isinstance(source, Mapping):
        path, text = name, to_yaml(source)
    else:
        path, text = os.fspath(source), ""
    folders = [model_path] if isinstance(model_path, (str, os.PathLike)) else model_path
    changes = [*(set or {}).items(), *(("world.model_path+", os.fspath(f)) for f in folders)]
    core, messages = host(with_fallback=fallback_behavior is not None).load(
        path,
        text,
        seed=checked_seed(seed),
        threads=threads,
        strict=strict,
        headless=headless,
        set=[f"{key}={to_yaml(value)}" for key, value in changes],
        grid=cells,
    )
    world = World(core, cells, fallback_behavior)
    if cells is not None and _names_a_map(world):
        raise Error(f"{path} has an 'obstacle_map' of its own, so it can't take a grid")
    for message in messages:
        if on_warning is None:
            warnings.warn(message, WorldWarning, stacklevel=2)
        else:
            on_warning(message)
    return world
