"""The helpers that custom behaviours import."""

import math

import numpy as np
from numpy.typing import ArrayLike

from paddock.values import Floats


def WrapToPi(rad: float, positive: bool = False) -> float:
    wrapped = (rad + math.pi) % math.tau - math.pi
    return abs(wrapped) if positive else wrapped


def WrapTo2Pi(rad: float) -> float:
    return rad % math.tau


def relative_position(
    position1: ArrayLike, position2: ArrayLike, topi: bool = True
) -> tuple[float, float]:
    """The distance and the bearing from the first to the second."""
    x, y = np.ravel(position2)[:2] - np.ravel(position1)[:2]
    bearing = math.atan2(y, x)
    return math.hypot(x, y), WrapToPi(bearing) if topi else bearing


def distance(point1: ArrayLike, point2: ArrayLike) -> float:
    return relative_position(point1, point2)[0]


def get_transform(state: ArrayLike) -> tuple[Floats, Floats]:
    """The shift (2, 1) and the rotation (2, 2) from a body's frame to the world's."""
    x, y, theta = [*np.ravel(state), 0][:3]
    cos, sin = math.cos(theta), math.sin(theta)
    return np.array([[x], [y]], float), np.array([[cos, -sin], [sin, cos]])
