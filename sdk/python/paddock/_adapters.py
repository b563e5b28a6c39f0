"""What the engine's hooks call: these call a plugin's code, and check what it returns."""

import inspect
import json
import pickle
import threading
import traceback
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _fallback
from ._core import Error
from ._records import Flag
from ._registry import Plugin, registered
from ._view import WorldView
from .drawing import PictureContents
from .planning import Query, Task
from .values import Floats, Ids, as_floats, as_vector, lower_keys

# The keys that the engine reads beside those of each kind of plugin.
_ENGINE_KEYS = {
    "behavior": {"name", "target_roles", "wander", "loop", "pause", "range_low", "range_high"},
    "controller": {"name", "enabled"},
    "kinematics": {"name", "tau"},
    "sensor": {"name", "type", "rate"},
    "map": {"name"},
    "system": {"name"},
    "planner": {"name"},
    "renderer": {"name"},
}
_SUPPLIED = {"rng", "world"}  # the parameters that an adapter fills in
_WHOLE_BATCH = -1  # in place of an id, for an instance that serves all of a plugin's objects


def make(kind: str, keys_json: str, group: int | None) -> "Adapter | FallbackAdapter | str":
    """An adapter, or a text that says what is wrong with the keys."""
    keys = json.loads(keys_json)
    if not isinstance(keys, dict):
        keys = {"name": keys}
    lowered = lower_keys(keys)
    name = str(lowered.get("name", lowered.get("type")))
    plugin = registered.get((kind, name.lower()))
    if plugin is None:
        return FallbackAdapter(name, keys, group)
    parameters = inspect.signature(plugin.code).parameters.values()
    declared = {
        p.name: p
        for p in parameters
        if p.name not in _SUPPLIED
        and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
        and (p.kind == p.KEYWORD_ONLY or inspect.isclass(plugin.code))
    }
    given = {
        key: value
        for key, value in keys.items()
        if key in declared or key.lower() not in _ENGINE_KEYS[kind]
    }
    unknown = given.keys() - declared.keys()
    if unknown and not any(p.kind == p.VAR_KEYWORD for p in parameters):
        return f"unknown key {min(unknown)!r}; its keys are: {', '.join(declared) or 'none'}"
    missing = [key for key, p in declared.items() if p.default is p.empty and key not in given]
    if missing:
        return f"it needs the key {missing[0]!r}"
    adapter = Adapter(name, plugin, given, keys_json)
    if "world" in adapter.wanted and kind in ("kinematics", "map", "planner"):
        return f"a {kind} plugin can't be given the 'world'"
    if adapter.wanted and kind == "renderer":
        return f"a renderer can't be given the {min(adapter.wanted)!r}"
    return adapter


class _Listing(threading.local):
    calls: list[tuple["Adapter", Ids, int]] | None = None


_listing = _Listing()


def list_calls(world: _core.World) -> list[tuple["Adapter", Ids, int]]:
    """The behaviors and the sensors in Python, each with its objects and the size of their commands
    or 0. A copy of the world takes a step for this, in which they are not run."""
    if not any(plugin.batched for plugin in registered.values()):
        return []
    _listing.calls = []
    try:
        trial = world.clone()
        trial.step(1)
        trial.refresh()  # for the sensors that weren't due
    except Exception:
        return []  # the batch's own step will tell of it
    else:
        return list({id(call[0]): call for call in _listing.calls}.values())
    finally:
        _listing.calls = None


