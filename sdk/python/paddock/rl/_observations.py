"""An observation is an array with a row for each agent, or a dict of observations."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from paddock import Error

Observation = Any


def for_arrays(change: Callable[..., Any], first: Observation, *others: Observation) -> Observation:
    """The same structure, with what `change` gives for the arrays in each place."""
    if not isinstance(first, Mapping):
        return change(first, *others)
    return {key: for_arrays(change, first[key], *(o[key] for o in others)) for key in first}


def row_of(seen: Observation, row: int) -> Observation:
    return for_arrays(lambda array: array[row], seen)


def put_rows(seen: Observation, rows: NDArray[Any], values: Observation) -> None:
    for_arrays(lambda array, own: array.__setitem__(rows, own), seen, values)


def space_like(seen: Observation) -> spaces.Space[Any]:
    if isinstance(seen, Mapping):
        return spaces.Dict({key: space_like(part) for key, part in seen.items()})
    return spaces.Box(-np.inf, np.inf, np.shape(seen)[1:], np.float32)


def fitted(seen: Observation, space: spaces.Space[Any], rows: int, name: str = "") -> Observation:
    """In the types of the space. It raises if the keys or the shapes are others."""
    if isinstance(space, spaces.Dict):
        if not isinstance(seen, Mapping) or set(seen) != set(space):
            raise Error(f"the observation{name} must be a dict of {list(space)}")
        return {key: fitted(seen[key], space[key], rows, f"{name}[{key!r}]") for key in space}
    if isinstance(seen, Mapping):
        raise Error(f"the observation{name} is a dict, and its space is no Dict")
    array = np.asarray(seen, space.dtype)
    wanted = (rows, *(space.shape or ()))
    if array.shape != wanted:
        raise Error(f"the observation{name} must have the shape {wanted}, not {array.shape}")
    return array
