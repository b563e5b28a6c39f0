"""Running a script's own behaviours. Scripts load a world first and register them afterwards, so
each is looked up when it first decides."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from paddock import BehaviorCall, Error, Flag, plugin_names
from paddock.values import Floats, as_vector

from ...world.object_base import ObjectBase
from ...world.scene import Scene
from .behavior_registry import Registration, registered

_ROLES = {Flag.ROBOT: "robot", Flag.OBSTACLE: "obstacle"}


def _takes_others(code: Callable[..., Any]) -> bool:
    parameters = inspect.signature(code).parameters.values()
    return any(p.name == "external_objects" or p.kind == p.VAR_KEYWORD for p in parameters)


class CustomBehaviors:
    """A world's `fallback_behavior`. What it has looked up outlasts a reset, as in IR-SIM."""

    def __init__(self, scene: Scene[ObjectBase]) -> None:
        self._scene = scene
        self._of_object: dict[int, Callable[..., Any]] = {}
        self._of_group: dict[int, Callable[..., Any]] = {}

    def clear(self) -> None:
        self._of_object.clear()
        self._of_group.clear()

    def remove(self, id: int) -> None:
        self._of_object.pop(id, None)

    def __call__(self, call: BehaviorCall) -> Floats:
        objects = self._scene.objects
        members = [objects[id] for id in call.ids.tolist()]
        ignored_role = _ROLES.get(call.ignored_roles)
        seen = [other for other in objects.values() if other.role != ignored_role]
        if call.group is None:
            commands = [self._object_command(call, member, seen) for member in members]
        else:
            commands = self._group_commands(call, call.group, members, seen)
        size = members[0].vel_dim
        what = f"the command of {call.name!r}"
        return np.array(
            [np.zeros(size) if row is None else as_vector(row, what, size) for row in commands]
        )

    def _object_command(self, call: BehaviorCall, ego: ObjectBase, seen: list[ObjectBase]) -> Any:
        if ego.id not in self._of_object:
            self._of_object[ego.id] = self._look_up(call, str(ego.kinematics), ego.get_info)
        others = [other for other in seen if other is not ego]
        return self._of_object[ego.id](ego_object=ego, external_objects=others, **call.keys)

    def _group_commands(
        self, call: BehaviorCall, group: int, members: list[ObjectBase], seen: list[ObjectBase]
    ) -> list[Any]:
        if group not in self._of_group:
            self._of_group[group] = self._look_up(call, str(members[0].kinematics), lambda: members)
        code = self._of_group[group]
        optional = {}
        if _takes_others(code):
            optional["external_objects"] = [other for other in seen if other.group != group]
        commands = list(code(members, **optional, **call.keys))
        if len(commands) != len(members):
            raise Error(f"{call.name!r} gave {len(commands)} commands for {len(members)} members")
        return commands

    def _look_up(
        self, call: BehaviorCall, kinematics: str, class_argument: Callable[[], Any]
    ) -> Callable[..., Any]:
        is_group = call.group is not None
        as_function = Registration(is_group, False, kinematics, call.name)
        as_class = Registration(is_group, True, kinematics, call.name)
        if as_class in registered:
            return registered[as_class](class_argument(), **call.keys)
        if as_function in registered:
            return registered[as_function]
        known = {
            key.name
            for key in registered
            if (key.is_group, key.kinematics) == (is_group, kinematics)
        }
        known.update(plugin_names("behavior"))
        kind = "group behavior" if is_group else "behavior"
        raise Error(
            f"{self._scene.path}: no {kind} {call.name!r} is registered for {kinematics!r}; "
            f"call load_behavior, or use one of: {', '.join(sorted(known))}"
        )
