"""The plain data types that a world's methods return."""

from enum import IntFlag
from typing import Literal, NamedTuple

from .values import Floats

AXES = ("none", "forward", "leftward", "turn_rate", "steer", "other")  # as paddock::Axis


class Flag(IntFlag):
    """Bits that say what kind of object something is, and what has happened to it.

    - `ROBOT` and `OBSTACLE` give the object's role.
    - `MAP` marks the one obstacle that represents the whole map.
    - `STATIC` marks an object that never moves by itself.
    - `UNOBSTRUCTED` marks an object that collides with nothing and that no ray hits.
    - `MOBILE` is only for the `skip` argument of `World.plan_for_disc`. There it selects every
      object that is not static.
    - `ARRIVED` marks an object that has arrived at its goal.
    - `COLLIDED` marks an object that is in collision.
    - `STOPPED` marks an object that is held still during the next step.

    The values are the same as those of `paddock::flag` in C++.
    """

    ROBOT = 1 << 0
    OBSTACLE = 1 << 1
    MAP = 1 << 2
    STATIC = 1 << 3
    UNOBSTRUCTED = 1 << 4
    MOBILE = 1 << 5
    ARRIVED = 1 << 8
    COLLIDED = 1 << 9
    STOPPED = 1 << 10


class Event(NamedTuple):
    """Something that has happened in the world, as `WorldView.events` returns it.

    - `kind` says what happened. The engine's own kinds are "waypoint", "arrival", "collision",
      "spawn", "removal", "teleport" and "left_world".
    - `object` is the id of the object to which it happened, or None.
    - `other` is the id of a second object that was involved, or None.
    - `value` is a number whose meaning depends on the kind.
    """

    kind: str
    object: int | None
    other: int | None
    value: float


class Object(NamedTuple):
    """A snapshot of a robot or an obstacle. It does not change when the world does.

    - `id` and `name` identify the object, and `is_robot` is false for an obstacle.
    - `radius` is the radius of a circle that encloses its shape, in metres.
    - `state` is x, y and theta, followed by any further values of its kinematics model.
    - `goal` is the x, y and theta of its current goal. Values that were not given are NaN.
    - `velocity` is its last command.
    - `world_velocity` is its velocity along the world's x and y, in m/s.
    """

    id: int
    name: str
    is_robot: bool
    radius: float
    state: Floats
    goal: Floats
    velocity: Floats
    world_velocity: Floats


class Part(NamedTuple):
    """One piece of an object's shape, in metres in the object's own frame.

    - `form` is "disc", "polygon" or "polyline".
    - `points` has the shape (n, 2), for x and y. The only point of a disc is its centre.
    - `radius` is the radius of a disc. In a planning query, it also pads the other forms.
    """

    form: Literal["disc", "polygon", "polyline"]
    points: Floats
    radius: float


class ObjectInfo(NamedTuple):
    """The properties of an object that change only when you edit the object.

    - `name` is the object's name, and `group` is the number of its group.
    - `kinematics` is the name of its kinematics model, or None if it has none.
    - `axes` says what each component of a command means, such as "forward" or "turn_rate".
    - `is_driven` is true if behaviors command the object and its limits apply. It is false for a
      ball, for example.
    - `state_size` and `command_size` are the lengths of its state and its command.
    - `wheelbase` is in metres, and is 0 if the object has no wheelbase.
    - `color` has the form "#RRGGBB".
    - `sensors` has the names of its sensors. The index of a sensor in this list is its `slot`.
    - `parts` has the pieces of its shape. The list is empty for the map.
    - `centroid` is the x and y of the shape's centroid, in the object's own frame.
    """

    name: str
    kinematics: str | None
    axes: tuple[str, ...]
    is_driven: bool
    group: int
    state_size: int
    command_size: int
    wheelbase: float
    color: str
    sensors: list[str]
    parts: list[Part]
    centroid: Floats


class BodyInfo(NamedTuple):
    """The joints, actuators and frames of an object in a 3D world, including its attachments.

    - `joints` names its hinge and slide joints, in the order of `World.joint_positions`.
    - `low` and `high` have the limits of each joint, in rad or m. They are infinite for a joint
      without limits.
    - `home` has the position at which each joint starts.
    - `controlled_joints` names the joints of its `joints` controller, in the order of their
      targets.
    - `actuators` names its actuators.
    - `frames` names its links and sites. The first frame is its base.
    """

    joints: list[str]
    low: Floats
    high: Floats
    home: Floats
    controlled_joints: list[str]
    actuators: list[str]
    frames: list[str]


class Contact(NamedTuple):
    """One point at which another object presses on an object.

    - `other` is the id of the other object.
    - `point` is the x and y of the contact.
    - `normal` is a unit vector that points toward the object that is pressed.
    - `depth` is how far the objects overlapped before they were separated, in metres.
    - `force` is the force along the normal, in newtons.
    """

    other: int
    point: Floats
    normal: Floats
    depth: float
    force: float


class Contacts(NamedTuple):
    """The contacts of one object in the last step, as `WorldView.contacts` returns them.

    - `points` has a `Contact` for each point of contact.
    - `contact_time` is how long the object has been touching something, in seconds.
    - `air_time` is how long the object has been touching nothing, in seconds.
    - `started` and `ended` say whether it began or ceased to touch something in the last step.
    """

    points: list[Contact]
    contact_time: float
    air_time: float
    started: bool
    ended: bool


class Plan(NamedTuple):
    """The result of `World.plan_for_disc`.

    - `path` has the shape (n, 3), for x, y and theta. It is None if no path was found.
    - `search` has the shape (steps, 2, 2). It holds the x and y of both ends of each step that the
      planner tried.
    """

    path: Floats | None
    search: Floats