def describe_exception(error: BaseException) -> str:
    """With the part of its traceback that lies in the plugin."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).parent != Path(__file__).parent]
    summary = "".join(traceback.format_exception_only(error)).strip()
    return "\n".join([summary, *(f"  at {f.filename}:{f.lineno}: {f.line}" for f in own[::-1])])


def _checked_result(name: str, result: Any, shape: tuple[int, ...], finite: bool = True) -> Floats:
    table = as_floats(result, f"the result of {name!r}")
    if table.shape != shape and (*table.shape, 1) != shape:
        raise Error(f"{name!r} gave an array of the shape {table.shape}, not {shape}")
    if finite and not np.isfinite(table).all():
        raise Error(f"{name!r} gave a number that is not finite")
    return table.reshape(shape)


class Adapter:
    def __init__(self, name: str, plugin: Plugin, keys: dict[str, Any], settings: str) -> None:
        self.name, self.plugin, self.keys, self.settings = name, plugin, keys, settings
        self.channels = list(plugin.channels.items())
        self.targets = list(plugin.targets.items())
        self.is_class = inspect.isclass(plugin.code)
        called = plugin.code.__call__ if self.is_class else plugin.code  # type: ignore[operator]
        parameters = inspect.signature(called).parameters.values()
        self.wanted = {p.name for p in parameters if p.kind == p.KEYWORD_ONLY} & _SUPPLIED
        self.instances: dict[int, Any] = {}  # by the object's id

    @property
    def may_be_batched(self) -> bool:
        """State and random numbers belong to one world."""
        return self.plugin.batched and not self.is_class and "rng" not in self.wanted

    def reset(self) -> None:
        self.instances = {}

    def measure(self) -> list[tuple[str, float]]:
        """Where each robot has an instance, a figure is their mean."""
        figures: dict[str, list[float]] = {}
        for instance in self.instances.values():
            for name, value in instance.measure().items() if hasattr(instance, "measure") else ():
                figures.setdefault(str(name), []).append(float(value))
        return [(name, sum(values) / len(values)) for name, values in figures.items()]

    def status(self, id: int) -> str:
        status = getattr(self.instances.get(id, self.instances.get(_WHOLE_BATCH)), "status", None)
        text = status(id) if callable(status) else status
        return text if isinstance(text, str) else ""

    def follow(self, view: _core.View, seed: int) -> None:
        world = WorldView(view)
        self._call(_WHOLE_BATCH, self._supplied(seed, world), world)

    def save(self) -> bytes:
        states = {key: vars(instance) for key, instance in self.instances.items()}
        return pickle.dumps(states) if states else b""

    def load(self, saved: bytes) -> None:
        self.instances = {}
        states = pickle.loads(saved) if saved else {}
        for key, state in states.items():
            self.instances[key] = object.__new__(self.plugin.code)  # type: ignore[arg-type]
            vars(self.instances[key]).update(state)

    def _supplied(self, seed: int, world: WorldView | None = None) -> dict[str, Any]:
        return {key: np.random.default_rng(seed) if key == "rng" else world for key in self.wanted}

    def _call(self, owner: int, supplied: dict[str, Any], *arguments: Any) -> Any:
        if not self.is_class:
            return self.plugin.code(*arguments, **supplied, **self.keys)
        if owner not in self.instances:
            self.instances[owner] = self.plugin.code(**self.keys)
        return self.instances[owner](*arguments, **supplied)

    def decide(
        self, view: _core.View, ids: Ids, command_size: int, ignored_roles: int, seed: int
    ) -> Floats:
        if _listing.calls is not None:
            _listing.calls.append((self, ids, command_size))
            return np.zeros((len(ids), command_size))
        world = WorldView(view)
        supplied = self._supplied(seed, world)
        shape = (len(ids), command_size)
        if self.plugin.decorator == "fleet_behavior":
            return _checked_result(self.name, self._call(_WHOLE_BATCH, supplied, world, ids), shape)
        members = ids.tolist()
        self.instances = {id: self.instances[id] for id in members if id in self.instances}
        near = {id: world.neighbors(id, self.plugin.reach) for id in members}
        objects = {id: world.object(id) for id in set(members).union(*near.values())}
        seen = {id for id in objects if not world.has_flag(id, ignored_roles)}
        commands = []
        for id in members:
            neighbors = [objects[other] for other in near[id] if other in seen]
            command = self._call(id, supplied, objects[id], neighbors)
            commands.append(as_vector(command, f"the command of {self.name!r}", command_size))
        return _checked_result(self.name, commands, shape)

    def drive(self, core: _core.Task, view: _core.View, seed: int) -> Floats:
        task = Task(core)
        command = self._call(task.id, self._supplied(seed, WorldView(view)), task)
        vector = as_vector(command, f"the command of {self.name!r}", len(task.velocity))
        return _checked_result(self.name, vector, task.velocity.shape)

    def plan(self, core: _core.Query, seed: int) -> Floats:
        query = Query(core)
        result = self._call(_WHOLE_BATCH, self._supplied(seed), query)
        if result is None or len(result) == 0:
            return np.empty((0, 3))
        path = as_floats(result, f"the result of {self.name!r}")
        if path.ndim == 2 and path.shape[1] == 2:  # it faces the way that it has come
            dx, dy = np.diff(path, axis=0).T
            path = np.column_stack([path, [query.start[2], *np.arctan2(dy, dx)]])
        return _checked_result(self.name, path, (len(path), 3))

    def move(self, states: Floats, commands: Floats, dt: float, seed: int) -> Floats:
        moved = self._call(_WHOLE_BATCH, self._supplied(seed), states, commands, dt)
        return _checked_result(self.name, moved, states.shape)

    def control(self, view: _core.View, ids: Ids, time: float, width: int, seed: int) -> Floats:
        world = WorldView(view)
        controls = self._call(_WHOLE_BATCH, self._supplied(seed, world), world, ids, time)
        return _checked_result(self.name, controls, (len(ids), width))

    def sense(self, view: _core.View, ids: Ids, seed: int) -> list[Floats]:
        if _listing.calls is not None:
            _listing.calls.append((self, ids, 0))
            return [np.zeros((len(ids), width)) for _, width in self.channels]
        world = WorldView(view)
        results = self._call(_WHOLE_BATCH, self._supplied(seed, world), world, ids)
        if not isinstance(results, dict) or results.keys() != self.plugin.channels.keys():
            raise Error(f"{self.name!r} must give a dict of {list(self.plugin.channels)}")
        return [
            _checked_result(self.name, results[channel], (len(ids), width), finite=False)
            for channel, width in self.channels
        ]

    def generate(self, extent: tuple[float, ...], seed: int) -> NDArray[np.uint8]:
        cells = np.asarray(self._call(_WHOLE_BATCH, self._supplied(seed), extent))
        if cells.ndim != 2:
            raise Error(f"{self.name!r} must give rows and columns, not {cells.shape}")
        return np.ascontiguousarray(cells != 0, np.uint8)

    def draw(self, fields: dict[str, Any]) -> None:
        self._call(_WHOLE_BATCH, {}, PictureContents.from_fields(fields))

    def close(self) -> None:
        instance = self.instances.pop(_WHOLE_BATCH, None)
        if hasattr(instance, "close"):
            instance.close()


class FallbackAdapter:
    """For a behavior that no plugin has. Any state that it has is with the world's fallback."""

    def __init__(self, name: str, keys: dict[str, Any], group: int | None) -> None:
        self.name, self.keys, self.group = name, keys, group
        self.targets: list[tuple[str, int]] = []

    def reset(self) -> None: ...

    def load(self, saved: bytes) -> None: ...

    def measure(self) -> list[tuple[str, float]]:
        return []

    def status(self, id: int) -> str:
        return ""

    def save(self) -> bytes:
        return b""

    def decide(
        self, view: _core.View, ids: Ids, command_size: int, ignored_roles: int, seed: int
    ) -> Floats:
        owner = _fallback.owners.get(view.address())
        if owner is None or owner._fallback_behavior is None:
            raise Error(f"there is no behavior {self.name!r}, and this copy has no fallback")
        call = _fallback.BehaviorCall(
            self.name, self.keys, WorldView(view), ids, self.group, Flag(ignored_roles)
        )
        return _checked_result(self.name, owner._fallback_behavior(call), (len(ids), command_size))
