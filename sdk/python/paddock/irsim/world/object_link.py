"""What ties an object to its counterpart in the engine. The rest of `ObjectBase` builds on it."""

import copy
from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

import paddock
from paddock import Flag, World
from paddock.values import Floats

from ..config import env_param, world_param
from .outline import Outline
from .scene import Field, Scene, write_field

Value = TypeVar("Value")
Edit = Callable[[World, int, Any], None]  # a method of `World` that sets one thing of an object

_CACHED = ("_info", "_keys", "_outline", "_convex")  # what depends on an object's keys


class Key(Generic[Value]):
    """An attribute that is one of the object's keys in a world file."""

    def __init__(self, read: Callable[[Any], Value]) -> None:
        self._get = read
        self.__doc__ = read.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name.lstrip("_")

    def __get__(self, obj: "ObjectLink | None", owner: type | None = None) -> Value:
        return self if obj is None else self._get(obj)  # type: ignore[return-value]

    def __set__(self, obj: "ObjectLink", value: Any) -> None:
        # A subclass may assign before the constructor has run, which then overrides it.
        present: Any = self._get(obj) if "_scene" in vars(obj) else value
        if not np.array_equal(present, value):
            obj._set_keys({self._name: value.ravel() if isinstance(value, np.ndarray) else value})


def lent(field: Field) -> Any:
    """An attribute that is one of the engine's arrays. It can be assigned, or written into."""

    def read(obj: "ObjectLink") -> Floats:
        scene, slot = obj._scene, (obj._key, field)
        if slot in scene.loans:  # the same array until the next step
            return scene.loans[slot][0]
        array = scene.world.column(field, slot[0])
        scene.loans[slot] = array, array.tobytes()
        scene.is_touched = True
        return array

    def write(obj: "ObjectLink", values: Any) -> None:
        if "_scene" in vars(obj):
            write_field(obj._simulation, obj._key, field, np.asarray(values, float))
            obj._scene.take_back(obj._key, field)

    return property(read, write)


def current_goals(world: World, key: int) -> list[list[float]]:
    """The goal and the waypoints after it. One without a heading has two numbers."""
    poses = [world.column("goal", key)[:, 0], *world.waypoints(key)]
    return [pose[~np.isnan(pose)].tolist() for pose in poses if not np.isnan(pose[0])]


class ObjectLink:
    id: int
    role: str
    _scene: Scene[Any]
    _key: int  # its id in the engine, which counts only the objects that were added
    _env: Any = None

    def _bind(self, scene: Scene[Any], key: int) -> None:
        vars(self).update(_scene=scene, _key=key)
        scene.objects[key] = self
        if vars(self).get("_edits_at_reset"):
            scene.edited[key] = self
        self._drop_cached()

    @property
    def _simulation(self) -> World:
        return self._scene.world

    # Its keys

    @cached_property
    def _info(self) -> paddock.ObjectInfo:
        return self._simulation.info(self._key)

    @cached_property
    def _keys(self) -> dict[str, Any]:
        return self._simulation.settings(self._key)

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self._info.parts, self._info.wheelbase)

    def _set_keys(self, changes: dict[str, Any]) -> None:
        self._scene.sync()
        self._simulation.set(changes, self._key)
        self._scene.readings.clear()
        self._scene.is_plain = False
        self._drop_cached()

    def _drop_cached(self) -> None:
        for name in _CACHED:
            vars(self).pop(name, None)

    def _entry(self) -> dict[str, Any]:
        """The keys that make it anew in another world, as it now stands."""
        self._scene.sync()
        world, key = self._simulation, self._key
        entry = {k: v for k, v in self._keys.items() if k not in ("number", "distribution")}
        entry["shape"] = self._outline.as_keys()
        entry["state"] = world.column("state", key)[:, 0]
        entry["goal"] = current_goals(world, key)
        if self._info.is_driven:
            fields: tuple[Field, ...] = ("vel_min", "vel_max", "acce")
            entry |= {field: world.column(field, key)[:, 0] for field in fields}
            entry["velocity"] = world.column("last_command", key)[:, 0]
        return entry

    # Where a reset puts it

    @cached_property
    def _edits_at_reset(self) -> dict[Edit, Any]:
        return {}

    @cached_property
    def _first(self) -> dict[Edit, Any]:
        """What the engine's own reset gives it."""
        start, key = self._scene.start, self._key
        return {
            World.teleport: start.column("state", key),
            World.set_goal: current_goals(start, key),
            World.set_last_command: start.column("last_command", key),
        }

    def _at_reset(self, edit: Edit) -> Any:
        return self._edits_at_reset[edit] if edit in self._edits_at_reset else self._first[edit]

    def _keep_for_reset(self, edit: Edit, value: Any) -> None:
        self._edits_at_reset[edit] = None if value is None else list(map(copy.copy, value))
        self._scene.edited[self._key] = self

    def _repeat_edits(self) -> None:
        for edit, value in self._edits_at_reset.items():
            edit(self._simulation, self._key, value)

    # Its flags, which a script may set until the next step

    def _has(self, flag: Flag) -> bool:
        scene = self._scene
        if scene.flags and (self._key, flag) in scene.flags:
            return scene.flags[self._key, flag]
        return scene.world.has_flag(self._key, flag)

    def _set_flag(self, flag: Flag, value: Any) -> None:
        scene = self._scene
        scene.flags.pop((self._key, flag), None)
        if bool(value) != self._has(flag):
            scene.flags[self._key, flag] = bool(value)
            scene.is_plain = False

    # Its surroundings

    @property
    def _world_param(self) -> Any:
        return world_param if self._env is None else self._env._world_param

    @property
    def _env_param(self) -> Any:
        return env_param if self._env is None else self._env._env_param

    world_param, env_param = _world_param, _env_param

    @property
    def logger(self) -> Any:
        return self._env_param.logger

    def _warn(self, message: str) -> None:
        if self.logger is not None:
            self.logger.warning(message)

    @property
    def external_objects(self) -> list[Any]:
        return [other for other in self._env_param.objects if other.id != self.id]

    @property
    def ego_object(self) -> Any:
        return self
