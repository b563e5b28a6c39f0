"""Paddock's own window on an environment, and a script's drawings in the engine's pictures."""

import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from paddock import Error, World
from paddock.drawing import InputEvent, Primitive

from .drawings import Drawing

_FULL_SCREEN = (1920, 1080)  # pixels
_POINTER_EVENTS = ("", "left", "middle", "right")  # the first is a movement
# The keys and buttons that the environment carries out itself, as it has state of its own.
_COMMANDS = {"r": "reset", "reset": "reset", "l": "reload", "reload": "reload", "escape": "quit"}


class Window:
    def __init__(self, world: World, is_full: bool, say: Callable[[str], None]) -> None:
        self._simulation, self._say = world, say
        self._setting: dict[str, Any] = {"name": "window"}
        if is_full:
            self._setting["size"] = _FULL_SCREEN
        self.is_open = False
        self.can_open = True

    def move_to(self, world: World) -> None:
        """With another world, the next frame opens it anew."""
        if world is not self._simulation:
            self.hide()
            self._simulation = world

    def show(self) -> None:
        if not self.can_open:
            return
        try:
            self._simulation.show(self._setting)
            self.is_open = True
        except Error as error:
            self.can_open = self.is_open = False
            reason = str(error).partition("error: ")[2].partition(";")[0].partition("\n")[0]
            self._say(f"running without a window: {reason}")

    def wait(self, seconds: float) -> Iterator[InputEvent | str]:
        """Waits that long, and while a person has paused the run. Yields the pointer's events, and
        what the person asks for: reset, reload or quit."""
        until = time.monotonic() + seconds
        while self.is_open:
            action, events = self._simulation.poll_controls(list(_COMMANDS))
            said = [e if e.name in _POINTER_EVENTS else _COMMANDS[e.name] for e in events]
            yield from (own for own in said if own != "quit")
            if action == "stop" or "quit" in said:  # in IR-SIM, Esc asks no question
                self.close()
                yield "quit"
            elif action == "step":
                time.sleep(max(until - time.monotonic(), 0))
                return

    def hide(self) -> None:
        if self.is_open:
            self.is_open = False
            self._simulation.close_renderer(self._setting)

    def close(self) -> None:
        self.can_open = False
        self.hide()


class Overlay(NamedTuple):
    drawing: Drawing  # for Matplotlib, in case the script turns to that later
    primitives: list[Primitive]


class Overlays:
    """The world gets them only when a picture is about to be made."""

    def __init__(self) -> None:
        self.lasting: list[Overlay] = []
        self.passing: list[Overlay] = []  # which are in the next frame only
        self._of_last_frame: list[Overlay] = []
        self._sent_count = 0  # of the lasting ones

    def end_frame(self) -> None:
        self._of_last_frame, self.passing = self.passing, []

    def forget_passing(self) -> None:
        self._of_last_frame, self.passing = [], []

    def send_anew(self) -> None:
        self._sent_count = 0

    def send(self, world: World, of_objects: list[Primitive], is_frame: bool) -> None:
        """A picture between two frames has what passed in the last, until there is more."""
        for count in range(self._sent_count, len(self.lasting)):
            world.draw(_name_of(count), self.lasting[count].primitives)
        self._sent_count = len(self.lasting)
        passing = self.passing or ([] if is_frame else self._of_last_frame)
        world.draw("passing", [each for overlay in passing for each in overlay.primitives])
        world.draw("objects", of_objects)

    def erase(self, world: World) -> None:
        for name in ("passing", "objects", *map(_name_of, range(self._sent_count))):
            world.erase(name)
        self.lasting, self._sent_count = [], 0
        self.forget_passing()


def _name_of(count: int) -> str:
    return f"drawing {count:012}"  # names give the order
