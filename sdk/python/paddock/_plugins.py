"""Decorators that register plugins written in Python.

The docstring of `behavior` has the rules that all of the decorators share.
"""

import math
from collections.abc import Callable, Mapping, Sequence

from ._core import Error
from ._records import AXES
from ._registry import POSE_SIZE, Code, registrar

_LONGEST_STATE = 64  # the engine's limit
_MEANINGFUL_AXES = 8  # as many as paddock::Layout::command holds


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
    return registrar("behavior", name, "behavior", reach=reach, targets=_checked_targets(targets))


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
    return registrar(
        "behavior", name, "fleet_behavior", targets=_checked_targets(targets), batched=batched
    )


def local_planner(name: str) -> Callable[[Code], Code]:
    """Returns a decorator that registers a local planner for the `navigate` behavior.

    The function is called as `f(task)` with a `paddock.planning.Task`, and returns one robot's
    command. To use it, give its name as the `local` key of `navigate`. If you decorate a class,
    each robot gets its own instance. See `behavior` for the rules that all plugins share.
    """
    return registrar("behavior", name, "local_planner", hooks="local_planner")


def planner(name: str) -> Callable[[Code], Code]:
    """Returns a decorator that registers a global path planner.

    The function is called as `f(query)` with a `paddock.planning.Query`. It returns the path from
    the start to the goal, or None if there is no path. A path has the shape (n, 2) for x and y, or
    (n, 3) for x, y and theta.

    A planner can't have a `world` parameter. See `behavior` for the rules that all plugins share.
    """
    return registrar("planner", name, "planner")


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
    if not POSE_SIZE <= state_size <= _LONGEST_STATE:
        raise Error(f"a state has {POSE_SIZE} to {_LONGEST_STATE} numbers")
    axes = [AXES.index(axis) for axis in command]
    return registrar("kinematics", name, "kinematics", state_size=state_size, axes=axes)


def controller(
    name: str,
    *,
    actuators: Sequence[str] = (),
    rate: float | None = None,
    targets: Mapping[str, int] | None = None,
) -> Callable[[Code], Code]:
    """Returns a decorator that registers a controller, which drives the actuators of 3D robots.

    The function is called as `f(world, ids, time)`, with a `WorldView`, the ids of the robots that
    list it under `controllers`, and the time in seconds. Robots with different models get separate
    calls. It returns the actuators' controls in the shape (len(ids), number of actuators).

    `actuators` names the actuators that it drives. By default, it drives all of
    `world.body(id).actuators`, in that order.

    The function is called before every sub-step of the physics, or `rate` times a second. The
    controls keep their values between calls. See `behavior` for `targets` and for the rules that
    all plugins share.
    """
    if isinstance(actuators, str) or len(set(actuators)) < len(actuators):
        raise Error(f"a controller's actuators are a list of different names, not {actuators!r}")
    if rate is not None and not 0 < rate < math.inf:
        raise Error(f"a controller's rate is a number of calls a second above 0, not {rate}")
    return registrar(
        "controller",
        name,
        "controller",
        actuators=list(actuators),
        rate=rate,
        targets=_checked_targets(targets),
    )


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
    return registrar(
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
    the system under `plugins`. The changes that it makes take effect at the start of the next step.
    See `behavior` for the rules that all plugins share.
    """
    return registrar("system", name, "system")


def map_generator(name: str) -> Callable[[Code], Code]:
    """Returns a decorator that registers a generator of occupancy maps.

    The function is called as `f(extent)`, where the extent is (x_min, y_min, x_max, y_max) in
    metres. It returns a grid of shape (rows, columns) that covers the extent. Row 0 is at the
    bottom, and cells that are not zero are occupied.

    A map generator can't have a `world` parameter. See `behavior` for the rules that all plugins
    share.
    """
    return registrar("map", name, "map_generator")


def renderer(name: str) -> Callable[[Code], Code]:
    """Returns a decorator that registers a renderer.

    The function is called as `f(contents)` for each frame, with a
    `paddock.drawing.PictureContents`. Its keyword-only parameters become its keys, but it can't
    have an `rng` or a `world` parameter.

    If you decorate a class, it has one instance. The instance is kept when the world is reset, and
    is not part of a saved state. If it has a `close` method, that method is called at the end.
    """
    return registrar("renderer", name, "renderer")
