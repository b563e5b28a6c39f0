"""Registering plugins that are written in Python.

Each decorator takes a function or a class. The function's keyword-only parameters are the keys
that a world may give it. A class is constructed with those keys, at load and on each reset, and
then called; its attributes are pickled when the world is cloned or saved. A keyword-only parameter
`rng` gets a NumPy generator that follows the world's seed, and `world` a `WorldView`.

The `targets` of a behavior or a sensor map the names of channels to their widths. Programs and
scenarios fill those with `write`, and the plugin reads them with `world.readings`.
They begin as NaN.

A class may have a method `measure()`, which gives a dict of figures that become a run's metrics.
It may say what a robot is doing, with a text `status` or a method `status(id)`.

In a batch of worlds, a function that is a `sensor` or a `fleet_behavior` is called once for all of
them if it reads only arrays of its `ids`. Each row of its result must then follow from the same
row of those arrays. `batched=False` has it called for each world.
"""

import importlib.util
import inspect
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from . import _core
from ._core import Error
from ._digests import digest_of_code, digest_of_files
from ._records import AXES

Code = TypeVar("Code", bound=Callable[..., Any])

_POSE_SIZE = 3  # x, y and theta, with which every state begins
_LONGEST_STATE = 64  # the engine's limit
_MEANINGFUL_AXES = 8  # as many as paddock::Layout::command holds


@dataclass(frozen=True)
class Plugin:
    decorator: str
    code: Callable[..., Any]
    hooks: str = ""  # the set of compiled hooks that calls it, if not that of its kind
    digest: str = ""  # of its files as it was registered, unless it is a script's own
    batched: bool = False  # it may be called once for many worlds
    reach: float = 0
    state_size: int = _POSE_SIZE
    axes: list[int] = field(default_factory=list)
    channels: dict[str, int] = field(default_factory=dict)
    targets: dict[str, int] = field(default_factory=dict)


registered: dict[tuple[str, str], Plugin] = {}
_folders: list[str] = []
_hosts: dict[bool, _core.Host] = {}


def _make_host(digest_of: Callable[[Plugin], str], with_fallback: bool = False) -> _core.Host:
    plugins = [
        (
            own.hooks or kind,
            name,
            digest_of(own),
            inspect.isclass(own.code),
            own.state_size,
            own.axes,
        )
        for (kind, name), own in registered.items()
    ]
    if with_fallback:
        plugins.append(("behavior", "*", "", True, _POSE_SIZE, []))
    return _core.Host(_folders, plugins)


def host(with_fallback: bool = False) -> _core.Host:
    """It has the plugins that are registered now. `with_fallback`, it takes any behavior's name."""
    if with_fallback not in _hosts:
        _hosts[with_fallback] = _make_host(lambda _: "", with_fallback)
    return _hosts[with_fallback]


def host_with_digests() -> _core.Host:
    return _make_host(lambda plugin: plugin.digest or digest_of_code(plugin.code))


def plugin_names(kind: str) -> list[str]:
    """The plugins of one kind, such as "behavior", be they compiled or registered in Python."""
    return [name for own_kind, name in host().plugins() if own_kind == kind]


def add_plugin_path(path: str | os.PathLike[str]) -> None:
    """Lets later worlds use the compiled plugins of a folder or a library. A file that ends in .py
    is run instead, so that it registers its plugins; it can import the modules beside it."""
    if os.fspath(path).endswith(".py"):
        return _run_plugin_file(Path(os.path.abspath(path)))
    _core.Host([os.fspath(path)], [])  # raises if it isn't there
    _folders.append(os.path.abspath(path))
    _hosts.clear()


def _run_plugin_file(path: Path) -> None:
    # Pickling a class needs its module under its usual name, unless another module has that.
    other = getattr(sys.modules.get(path.stem), "__file__", None)
    is_taken = path.stem in sys.modules and other != str(path)
    name = f"_paddock_plugin_{path.stem}" if is_taken else path.stem
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or not path.is_file():
        raise Error(f"the plugin file {str(path)!r} does not exist")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    before = dict(registered)
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    # Not through the cache of byte code, which misses an edit within the same second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    if all(before.get(key) is plugin for key, plugin in registered.items()):
        raise Error(
            f"{str(path)!r} registers no plugin; it needs a decorator, such as @paddock.behavior"
        )


