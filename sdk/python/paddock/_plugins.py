"""Decorators that register plugins written in Python.

The docstring of `behavior` has the rules that all of the decorators share.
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
    """Returns a plugin host with the plugins that are registered now.

    If `with_fallback` is true, the host accepts any name for a behavior.
    """
    if with_fallback not in _hosts:
        _hosts[with_fallback] = _make_host(lambda _: "", with_fallback)
    return _hosts[with_fallback]


def host_with_digests() -> _core.Host:
    return _make_host(lambda plugin: plugin.digest or digest_of_code(plugin.code))


def plugin_names(kind: str) -> list[str]:
    """Returns the names of all plugins of one kind, such as "behavior".

    The list includes both compiled plugins and plugins that are registered in Python.
    """
    return [name for own_kind, name in host().plugins() if own_kind == kind]


def add_plugin_path(path: str | os.PathLike[str]) -> None:
    """Makes the plugins at `path` available to worlds that are loaded afterwards.

    `path` is a compiled plugin library, a folder of such libraries, or a .py file. A .py file is
    run, so that its decorators register their plugins. It can import the modules in its own folder.
    """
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
    """Returns a decorator that registers a behavior, which chooses one robot's command.

    The function is called as `f(robot, neighbors)` in each step, and returns the command. `robot`
    is an `Object`, and `neighbors` is a list with an `Object` for everything within `reach` metres.
    If you decorate a class, each robot gets its own instance.

    `targets` maps the names of target channels to their widths. A program or a scenario fills these
    channels with `write`, and the plugin reads them with `world.readings`. They start as NaN.

    These rules apply to all of the plugin decorators, unless a decorator says otherwise:

    - The function's keyword-only parameters become the plugin's keys in a world file.
    - A keyword-only parameter `rng` receives a NumPy generator that depends on the world's seed.
    - A keyword-only parameter `world` receives a `WorldView`, which is valid during the call.
    - You can decorate a class instead of a function. The class is constructed with the keys, at
      load and after each reset, and the instance is called like the function. Its attributes are
      pickled when the world is cloned or saved.
    - A class may have a method `measure()`. The dict of numbers that it returns is added to the
      run's metrics.
    - A class may report what a robot is doing, with a string `status` or a method `status(id)`.
    """
    if not reach >= 0:
        raise Error(f"a behavior's reach is at least 0, not {reach}")
    return _register("behavior", name, "behavior", reach=reach, targets=_checked_targets(targets))


def fleet_behavior(
    name: str, *, targets: Mapping[str, int] | None = None, batched: bool = True
) -> Callable[[Code], Code]:
    """Returns a decorator that registers a behavior that commands many objects in one call.

    The function is called as `f(world, ids)`, with a `WorldView` and the ids of the objects that
    have this behavior. It returns their commands in the shape (len(ids), command size).

    In a batch of worlds, a function that reads only arrays for its own `ids` is called once for all
    the worlds. Each row of its result must then depend only on the same row of those arrays. Pass
    `batched=False` to have it called separately for each world.

    See `behavior` for `targets` and for the rules that all plugins share.
    """
    return _register(
        "behavior", name, "fleet_behavior", targets=_checked_targets(targets), batched=batched
    )


def local_planner(name: str) -> Callable[[Code], Code]:
    """Returns a decorator that registers a local planner for the `navigate` behavior.

    The function is called as `f(task)` with a `paddock.planning.Task`, and returns one robot's
    command. To use it, give its name as the `local` key of `navigate`. If you decorate a class,
    each robot gets its own instance. See `behavior` for the rules that all plugins share.
    """
    return _register("behavior", name, "local_planner", hooks="local_planner")


def planner(name: str) -> Callable[[Code], Code]:
    """Returns a decorator that registers a global path planner.

    The function is called as `f(query)` with a `paddock.planning.Query`. It returns the path from
    the start to the goal, or None if there is no path. A path has the shape (n, 2) for x and y, or
    (n, 3) for x, y and theta.

    A planner can't have a `world` parameter. See `behavior` for the rules that all plugins share.
    """
    return _register("planner", name, "planner")


def kinematics(
    name: str, *, command: Sequence[str] = ("forward", "turn_rate"), state_size: int = 3
) -> Callable[[Code], Code]:
    """Returns a decorator that registers a kinematics model.

    The function is called as `f(states, commands, dt)`, and returns the states after `dt` seconds.
    The states have the shape (objects, state_size), and begin with x, y and theta. The commands
    have the shape (objects, len(command)).

    `command` tells behaviors what each component of a command means. Each entry is "forward",
    "leftward", "turn_rate", "steer" or "other".

    A kinematics model can't have a `world` parameter. See `behavior` for the rules that all plugins
    share.
    """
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
    """Returns a decorator that registers a sensor.

    `channels` maps the name of each channel that the sensor fills to its width. The function is
    called as `f(world, ids)`, with a `WorldView` and the ids of the objects that carry this sensor.
    It returns a dict with an array of shape (len(ids), width) for each channel.

    See `fleet_behavior` for `batched`. See `behavior` for `targets` and for the rules that all
    plugins share.
    """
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
    """Returns a decorator that registers a system, which may read and change the whole world.

    The function is called as `f(world)` with a `WorldView`, after each step of a world that lists
    the system under `plugins`. See `behavior` for the rules that all plugins share.
    """
    return _register("system", name, "system")


def map_generator(name: str) -> Callable[[Code], Code]:
    """Returns a decorator that registers a generator of occupancy maps.

    The function is called as `f(extent)`, where the extent is (x_min, y_min, x_max, y_max) in
    metres. It returns a grid of shape (rows, columns) that covers the extent. Row 0 is at the
    bottom, and cells that are not zero are occupied.

    A map generator can't have a `world` parameter. See `behavior` for the rules that all plugins
    share.
    """
    return _register("map", name, "map_generator")


def renderer(name: str) -> Callable[[Code], Code]:
    """Returns a decorator that registers a renderer.

    The function is called as `f(contents)` for each frame, with a
    `paddock.drawing.PictureContents`. Its keyword-only parameters become its keys, but it can't
    have an `rng` or a `world` parameter.

    If you decorate a class, it has one instance. The instance is kept when the world is reset, and
    is not part of a saved state. If it has a `close` method, that method is called at the end.
    """
    return _register("renderer", name, "renderer")
