"""An environment's step. The engine takes it alone, unless a script has put code of its own in."""

from typing import Any, NamedTuple

import numpy as np

from paddock import Error, Flag, plugin_names
from paddock.values import Floats

from ..world.object_base import ObjectBase
from ..world.plugin_fronts import script_behaviors
from .env_actions import Commands, EnvActions

# The parts of IR-SIM's step. An environment that has one of its own is stepped through them all.
_STAGES = (
    *("_assign_keyboard_action", "_assign_group_action"),
    *("_objects_step", "_objects_sensor_step", "_status_step"),
)
_STATUS_OF_FLAG = {
    "reset_flag": "Reset",
    "reload_flag": "Reload",
    "save_figure_flag": "Save Figure",
    "quit_flag": "Quit",
    "debug_flag": "Pause (Debugging)",
}
_SAME_STATE = 1e-9  # m or rad; the engine's kinematics and IR-SIM's round differently


class Move(NamedTuple):
    """Where an object's own `step` has taken it."""

    obj: ObjectBase
    state: Floats
    velocity: Floats
    trajectory: list[Floats]


class EnvStepping(EnvActions):
    def step(self, action: Any = None, action_id: Any = 0) -> None:
        """An action lasts for this step. Objects that get none follow their behaviors."""
        scene = self._scene
        if scene.is_touched:
            scene.sync()
        if not scene.is_plain:
            return self._step_in_full(action, action_id)
        if action is None:
            scene.world.step()
        elif type(action) is np.ndarray and type(action_id) is int and action_id in scene.driven:
            scene.world.step_one(action_id, action)
        else:
            scene.world.step(self._commands_of(action, action_id))
        self._status = None
        scene.history.record()
        if scene.is_touched:
            scene.end_loans()

    def _step_in_full(self, action: Any, action_id: Any) -> None:
        scene, clock = self._scene, self._world_param
        if self.quit_flag:
            self.quit()
        if self.pause_flag or (self.debug_flag and clock.count > self.debug_count):
            return
        if clock._new_step_time is not None:
            self._make_anew()
        if not self._is_reviewed:
            self._review()
        commands = self._commands_of(action, action_id)
        if self.step_mode == "external" and commands:
            raise Error("a step takes no action when step_mode='external'; use set_state instead")
        if self._has_own_stages:
            self._step_by_stages([commands.get(obj._key) for obj in self._members])
        else:
            self._advance(commands | self._keyboard_commands())
        if self._has_clicks:
            self._forget_clicks()
        scene.driven = {key for key in commands if scene.objects[key].id == key}
        scene.is_plain = not (
            self._has_own_stages
            or self._behaviors.is_in_use
            or scene.scripted
            or scene.flags
            or self.debug_flag
            or self.pause_flag
            or self.quit_flag
            or clock.control_mode == "keyboard"
        )

    def _review(self) -> None:
        """Finds the objects for which a script has replaced what the engine would do."""
        self._is_reviewed = True
        self._has_own_stages = any(
            getattr(getattr(self, name), "__func__", None) is not code
            for name, code in _PLAIN_STAGES.items()
        )
        hooked = {kind for kind in {type(obj) for obj in self._members} if kind._has_own_hooks()}
        names = {name for is_group in (False, True) for _, name in script_behaviors(is_group)}
        if names:
            _ = self._scene.start  # a behavior may ask for it, and a step can't make it
        hides_a_plugin = names and not names.isdisjoint(plugin_names("behavior"))
        if not (hooked or hides_a_plugin):
            return
        for obj in self._members:
            if type(obj) in hooked:
                obj._become_scripted()
            if hides_a_plugin:
                obj._prefer_script_behaviors()

    def _advance(self, commands: Commands) -> None:
        """Objects that a script steps go first, and the engine's step then follows their moves."""
        scene = self._scene
        keys = {*scene.scripted, *(key for key, _ in scene.flags)}
        own = [] if self.step_mode == "external" else [scene.objects[key] for key in sorted(keys)]
        moves = [self._rehearse(obj, commands.get(obj._key)) for obj in own]
        commands |= {m.obj._key: m.velocity for m in moves if m.obj._info.is_driven}
        scene.commanded = commands
        try:
            scene.world.step(commands or None)
        finally:
            scene.commanded = ()
        scene.sync()  # a script's behavior may have written into an array
        scene.end_loans()
        for move in moves:
            self._follow(move)
        scene.history.record()
        for move in moves:
            move.obj.trajectory = move.trajectory
        self._status = None
        self._drop_script_flags()
        for obj in list(scene.scripted.values()):
            obj.sensor_step()
            obj.check_status()

    def _rehearse(self, obj: ObjectBase, command: Any) -> Move:
        """It is put back afterwards, so that all objects decide from one snapshot."""
        scene, key = self._scene, obj._key
        state, velocity = obj.state.copy(), obj.velocity.copy()
        obj.step(command, False)
        scene.sync()
        move = Move(obj, obj.state.copy(), obj.velocity.copy(), obj.trajectory)
        self._follow(Move(obj, state, velocity, []))
        scene.take_back(key, "state")
        return move

    def _follow(self, move: Move) -> None:
        obj = move.obj
        if np.abs(obj.state - move.state).max() > _SAME_STATE:
            ObjectBase.set_state(obj, move.state)
        if obj._info.is_driven and (obj.velocity != move.velocity).any():
            ObjectBase.set_velocity(obj, move.velocity)

    def _drop_script_flags(self) -> None:
        """Of the flags that a script has set, only those last that the step has no say in."""
        scene = self._scene
        scene.flags = {
            (key, flag): value
            for (key, flag), value in scene.flags.items()
            if flag == Flag.STOPPED and not scene.objects[key]._stops_at_collisions
        }

    # The stages of IR-SIM's step, for subclasses that replace or call them

    def _step_by_stages(self, action: list[Any]) -> None:
        if self.step_mode == "external":
            self._objects_refresh(record_trajectory=True)
        else:
            action = self._assign_keyboard_action(action)
            action = self._assign_group_action(action)
            self._objects_step(action, sensor_step=False)
        self._objects_sensor_step()
        self._world.step(self._members)
        self._status_step()

    def _objects_step(self, action: list[Any], sensor_step: bool = True) -> None:
        """Objects beyond the end of `action` follow their behaviors."""
        for place, obj in enumerate(self._listed):
            obj.step(action[place] if place < len(action) else None, sensor_step)

    def _object_step(self, action: Any, obj_id: int = 0) -> None:
        self._objects_step([*[None] * obj_id, action])

    def _objects_refresh(self, record_trajectory: bool = False) -> None:
        self._scene.sync()
        if not record_trajectory:
            return
        for obj in self._members:
            if not (obj.static or obj.stop_flag):
                obj.trajectory.append(obj.state.copy())

    def _objects_sensor_step(self) -> None:
        for obj in self._listed:
            obj.sensor_step()

    def _objects_check_status(self) -> None:
        for obj in self._listed:
            obj.check_status()

    def _status_step(self) -> None:
        self._objects_check_status()
        self._status = None

    def refresh(self) -> None:
        """Works out the flags and the sensors' readings again, without a step."""
        scene = self._scene
        scene.sync()
        scene.readings.clear()
        scene.world.refresh()
        self._drop_script_flags()
        self._status = None

    # How the run stands

    def done(self, mode: str = "all") -> bool | None:
        scene = self._scene
        if mode == "all" and not scene.flags:
            return scene.world.done and len(self._robots) > 0
        if mode not in ("all", "any"):
            self._warn(f"the mode of done is 'all' or 'any', not {mode!r}")
            return None
        ends = [robot.done() for robot in self._robots]
        return any(ends) if mode == "any" else bool(ends) and all(ends)

    @property
    def status(self) -> str:
        """Of the robots as they stand. The engine's own status is of how their trips ended."""
        if self._status is not None:
            return self._status
        if self._robots and all(robot.arrive for robot in self._robots):
            return "Arrived"
        if any(robot.collision for robot in self._robots):
            return "Collision"
        for flag, status in _STATUS_OF_FLAG.items():
            if getattr(self, flag):
                return status
        return "Running (keyboard)" if self._world_param.control_mode == "keyboard" else "Running"

    def set_status(self, status: str) -> None:
        """Until the next step."""
        self._status = status

    def pause(self) -> None:
        self.pause_flag, self._status = True, "Pause"

    def resume(self) -> None:
        self.pause_flag = self.debug_flag = False
        self.debug_count, self._status = 0, "Running"

    def quit(self) -> None:
        self.quit_flag = True
        self.end(ending_time=1.0)
        raise SystemExit(0)


_PLAIN_STAGES = {name: getattr(EnvStepping, name) for name in _STAGES}
