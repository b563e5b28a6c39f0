"""Reading a world, and changing it."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from . import values as v
from .values import Floats, Ids

Key = int | str
Keys = Iterable[Key] | None


class Event(NamedTuple):
    kind: str
    object: int | None
    other: int | None
    value: float


class Object(NamedTuple):
    """A robot or an obstacle as it was when it was looked up."""

    id: int
    name: str
    is_robot: bool
    radius: float
    state: Floats
    goal: Floats
    velocity: Floats
    world_velocity: Floats


class WorldView:
    """A world as a plugin sees it.

    Objects are given by id or by name. Methods that give an array have a row for each of `objects`,
    by default for each robot. Every array is a copy.
    """

    def __init__(self, core: _core.View) -> None:
        self._view = core

    def id_of(self, key: Key) -> int:
        if isinstance(key, str):
            return self._view.find(key)
        if not isinstance(key, (int, np.integer)) or abs(key) >= 2**63:
            raise _core.Error(f"an object is given by its id or its name, not as {key!r}")
        return int(key)

    def _ids(self, objects: Keys) -> Ids:
        if objects is None:
            return self.robots
        if isinstance(objects, np.ndarray) and objects.dtype == np.int64:
            return objects.ravel()
        keys = [objects] if isinstance(objects, (str, int, np.integer)) else objects
        return np.array([self.id_of(key) for key in keys], np.int64)

    @property
    def robots(self) -> Ids:
        return self._view.ids(v.ROBOT)

    @property
    def obstacles(self) -> Ids:
        """The map is one of them."""
        return self._view.ids(v.OBSTACLE)

    @property
    def steps(self) -> int:
        return self._view.clock()[0]

    @property
    def time(self) -> float:
        return self._view.clock()[1]

    @property
    def step_time(self) -> float:
        return self._view.clock()[2]

    @property
    def seed(self) -> int:
        return self._view.clock()[3]

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """The least x and y, and the greatest."""
        return self._view.extent()

    def grid(self) -> NDArray[np.uint8]:
        """The map, with row 0 at the bottom; not zero where occupied."""
        return self._view.grid()

    def states(self, objects: Keys = None) -> Floats:
        """x, y, theta and whatever else the kinematics has."""
        return self._view.read("state", self._ids(objects))

    def goals(self, objects: Keys = None) -> Floats:
        """x, y and theta; NaN where not given."""
        return self._view.read("goal", self._ids(objects))

    def velocities(self, objects: Keys = None) -> Floats:
        """The last commands, after their limits."""
        return self._view.read("velocity", self._ids(objects))

    def world_velocities(self, objects: Keys = None) -> Floats:
        return self._view.read("world_velocity", self._ids(objects))

    def limits(self, objects: Keys = None) -> tuple[Floats, Floats]:
        """The least and the greatest commands."""
        ids = self._ids(objects)
        return self._view.read("vel_min", ids), self._view.read("vel_max", ids)

    def arrived(self, objects: Keys = None) -> NDArray[np.bool_]:
        return (self._view.flags(self._ids(objects)) & v.ARRIVED).astype(np.bool_)

    def collided(self, objects: Keys = None) -> NDArray[np.bool_]:
        return (self._view.flags(self._ids(objects)) & v.COLLIDED).astype(np.bool_)

    def clearances(self, objects: Keys = None, limit: float = 10) -> Floats:
        """The gap to the nearest other object, up to `limit`."""
        return self._view.clearance(self._ids(objects), limit)

    def readings(self, channel: str, objects: Keys = None, slot: int | None = None) -> NDArray[Any]:
        """A channel of the sensor in `slot`, or else of the first sensor or system that has it."""
        return self._view.readings(channel, self._ids(objects), slot)

    def scans(self, objects: Keys = None) -> NDArray[np.float32]:
        return self.readings("ranges", objects)

    def events(self) -> list[Event]:
        """What happened in the last step, or through changes since then."""
        return [Event(*event) for event in self._view.events()]

    def object(self, key: Key) -> Object:
        id = self.id_of(key)
        info = self._view.info(id)
        radius, state, goal, velocity, world_velocity = (
            self._view.column(field, id)[:, 0]
            for field in ("radius", "state", "goal", "velocity", "world_velocity")
        )
        is_robot = bool(info["flags"] & v.ROBOT)
        return Object(id, info["name"], is_robot, radius[0], state, goal, velocity, world_velocity)

    def neighbors(self, key: Key, distance: float) -> list[int]:
        """The objects, the map apart, that reach within `distance` of this one's position."""
        return self._view.neighbors(self.id_of(key), distance)

    def teleport(self, key: Key, state: ArrayLike) -> None:
        self._view.post(v.TELEPORT, self.id_of(key), v.vector(state, "a state").tolist(), "")

    def set_goal(self, key: Key, goal: ArrayLike | None) -> None:
        """Takes one goal, a list of waypoints or None."""
        self._view.post(v.SET_GOALS, self.id_of(key), v.goal_list(goal), "")

    def add_robot(self, **keys: Any) -> int:
        """Takes the keys of an entry in a world file, and gives the first new id."""
        return self._view.post(v.SPAWN, None, (), v.to_yaml({"robot": keys}))

    def add_obstacle(self, **keys: Any) -> int:
        return self._view.post(v.SPAWN, None, (), v.to_yaml({"obstacle": keys}))

    def remove(self, key: Key) -> None:
        self._view.post(v.REMOVE, self.id_of(key), (), "")

    def set(self, changes: Mapping[str, Any], key: Key | None = None) -> None:
        """Sets keys by their dotted paths: an object's, or else the world's."""
        self._view.post(v.SET, None if key is None else self.id_of(key), (), v.to_yaml(changes))
