"""What the engine's hooks call: these call a plugin's code, and check what it returns."""

import inspect
import json
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from . import values as v
from ._plugins import Plugin, registered
from ._view import WorldView
from .values import Floats, Ids

# The keys that the engine reads beside those of each kind of plugin.
_ENGINE_KEYS = {
    "behavior": {"name", "target_roles", "wander", "loop", "range_low", "range_high"},
    "kinematics": {"name", "tau"},
    "sensor": {"name", "type"},
    "map": {"name"},
}
_SUPPLIED = {"rng", "world"}

# Makes the adapter of a behavior whose name nothing here has, from its keys and its group.
fallback: Callable[[dict[str, Any], int], Any] | None = None


def make(kind: str, keys_json: str, group: int) -> Any:
    """An adapter, or a text that says what is wrong with the keys."""
    keys = json.loads(keys_json)
    keys = keys if isinstance(keys, dict) else {"name": keys}
    spelt = v.lower_keys(keys)
    name = str(spelt.get("name", spelt.get("type")))
    plugin = registered.get((kind, name.lower()))
    if plugin is None:
        assert fallback is not None
        return fallback(keys, group)
    parameters = inspect.signature(plugin.code).parameters.values()
    own = {
        p.name: p
        for p in parameters
        if p.name not in _SUPPLIED
        and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
        and (p.kind == p.KEYWORD_ONLY or inspect.isclass(plugin.code))
    }
    given = {
        key: value
        for key, value in keys.items()
        if key in own or key.lower() not in _ENGINE_KEYS[kind]
    }
    unknown = given.keys() - own.keys()
    if unknown and not any(p.kind == p.VAR_KEYWORD for p in parameters):
        return f"unknown key {min(unknown)!r}; its keys are: {', '.join(own) or 'none'}"
    if missing := [key for key, p in own.items() if p.default is p.empty and key not in given]:
        return f"it needs the key {missing[0]!r}"
    adapter = Adapter(name, plugin, given)
    if "world" in adapter.wanted and kind in ("kinematics", "map"):
        return f"a {kind} plugin can't be given the 'world'"
    return adapter


class Adapter:
    def __init__(self, name: str, plugin: Plugin, keys: dict[str, Any]) -> None:
        self.name, self.plugin, self.keys = name, plugin, keys
        self.channels = list(plugin.channels.items())
        self.is_class = inspect.isclass(plugin.code)
        called = plugin.code.__call__ if self.is_class else plugin.code  # type: ignore[operator]
        parameters = inspect.signature(called).parameters.values()
        self.wanted = {p.name for p in parameters if p.kind == p.KEYWORD_ONLY} & _SUPPLIED
        self.instances: dict[int, Any] = {}  # by object, or one under -1

    def reset(self) -> None:
        self.instances = {}

    def save(self) -> bytes:
        states = {key: vars(instance) for key, instance in self.instances.items()}
        return pickle.dumps(states) if states else b""

    def load(self, saved: bytes) -> None:
        self.instances = {}
        for key, state in (pickle.loads(saved) if saved else {}).items():
            self.instances[key] = object.__new__(self.plugin.code)  # type: ignore[arg-type]
            vars(self.instances[key]).update(state)

    def supplies(self, seed: int, world: WorldView | None = None) -> dict[str, Any]:
        return {key: np.random.default_rng(seed) if key == "rng" else world for key in self.wanted}

    def call(self, owner: int, supplies: dict[str, Any], *arguments: Any) -> Any:
        if not self.is_class:
            return self.plugin.code(*arguments, **supplies, **self.keys)
        if owner not in self.instances:
            self.instances[owner] = self.plugin.code(**self.keys)
        return self.instances[owner](*arguments, **supplies)

    def table(self, result: Any, shape: tuple[int, ...], finite: bool = True) -> Floats:
        table = v.floats(result, f"the result of {self.name!r}")
        if table.shape != shape and (*table.shape, 1) != shape:
            raise _core.Error(
                f"{self.name!r} gave an array of the shape {table.shape}, not {shape}"
            )
        if finite and not np.isfinite(table).all():
            raise _core.Error(f"{self.name!r} gave a number that is not finite")
        return table.reshape(shape)

    def decide(self, view: _core.View, ids: Ids, ignored_roles: int, seed: int) -> Floats:
        world = WorldView(view)
        supplies, shape = self.supplies(seed, world), world.velocities(ids).shape
        if self.plugin.form == "fleet_behavior":
            return self.table(self.call(-1, supplies, world, ids), shape)
        own = ids.tolist()
        self.instances = {id: self.instances[id] for id in own if id in self.instances}
        near = {id: world.neighbors(id, self.plugin.reach) for id in own}
        objects = {id: world.object(id) for id in set(own).union(*near.values())}
        is_seen = {True: not ignored_roles & v.ROBOT, False: not ignored_roles & v.OBSTACLE}
        commands = []
        for id in own:
            others = [objects[other] for other in near[id] if is_seen[objects[other].is_robot]]
            command = self.call(id, supplies, objects[id], others)
            commands.append(v.vector(command, f"the command of {self.name!r}", shape[1]))
        return self.table(commands, shape)

    def move(self, states: Floats, commands: Floats, dt: float, seed: int) -> Floats:
        return self.table(self.call(-1, self.supplies(seed), states, commands, dt), states.shape)

    def sense(self, view: _core.View, ids: Ids, seed: int) -> list[Floats]:
        world = WorldView(view)
        results = self.call(-1, self.supplies(seed, world), world, ids)
        if not isinstance(results, dict) or results.keys() != self.plugin.channels.keys():
            raise _core.Error(f"{self.name!r} must give a dict of {list(self.plugin.channels)}")
        return [self.table(results[key], (len(ids), width), False) for key, width in self.channels]

    def generate(self, extent: tuple[float, ...], seed: int) -> NDArray[np.uint8]:
        cells = np.asarray(self.call(-1, self.supplies(seed), extent))
        if cells.ndim != 2:
            raise _core.Error(f"{self.name!r} must give rows and columns, not {cells.shape}")
        return np.ascontiguousarray(cells != 0, np.uint8)
