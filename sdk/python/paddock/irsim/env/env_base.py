"""IR-SIM's environment: loading, stepping, looking up and editing."""

import importlib
import json
import logging
import secrets
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ... import _core
from ... import values as v
from ..._history import History
from ..._plugins import host
from ...values import Floats
from ..gui.display import Display, script_folder
from ..lib.behavior.behavior_registry import stepping
from ..world.map import Map
from ..world.object_base import ObjectBase
from ..world.records import Contact, ObjectInfo, ObstacleInfo
from .env_plot import EnvPlot


def _find(world_name: str | None) -> str:
    name = Path(Path(sys.argv[0]).stem + ".yaml" if world_name is None else world_name)
    return str(
        script_folder() / name if not name.exists() and (script_folder() / name).exists() else name
    )


def _logger(level: str, file: str | None) -> logging.Logger:
    names = {"TRACE": "DEBUG", "SUCCESS": "INFO"}  # loguru's
    logger = logging.Logger("paddock.irsim", names.get(level.upper(), level.upper()))
    logger.addHandler(logging.StreamHandler())
    if file is not None:
        logger.addHandler(logging.FileHandler(file, encoding="utf-8"))
    return logger


class EnvBase(EnvPlot):
    _seed: int | None  # for the next load
    _random: np.random.Generator
    _status: str | None  # in place of the engine's

    def __init__(
        self,
        world_name: str | None = None,
        display: bool = True,
        disable_all_plot: bool = False,
        save_ani: bool = False,
        ani_kwargs: dict[str, Any] | None = None,
        full: bool = False,
        log_file: str | None = None,
        log_level: str = "INFO",
        seed: int | None = None,
        step_mode: str | None = None,
        projection: str | None = None,
    ) -> None:
        self.display, self.disable_all_plot = display, disable_all_plot
        self.save_ani, self.ani_kwargs = save_ani, ani_kwargs or {}
        self.logger = _logger(log_level, log_file)
        changes = {"gui.speed": np.inf, "world.step_mode": step_mode, "world.plot.view": projection}
        self._changes = [
            f"{key}={v.to_yaml(value)}" for key, value in changes.items() if value is not None
        ]
        self._window = "{name: window, size: [1920, 1080]}" if full else "window"
        self.set_random_seed(seed)
        self._load(world_name)

    def _load(self, world_name: str | None) -> None:
        path = _find(world_name)
        core, said = self._open(path, self._next_seed())
        for warning in said:
            self.logger.warning("%s", warning)
        previous = vars(self).get("_display")
        self._core, self._path = core, path
        self._display = Display(
            core, self.logger, not self.disable_all_plot, self._window if self.display else None
        )
        if previous is not None:
            previous.close()
            self._display.film = previous.film
        self._take_stock()

    def _open(self, path: str, seed: int) -> tuple[_core.World, list[str]]:
        def load(changes: list[str]) -> tuple[_core.World, list[str]]:
            return host(True).load(path, "", seed, 1, False, False, changes, None)

        try:
            return load(self._changes)
        except _core.Error as error:
            # IR-SIM's scripts count on this. `sim run` refuses such a world.
            unknown = [line for line in str(error).splitlines() if "unknown physics plugin" in line]
            if not unknown:
                raise
        core, said = load([*self._changes, "world.collision_mode=unobstructed"])
        warning = unknown[0].replace(": error: ", ": warning: ")
        return core, [*said, f"{warning}; as in IR-SIM, nothing stops at a collision"]

    def _take_stock(self) -> None:
        core = self._core
        roles = dict.fromkeys(core.ids(v.ROBOT).tolist(), "robot")
        self._objects = {
            id: ObjectBase(self, core, id, roles.get(id, "obstacle"))
            for id in core.ids(v.ROBOT | v.OBSTACLE).tolist()
        }
        self._behaviors: dict[tuple[bool, int], Any] = {}
        self._history = History()
        self._settings = json.loads(core.keys(None)).get("world") or {}
        self._plot_keys, self._figure_keys = {}, {}
        self._is_paused, self._status = False, None
        self._robots = [obj for obj in self._objects.values() if obj.role == "robot"]

    def _next_seed(self) -> int:
        seed, self._seed = self._seed, None
        return int(self._random.integers(2**53)) if seed is None else seed

    # Running

    def step(self, action: Any = None, action_id: Any = 0) -> None:
        """An action lasts for this step. Objects that get none follow their behaviors."""
        if self._is_paused:
            return
        core, token = self._core, stepping.set(self)
        try:
            if action is None:
                core.step(1, None, None)
            elif not (
                type(action) is np.ndarray
                and type(action_id) is int
                and core.step_one(action_id, action)
            ):
                core.step(1, *self._commands(action, action_id))
        finally:
            stepping.reset(token)
        self._status = None
        self._history.add(core.snapshot())
        if self._display.pointer:
            self._display.pointer = {
                key: at for key, at in self._display.pointer.items() if not key
            }

    def _commands(self, action: Any, action_id: Any) -> tuple[v.Ids, Floats]:
        pairs: Iterable[tuple[ObjectBase, Any]]
        has_many_ids = isinstance(action_id, (list, tuple, range, np.ndarray))
        if isinstance(action, Mapping):
            pairs = [(self._needed(key), own) for key, own in action.items()]
        elif not isinstance(action, (list, tuple)) or (
            action and all(np.isscalar(item) for item in action)
        ):
            pairs = [
                (self._needed(key), action) for key in (action_id if has_many_ids else [action_id])
            ]
        else:
            if has_many_ids:
                targets = [self._needed(key) for key in action_id]
            else:
                first = self._needed(action_id).id
                targets = [obj for obj in self._objects.values() if obj.id >= first][: len(action)]
            if len(targets) != len(action):
                raise _core.Error(f"there are {len(action)} actions for {len(targets)} objects")
            pairs = zip(targets, action, strict=True)
        given = [(obj, own) for obj, own in pairs if own is not None]
        commands = [v.vector(own, f"the action of {obj.name!r}", obj.vel_dim) for obj, own in given]
        return np.array([obj.id for obj, _ in given], np.int64), np.concatenate(
            [np.empty(0), *commands]
        )

    def done(self, mode: str = "all") -> bool:
        if mode not in ("all", "any"):
            raise _core.Error(f"the mode is 'all' or 'any', not {mode!r}")
        return self._core.done() or (
            mode == "any" and any(robot.done() for robot in self.robot_list)
        )

    def refresh(self) -> None:
        self._core.refresh()

    def reset(self, random: bool = False) -> None:
        """What was added or deleted stays so. With `random`, the file is drawn from afresh."""
        if random:
            return self.reload()
        self._core.reset(None, True)
        for obj in self._objects.values():
            for kind, values in obj._at_reset.items():
                obj._post(kind, values, False)
        self._history = History()
        self._display.erase()
        self._is_paused, self._status = False, "Reset"

    def reload(self, world_name: str | None = None) -> None:
        if world_name is not None:
            return self._load(world_name)
        self._core.reload(self._next_seed())
        self._display.erase()
        self._take_stock()

    def set_random_seed(self, seed: int | None = None, reload: bool = False) -> None:
        """The next load has this seed's layout."""
        self._seed = seed = secrets.randbits(53) if seed is None else v.checked_seed(seed)
        self._random = np.random.default_rng([seed, 1])
        if reload:
            self.reload()

    def pause(self) -> None:
        self._is_paused, self._status = True, "Pause"

    def resume(self) -> None:
        self._is_paused, self._status = False, "Running"

    def load_behavior(self, behaviors: str = "behavior_methods") -> None:
        importlib.import_module(behaviors)

    # Looking up

    @property
    def time(self) -> float:
        return round(self._core.clock()[1], 12)

    @property
    def step_time(self) -> float:
        return self._core.clock()[2]

    @property
    def step_mode(self) -> str:
        return str(self._settings.get("step_mode", "internal"))

    @property
    def status(self) -> str:
        """Of the robots as they stand. The engine's own status is of how their trips ended."""
        if self._status or self._core.clock()[0] == 0:
            return self._status or self._core.status()
        if self._robots and all(robot.arrive for robot in self._robots):
            return "Arrived"
        return "Collision" if any(robot.collision for robot in self._robots) else "Running"

    @property
    def objects(self) -> list[ObjectBase]:
        return list(self._objects.values())

    @property
    def names(self) -> list[str]:
        return [obj.name for obj in self.objects]

    @property
    def robot_list(self) -> list[ObjectBase]:
        return list(self._robots)

    @property
    def obstacle_list(self) -> list[ObjectBase]:
        return [obj for obj in self.objects if obj.role == "obstacle"]

    @property
    def static_objects(self) -> list[ObjectBase]:
        return [obj for obj in self.objects if obj.static]

    @property
    def dynamic_objects(self) -> list[ObjectBase]:
        return [obj for obj in self.objects if not obj.static]

    @property
    def robot_number(self) -> int:
        return len(self.robot_list)

    @property
    def obstacle_number(self) -> int:
        return len(self.obstacle_list)

    def _robot(self, place: int) -> ObjectBase:
        try:
            return self._robots[place]
        except IndexError:
            raise IndexError(
                f"there is no robot {place}; the world has {len(self._robots)}"
            ) from None

    @property
    def robot(self) -> ObjectBase:
        return self._robot(0)

    def _needed(self, key: Any) -> ObjectBase:
        found = self.get_object_by_name(key) if isinstance(key, str) else self._objects.get(key)
        if found is None:
            raise _core.Error(f"there is no object with the id or name {key!r}")
        return found

    def get_object_by_id(self, target_id: int) -> ObjectBase | None:
        return self._objects.get(target_id)

    def get_object_by_name(self, name: str) -> ObjectBase | None:
        return next((obj for obj in self._objects.values() if obj.name == name), None)

    def get_group_by_name(self, group_name: str) -> list[ObjectBase]:
        return [obj for obj in self.objects if obj.group_name == group_name]

    def get_robot_state(self) -> Floats:
        return self.robot.state

    def get_robot_info(self, id: int = 0) -> ObjectInfo:
        return self._robot(id).get_info()

    def get_robot_info_list(self) -> list[ObjectInfo]:
        return [robot.get_info() for robot in self.robot_list]

    def get_obstacle_info_list(self) -> list[ObstacleInfo]:
        return [obstacle.get_obstacle_info() for obstacle in self.obstacle_list]

    def get_lidar_scan(self, id: int = 0) -> dict[str, Any]:
        return self._robot(id).get_lidar_scan()

    def get_lidar_points(self, id: int = 0) -> Floats | None:
        return self._robot(id).get_lidar_points()

    def get_lidar_offset(self, id: int = 0) -> list[float]:
        return self._robot(id).get_lidar_offset()

    def get_map(self, resolution: float = 0.1) -> Map:
        return Map(self, resolution)

    @property
    def contacts(self) -> list[Contact]:
        return [
            Contact(obj, report.other, report.point, report.normal, report.depth, report.force)
            for obj in self.objects
            for report in obj.contact.reports
            if obj.id < report.other.id
        ]

    # Editing

    def _create(self, role: str, keys: dict[str, Any]) -> ObjectBase:
        text = v.to_yaml({role: keys})
        core, said = host(True).load(
            f"create_{role}", text, int(self._random.integers(2**53)), 1, False, True, [], None
        )
        for warning in said:
            self.logger.warning("%s", warning)
        if len(core.ids(v.ROBOT | v.OBSTACLE)) != 1:
            raise _core.Error(f"create_{role} makes one object")
        obj = ObjectBase(self, core, 0, role)
        obj.id, obj._entry = (
            -1,
            {key: value for key, value in keys.items() if key != "distribution"},
        )
        if isinstance(shape := keys.get("shape"), Mapping) and shape.get("random_shape"):
            _, points, radius = obj._outline.parts[0]
            name = obj.shape if radius or obj.shape == "linestring" else "polygon"
            drawn = {"radius": radius, "center": points[:, 0]} if radius else {"vertices": points.T}
            obj._entry["shape"] = {"name": name, **drawn}
        return obj

    def create_robot(self, **keys: Any) -> ObjectBase:
        """It has the id -1 until `add_object`."""
        return self._create("robot", keys)

    def create_obstacle(self, **keys: Any) -> ObjectBase:
        return self._create("obstacle", keys)

    def add_object(self, obj: ObjectBase) -> None:
        self.add_objects([obj])

    def add_objects(self, objs: Iterable[ObjectBase]) -> None:
        objs = list(objs)
        entries = [obj._entry for obj in objs if obj._entry is not None]
        if len(entries) != len(set(objs)) or len(entries) != len(objs):
            raise _core.Error("an object is added once, after create_robot or create_obstacle")
        names = [entry["name"] for entry in entries if "name" in entry]
        if names and (
            taken := {n for n in names if names.count(n) > 1} | set(names) & set(self.names)
        ):
            raise _core.Error(f"there is already an object named {taken.pop()!r}")
        for obj, entry in zip(objs, entries, strict=True):
            now = {**entry, **obj._keys, "state": obj.state[:, 0]}
            goals, velocity = obj._goals, obj.velocity
            obj._bind(self._core, self._core.post(v.SPAWN, None, (), v.to_yaml({obj.role: now})))
            obj._env, obj._entry, self._objects[obj.id] = self, None, obj
            if obj.role == "robot":
                self._robots.append(obj)
            obj.set_goal(goals, init=True)
            obj.set_velocity(velocity)
            obj._first_goal = obj.goal

    def delete_object(self, target_id: int) -> None:
        self.delete_objects([target_id])

    def delete_objects(self, target_ids: Iterable[int]) -> None:
        doomed = {self._needed(id) for id in target_ids}
        if any(obj.shape == "map" for obj in doomed):  # this also keeps their names readable
            raise _core.Error("the map can't be deleted")
        for obj in doomed:
            self._core.post(v.REMOVE, obj.id, (), "")
            self._behaviors.pop((False, obj.id), None)
            del self._objects[obj.id]
        self._robots = [robot for robot in self._robots if robot not in doomed]

    def random_obstacle_position(
        self,
        range_low: ArrayLike | None = None,
        range_high: ArrayLike | None = None,
        ids: Iterable[int] | None = None,
        non_overlapping: bool = False,
    ) -> None:
        low = v.vector((0, 0, -3.14) if range_low is None else range_low, "range_low", 3)
        high = v.vector((10, 10, 3.14) if range_high is None else range_high, "range_high", 3)
        chosen = None if ids is None else set(ids)
        loose = {
            o.id
            for o in self.obstacle_list
            if o.shape != "map" and (chosen is None or o.id in chosen)
        }
        for id in (chosen or set()) - loose:
            self.logger.warning("the id %s is not that of an obstacle that can be placed", id)
        for id in sorted(loose):
            for _ in range(100):
                state = self._random.uniform(low, high).tolist()
                if not non_overlapping or loose.issuperset(self._core.overlaps(id, state, 0)):
                    break
            else:
                self.logger.warning(
                    "%s: no free place was found in 100 tries", self._objects[id].name
                )
            self._objects[id].set_state(state, init=True)
            loose.remove(id)

    def random_polygon_shape(
        self,
        center_range: ArrayLike = (0, 0, 10, 10),
        avg_radius_range: ArrayLike = (0.1, 1),
        irregularity_range: ArrayLike = (0, 1),
        spikeyness_range: ArrayLike = (0, 1),
        num_vertices_range: ArrayLike = (4, 10),
    ) -> None:
        shape = {
            "name": "polygon",
            "random_shape": True,
            "center_range": center_range,
            "avg_radius_range": avg_radius_range,
            "irregularity_range": irregularity_range,
            "spikeyness_range": spikeyness_range,
            "num_vertices_range": num_vertices_range,
        }
        for obj in [obj for obj in self.obstacle_list if obj.shape == "polygon"]:
            corners = self.create_obstacle(shape=shape)._outline.parts[0][1].T
            obj._set({"shape": {"name": "polygon", "vertices": corners}})
