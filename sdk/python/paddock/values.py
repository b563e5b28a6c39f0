"""The SDK's constants, and Python's values as the engine takes them."""

import json
import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import Error

Floats = NDArray[np.float64]
Ids = NDArray[np.int64]

# paddock::flag
ROBOT, OBSTACLE, MAP, FIXED, UNOBSTRUCTED, MOBILE = (1 << bit for bit in range(6))
ARRIVED, COLLIDED, STOPPED = (1 << bit for bit in range(8, 11))
# paddock::Request::Kind
DRIVE, TELEPORT, SET_GOALS, SPAWN, REMOVE, SET, SET_VELOCITY = range(7)
# paddock::Axis
AXES = ("none", "forward", "leftward", "turn_rate", "steer", "other")


def to_yaml(value: Any) -> str:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{to_yaml(k)}: {to_yaml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, (list, tuple, range)):
        return "[" + ", ".join(map(to_yaml, value)) + "]"
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, float):
        return repr(value)
    if value is None or isinstance(value, (int, str)):
        return json.dumps(value, ensure_ascii=False)
    raise TypeError(f"a world can't hold a value of the type {type(value).__name__}")


def lower_keys(keys: Mapping[str, Any]) -> dict[str, Any]:
    """A world's keys may be written in any case."""
    return {key.lower(): value for key, value in keys.items()}


def floats(values: ArrayLike, what: str) -> Floats:
    try:
        return np.ascontiguousarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise Error(f"{what} must be numbers: {error}") from None


def vector(values: ArrayLike, what: str, size: int | None = None) -> Floats:
    """From a list, a flat array, a row or a column."""
    array = floats(values, what)
    if array.ndim > 2 or array.size not in array.shape or size not in (None, array.size):
        count = "a list of" if size is None else size
        raise Error(f"{what} takes {count} numbers, not an array of the shape {array.shape}")
    return array if array.ndim == 1 else array.ravel()


def pose(values: ArrayLike, what: str, theta: float = math.nan) -> list[float]:
    numbers: list[float] = vector(values, what).tolist()
    if len(numbers) < 2:
        raise Error(f"{what} needs x and y")
    return [*numbers, theta][:3]


def goal_list(goals: ArrayLike | None) -> list[float]:
    """One goal or a list of them, as x, y and theta end to end."""
    if goals is None:
        return []
    items = list(goals)  # type: ignore[arg-type]
    if items and np.size(items[0]) == 1:
        return pose(goals, "a goal")
    return [number for item in items for number in pose(item, "a goal")]


def checked_seed(seed: int) -> int:
    if not isinstance(seed, (int, np.integer)) or not 0 <= seed < 2**64:
        raise Error(f"a seed is a whole number from 0 to 2**64 - 1, not {seed!r}")
    return int(seed)
