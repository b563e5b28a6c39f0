"""These functions check Python values and convert them to the forms that the engine takes.

A failed check raises `Error`. The argument `what` is the name that the message uses for the value.
"""

import json
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import Error

__all__ = [
    "Bools",
    "Floats",
    "Ids",
    "Key",
    "Source",
    "as_floats",
    "as_pose",
    "as_vector",
    "checked_seed",
    "lower_keys",
    "to_yaml",
]

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ids = NDArray[np.int64]
Key = int | str  # an object's id, or its name
Keys = Iterable[Key] | None  # some objects, or None for all robots
Source = str | os.PathLike[str] | Mapping[str, Any]  # a world's file, or its keys

_to_json = json.JSONEncoder(ensure_ascii=False).encode


def to_yaml(value: Any) -> str:
    """Returns a number, string, path, array, list or mapping as one line of YAML."""
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, float):
        return repr(value)
    if value is None or isinstance(value, (int, str)):
        return _to_json(value)
    if isinstance(value, (list, tuple, range)):
        return "[" + ", ".join(map(to_yaml, value)) + "]"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{to_yaml(k)}: {to_yaml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, os.PathLike):
        return _to_json(os.fspath(value))
    raise TypeError(f"a world can't hold a value of the type {type(value).__name__}")


def lower_keys(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a dict with its top-level keys in lower case, as a world's keys ignore case."""
    return {key.lower(): value for key, value in keys.items()}


def as_floats(values: ArrayLike, what: str) -> Floats:
    """Converts numbers to a contiguous array of float64, and keeps their shape."""
    try:
        return np.ascontiguousarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise Error(f"{what} must be numbers: {error}") from None


def as_vector(values: ArrayLike, what: str, size: int | None = None) -> Floats:
    """Converts a list, a flat array, a row or a column to a flat array of float64.

    If `size` is given, the array must have that length.
    """
    array = as_floats(values, what)
    if array.ndim > 2 or array.size not in array.shape or size not in (None, array.size):
        count = "a list of" if size is None else size
        raise Error(f"{what} takes {count} numbers, not an array of the shape {array.shape}")
    return array if array.ndim == 1 else array.ravel()


def as_pose(values: ArrayLike, what: str, theta: float = math.nan) -> list[float]:
    """Returns x, y and theta from a point, a pose or a longer state.

    A point has no heading, so it gets the argument `theta`.
    """
    numbers: list[float] = as_vector(values, what).tolist()
    if len(numbers) < 2:
        raise Error(f"{what} needs x and y")
    return [*numbers, theta][:3]


def checked_seed(seed: int) -> int:
    """Returns a seed as a plain int. It must be a whole number from 0 to 2**64 - 1."""
    if not isinstance(seed, (int, np.integer)) or not 0 <= seed < 2**64:
        raise Error(f"a seed is a whole number from 0 to 2**64 - 1, not {seed!r}")
    return int(seed)
