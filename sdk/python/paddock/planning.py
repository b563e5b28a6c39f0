"""A local planner written in Python receives a `Task`, and a global planner a `Query`.

The methods of both classes work only during the call that received the object. A pose is x and y in
metres and theta in radians, in the world frame. An array of poses may have any shape whose last
axis has the length 3.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import Error
from ._records import Part
from .values import Floats, as_floats


def _as_poses(poses: ArrayLike) -> Floats:
    array = as_floats(poses, "poses")
    if array.shape[-1:] != (3,) or not np.isfinite(array).all():
        raise Error("a pose is three finite numbers: x, y and theta")
    return array


class Task:
    """What a local planner knows about one robot in one step of the `navigate` behavior.

    With `map: sensed`, the task includes only the obstacles that the robot's lidar has seen.

    - `id` is the robot's id, and `pose` is its x, y and theta.
    - `velocity` is its last command.
    - `vel_min` and `vel_max` are its lowest and highest command, and `acce` is its acceleration
      limit.
    - `dt` is the duration of a step, in seconds.
    - `speed` is the speed that it should not exceed now, in m/s.
    - `path` has the poses to follow now, in the shape (n, 3), and begins beside the robot. This
      stretch is all forward, all in reverse, or a turn on the spot.
    - `stops_at_end` is true if the robot must stop at the end of `path`. Otherwise the route
      continues beyond it.
    - `obstacles` has the shape (n, 7), with a row for each edge or disc. A row is the x and y of
      one end, the x and y of the other end, the radius, and the velocity along x and y.
    - `parts` has the pieces of the robot's footprint.
    """

    id: int
    pose: Floats
    velocity: Floats
    vel_min: Floats
    vel_max: Floats
    acce: Floats
    dt: float
    speed: float
    path: Floats
    stops_at_end: bool
    obstacles: Floats
    parts: list[Part]

    def __init__(self, core: _core.Task) -> None:
        self._core = core
        vars(self).update(core.fields())
        self.parts = [Part(*part) for part in self.parts]

    def roll_out(self, commands: ArrayLike, dt: float | None = None) -> Floats:
        """Predicts the robot's pose after each step of several sequences of commands.

        `commands` has the shape (rollouts, steps, command size), and the result has the shape
        (rollouts, steps, 3). The prediction uses the robot's own kinematics model and all its
        limits. A step lasts `dt` seconds, which defaults to the world's step time.
        """
        return self._core.roll_out(as_floats(commands, "commands"), self.dt if dt is None else dt)

    def gaps(self, poses: ArrayLike, times: ArrayLike = 0, limit: float = 0.5) -> Floats:
        """Returns the distance in metres from the footprint at each pose to the nearest obstacle.

        The result has the shape of `poses` without its last axis. A gap is at most `limit`, and is
        0 or less where the robot touches an obstacle. Moving obstacles are predicted `times`
        seconds ahead. `times` is one number, or has a number for each pose.
        """
        array = _as_poses(poses)
        each = as_floats(times, "times") + np.zeros(array.shape[:-1])
        return self._core.gaps(array, each, limit).reshape(array.shape[:-1])


class Query:
    """A request to a global planner for a path, in the world as the robot believes it to be.

    - `start` and `goal` are poses. The goal's theta is NaN if any heading is acceptable.
    - `extent` is the area to plan in, as (x_min, y_min, x_max, y_max) in metres.
    - `parts` has the pieces of the robot's footprint. Their radii include any safety margin.
    - `turning_radius` is in metres. It is 0 if the robot can turn on the spot, or if the caller
      gave no radius.
    """

    start: Floats
    goal: Floats
    extent: tuple[float, float, float, float]
    parts: list[Part]
    turning_radius: float

    def __init__(self, core: _core.Query) -> None:
        self._core = core
        vars(self).update(core.fields())
        self.parts = [Part(*part) for part in self.parts]

    def is_free(self, poses: ArrayLike) -> NDArray[np.bool_]:
        """Returns whether the robot fits at each pose without touching an obstacle.

        The result has the shape of `poses` without its last axis.
        """
        array = _as_poses(poses)
        return self._core.is_free(array).reshape(array.shape[:-1])

    def is_clear(self, starts: ArrayLike, ends: ArrayLike) -> NDArray[np.bool_]:
        """Returns whether the robot can move from each start pose to its end pose untouched.

        The robot moves in a straight line and turns at a constant rate. `starts` and `ends` are
        broadcast against each other, and the result has their shape without the last axis.
        """
        first, last = map(
            np.ascontiguousarray, np.broadcast_arrays(*map(_as_poses, (starts, ends)))
        )
        return self._core.is_clear(first, last).reshape(first.shape[:-1])
