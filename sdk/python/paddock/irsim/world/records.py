"""The records that objects give about themselves."""

from dataclasses import dataclass
from typing import Generic

from paddock.values import Floats

from .scene import Member


@dataclass
class _Convex:
    """G x <= h, in the body frame."""

    G: Floats | None
    h: Floats | None
    cone_type: str | None
    convex_flag: bool | None


@dataclass
class ObjectInfo(_Convex):
    id: int
    name: str
    role: str
    shape: str
    kinematics: str | None
    color: str
    static: bool
    goal: Floats | None
    vel_min: Floats
    vel_max: Floats
    acce: Floats
    angle_range: Floats
    goal_threshold: float
    wheelbase: float | None


@dataclass
class ObstacleInfo(_Convex):
    center: Floats
    vertex: Floats | None
    velocity: Floats  # the last command
    radius: float


@dataclass
class ContactReport(Generic[Member]):
    other: Member
    point: Floats
    normal: Floats  # toward the object that reports it
    depth: float
    force: float


@dataclass
class ContactState(Generic[Member]):
    in_contact: bool
    partners: list[Member]
    force: Floats
    contact_time: float
    air_time: float
    started: bool
    ended: bool
    reports: list[ContactReport[Member]]


@dataclass
class Contact(Generic[Member]):
    a: Member
    b: Member
    point: Floats
    normal: Floats  # toward `a`
    depth: float
    force: float
