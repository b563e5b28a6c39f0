"""Support for behavior names that no plugin provides, which the caller of `load` handles."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol
from weakref import WeakValueDictionary

from numpy.typing import ArrayLike

from ._records import Flag
from ._view import WorldView
from .values import Ids


class BehaviorCall(NamedTuple):
    """The argument of a `fallback_behavior`, which must return a command for each of `ids`.

    - `name` is the name of the behavior.
    - `keys` has the behavior's keys as the world file gives them, including the name.
    - `world` is a view of the world, which is valid only during the call.
    - `ids` has the ids of the objects that need a command.
    - `group` is the number of the group if the behavior is a `group_behavior`, and otherwise None.
    - `ignored_roles` has the flags of the objects that the key `target_roles` leaves out.
    """

    name: str
    keys: dict[str, Any]
    world: WorldView
    ids: Ids
    group: int | None
    ignored_roles: Flag


FallbackBehavior = Callable[[BehaviorCall], ArrayLike]


class _Owner(Protocol):
    _fallback_behavior: FallbackBehavior | None


# The worlds that have a fallback, by the address of the engine's world, which is all that a hook
# knows. The engine holds no reference, as the garbage collector could not follow it.
owners = WeakValueDictionary[int, _Owner]()
