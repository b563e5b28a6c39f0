"""An environment's window, film and drawings."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from paddock import Error, World
from paddock.drawing import Picture, Primitive
from paddock.values import Floats

MOVEMENT = ""  # the name of the pointer's event that is no click
_POINTER_EVENTS = (MOVEMENT, "left", "middle", "right")
# The keys and buttons that the environment carries out itself, as it has state of its own.
_COMMANDS = {"r": "reset", "reset": "reset", "l": "reload", "reload": "reload"}


def script_folder() -> Path:
    return Path(sys.path[0] if Path(sys.path[0]).is_dir() else "")


class Display:
    def __init__(
        self, world: World, logger: logging.Logger, is_on: bool, window: Mapping[str, Any] | None
    ) -> None:
        self._simulation, self._logger = world, logger
        self.is_on = is_on
        self._window = window if is_on else None
        self.is_open = False
        self.film: list[Picture] = []
        self.pointer: dict[str, Floats] = {}  # the place of the last event of each name
        self._next_frame_only: list[Primitive] = []
        self._lasting_count = 0
        self._drawn_names: set[str] = set()
        self._warnings: set[str] = set()

    def warn(self, message: str) -> None:
        """Just once, as scripts draw in every step."""
        if message not in self._warnings:
            self._warnings.add(message)
            self._logger.warning("%s", message)

    def warn_of_unused(self, owner: str, given: Iterable[str], used: Iterable[str] = ()) -> None:
        """IR-SIM hands such keys on to Matplotlib, so scripts that have them must still run."""
        for key in sorted(set(given).difference(used)):
            self.warn(f"the option {key!r} of {owner} has no effect in Paddock")

    def draw(self, name: str, primitives: list[Primitive]) -> None:
        """In place of what had this name, and until `erase`."""
        if self.is_on:
            self._drawn_names.add(name)
            self._simulation.draw(name, primitives)

    def add(self, primitives: list[Primitive], refresh: bool) -> None:
        """With `refresh`, they are in the next frame only."""
        if not refresh:
            self._lasting_count += 1
            self.draw(f"drawing {self._lasting_count:012}", primitives)  # names give the order
        elif self.is_on:
            self._next_frame_only += primitives

    def erase(self) -> None:
        for name in self._drawn_names:
            self._simulation.erase(name)
        self._drawn_names, self._next_frame_only = set(), []

    def compose(self, of_objects: list[Primitive], is_frame: bool) -> None:
        """Hands the world what changes from one picture to the next."""
        if self._next_frame_only or is_frame:
            self._simulation.draw("passing", self._next_frame_only)
        self._simulation.draw("objects", of_objects)
        if is_frame:
            self._next_frame_only = []

    def show(self) -> None:
        if self._window is None:
            return
        try:
            self._simulation.show(self._window)
            self.is_open = True
        except Error as error:
            self._window, self.is_open = None, False
            reason = str(error).partition("error: ")[2].partition(";")[0].partition("\n")[0]
            self._logger.info("running without a window: %s", reason)

    def wait(self, seconds: float) -> Iterator[str]:
        """Waits that long, and while a person has paused the run. Yields what they ask for: reset,
        reload or quit."""
        until = time.monotonic() + seconds
        while self.is_open:
            action, events = self._simulation.poll_controls(list(_COMMANDS))
            for name, x, y in events:
                if name in _POINTER_EVENTS:
                    self.pointer[name] = np.array([x, y])
                else:
                    yield _COMMANDS[name]
            if action == "stop":
                self.close()
                yield "quit"
            elif action == "step":
                time.sleep(max(until - time.monotonic(), 0))
                return

    def forget_clicks(self) -> None:
        self.pointer = {name: place for name, place in self.pointer.items() if name == MOVEMENT}

    def close(self) -> None:
        window = self._window
        self._window, self.is_open = None, False
        if window is not None:
            self._simulation.close_renderer(window)

    def write(self, folder: str, name: str, pictures: list[Picture], **keys: Any) -> None:
        path = script_folder() / folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        self._simulation.save_film(path, pictures, **keys)
        self._logger.info("wrote %s", path)
