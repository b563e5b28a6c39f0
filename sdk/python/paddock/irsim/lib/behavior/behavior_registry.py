"""A script's own behaviours, by kinematics and name."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from paddock import plugin_names

Code = TypeVar("Code", bound=Callable[..., Any])


class Registration(NamedTuple):
    is_group: bool
    is_class: bool  # and so is called once, to make what gives the commands
    kinematics: str
    name: str


registered: dict[Registration, Callable[..., Any]] = {}


def _decorator(is_group: bool, is_class: bool) -> Callable[[str, str], Callable[[Code], Code]]:
    def named(kinematics: str, action_name: str) -> Callable[[Code], Code]:
        def register(code: Code) -> Code:
            key = Registration(is_group, is_class, kinematics, action_name)
            if key in registered or action_name.lower() in plugin_names("behavior"):
                raise ValueError(
                    f"the behavior {action_name!r} is already registered for {kinematics!r}"
                )
            registered[key] = code
            return code

        return register

    return named


register_behavior = _decorator(is_group=False, is_class=False)
register_behavior_class = _decorator(is_group=False, is_class=True)
register_group_behavior = _decorator(is_group=True, is_class=False)
register_group_behavior_class = _decorator(is_group=True, is_class=True)
