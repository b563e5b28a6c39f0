"""Registering plugins that are written in Python.

Each decorator takes a function or a class. The function's keyword-only parameters are the keys
that a world may give it. A class is constructed with those keys, at load and on each reset, and
then called; its attributes are pickled when the world is cloned or saved. A keyword-only parameter
`rng` gets a NumPy generator that follows the world's seed, and `world` a `WorldView`.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from . import _core
from .values import AXES

Code = TypeVar("Code", bound=Callable[..., Any])


@dataclass(frozen=True)
class Plugin:
    form: str  # the decorator's name
    code: Callable[..., Any]
    reach: float = 0
    state_size: int = 3
    axes: list[int] = field(default_factory=list)
    channels: dict[str, int] = field(default_factory=dict)


registered: dict[tuple[str, str], Plugin] = {}
_folders: list[str] = []
_hosts: dict[bool, _core.Host] = {}


def host(with_any_behavior: bool = False) -> _core.Host:
    """IR-SIM's scripts load a world first, and register its behaviors afterwards."""
    if with_any_behavior not in _hosts:
        plugins = [
            (kind, name, "In Python", p.state_size, p.axes)
            for (kind, name), p in registered.items()
        ]
        if with_any_behavior:
            plugins.append(("behavior", "*", "Any behavior of an IR-SIM script", 3, []))
        _hosts[with_any_behavior] = _core.Host(_folders, plugins)
    return _hosts[with_any_behavior]


def add_plugin_path(path: str | os.PathLike[str]) -> None:
    """Lets later worlds use the compiled plugins of a folder or a library."""
    _core.Host([os.fspath(path)], [])  # raises if it isn't there
    _folders.append(os.path.abspath(path))
    _hosts.clear()


def _register(kind: str, name: str, form: str, **details: Any) -> Callable[[Code], Code]:
    if not isinstance(name, str) or not name or any(sign in name for sign in ",/*"):
        raise _core.Error(f'a plugin needs a name without , / or *, as in @{form}("acme.thing")')
    key = (kind, name.lower())
    if key not in registered and key in host().plugins():
        raise _core.Error(f"there is already a compiled {kind} plugin named {name!r}")

    def register(code: Code) -> Code:
        registered[key] = Plugin(form, code, **details)  # a notebook's cell may be run again
        _hosts.clear()
        return code

    return register


def behavior(name: str, *, reach: float = 3) -> Callable[[Code], Code]:
    """`f(robot, neighbors)` gives one robot's command. Both are `Object`s; the neighbours are those
    within `reach` metres. A class has an instance for each robot."""
    if not reach >= 0:
        raise _core.Error(f"a behavior's reach is at least 0, not {reach}")
    return _register("behavior", name, "behavior", reach=reach)


def fleet_behavior(name: str) -> Callable[[Code], Code]:
    """`f(world, ids)` gives a row of commands for each of the objects that have this behavior."""
    return _register("behavior", name, "fleet_behavior")


def kinematics(
    name: str, *, command: Sequence[str] = ("forward", "turn_rate"), state_size: int = 3
) -> Callable[[Code], Code]:
    """`f(states, commands, dt)` gives the next states, a row for each object. `command` tells
    behaviors what each component means: forward, leftward, turn_rate, steer or other."""
    if not 1 <= len(command) <= 8 or not set(command) <= set(AXES[1:]):
        raise _core.Error(f"a command has 1 to 8 components, each one of {', '.join(AXES[1:])}")
    if not 3 <= state_size <= 64:
        raise _core.Error("a state has 3 to 64 numbers")
    axes = [AXES.index(axis) for axis in command]
    return _register("kinematics", name, "kinematics", state_size=state_size, axes=axes)


def sensor(name: str, *, channels: Mapping[str, int]) -> Callable[[Code], Code]:
    """`f(world, ids)` maps each of the `channels` to an array, with a row of that width for each
    of the objects that carry this sensor."""
    if not channels or min(channels.values()) < 1:
        raise _core.Error("a sensor has one channel or more, each at least one number wide")
    return _register("sensor", name, "sensor", channels=dict(channels))


def map_generator(name: str) -> Callable[[Code], Code]:
    """`f(extent)` gives a grid that covers the extent, laid out as `World.grid` gives it."""
    return _register("map", name, "map_generator")