def _register(kind: str, name: str, decorator: str, **details: Any) -> Callable[[Code], Code]:
    if not isinstance(name, str) or not name or any(sign in name for sign in ",/*"):
        raise Error(f'a plugin needs a name without , / or *, as in @{decorator}("acme.thing")')
    key = (kind, name.lower())
    if key not in registered and key in host().plugins():
        raise Error(f"there is already a compiled {kind} plugin named {name!r}")

    def register(code: Code) -> Code:
        # It takes the place of an earlier one, as a notebook's cell may be run again.
        registered[key] = Plugin(decorator, code, digest=digest_of_files(code), **details)
        _hosts.clear()
        return code

    return register


def _checked_targets(targets: Mapping[str, int] | None) -> dict[str, int]:
    if targets and min(targets.values()) < 1:
        raise Error("a target channel is at least one number wide")
    return dict(targets or {})


def behavior(
    name: str, *, reach: float = 3, targets: Mapping[str, int] | None = None
) -> Callable[[Code], Code]:
    """`f(robot, neighbors)` gives one robot's command. Both are `Object`s; the neighbours are those
    within `reach` metres. A class has an instance for each robot."""
    if not reach >= 0:
        raise Error(f"a behavior's reach is at least 0, not {reach}")
    return _register("behavior", name, "behavior", reach=reach, targets=_checked_targets(targets))


def fleet_behavior(
    name: str, *, targets: Mapping[str, int] | None = None, batched: bool = True
) -> Callable[[Code], Code]:
    """`f(world, ids)` gives a row of commands for each of the objects that have this behavior."""
    return _register(
        "behavior", name, "fleet_behavior", targets=_checked_targets(targets), batched=batched
    )


def local_planner(name: str) -> Callable[[Code], Code]:
    """`f(task)` gives one robot's command, as `local` of the behavior `navigate`. The task is a
    `paddock.planning.Task`. A class has an instance for each robot."""
    return _register("behavior", name, "local_planner", hooks="local_planner")


def planner(name: str) -> Callable[[Code], Code]:
    """`f(query)` gives the path for a `paddock.planning.Query`, or None if there is none. Its rows
    are x, y and perhaps theta, from the start to the goal."""
    return _register("planner", name, "planner")


def kinematics(
    name: str, *, command: Sequence[str] = ("forward", "turn_rate"), state_size: int = 3
) -> Callable[[Code], Code]:
    """`f(states, commands, dt)` gives the next states, a row for each object. `command` tells
    behaviors what each component means: forward, leftward, turn_rate, steer or other."""
    if not command or not set(command) <= set(AXES[1:]):
        raise Error(f"a command has components, each one of {', '.join(AXES[1:])}")
    if set(command[_MEANINGFUL_AXES:]) - {"other"}:
        raise Error(f"after the first {_MEANINGFUL_AXES}, a command's components are all 'other'")
    if not _POSE_SIZE <= state_size <= _LONGEST_STATE:
        raise Error(f"a state has {_POSE_SIZE} to {_LONGEST_STATE} numbers")
    axes = [AXES.index(axis) for axis in command]
    return _register("kinematics", name, "kinematics", state_size=state_size, axes=axes)


def sensor(
    name: str,
    *,
    channels: Mapping[str, int],
    targets: Mapping[str, int] | None = None,
    batched: bool = True,
) -> Callable[[Code], Code]:
    """`f(world, ids)` maps each of the `channels` to an array, with a row of that width for each
    of the objects that carry this sensor."""
    if not channels or min(channels.values()) < 1:
        raise Error("a sensor has one channel or more, each at least one number wide")
    return _register(
        "sensor",
        name,
        "sensor",
        channels=dict(channels),
        targets=_checked_targets(targets),
        batched=batched,
    )


def system(name: str) -> Callable[[Code], Code]:
    """`f(world)` is called after each step of a world that lists it under `plugins`."""
    return _register("system", name, "system")


def map_generator(name: str) -> Callable[[Code], Code]:
    """`f(extent)` gives a grid that covers the extent, laid out as `World.grid` gives it."""
    return _register("map", name, "map_generator")


def renderer(name: str) -> Callable[[Code], Code]:
    """`f(contents)` draws a `paddock.drawing.PictureContents`. A class has one instance, which
    outlasts resets and is no part of a saved state; its `close`, if any, is called at the end."""
    return _register("renderer", name, "renderer")
