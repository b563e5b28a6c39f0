"""The plain data that a world gives."""

from enum import IntFlag
from typing import Literal, NamedTuple

from .values import Floats

AXES = ("none", "forward", "leftward", "turn_rate", "steer", "other")  # as paddock::Axis


class Flag(IntFlag):
    """What an object is and what has happened to it. The bits are those of `paddock::flag`."""

    ROBOT = 1 << 0
    OBSTACLE = 1 << 1
    MAP = 1 << 2  # the obstacle that stands for the whole map
    STATIC = 1 << 3  # never moves by itself
    UNOBSTRUCTED = 1 << 4  # collides with nothing and is hit by no ray
    MOBILE = 1 << 5  # only for what a plan skips: whatever is not static
    ARRIVED = 1 << 8
    COLLIDED = 1 << 9
    STOPPED = 1 << 10  # held still during the next step


class Event(NamedTuple):
    """Something that has happened to an object, perhaps with another."""

    kind: str
    object: int | None
    other: int | None
    value: float


class Object(NamedTuple):
    """A robot or an obstacle as it was when it was looked up."""

    id: int
    name: str
    is_robot: bool
    radius: float
    state: Floats
    goal: Floats
    velocity: Floats  # the last command
    world_velocity: Floats


class Part(NamedTuple):
    """One piece of a shape, in the body frame."""

    form: Literal["disc", "polygon", "polyline"]
    points: Floats  # rows of x and y; a disc has its centre
    radius: float


class ObjectInfo(NamedTuple):
    """What only an edit changes about an object."""

    name: str
    kinematics: str | None
    axes: tuple[str, ...]  # what each component of a command means, as for `kinematics`
    is_driven: bool  # by behaviors and within limits, as a ball is not
    group: int
    state_size: int
    command_size: int
    wheelbase: float  # 0 if it has none
    color: str  # as #RRGGBB
    sensors: list[str]  # the name in each slot
    parts: list[Part]  # none for the map
    centroid: Floats  # in the body frame


class BodyInfo(NamedTuple):
    """What an object is made of in a 3D world, with all that is attached to it."""

    joints: list[str]  # its hinges and slides, in the order of `joint_positions`
    low: Floats  # each joint's range, in rad or m; infinite where it has none
    high: Floats
    home: Floats  # where each joint starts
    controlled_joints: list[str]  # those of its `joints` controller, in the order of their targets
    actuators: list[str]
    frames: list[str]  # its links and sites; the first is its base


class Contact(NamedTuple):
    """A place at which another object presses on this one."""

    other: int
    point: Floats
    normal: Floats  # toward this one
    depth: float  # m
    force: float  # N


class Contacts(NamedTuple):
    """An object's contacts in the last step."""

    points: list[Contact]
    contact_time: float  # s for which it has touched something
    air_time: float  # s for which it has touched nothing
    started: bool
    ended: bool


class Plan(NamedTuple):
    """What a planner has found."""

    path: Floats | None  # rows of x, y and theta
    search: Floats  # the two ends of each step that it tried, in the shape (n, 2, 2)
