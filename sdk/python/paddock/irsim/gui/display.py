"""An environment's window, film and drawings."""

import logging
import re
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ... import _core
from ... import values as v
from ..._world import write_pictures
from ...drawing import DASHES, MARKERS, POLYLINE, SEGMENTS, Mark, places, rgba

LINE_KEYS = ("color", "c", "alpha", "linestyle", "ls", "linewidth", "lw", "marker", "markersize")


def script_folder() -> Path:
    return Path(sys.path[0] if Path(sys.path[0]).is_dir() else "")


def rows_of(points: Any) -> v.Floats:
    """From a list of points, or an array that has them as columns."""
    if isinstance(points, np.ndarray):
        return v.floats(points.reshape(len(points), -1).T, "points")
    return v.floats([np.ravel(point) for point in points], "points")


def line_marks(
    points: v.Floats, style: str, keys: dict[str, Any], display: "Display"
) -> list[Mark]:
    """`style` and `keys` are those of Matplotlib's `plot`."""
    display.warn_of_unused("a line", keys, LINE_KEYS)
    dash = re.search(r"--|-\.|-|:", style)
    rest = style.replace(dash[0], "", 1) if dash else style
    short = re.fullmatch(r"([.,o*x+sdD^v<>]?)([bgrcmykw]|C\d)?([.,o*x+sdD^v<>]?)", rest)
    marker = keys.get("marker", short and short[1] + short[3])
    if marker and marker not in (".", "o"):
        display.warn(f"the marker {marker!r} is drawn round")
    color = rgba(
        keys.get("color", keys.get("c", (short[2] if short else rest) or "C0")),
        keys.get("alpha", 1),
    )
    line = keys.get("linestyle", keys.get("ls", dash[0] if dash else "" if marker else "-"))
    line = {"solid": "-", "dashed": "--", "dashdot": "-.", "dotted": ":"}.get(line, line)
    marks = (
        [Mark(MARKERS, places(points), color, size=keys.get("markersize", 6) / 2)] if marker else []
    )
    if line not in (*DASHES, "", " ", "none", "None"):
        display.warn(f"the line style {line!r} is drawn solid")
        line = "-"
    if line in DASHES:
        width = keys.get("linewidth", keys.get("lw", 1.5))
        marks.append(
            Mark(POLYLINE, places(points), line=color, width=width, dash=DASHES.index(line))
        )
    return marks


def arrow_marks(tails: v.Floats, ways: v.Floats, color: Any) -> list[Mark]:
    tips, aside = tails + ways, 0.12 * ways[:, ::-1] * [-1, 1]
    necks = tails + 0.7 * ways
    ends = np.stack([tails, tips, tips, necks + aside, tips, necks - aside], axis=1)
    return [Mark(SEGMENTS, ends, line=rgba(color))]


class Display:
    def __init__(
        self, core: _core.World, logger: logging.Logger, is_on: bool, window: str | None
    ) -> None:
        self.core, self._logger = core, logger
        self.is_on, self._window = is_on, window if is_on else None
        self.is_open = False
        self.film: list[_core.Picture | None] = []
        self.pointer: dict[str, v.Floats] = {}  # by the button, and under "" for its place
        self._lasting, self._passing = 0, list[Mark]()
        self._kept: set[str] = set()
        self._said: set[str] = set()

    def warn(self, message: str) -> None:
        """Just once, as scripts draw in every step."""
        if message not in self._said:
            self._said.add(message)
            self._logger.warning("%s", message)

    def warn_of_unused(self, owner: str, given: Iterable[str], heeded: Iterable[str] = ()) -> None:
        """IR-SIM hands such keys on to Matplotlib, so scripts that have them must still run."""
        for key in sorted(set(given).difference(heeded)):
            self.warn(f"the option {key!r} of {owner} has no effect in Paddock")

    def keep(self, name: str, marks: list[Mark]) -> None:
        if self.is_on:
            self._kept.add(name)
            self.core.overlay(name, marks)

    def add(self, marks: list[Mark], refresh: bool) -> None:
        """With `refresh`, they are in the next frame only."""
        if not refresh:
            self._lasting += 1
            self.keep(f"drawing {self._lasting:012}", marks)
        elif self.is_on:
            self._passing += marks

    def erase(self) -> None:
        for name in self._kept:
            self.core.overlay(name, [])
        self._kept, self._passing = set(), []

    def compose(self, marks: list[Mark], is_frame: bool) -> None:
        if self._passing or is_frame:
            self.core.overlay("passing", self._passing)
        self.core.overlay("objects", marks)
        if is_frame:
            self._passing = []

    def show(self) -> None:
        if self._window is None:
            return
        try:
            self.core.show(self._window, None)
            self.is_open = True
        except _core.Error as error:
            self._window, self.is_open = None, False
            reason = str(error).partition("error: ")[2].partition(";")[0].partition("\n")[0]
            self._logger.info("running without a window: %s", reason)

    def attend(self, seconds: float) -> Iterator[str]:
        """Waits that long, and while a person has paused the run. Yields what they ask for."""
        until = time.monotonic() + seconds
        while self.is_open:
            cue, gestures = self.core.attend(["r", "reset", "l", "reload"])
            for name, x, y in gestures:
                if name in ("", "left", "middle", "right"):
                    self.pointer[name] = np.array([x, y])
                else:
                    yield {"r": "reset", "l": "reload"}.get(name, name)
            if cue == "stop":
                self.close()
                yield "quit"
            elif cue == "step":
                return time.sleep(max(until - time.monotonic(), 0))

    def close(self) -> None:
        window, self._window, self.is_open = self._window, None, False
        if window is not None:
            self.core.close_renderer(window)

    def write(
        self, folder: str, name: str, pictures: list[_core.Picture | None], **keys: Any
    ) -> None:
        path = script_folder() / folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_pictures(self.core, path, pictures, **keys)
        self._logger.info("wrote %s", path)
