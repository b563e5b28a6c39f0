"""A robot or an obstacle. It holds no state of its own, and reads the engine's."""

import copy
import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import paddock
from paddock import Error, Flag, World
from paddock.drawing import Form, Primitive, rgba
from paddock.values import Floats, as_pose, as_vector

from ..util.util import WrapToPi, get_transform, relative_position
from .outline import Inequalities, Outline, cells_as_shapely
from .records import ContactReport, ContactState, ObjectInfo, ObstacleInfo
from .scene import Scene
from .sensors import Lidar2D, Sensor

Edit = Callable[[World, int, Any], None]  # a method of `World` that sets one thing of an object

_BODY_FRAME = np.zeros((3, 1))
_ARRIVED_OR_STOPPED = Flag.ARRIVED | Flag.STOPPED
# IR-SIM's defaults.
_GOAL_RANGE_LOW, _GOAL_RANGE_HIGH = (0, 0, -math.pi), (10, 10, math.pi)
_TEXT_GAP, _TEXT_HEIGHT = 0.1, 10  # in m, and in points


class ObjectBase:
    def __init__(self, scene: "Scene[ObjectBase]", world: World, id: int) -> None:
        self._scene = scene
        self.role = "robot" if world.has_flag(id, Flag.ROBOT) else "obstacle"
        self._bind(world, id)
        self._entry: dict[str, Any] | None = None  # until it is added, it has a world of its own
        self._edits_at_reset: dict[Edit, Any] = {}
        self._text: str | None = None
        self._drawn_here: set[str] = set()

    def _bind(self, world: World, id: int) -> None:
        self._simulation = world
        self._key = id  # in that world, whereas `id` is -1 until it is added
        self.id = id
        vars(self).pop("_info", None)
        self._first_goal = self.goal

    def _join(self, scene: "Scene[ObjectBase]") -> None:
        """Moves from its own world into the scene's, with all that was set since it was made."""
        keys = {**(self._entry or {}), **self._keys, "state": self.state[:, 0]}
        goals, last_command = self._goals, self.velocity
        vel_min, vel_max = self.vel_min, self.vel_max
        add = scene.world.add_robot if self.role == "robot" else scene.world.add_obstacle
        self._bind(scene.world, add(**keys))
        self._scene, self._entry = scene, None
        scene.objects[self.id] = self
        if self._info.is_driven:
            scene.world.set_limits(self.id, vel_min, vel_max)
        self.set_goal(goals, init=True)
        self.set_velocity(last_command)
        self._first_goal = self.goal

    def __repr__(self) -> str:
        return f"<{self.role} {self.name!r}>"

    @cached_property
    def _info(self) -> paddock.ObjectInfo:
        return self._simulation.info(self._key)

    @cached_property
    def _keys(self) -> dict[str, Any]:
        return self._simulation.settings(self._key)

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self._info.parts, self._info.wheelbase)

    def _edit(self, edit: Edit, value: Any, init: bool) -> None:
        """With `init`, it is made again after each reset."""
        edit(self._simulation, self._key, value)
        if init:
            self._edits_at_reset[edit] = copy.deepcopy(value)

    def _repeat_edits(self) -> None:
        for edit, value in self._edits_at_reset.items():
            edit(self._simulation, self._key, value)

    def _set_keys(self, changes: dict[str, Any]) -> None:
        self._simulation.set(changes, self._key)
        for cached in ("_info", "_keys", "_outline"):
            vars(self).pop(cached, None)

    # What it is

    @property
    def name(self) -> str:
        return self._info.name

    @property
    def shape(self) -> str:
        return self._outline.name

    @property
    def kinematics(self) -> str | None:
        return self._info.kinematics

    @property
    def color(self) -> str:
        given = self._keys.get("color")
        return given if isinstance(given, str) and given != "cycle" else self._info.color

    @property
    def static(self) -> bool:
        return self._simulation.has_flag(self._key, Flag.STATIC)

    @property
    def unobstructed(self) -> bool:
        return self._simulation.has_flag(self._key, Flag.UNOBSTRUCTED)

    @property
    def group(self) -> int:
        return self._info.group

    @property
    def group_name(self) -> str | None:
        return self._keys.get("group_name")

    @property
    def state_dim(self) -> int:
        return self._info.state_size

    @cached_property
    def vel_dim(self) -> int:
        return self._info.command_size

    @property
    def wheelbase(self) -> float | None:
        return self._info.wheelbase or None

    @property
    def radius(self) -> float:
        return float(self._simulation.column("radius", self._key)[0, 0])

    @property
    def length(self) -> float:
        return self._side(0)

    @property
    def width(self) -> float:
        return self._side(1)

    def _side(self, axis: int) -> float:
        ends = [
            end
            for _, points, r in self._outline.parts
            for end in (*(points[axis] - r), *(points[axis] + r))
        ]
        return float(np.ptp(ends or [0]))

    @property
    def goal_threshold(self) -> float:
        return float(self._simulation.column("goal_threshold", self._key)[0, 0])

    @goal_threshold.setter
    def goal_threshold(self, distance: float) -> None:
        self._set_keys({"goal_threshold": distance})

    @property
    def vel_min(self) -> Floats:
        return self._simulation.column("vel_min", self._key)

    @vel_min.setter
    def vel_min(self, command: ArrayLike) -> None:
        self._set_limit("vel_min", command)

    @property
    def vel_max(self) -> Floats:
        return self._simulation.column("vel_max", self._key)

    @vel_max.setter
    def vel_max(self, command: ArrayLike) -> None:
        self._set_limit("vel_max", command)

    def _set_limit(self, name: str, command: ArrayLike) -> None:
        if self._info.is_driven:
            self._simulation.set_limits(self._key, **{name: command})
        else:  # it has no use for limits, but IR-SIM's scripts may set them
            self._set_keys({name: as_vector(command, name)})

    @property
    def max_speed(self) -> float:
        if not self._info.axes:
            return 0
        linear_axes = 2 if "leftward" in self._info.axes else 1
        return float(np.linalg.norm(self.vel_max[:linear_axes]))

    @property
    def info(self) -> ObjectInfo:
        return self.get_info()

    def get_info(self) -> ObjectInfo:
        return ObjectInfo(
            *self._outline.inequalities(_BODY_FRAME),
            self.id,
            self.name,
            self.role,
            self.shape,
            self.kinematics,
            self.color,
            self.static,
            self._first_goal,
            self.vel_min,
            self.vel_max,
            self._simulation.column("acce", self._key),
            np.c_[self._keys.get("angle_range", [-math.pi, math.pi])],
            self.goal_threshold,
            self.wheelbase,
        )

    def get_obstacle_info(self) -> ObstacleInfo:
        convex = self._outline.inequalities(_BODY_FRAME)
        return ObstacleInfo(*convex, self.position, self.vertices, self.velocity, self.radius)

    # Where it is

    @property
    def state(self) -> Floats:
        return self._simulation.column("state", self._key)

    @property
    def position(self) -> Floats:
        return self.state[:2]

    @property
    def orientation(self) -> float:
        return float(self.state[2, 0])

    @property
    def heading(self) -> float:
        """What can't turn heads the way that it moves."""
        if self._info.axes[1:] == ("leftward",):
            forward, leftward = self.velocity[:, 0]
            return self.orientation + math.atan2(leftward, forward)
        return self.orientation

    @property
    def centroid(self) -> Floats:
        shift, turn = get_transform(self.state)
        return shift + turn @ self._info.centroid[:, None]

    @property
    def vertices(self) -> Floats | None:
        return self._outline.vertices(self.state)

    @property
    def geometry(self) -> Any:
        """For Shapely, which must be installed."""
        if self.shape == "map":
            return cells_as_shapely(self._simulation.grid(), self._simulation.extent)
        return self._outline.as_shapely(self.state)

    @property
    def G(self) -> Floats | None:
        return self._outline.inequalities(_BODY_FRAME)[0]

    @property
    def h(self) -> Floats | None:
        return self._outline.inequalities(_BODY_FRAME)[1]

    def get_Gh(self) -> Inequalities:
        return self._outline.inequalities(self.state)

    @property
    def trajectory(self) -> list[Floats]:
        """Its state after each step since the last reset."""
        if self._entry is not None:
            return []
        return [state[: self.state_dim, None] for state in self._scene.history.states(self.id)]

    def set_state(self, state: ArrayLike | None = None, init: bool = False) -> None:
        self._edit(World.teleport, (0, 0, 0) if state is None else state, init)

    # How it moves

    @property
    def velocity(self) -> Floats:
        """The last command."""
        return self._simulation.column("last_command", self._key)

    @property
    def velocity_xy(self) -> Floats:
        return self._simulation.column("world_velocity", self._key)

    def set_velocity(self, velocity: ArrayLike | None = None, init: bool = False) -> None:
        command = np.zeros(self.vel_dim) if velocity is None else velocity
        self._edit(World.set_last_command, command, init)

    def get_vel_range(self) -> tuple[Floats, Floats]:
        change = self._simulation.column("acce", self._key) * self._scene.world.step_time
        last = self.velocity
        return np.maximum(self.vel_min, last - change), np.minimum(self.vel_max, last + change)

    def get_desired_omni_vel(self, goal_threshold: float = 0.1, normalized: bool = False) -> Floats:
        goal = self.goal
        if goal is None:
            return np.zeros((2, 1))
        distance, bearing = relative_position(self.state, goal)
        if distance <= goal_threshold:
            return np.zeros((2, 1))
        wanted = self.vel_max[:2] * np.array([[math.cos(bearing)], [math.sin(bearing)]])
        return wanted / max(float(np.linalg.norm(wanted)), 1) if normalized else wanted

    def vel_world2body(self, velocity: ArrayLike) -> Floats:
        """The command that gives a velocity in the world frame, or comes nearest to it."""
        ahead, left = get_transform(self.state)[1].T @ as_vector(velocity, "a velocity", 2)
        axes = self._info.axes
        if axes[1:2] == ("leftward",):
            return np.array([[ahead], [left], [0]])[: self.vel_dim]
        if axes[1:] != ("turn_rate",):
            raise Error(f"{self.kinematics!r} kinematics has no command for a world velocity")
        turn = math.atan2(left, ahead) / self._scene.world.step_time if ahead or left else 0
        return np.clip(np.array([[max(ahead, 0)], [turn]]), self.vel_min, self.vel_max)

    # Where it is going

    @property
    def goal(self) -> Floats | None:
        goal = self._simulation.column("goal", self._key)
        if math.isnan(goal[0, 0]):
            return None
        return goal[:2] if math.isnan(goal[2, 0]) else goal

    @property
    def _goals(self) -> list[Any]:
        goal = self.goal
        return [] if goal is None else [goal, *self._simulation.waypoints(self._key)]

    def set_goal(self, goal: Any = None, init: bool = False) -> None:
        self._edit(World.set_goal, goal, init)

    def append_goal(self, goal: ArrayLike) -> None:
        self.set_goal([*self._goals, goal])

    def set_random_goal(
        self,
        obstacle_list: "list[ObjectBase]",
        init: bool = False,
        free: bool = True,
        goal_check_radius: float = 0.2,
        range_limits: Any = None,
        max_attempts: int = 100,
    ) -> None:
        behavior = self._keys.get("behavior")
        keys = behavior if isinstance(behavior, dict) else {}
        if range_limits is None:
            range_limits = (
                keys.get("range_low", _GOAL_RANGE_LOW),
                keys.get("range_high", _GOAL_RANGE_HIGH),
            )
        low, high = (as_pose(end, "range_limits", 0) for end in range_limits)
        avoided = {other.id for other in obstacle_list} if free else set()

        def draw() -> list[float]:
            for _ in range(max(max_attempts, 1)):
                goal: list[float] = self._scene.random.uniform(low, high).tolist()
                if avoided.isdisjoint(self._scene.world.overlaps_disc(goal, goal_check_radius)):
                    return goal
            self._scene.logger.warning(
                "%s: no free goal was found in %d tries", self.name, max_attempts
            )
            return goal

        count = max(len(self._goals), 1)
        self.set_goal([draw() for _ in range(count)], init)

    # What has happened to it

    @property
    def arrive(self) -> bool:
        return self._simulation.has_flag(self._key, Flag.ARRIVED)

    @property
    def collision(self) -> bool:
        return self._simulation.has_flag(self._key, Flag.COLLIDED)

    arrive_flag, collision_flag = arrive, collision

    @property
    def stop_flag(self) -> bool:
        return self._simulation.has_flag(self._key, Flag.STOPPED)

    def done(self) -> bool:
        return self._simulation.has_flag(self._key, _ARRIVED_OR_STOPPED)

    @property
    def collision_obj(self) -> "list[ObjectBase]":
        pairs = [pair for pair in self._simulation.collisions() if self._key in pair]
        ids = {id for pair in pairs for id in pair if id != self._key}
        if self.static and self.collision and self.shape != "map":
            ids.update(self._simulation.overlaps(self._key))  # two that never move are no pair
        return [self._scene.objects[id] for id in sorted(ids)]

    def check_collision(self, obj: "ObjectBase") -> bool:
        if self.shape == "map":
            return obj.check_collision(self)
        return obj.id in self._simulation.overlaps(self._key)

    @property
    def contact(self) -> "ContactState[ObjectBase]":
        points, contact_time, air_time, started, ended = self._simulation.contacts(self._key)
        objects = self._scene.objects
        reports = [
            ContactReport(objects[other], np.c_[point], np.c_[normal], depth, force)
            for other, point, normal, depth, force in points
            if other in objects
        ]
        partners = list(dict.fromkeys(report.other for report in reports))
        force = sum((report.force * report.normal for report in reports), np.zeros((2, 1)))
        return ContactState(
            bool(reports), partners, force, contact_time, air_time, started, ended, reports
        )

    # What it senses

    @cached_property
    def sensors(self) -> list[Sensor]:
        given = self._keys.get("sensors") or []
        sensors = []
        for slot, name in enumerate(self._info.sensors):
            keys = given[slot] if isinstance(given, list) else given
            kind = (
                Sensor if self._simulation.reading("angles", self._key, slot) is None else Lidar2D
            )
            sensors.append(kind(self, slot, name, keys if isinstance(keys, dict) else {}))
        return sensors

    @cached_property
    def lidar(self) -> Lidar2D | None:
        return next((sensor for sensor in self.sensors if isinstance(sensor, Lidar2D)), None)

    def _needed_lidar(self) -> Lidar2D:
        if self.lidar is None:
            raise Error(f"{self.name!r} has no lidar")
        return self.lidar

    def get_lidar_scan(self) -> dict[str, Any]:
        return self._needed_lidar().get_scan()

    def get_lidar_points(self) -> Floats | None:
        return self._needed_lidar().get_points()

    def get_lidar_offset(self) -> list[float]:
        return self._needed_lidar().get_offset()

    @property
    def fov(self) -> float | None:
        angle = self._keys.get("fov", self.lidar and self.lidar.angle_range)
        return None if angle is None else min(angle, math.tau)

    @property
    def fov_radius(self) -> float | None:
        radius = self._keys.get("fov_radius", self.lidar and self.lidar.range_max)
        return None if radius is None else float(radius)

    def fov_detect_object(self, detected_object: "ObjectBase") -> bool:
        if self.fov is None or self.fov_radius is None:
            raise Error(f"{self.name!r} has no field of view; give it 'fov' and 'fov_radius'")
        distance, bearing = relative_position(self.state, detected_object.state)
        radius = detected_object.radius
        half_width = math.asin(radius / distance) if distance > radius else math.pi / 2
        off_axis = WrapToPi(bearing - self.orientation, True)
        return off_axis - half_width <= self.fov / 2 and distance - radius <= self.fov_radius

    def get_fov_detected_objects(self) -> "list[ObjectBase]":
        others = (other for other in self.external_objects if other.shape != "map")
        return [other for other in others if self.fov_detect_object(other)]

    @property
    def external_objects(self) -> "list[ObjectBase]":
        return [other for other in self._scene.objects.values() if other is not self]

    # How it looks

    def _take_over_drawing(self, plot_key: str) -> None:
        """From now on, the engine leaves this part out and `_primitives` has it."""
        if plot_key not in self._drawn_here:
            self._drawn_here.add(plot_key)
            self._set_keys({f"plot.{plot_key}": False})

    def set_laser_color(
        self, laser_indices: ArrayLike, laser_color: Any = "cyan", alpha: float = 0.3
    ) -> None:
        self._needed_lidar().set_laser_color(laser_indices, laser_color, alpha)

    def set_text(self, text: str | None) -> None:
        self._text = text
        self._take_over_drawing("show_text")

    def _primitives(self) -> list[Primitive]:
        primitives = []
        if "show_sensor" in self._drawn_here:
            for sensor in self.sensors:
                if isinstance(sensor, Lidar2D):
                    primitives += sensor._primitives()
        if "show_text" in self._drawn_here:
            primitives.append(self._label())
        return primitives

    def _label(self) -> Primitive:
        style = self._keys.get("plot") or {}
        distance = self.radius + _TEXT_GAP
        place = self.position[:, 0] + style.get("text_position", [-distance, distance])
        color = rgba(style.get("text_color", "k"))
        size = style.get("text_size", _TEXT_HEIGHT)
        text = self.name if self._text is None else str(self._text)
        return Primitive(Form.TEXT, place, color, size=size, text=text)
