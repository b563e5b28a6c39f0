"""Steering by keys in Matplotlib's figure. Paddock's own window has the same keys built in."""

import importlib
import sys
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from ..config import env_param, world_param

# What each key sets while it is held: the attribute, its limit, and the sign.
_DRIVING = {
    "w": ("key_lv", "key_lv_max", 1),
    "s": ("key_lv", "key_lv_max", -1),
    "a": ("key_ang", "key_ang_max", 1),
    "d": ("key_ang", "key_ang_max", -1),
    "q": ("key_rot", "key_ang_max", 1),
    "e": ("key_rot", "key_ang_max", -1),
}
_LIMIT_CHANGES = {  # in rad/s, and in m/s
    "z": ("key_ang_max", -0.2),
    "c": ("key_ang_max", 0.2),
    "Z": ("key_lv_max", -0.2),
    "C": ("key_lv_max", 0.2),
}
_FLAGS = {
    "r": "reset_flag",
    "l": "reload_flag",
    "v": "save_figure_flag",
    "esc": "quit_flag",
    "escape": "quit_flag",
}
_HELP = """keys: w and s drive, a and d turn or go sideways, q and e turn an omni_angular robot;
z and c change the turn rate, and with shift the speed; alt and a digit choose the robot;
x switches between keys and behaviors, space pauses, F5 takes one step, r resets, l reloads,
v saves the figure, y stops or resumes showing it, and escape quits"""

_active_keyboard_instance: "KeyboardControl | None" = None  # whose figure had the pointer last


def _name_of(event: Any) -> str:
    """Of the key in Matplotlib's event, without modifiers, but in upper case with shift."""
    *modifiers, name = (event.key or "").split("+")
    return name.upper() if "shift" in modifiers and len(name) == 1 else name


def _name_of_pynput(key: Any) -> str:
    return str(getattr(key, "char", None) or getattr(key, "name", None) or "")


