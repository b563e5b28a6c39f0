"""Custom behaviours, which are looked up by kinematics and name when they first decide."""

import inspect
from collections.abc import Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

import numpy as np

from .... import _adapters, _core
from .... import values as v
from ...._plugins import Code, host

if TYPE_CHECKING:
    from ...env.env_base import EnvBase

stepping: "ContextVar[EnvBase]" = ContextVar("stepping")

# By whether it is a group's, whether it makes the callable, its kinematics and its name.
_registered: dict[tuple[bool, bool, str, str], Callable[..., Any]] = {}


def _decorator(is_group: bool, is_maker: bool) -> Callable[[str, str], Callable[[Code], Code]]:
    def named(kinematics: str, action_name: str) -> Callable[[Code], Code]:
        def register(code: Code) -> Code:
            key = (is_group, is_maker, kinematics, action_name)
            if key in _registered or ("behavior", action_name.lower()) in host().plugins():
                raise ValueError(
                    f"the behavior {action_name!r} is already registered for {kinematics!r}"
                )
            _registered[key] = code
            return code

        return register

    return named


register_behavior = _decorator(False, False)
register_behavior_class = _decorator(False, True)
register_group_behavior = _decorator(True, False)
register_group_behavior_class = _decorator(True, True)


def _takes_others(code: Callable[..., Any]) -> bool:
    parameters = inspect.signature(code).parameters.values()
    return any(p.name == "external_objects" or p.kind == p.VAR_KEYWORD for p in parameters)


class _Custom:
    """Its callables are kept by the environment, and outlast a reset, as IR-SIM's do."""

    def __init__(self, keys: dict[str, Any], group: int) -> None:
        self.keys, self.group = keys, group
        self.name = str(next(value for key, value in keys.items() if key.lower() == "name"))

    def reset(self) -> None: ...

    def load(self, saved: bytes) -> None: ...

    def save(self) -> bytes:
        return b""

    def _callable(
        self, env: "EnvBase", owner: int, kinematics: str, argument: Callable[[], Any]
    ) -> Any:
        is_group = self.group >= 0
        if (is_group, owner) not in env._behaviors:
            if maker := _registered.get((is_group, True, kinematics, self.name)):
                code = maker(argument(), **self.keys)
            elif not (code := _registered.get((is_group, False, kinematics, self.name))):
                known = {name for kind, name in host().plugins() if kind == "behavior"}
                known |= {key[3] for key in _registered if key[0::2] == (is_group, kinematics)}
                raise _core.Error(
                    f"{env._path}: no {'group ' * is_group}behavior {self.name!r} is registered "
                    f"for {kinematics!r}; call load_behavior, or use one of: "
                    f"{', '.join(sorted(known))}"
                )
            env._behaviors[is_group, owner] = code
        return env._behaviors[is_group, owner]

    def decide(self, view: _core.View, ids: v.Ids, ignored_roles: int, seed: int) -> v.Floats:
        env = stepping.get()
        members = [env._objects[id] for id in ids.tolist()]
        ignored = {v.ROBOT: "robot", v.OBSTACLE: "obstacle"}.get(ignored_roles)
        seen = [other for other in env.objects if other.role != ignored]
        kinematics, size = str(members[0].kinematics), members[0].vel_dim
        if self.group >= 0:
            code = self._callable(env, self.group, kinematics, lambda: members)
            others = [other for other in seen if other.group != self.group]
            wants_others = _takes_others(code)
            commands = list(
                code(members, **({"external_objects": others} if wants_others else {}), **self.keys)
            )
            if len(commands) != len(members):
                raise _core.Error(
                    f"{self.name!r} gave {len(commands)} commands for {len(members)} members"
                )
        else:
            commands = [
                self._callable(env, own.id, kinematics, own.get_info)(
                    ego_object=own,
                    external_objects=[other for other in seen if other is not own],
                    **self.keys,
                )
                for own in members
            ]
        what = f"the command of {self.name!r}"
        table = np.array(
            [np.zeros(size) if c is None else v.vector(c, what, size) for c in commands]
        )
        if not np.isfinite(table).all():
            raise _core.Error(f"{what} is not finite")
        return table


_adapters.fallback = _Custom
