"""Reading a world, and changing it."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import Request
from ._records import AXES, Contact, Contacts, Event, Flag, Object, ObjectInfo, Part
from ._view3d import WorldView3D
from .drawing import rgba
from .values import Bools, Floats, Ids, Key, Keys, as_pose, as_vector, to_yaml

Field = Literal[
    "state",
    "goal",
    "last_command",
    "world_velocity",
    "vel_min",
    "vel_max",
    "acce",
    "radius",
    "goal_threshold",
]


def _goal_numbers(goals: ArrayLike | None) -> list[float]:
    """One goal or a list of them, as x, y and theta end to end."""
    if goals is None:
        return []
    items = list(goals)  # type: ignore[arg-type]
    if items and np.size(items[0]) == 1:
        return as_pose(goals, "a goal")
    return [number for item in items for number in as_pose(item, "a goal")]


class WorldView(WorldView3D):
    """The methods that read and change a world. Plugins receive one, and `World` inherits it.

    The methods for joints, grippers, doors and other parts of a 3D world are inherited from
    `WorldView3D`.

    An argument named `key` is the id or the name of one object. An argument named `objects` is a
    list of ids or names, and defaults to all robots. The result then has one row per object, and n
    in a shape is the number of these objects.

    Lengths are in metres, angles in radians and times in seconds. Every array that you get is a
    copy.
    """

    def __init__(self, core: _core.View) -> None:
        self._view = core

    def id_of(self, key: Key) -> int:
        """Returns the id of the object with this name or id. An unknown object raises `Error`."""
        return self._view.id_of(key)

    def _ids(self, objects: Keys) -> Ids:
        if objects is None:
            return self.robots
        if isinstance(objects, np.ndarray) and objects.dtype == np.int64:
            return objects.ravel()
        keys = [objects] if isinstance(objects, (str, int, np.integer)) else objects
        return np.array([self.id_of(key) for key in keys], np.int64)

    # The world as a whole

    @property
    def robots(self) -> Ids:
        """The ids of all robots, as an array."""
        return self._view.ids(Flag.ROBOT)

    @property
    def obstacles(self) -> Ids:
        """The ids of all obstacles, as an array. The map counts as one obstacle."""
        return self._view.ids(Flag.OBSTACLE)

    @property
    def objects(self) -> Ids:
        """The ids of all robots and obstacles, as an array in increasing order."""
        return self._view.ids(Flag.ROBOT | Flag.OBSTACLE)

    @property
    def steps(self) -> int:
        """The number of steps that the world has taken since it was loaded or reset."""
        return self._view.steps()

    @property
    def time(self) -> float:
        """The simulated time, in seconds."""
        return self._view.time()

    @property
    def step_time(self) -> float:
        """The simulated duration of one step, in seconds."""
        return self._view.step_time()

    @property
    def seed(self) -> int:
        """The seed that determines everything that is random in the world."""
        return self._view.seed()

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """The bounds of the world in metres, as (x_min, y_min, x_max, y_max)."""
        return self._view.extent()

    def grid(self) -> NDArray[np.uint8]:
        """Returns the occupancy map in the shape (rows, columns), with row 0 at the bottom.

        Cells that are not zero are occupied. A world without a map gives an empty array.
        """
        return self._view.grid()

    def events(self) -> list[Event]:
        """Returns the events of the last step, and those caused by changes since that step."""
        return [Event(*event) for event in self._view.events()]

    def collisions(self) -> list[tuple[int, int]]:
        """Returns the pairs of objects that are in collision, as pairs of ids.

        Two static objects are never reported as a pair.
        """
        return self._view.collisions()

    # Many objects

    def states(self, objects: Keys = None) -> Floats:
        """Returns the state of each object, in the shape (n, state size).

        A state is x, y and theta, followed by any further values of the kinematics model. Shorter
        states are padded with zeros.
        """
        return self._view.rows("state", self._ids(objects))

    def goals(self, objects: Keys = None) -> Floats:
        """Returns the x, y and theta of each object's current goal, in the shape (n, 3).

        Values that were not given are NaN.
        """
        return self._view.rows("goal", self._ids(objects))

    def velocities(self, objects: Keys = None) -> Floats:
        """Returns each object's last command after its limits, in the shape (n, command size).

        Shorter commands are padded with zeros. For the motion in the world frame, use
        `world_velocities`.
        """
        return self._view.rows("last_command", self._ids(objects))

    def world_velocities(self, objects: Keys = None) -> Floats:
        """Returns each object's velocity along the world's x and y in m/s, in the shape (n, 2)."""
        return self._view.rows("world_velocity", self._ids(objects))

    def limits(self, objects: Keys = None) -> tuple[Floats, Floats]:
        """Returns two arrays with the lowest and the highest command of each object.

        These are the keys `vel_min` and `vel_max`. Both have the shape (n, command size).
        """
        ids = self._ids(objects)
        return self._view.rows("vel_min", ids), self._view.rows("vel_max", ids)

    def arrived(self, objects: Keys = None) -> Bools:
        """Returns whether each object has arrived at its goal, in the shape (n,)."""
        return self._view.have_flag(self._ids(objects), Flag.ARRIVED)

    def collided(self, objects: Keys = None) -> Bools:
        """Returns whether each object is in collision, in the shape (n,)."""
        return self._view.have_flag(self._ids(objects), Flag.COLLIDED)

    def statuses(self, objects: Keys = None) -> list[str]:
        """Returns a text for each object that says what it is doing or why it is standing still.

        Examples are "driving" and "crashed into wall_2".
        """
        return self._view.statuses(self._ids(objects))

    def clearances(self, objects: Keys = None, limit: float = 10) -> Floats:
        """Returns the gap in metres from each object to the nearest other object.

        The result has the shape (n,). A gap that is larger than `limit` is reported as `limit`.
        """
        return self._view.clearances(self._ids(objects), limit)

    def readings(self, channel: str, objects: Keys = None, slot: int | None = None) -> NDArray[Any]:
        """Returns the values of a channel for each object, in the shape (n, width).

        A channel is a named array that a plugin fills, such as "ranges". `slot` is the index of a
        sensor in the object's list of sensors. Without `slot`, the values come from the first
        sensor, system or controller that has the channel. For an image, each row has the shape of
        the image. An object that lacks the channel raises `Error`.
        """
        return self._view.readings(channel, self._ids(objects), slot)

    def scans(self, objects: Keys = None) -> NDArray[np.float32]:
        """Returns the ranges of each object's first lidar in metres, in the shape (n, beams)."""
        return self.readings("ranges", objects)

    # One object

    def object(self, key: Key) -> Object:
        """Returns a snapshot of one object, with its name, radius, state, goal and velocity."""
        id = self.id_of(key)
        radius, state, goal, last_command, world_velocity = (
            self._view.column(field, id)[:, 0]
            for field in ("radius", "state", "goal", "last_command", "world_velocity")
        )
        name = self._view.name(id)
        is_robot = self.has_flag(id, Flag.ROBOT)
        return Object(id, name, is_robot, radius[0], state, goal, last_command, world_velocity)

    def info(self, key: Key) -> ObjectInfo:
        """Returns an object's fixed properties, such as its kinematics, shape and sensors."""
        info = self._view.info(key)
        info["kinematics"] = info["kinematics"] or None
        info["axes"] = tuple(AXES[axis] for axis in info["axes"])
        info["color"] = f"#{info['color']:06X}"
        info["parts"] = [Part(*part) for part in info["parts"]]
        return ObjectInfo(**info)

    def column(self, field: Field, key: Key) -> Floats:
        """Returns one field of one object, such as "state", as a column of shape (size, 1).

        This is the fastest way to read a single object.
        """
        return self._view.column(field, key)

    def has_flag(self, key: Key, flags: int) -> bool:
        """Returns whether an object has any of the `Flag` values that are combined in `flags`."""
        return self._view.has_flag(key, flags)

    def reading(self, channel: str, key: Key, slot: int | None = None) -> Floats | None:
        """Returns the values of a channel for one object, as an array of float64.

        The result is None if the object has no such channel. `slot` selects a sensor, as in
        `readings`.
        """
        return self._view.reading(channel, key, slot)

    def image(self, key: Key, channel: str = "color", slot: int | None = None) -> NDArray[Any]:
        """Returns the latest image from an object's camera, with the top row first.

        `channel` is "color", "depth" or "segmentation". A colour image has the shape
        (height, width, 3), and the other two have the shape (height, width). `slot` is the camera's
        index in the object's list of sensors.
        """
        image: NDArray[Any] = self.readings(channel, [key], slot)[0]
        return image

    def point_cloud(
        self, key: Key, slot: int | None = None, *, in_world: bool = False
    ) -> NDArray[np.floating[Any]]:
        """Returns the points that an object's 3D lidar or camera sees, in the shape (points, 3).

        A row is x, y and z in metres. The points are in the sensor's frame, or in the world frame
        if `in_world` is true. `slot` is the sensor's index in the object's list of sensors.
        """
        slot = self._view.slot_with("points", key) if slot is None else slot
        count = self.readings("point_count", [key], slot)[0, 0]
        points: NDArray[np.floating[Any]] = self.readings("points", [key], slot)[0, :count]
        if not in_world:
            return points
        pose = self.readings("sensor_pose", [key], slot)[0]
        twice = 2 * np.cross(pose[4:], points)
        points = pose[:3] + points + pose[3] * twice + np.cross(pose[4:], twice)
        return points

    def waypoints(self, key: Key) -> Floats:
        """Returns the goals that follow an object's current goal, as rows of x, y and theta."""
        return self._view.waypoints(key)

    def path(self, key: Key) -> Floats:
        """Returns the rest of the path that an object is following, as rows of x, y and theta.

        The array has no rows if the object's behavior does not plan a path.
        """
        return self._view.path(key)

    def contacts(self, key: Key) -> Contacts:
        """Returns the contacts that pressed on an object in the last step.

        Only physics in which objects push each other, such as `collision_mode: contact`, reports
        contacts.
        """
        points, contact_time, air_time, started, ended = self._view.contacts(key)
        return Contacts(
            [Contact(*point) for point in points], contact_time, air_time, started, ended
        )

    # Geometry

    def neighbors(self, key: Key, distance: float) -> list[int]:
        """Returns the ids of the other objects within `distance` metres of an object's position.

        An object counts if any part of its enclosing circle is that near. The map is left out.
        """
        return self._view.neighbors(key, distance)

    def overlaps(self, key: Key, pose: ArrayLike | None = None) -> list[int]:
        """Returns the ids of the other objects that an object overlaps.

        With `pose`, which is x, y and theta, it returns those that the object would overlap there.
        """
        place = self.column("state", key) if pose is None else pose
        return self._view.overlaps(key, as_pose(place, "a pose", 0))

    def overlaps_disc(self, center: ArrayLike, radius: float) -> list[int]:
        """Returns the ids of the objects that overlap a disc of `radius` metres at `center`."""
        return self._view.overlaps_disc(as_pose(center, "a centre")[:2], radius)

    # Changes that only write numbers

    def teleport(
        self, key: Key, state: ArrayLike, *, z: float | None = None, rpy: ArrayLike | None = None
    ) -> None:
        """Moves an object at once to `state`, which begins with x, y and theta.

        In a 3D world, you can also give a height as `z`, and roll, pitch and yaw as `rpy`. These
        set the object's keys of the same names.
        """
        numbers = as_vector(state, "a state").tolist()
        changes = {name: value for name, value in (("z", z), ("rpy", rpy)) if value is not None}
        if changes:
            self._view.check(Request.teleport, key, numbers)
            self.set(changes, key)
        self._view.post(Request.teleport, key, numbers)

    def set_goal(self, key: Key, goal: ArrayLike | None) -> None:
        """Replaces an object's goals with one goal, a list of waypoints, or None for no goal.

        Each goal is x, y and optionally theta.
        """
        self._view.post(Request.set_goals, key, _goal_numbers(goal))

    def set_last_command(self, key: Key, command: ArrayLike) -> None:
        """Sets an object's last command, as if the object had used it in the last step.

        The acceleration limit `acce` restricts how far the next command can differ from this one.
        """
        self._view.post(Request.set_last_command, key, as_vector(command, "a command").tolist())

    def set_limits(
        self,
        key: Key,
        vel_min: ArrayLike | None = None,
        vel_max: ArrayLike | None = None,
        acce: ArrayLike | None = None,
    ) -> None:
        """Sets an object's lowest command, highest command or acceleration limit.

        Each argument has one number for each component of a command. A limit that you leave out
        keeps its value.
        """
        numbers: list[float] = []
        for field, given in (("vel_min", vel_min), ("vel_max", vel_max), ("acce", acce)):
            present = self._view.column(field, key)
            numbers += as_vector(present if given is None else given, field, len(present)).tolist()
        self._view.post(Request.set_limits, key, numbers)

    def set_color(self, key: Key, color: Any) -> None:
        """Sets an object's colour. `color` may have any form that a world file accepts."""
        self._view.post(Request.set_color, key, rgba(color))

    def write(self, channel: str, key: Key, values: ArrayLike) -> None:
        """Writes one object's values into a target channel.

        A target channel is an array that a plugin has declared for its input.
        """
        numbers = as_vector(values, f"the channel {channel!r}").tolist()
        self._view.post(Request.write, key, numbers, channel)

    # Changes that take time in proportion to the world's size

    def add_robot(self, **keys: Any) -> int:
        """Adds one or more robots, and returns the id of the first.

        The keyword arguments are the keys of a `robot` entry in a world file.
        """
        return self._view.post(Request.spawn, None, text=to_yaml({"robot": keys}))

    def add_obstacle(self, **keys: Any) -> int:
        """Adds one or more obstacles, and returns the id of the first.

        The keyword arguments are the keys of an `obstacle` entry in a world file.
        """
        return self._view.post(Request.spawn, None, text=to_yaml({"obstacle": keys}))

    def remove(self, key: Key) -> None:
        """Removes a robot or an obstacle from the world."""
        self._view.post(Request.remove, key)

    def set(self, changes: Mapping[str, Any], key: Key | None = None) -> None:
        """Changes keys of the object `key`, or keys of the world if no object is given.

        `changes` maps the dotted path of each key to its new value.
        """
        self._view.post(Request.set, key, text=to_yaml(changes))