class KeyboardControl:
    def __init__(self, env_ref: Any = None, **keyboard_kwargs: Any) -> None:
        """The keys are those of a world's `gui.keyboard`."""
        given = keyboard_kwargs.get
        self.env_ref = env_ref
        self.key_lv_max, self.key_ang_max = given("key_lv_max", 3.0), given("key_ang_max", 1.0)
        self.key_lv, self.key_ang = given("key_lv", 0.0), given("key_ang", 0.0)
        self.key_rot, self.key_id = given("key_rot", 0.0), given("key_id", 0)
        self.key_vel = np.zeros((3, 1))
        self.alt_flag = False
        self.backend = str(given("backend", "pynput")).strip().lower()
        if self.backend not in ("pynput", "mpl"):
            self.logger.warning(f"there is no keyboard backend {self.backend!r}; 'mpl' is used")
            self.backend = "mpl"
        self.listener: Any = None
        self._active_only = not given("global_hook", False)
        self._is_active = False
        # pynput calls from a thread of its own, which must not touch the world.
        self._heard: deque[tuple[Callable[[Any], None], Any]] = deque()

        pyplot = sys.modules.get("matplotlib.pyplot")
        if env_ref is None and pyplot is not None:
            self._listen_to(pyplot.gcf())
        elif env_ref is not None:
            env_ref._env_plot._offer_figure_to(self)

    @property
    def _world_param(self) -> Any:
        return world_param if self.env_ref is None else self.env_ref._world_param

    @property
    def _env_param(self) -> Any:
        return env_param if self.env_ref is None else self.env_ref._env_param

    @property
    def logger(self) -> Any:
        return self._env_param.logger

    def _say(self, message: str) -> None:
        if self.logger is not None:
            self.logger.info(message)

    # Listening

    def _listen_to(self, figure: Any) -> None:
        canvas = figure.canvas
        canvas.mpl_connect("figure_enter_event", self._on_mpl_focus_in)
        canvas.mpl_connect("figure_leave_event", self._on_mpl_focus_out)
        canvas.mpl_connect("close_event", self._on_mpl_close)
        has_window = canvas.required_interactive_framework is not None
        if has_window and canvas.manager is not None:
            canvas.mpl_disconnect(canvas.manager.key_press_handler_id)
            canvas.mpl_connect("key_press_event", self._pass_on)
            if self._world_param.control_mode == "keyboard":
                self._say(_HELP)
        if not (has_window and self._start_listener()):
            canvas.mpl_connect("key_press_event", self._on_mpl_press)
            canvas.mpl_connect("key_release_event", self._on_mpl_release)

    def _pass_on(self, event: Any) -> None:
        """Matplotlib keeps its own shortcuts, but for those that mean something here."""
        from matplotlib.backend_bases import key_press_handler

        if (event.key or "").lower() not in (*_DRIVING, *_LIMIT_CHANGES, *_FLAGS):
            key_press_handler(event)

    def _start_listener(self) -> bool:
        if self.backend == "pynput" and self.listener is None:
            try:
                keyboard = importlib.import_module("pynput.keyboard")
            except ImportError:  # also if it finds no screen
                self.backend = "mpl"
                return False
            self.listener = keyboard.Listener(
                on_press=lambda key: self._heard.append((self._on_pynput_press, key)),
                on_release=lambda key: self._heard.append((self._on_pynput_release, key)),
            )
            self.listener.start()
        return self.listener is not None

    def _catch_up(self) -> None:
        while self._heard:
            handle, key = self._heard.popleft()
            handle(key)

    def _stop_listener(self) -> None:
        if self.listener is not None:
            self.listener.stop()
            self.listener = None

    def _set_active(self) -> None:
        global _active_keyboard_instance
        if _active_keyboard_instance is not None:
            _active_keyboard_instance._is_active = False
        _active_keyboard_instance = self
        self._is_active = True

    def _on_mpl_focus_in(self, event: Any) -> None:
        self._set_active()

    def _on_mpl_focus_out(self, event: Any) -> None:
        self._is_active = False

    def _on_mpl_close(self, event: Any) -> None:
        global _active_keyboard_instance
        self._is_active = False
        if _active_keyboard_instance is self:
            _active_keyboard_instance = None

    def _on_mpl_press(self, event: Any) -> None:
        self.alt_flag = "alt" in (event.key or "").split("+")
        self._press(_name_of(event))

    def _on_mpl_release(self, event: Any) -> None:
        self._release(_name_of(event))

    def _on_pynput_press(self, key: Any) -> None:
        """pynput hears the keys of all windows."""
        if self._is_active or not self._active_only:
            name = _name_of_pynput(key)
            self.alt_flag = self.alt_flag or name.startswith("alt")
            self._press(name)

    def _on_pynput_release(self, key: Any) -> None:
        if self._is_active or not self._active_only:
            name = _name_of_pynput(key)
            self.alt_flag = self.alt_flag and not name.startswith("alt")
            self._release(name)

    # What the keys do

    def _drive(self, name: str, share: float) -> None:
        attribute, limit, sign = _DRIVING[name]
        setattr(self, attribute, share * sign * getattr(self, limit))
        self.key_vel = np.array([[self.key_lv], [self.key_ang], [self.key_rot]], float)

    def _press(self, name: str) -> None:
        if self._world_param.control_mode != "keyboard":
            return
        if name.lower() in _DRIVING:
            self._drive(name.lower(), 1)
        elif self.alt_flag and name.isdecimal():
            self.key_id = int(name)
            exists = self.env_ref is None or self.key_id < self.env_ref.robot_number
            self._say(f"the keys drive robot {name}" if exists else f"there is no robot {name}")

    def _release(self, name: str) -> None:
        if name in _LIMIT_CHANGES:
            limit, change = _LIMIT_CHANGES[name]
            setattr(self, limit, getattr(self, limit) + change)
            self._say(f"{limit} is now {getattr(self, limit):.1f}")
        elif name.lower() in _DRIVING:
            self._drive(name.lower(), 0)
        elif name.lower() == "x":
            mode = "auto" if self._world_param.control_mode == "keyboard" else "keyboard"
            self._world_param.control_mode = mode
            self._say(f"the control mode is now {mode!r}")
        elif self.env_ref is not None:
            self._command(self.env_ref, name.lower())

    def _command(self, env: Any, name: str) -> None:
        if name in _FLAGS:
            setattr(env, _FLAGS[name], True)
        elif name == "y":
            env.display = not env.display
        elif name in ("space", " "):
            if "Pause" in env.status:
                env.resume()
            else:
                env.pause()
        elif name == "f5" and env.debug_flag:
            env.debug_count += 1
        elif name == "f5":
            env.debug_flag = True
            env.debug_count = self._world_param.count
            env.pause_flag = False
