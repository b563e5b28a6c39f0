"""A robot or an obstacle. It holds no state of its own, and reads the engine's."""

import json
import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ... import _core
from ... import values as v
from ...drawing import TEXT, Mark, rgba
from ...values import Floats
from ..util.util import WrapToPi, get_transform, relative_position
from .outline import Inequalities, Outline, cells_as_shapely
from .records import ContactReport, ContactState, ObjectInfo, ObstacleInfo
from .sensors import Lidar2D, Sensor

if TYPE_CHECKING:
    from ..env.env_base import EnvBase

_BODY_FRAME = np.zeros((3, 1))
_LEFTWARD, _TURN_RATE = v.AXES.index("leftward"), v.AXES.index("turn_rate")


class ObjectBase:
    def __init__(self, env: "EnvBase", core: _core.World, id: int, role: str) -> None:
        self._env, self.role = env, role
        self._bind(core, id)
        self._entry: dict[str, Any] | None = None  # until it is added, it has a world of its own
        self._at_reset: dict[int, list[float]] = {}  # by the kind of request
        self._text: str | None = None
        self._drawn_here: set[str] = set()

    def _bind(self, core: _core.World, id: int) -> None:
        self._core, self._key, self.id = core, id, id
        self._ids = np.array([id], np.int64)
        vars(self).pop("_info", None)
        self._first_goal = self.goal

    def __repr__(self) -> str:
        return f"<{self.role} {self.name!r}>"

    @cached_property
    def _info(self) -> dict[str, Any]:
        return self._core.info(self._key)

    @cached_property
    def _keys(self) -> dict[str, Any]:
        return v.lower_keys(json.loads(self._core.keys(self._key)))

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self._info["parts"], self._info["wheelbase"])

    def _has(self, flag: int) -> bool:
        return bool(self._core.flags(self._ids)[0] & flag)

    def _post(self, kind: int, values: list[float], init: bool) -> None:
        self._core.post(kind, self._key, values, "")
        if init:
            self._at_reset[kind] = values

    def _set(self, changes: dict[str, Any]) -> None:
        self._core.post(v.SET, self._key, (), v.to_yaml(changes))
        for cached in ("_info", "_keys", "_outline"):
            vars(self).pop(cached, None)

    # What it is

    @property
    def name(self) -> str:
        return str(self._info["name"])

    @property
    def shape(self) -> str:
        return self._outline.name

    @property
    def kinematics(self) -> str | None:
        return self._info["kinematics"] or None

    @property
    def color(self) -> str:
        given = self._keys.get("color")
        return (
            given if isinstance(given, str) and given != "cycle" else f"#{self._info['color']:06X}"
        )

    @property
    def static(self) -> bool:
        return bool(self._info["flags"] & v.FIXED)

    @property
    def unobstructed(self) -> bool:
        return bool(self._info["flags"] & v.UNOBSTRUCTED)

    @property
    def group(self) -> int:
        return int(self._info["group"])

    @property
    def group_name(self) -> str | None:
        return self._keys.get("group_name")

    @property
    def state_dim(self) -> int:
        return int(self._info["state_size"])

    @cached_property
    def vel_dim(self) -> int:
        return int(self._info["command_size"])

    @property
    def wheelbase(self) -> float | None:
        return self._info["wheelbase"] or None

    @property
    def radius(self) -> float:
        return float(self._core.column("radius", self._key)[0, 0])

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
        return float(self._core.column("goal_threshold", self._key)[0, 0])

    @goal_threshold.setter
    def goal_threshold(self, distance: float) -> None:
        self._set({"goal_threshold": distance})

    @property
    def vel_min(self) -> Floats:
        return self._core.column("vel_min", self._key)

    @vel_min.setter
    def vel_min(self, command: ArrayLike) -> None:
        self._set({"vel_min": v.vector(command, "vel_min")})

    @property
    def vel_max(self) -> Floats:
        return self._core.column("vel_max", self._key)

    @vel_max.setter
    def vel_max(self, command: ArrayLike) -> None:
        self._set({"vel_max": v.vector(command, "vel_max")})

    @property
    def max_speed(self) -> float:
        axes = self._info["axes"]
        return float(np.linalg.norm(self.vel_max[: 2 if _LEFTWARD in axes else 1])) if axes else 0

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
            self._core.column("acce", self._key),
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
        return self._core.column("state", self._key)

    @property
    def position(self) -> Floats:
        return self.state[:2]

    @property
    def orientation(self) -> float:
        return float(self.state[2, 0])

    @property
    def heading(self) -> float:
        """What can't turn heads the way that it moves."""
        if self._info["axes"][1:] == [_LEFTWARD]:
            return self.orientation + math.atan2(*self.velocity[1::-1, 0])
        return self.orientation

    @property
    def centroid(self) -> Floats:
        shift, turn = get_transform(self.state)
        return shift + turn @ np.array([self._info["centroid"]]).T

    @property
    def vertices(self) -> Floats | None:
        return self._outline.vertices(self.state)

    @property
    def geometry(self) -> Any:
        """For Shapely, which must be installed."""
        if self.shape == "map":
            return cells_as_shapely(self._core.grid(), self._core.extent())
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
        return [] if self._entry is not None else self._env._history.of(self.id, self.state_dim)

    def set_state(self, state: ArrayLike | None = None, init: bool = False) -> None:
        self._post(
            v.TELEPORT, v.vector((0, 0, 0) if state is None else state, "a state").tolist(), init
        )

    # How it moves

    @property
    def velocity(self) -> Floats:
        return self._core.column("velocity", self._key)

    @property
    def velocity_xy(self) -> Floats:
        return self._core.column("world_velocity", self._key)

    def set_velocity(self, velocity: ArrayLike | None = None, init: bool = False) -> None:
        given = np.zeros(self.vel_dim) if velocity is None else velocity
        self._post(v.SET_VELOCITY, v.vector(given, "a velocity").tolist(), init)

    def get_vel_range(self) -> tuple[Floats, Floats]:
        change, now = self._core.column("acce", self._key) * self._env.step_time, self.velocity
        return np.maximum(self.vel_min, now - change), np.minimum(self.vel_max, now + change)

    def get_desired_omni_vel(self, goal_threshold: float = 0.1, normalized: bool = False) -> Floats:
        goal = self.goal
        distance, bearing = (0.0, 0.0) if goal is None else relative_position(self.state, goal)
        if goal is None or distance <= goal_threshold:
            return np.zeros((2, 1))
        wanted = self.vel_max[:2] * np.array([[math.cos(bearing)], [math.sin(bearing)]])
        return wanted / max(float(np.linalg.norm(wanted)), 1) if normalized else wanted

    def vel_world2body(self, velocity: ArrayLike) -> Floats:
        """The command that gives a velocity in the world frame, or comes nearest to it."""
        ahead, left = get_transform(self.state)[1].T @ v.vector(velocity, "a velocity", 2)
        axes = self._info["axes"]
        if axes[1:2] == [_LEFTWARD]:
            return np.array([[ahead], [left], [0]])[: self.vel_dim]
        if axes[1:] != [_TURN_RATE]:
            raise _core.Error(f"{self.kinematics!r} kinematics has no command for a world velocity")
        turn = math.atan2(left, ahead) / self._env.step_time if ahead or left else 0
        return np.clip(np.array([[max(ahead, 0)], [turn]]), self.vel_min, self.vel_max)

    # Where it is going

    @property
    def goal(self) -> Floats | None:
        goal = self._core.column("goal", self._key)
        return None if math.isnan(goal[0, 0]) else goal[:2] if math.isnan(goal[2, 0]) else goal

    @property
    def _goals(self) -> list[Any]:
        goal = self.goal
        return [] if goal is None else [goal, *self._core.waypoints(self._key)]

    def set_goal(self, goal: Any = None, init: bool = False) -> None:
        self._post(v.SET_GOALS, v.goal_list(goal), init)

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
        own = keys.get("range_low", [0, 0, -math.pi]), keys.get("range_high", [10, 10, math.pi])
        low, high = (
            v.pose(end, "range_limits", 0)
            for end in (own if range_limits is None else range_limits)
        )
        avoided = {other.id for other in obstacle_list} if free else set()

        def draw() -> list[float]:
            for _ in range(max(max_attempts, 1)):
                goal: list[float] = self._env._random.uniform(low, high).tolist()
                if avoided.isdisjoint(self._env._core.overlaps(None, goal, goal_check_radius)):
                    return goal
            self._env.logger.warning(
                "%s: no free goal was found in %d tries", self.name, max_attempts
            )
            return goal

        self.set_goal([draw() for _ in self._goals or [None]], init)

    # What has happened to it

    @property
    def arrive(self) -> bool:
        return self._has(v.ARRIVED)

    @property
    def collision(self) -> bool:
        return self._has(v.COLLIDED)

    arrive_flag, collision_flag = arrive, collision

    @property
    def stop_flag(self) -> bool:
        return self._has(v.STOPPED)

    def done(self) -> bool:
        return self._has(v.ARRIVED | v.STOPPED)

    @property
    def collision_obj(self) -> "list[ObjectBase]":
        ids = {a + b - self._key for a, b in self._core.touches() if self._key in (a, b)}
        if (
            self.static and self.collision and self.shape != "map"
        ):  # two that never move are no pair
            ids.update(self._overlapping())
        return [self._env._objects[id] for id in sorted(ids)]

    def _overlapping(self) -> list[int]:
        return self._core.overlaps(self._key, self.state[:3, 0].tolist(), 0)

    def check_collision(self, obj: "ObjectBase") -> bool:
        return obj.id in self._overlapping() if self.shape != "map" else obj.check_collision(self)

    @property
    def contact(self) -> ContactState:
        touches, contact_time, air_time, started, ended = self._core.contacts(self._key)
        reports = [
            ContactReport(self._env._objects[other], np.c_[point], np.c_[normal], depth, force)
            for other, point, normal, depth, force in touches
            if other in self._env._objects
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
        for slot, name in enumerate(self._info["sensors"]):
            keys = given[slot] if isinstance(given, list) else given
            kind = Sensor if self._core.reading("angles", self._key, slot) is None else Lidar2D
            sensors.append(kind(self, slot, name, keys if isinstance(keys, dict) else {}))
        return sensors

    @cached_property
    def lidar(self) -> Lidar2D | None:
        return next((sensor for sensor in self.sensors if isinstance(sensor, Lidar2D)), None)

    def _needed_lidar(self) -> Lidar2D:
        if self.lidar is None:
            raise _core.Error(f"{self.name!r} has no lidar")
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
            raise _core.Error(f"{self.name!r} has no field of view; give it 'fov' and 'fov_radius'")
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
        return [other for other in self._env.objects if other is not self]

    # How it looks

    def _draw_itself(self, plot_key: str) -> None:
        """Takes a part of the drawing over from the engine."""
        if plot_key not in self._drawn_here:
            self._drawn_here.add(plot_key)
            self._set({f"plot.{plot_key}": False})

    def set_laser_color(
        self, laser_indices: ArrayLike, laser_color: Any = "cyan", alpha: float = 0.3
    ) -> None:
        self._needed_lidar().set_laser_color(laser_indices, laser_color, alpha)

    def set_text(self, text: str | None) -> None:
        self._text = text
        self._draw_itself("show_text")

    def _marks(self) -> list[Mark]:
        marks = []
        if "show_sensor" in self._drawn_here:
            marks = [mark for s in self.sensors if isinstance(s, Lidar2D) for mark in s._marks()]
        if "show_text" in self._drawn_here:
            style = self._keys.get("plot") or {}
            corner = style.get("text_position", [-self.radius - 0.1, self.radius + 0.1])
            color, size = rgba(style.get("text_color", "k")), style.get("text_size", 10)
            text = self.name if self._text is None else str(self._text)
            marks.append(Mark(TEXT, self.position[:, 0] + corner, color, size=size, text=text))
        return marks
