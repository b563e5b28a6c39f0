"""Reading a world, and changing it."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _targets
from ._core import Error, Request
from ._records import AXES, BodyInfo, Contact, Contacts, Event, Flag, Object, ObjectInfo, Part
from ._targets import JointTable, JointValues
from .drawing import rgba
from .values import Bools, Floats, Ids, Key, as_floats, as_pose, as_vector, to_yaml

Keys = Iterable[Key] | None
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


class WorldView:
    """A world as a plugin sees it.

    Objects are given by id or by name. Methods that take `objects` give a row for each, by default
    for each robot. Every array is a copy.
    """

    def __init__(self, core: _core.View) -> None:
        self._view = core

    def id_of(self, key: Key) -> int:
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
        return self._view.ids(Flag.ROBOT)

    @property
    def obstacles(self) -> Ids:
        """The map is one of them."""
        return self._view.ids(Flag.OBSTACLE)

    @property
    def objects(self) -> Ids:
        """The robots and the obstacles, in the order of their ids."""
        return self._view.ids(Flag.ROBOT | Flag.OBSTACLE)

    @property
    def steps(self) -> int:
        return self._view.steps()

    @property
    def time(self) -> float:
        return self._view.time()

    @property
    def step_time(self) -> float:
        return self._view.step_time()

    @property
    def seed(self) -> int:
        return self._view.seed()

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """The least x and y, and the greatest."""
        return self._view.extent()

    def grid(self) -> NDArray[np.uint8]:
        """The map, with row 0 at the bottom; not zero where occupied."""
        return self._view.grid()

    def events(self) -> list[Event]:
        """What happened in the last step, or through changes since then."""
        return [Event(*event) for event in self._view.events()]

    def collisions(self) -> list[tuple[int, int]]:
        """The pairs of objects that collide. Two static objects are never a pair."""
        return self._view.collisions()

    # Many objects

    def states(self, objects: Keys = None) -> Floats:
        """x, y, theta and whatever else the kinematics has."""
        return self._view.rows("state", self._ids(objects))

    def goals(self, objects: Keys = None) -> Floats:
        """x, y and theta; NaN where not given."""
        return self._view.rows("goal", self._ids(objects))

    def velocities(self, objects: Keys = None) -> Floats:
        """The last commands, after their limits."""
        return self._view.rows("last_command", self._ids(objects))

    def world_velocities(self, objects: Keys = None) -> Floats:
        return self._view.rows("world_velocity", self._ids(objects))

    def limits(self, objects: Keys = None) -> tuple[Floats, Floats]:
        """The least and the greatest commands."""
        ids = self._ids(objects)
        return self._view.rows("vel_min", ids), self._view.rows("vel_max", ids)

    def arrived(self, objects: Keys = None) -> Bools:
        return self._view.have_flag(self._ids(objects), Flag.ARRIVED)

    def collided(self, objects: Keys = None) -> Bools:
        return self._view.have_flag(self._ids(objects), Flag.COLLIDED)

    def statuses(self, objects: Keys = None) -> list[str]:
        """What each is doing, or why it stands, such as "driving" or "crashed into wall_2"."""
        return self._view.statuses(self._ids(objects))

    def clearances(self, objects: Keys = None, limit: float = 10) -> Floats:
        """The gap to the nearest other object, up to `limit`."""
        return self._view.clearances(self._ids(objects), limit)

    def readings(self, channel: str, objects: Keys = None, slot: int | None = None) -> NDArray[Any]:
        """A channel of the sensor in `slot`, or else of the first sensor, system or controller
        that has it. An image keeps its shape."""
        return self._view.readings(channel, self._ids(objects), slot)

    def scans(self, objects: Keys = None) -> NDArray[np.float32]:
        return self.readings("ranges", objects)

    # Many objects in a 3D world

    def poses3d(self, objects: Keys = None, frame: str | None = None) -> Floats:
        """x, y and z, and the quaternion's w, x, y and z: of the base, or of a site or link."""
        return self._view.poses3d(self._ids(objects), frame)

    def twists3d(self, objects: Keys = None, frame: str | None = None) -> Floats:
        """The linear and the angular velocity along the world's axes, likewise."""
        return self._view.twists3d(self._ids(objects), frame)

    def joint_positions(self, objects: Keys = None) -> Floats:
        """In rad or m, and in the order of `body(key).joints`. NaN fills the rows of objects that
        have fewer joints than others."""
        return self._view.joint_rows("position", self._ids(objects))

    def joint_velocities(self, objects: Keys = None) -> Floats:
        return self._view.joint_rows("velocity", self._ids(objects))

    def joint_efforts(self, objects: Keys = None) -> Floats:
        """What the actuators apply to each joint, in N m or N."""
        return self._view.joint_rows("effort", self._ids(objects))

    # One object

    def object(self, key: Key) -> Object:
        id = self.id_of(key)
        radius, state, goal, last_command, world_velocity = (
            self._view.column(field, id)[:, 0]
            for field in ("radius", "state", "goal", "last_command", "world_velocity")
        )
        name = self._view.name(id)
        is_robot = self.has_flag(id, Flag.ROBOT)
        return Object(id, name, is_robot, radius[0], state, goal, last_command, world_velocity)

    def info(self, key: Key) -> ObjectInfo:
        """Its name, kinematics, shape, colour and sensors."""
        info = self._view.info(key)
        info["kinematics"] = info["kinematics"] or None
        info["axes"] = tuple(AXES[axis] for axis in info["axes"])
        info["color"] = f"#{info['color']:06X}"
        info["parts"] = [Part(*part) for part in info["parts"]]
        return ObjectInfo(**info)

    def body(self, key: Key) -> BodyInfo:
        """The names of its joints, actuators and frames, in a 3D world."""
        joints, low, high, home, controlled, actuators, frames = self._view.body_info(key)
        return BodyInfo(joints, low, high, home, [joints[k] for k in controlled], actuators, frames)

    def column(self, field: Field, key: Key) -> Floats:
        """One field, in the shape (n, 1). This is the quickest way to read a single object."""
        return self._view.column(field, key)

    def has_flag(self, key: Key, flags: int) -> bool:
        """Whether it has any of these `Flag`s."""
        return self._view.has_flag(key, flags)

    def reading(self, channel: str, key: Key, slot: int | None = None) -> Floats | None:
        """Its row of `readings`, as float64; None if it has no such channel."""
        return self._view.reading(channel, key, slot)

    def image(self, key: Key, channel: str = "color", slot: int | None = None) -> NDArray[Any]:
        """The last `color`, `depth` or `segmentation` image of its camera, top row first."""
        image: NDArray[Any] = self.readings(channel, [key], slot)[0]
        return image

    def point_cloud(
        self, key: Key, slot: int | None = None, *, in_world: bool = False
    ) -> NDArray[np.floating[Any]]:
        """A row of x, y and z for each point of its 3D lidar or camera, in the sensor's frame."""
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
        """A row of x, y and theta for each goal after its present one."""
        return self._view.waypoints(key)

    def path(self, key: Key) -> Floats:
        """A row of x, y and theta for each pose that its behavior still means to pass. There are
        none if the behavior plans no path."""
        return self._view.path(key)

    def contacts(self, key: Key) -> Contacts:
        """What presses on it. Only physics that pushes, such as `contact`, reports any."""
        points, contact_time, air_time, started, ended = self._view.contacts(key)
        return Contacts(
            [Contact(*point) for point in points], contact_time, air_time, started, ended
        )

    # Geometry

    def neighbors(self, key: Key, distance: float) -> list[int]:
        """The objects, the map apart, that reach within `distance` of this one's position."""
        return self._view.neighbors(key, distance)

    def overlaps(self, key: Key, pose: ArrayLike | None = None) -> list[int]:
        """The other objects that this one overlaps, or would overlap at `pose`."""
        place = self.column("state", key) if pose is None else pose
        return self._view.overlaps(key, as_pose(place, "a pose", 0))

    def overlaps_disc(self, center: ArrayLike, radius: float) -> list[int]:
        """The objects that a disc overlaps."""
        return self._view.overlaps_disc(as_pose(center, "a centre")[:2], radius)

    # Changes that only write numbers

    def teleport(
        self, key: Key, state: ArrayLike, *, z: float | None = None, rpy: ArrayLike | None = None
    ) -> None:
        """`z` and `rpy` set those keys of the object, for a 3D world."""
        numbers = as_vector(state, "a state").tolist()
        changes = {name: value for name, value in (("z", z), ("rpy", rpy)) if value is not None}
        if changes:
            self._view.check(Request.teleport, key, numbers)
            self.set(changes, key)
        self._view.post(Request.teleport, key, numbers)

    def set_goal(self, key: Key, goal: ArrayLike | None) -> None:
        """Takes one goal, a list of waypoints or None."""
        self._view.post(Request.set_goals, key, _goal_numbers(goal))

    def set_last_command(self, key: Key, command: ArrayLike) -> None:
        """As if it had been driven so in the last step; `acce` limits the next command from it."""
        self._view.post(Request.set_last_command, key, as_vector(command, "a command").tolist())

    def set_limits(
        self,
        key: Key,
        vel_min: ArrayLike | None = None,
        vel_max: ArrayLike | None = None,
        acce: ArrayLike | None = None,
    ) -> None:
        """Each has a number for every component of a command. What is not given stays."""
        numbers: list[float] = []
        for field, given in (("vel_min", vel_min), ("vel_max", vel_max), ("acce", acce)):
            present = self._view.column(field, key)
            numbers += as_vector(present if given is None else given, field, len(present)).tolist()
        self._view.post(Request.set_limits, key, numbers)

    def set_color(self, key: Key, color: Any) -> None:
        """Takes a colour as a world file gives it."""
        self._view.post(Request.set_color, key, rgba(color))

    def write(self, channel: str, key: Key, values: ArrayLike) -> None:
        """Fills its row of a channel that a plugin has declared as a target."""
        numbers = as_vector(values, f"the channel {channel!r}").tolist()
        self._view.post(Request.write, key, numbers, channel)

    # Targets in a 3D world, which hold from the next step on

    def _waiting_target(self, channel: str, key: Key, holder: str) -> Floats:
        row = self._view.target_row(channel, key)
        if row is None:
            raise Error(f"{self._view.name(key)!r} is not {holder}")
        return row

    def _write_joints(self, channel: str, key: Key, values: JointValues) -> None:
        row = self._waiting_target(channel, key, "a robot with a joints controller")
        if isinstance(values, Mapping):
            joints = self.body(key).controlled_joints
            places = [_targets.place_of(name, joints) for name in values]
            row[places] = as_floats(list(values.values()), "the joints' values")
        else:
            row = as_vector(values, f"the channel {channel!r}", len(row))
        self.write(channel, key, _targets.without_infinity(row, "the joints' values"))

    def _write_number(self, channel: str, key: Key, value: float, holder: str) -> None:
        self._waiting_target(channel, key, holder)
        self.write(channel, key, _targets.finite_vector(value, f"the channel {channel!r}", 1))

    def set_joint_targets(self, key: Key, positions: JointValues) -> None:
        """Takes a position for each of `body(key).controlled_joints`, or a dict with some of them.
        The others, and those given as NaN, keep their targets."""
        self._write_joints("joint_targets", key, positions)

    def set_joint_velocities(self, key: Key, velocities: JointValues) -> None:
        """The same for velocities, which move the targets until they lapse."""
        self._write_joints("joint_velocities", key, velocities)

    def set_trajectory(
        self,
        key: Key,
        times: ArrayLike,
        positions: JointTable,
        velocities: JointTable | None = None,
    ) -> None:
        """`times` count from now. The others have a row for each time and a column for each
        controlled joint, or map some joints' names to their columns."""
        width = len(
            self._waiting_target("joint_trajectory", key, "a robot with a joints controller")
        )
        joints = self.body(key).controlled_joints
        row = _targets.trajectory_row(width, joints, times, positions, velocities)
        self.write("joint_trajectory", key, row)

    def set_tool_target(self, key: Key, pose: ArrayLike, rpy: ArrayLike | None = None) -> None:
        """Takes x, y and z in the world, and perhaps a quaternion as in `poses3d`. Without that or
        `rpy`, the tool keeps its orientation."""
        self._waiting_target("cartesian_target", key, "a robot with a cartesian controller")
        self.write("cartesian_target", key, _targets.tool_row(pose, rpy))

    def set_gripper(self, key: Key, position: float | Literal["open", "closed"]) -> None:
        """The target of its finger's joint. The reading `gripper_status` tells how that goes."""
        holder = "a robot with a gripper controller"
        if isinstance(position, str):
            self._waiting_target("gripper_target", key, holder)
            position = _targets.finger_end(position, self.reading("gripper_ends", key))
        self._write_number("gripper_target", key, position, holder)

    def set_belt_speed(self, key: Key, speed: float) -> None:
        is_conveyor, _, _ = self._view.prop_keys(key)
        if not is_conveyor:
            raise Error(f"{self._view.name(key)!r} is not a conveyor")
        self._write_number("belt_speed", key, speed, "in a 3D world")

    def set_door(self, key: Key, open: float) -> None:
        """From 0, shut, to 1. The reading `door_position` tells how far it has come."""
        _, is_door, _ = self._view.prop_keys(key)
        if not is_door:
            raise Error(f"{self._view.name(key)!r} is not a door")
        if not 0 <= open <= 1:
            raise Error(f"a door is open from 0 to 1, not {open}")
        self._write_number("door_open", key, open, "in a 3D world")

    # Changes that take time in proportion to the world's size

    def add_robot(self, **keys: Any) -> int:
        """Takes the keys of an entry in a world file, and gives the first new id."""
        return self._view.post(Request.spawn, None, text=to_yaml({"robot": keys}))

    def add_obstacle(self, **keys: Any) -> int:
        return self._view.post(Request.spawn, None, text=to_yaml({"obstacle": keys}))

    def remove(self, key: Key) -> None:
        self._view.post(Request.remove, key)

    def set_fault(self, key: Key, name: str, active: bool = True) -> None:
        """Switches the one of its `faults` that has this name."""
        _, _, names = self._view.prop_keys(key)
        if name not in names:
            known = ", ".join(names) or "none"
            raise Error(f"{self._view.name(key)!r} has no fault {name!r}; it has {known}")
        self.set({f"faults.{k}.active": active for k, own in enumerate(names) if own == name}, key)

    def set(self, changes: Mapping[str, Any], key: Key | None = None) -> None:
        """Sets keys by their dotted paths: an object's, or else the world's."""
        self._view.post(Request.set, key, text=to_yaml(changes))
