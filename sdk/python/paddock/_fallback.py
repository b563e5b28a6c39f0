"""Behaviors that no plugin has, which the caller of `load` decides for."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol
from weakref import WeakValueDictionary

from numpy.typing import ArrayLike

from ._records import Flag
from ._view import WorldView
from .values import Ids


class BehaviorCall(NamedTuple):
    """Asks a world's `fallback_behavior` for a row of commands for each of `ids`."""

    name: str
    keys: dict[str, Any]  # as the world gives them, with the name
    world: WorldView  # for the length of the call
    ids: Ids
    group: int | None  # if it is a `group_behavior`
    ignored_roles: Flag  # what `target_roles` leaves out


FallbackBehavior = Callable[[BehaviorCall], ArrayLike]


class _Owner(Protocol):
    _fallback_behavior: FallbackBehavior | None


# The worlds that have a fallback, by the address of the engine's world, which is all that a hook
# knows. The engine holds no reference, as the garbage collector could not follow it.
owners = WeakValueDictionary[int, _Owner]()
