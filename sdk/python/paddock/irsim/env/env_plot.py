"""The half of the environment that draws, and that a person steers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ... import _core
from ... import values as v
from ...drawing import MARKERS, Mark, places, rgba
from ...values import Floats
from ..gui.display import Display, arrow_marks, line_marks, rows_of
from ..world.object_base import ObjectBase


class EnvPlot(ABC):
    save_ani: bool
    ani_kwargs: dict[str, Any]
    _core: _core.World
    _display: Display
    _objects: dict[int, ObjectBase]
    _path: str
    _settings: dict[str, Any]
    _plot_keys: dict[str, Any]
    _figure_keys: dict[str, Any]

    @abstractmethod
    def reset(self, random: bool = False) -> None: ...

    @property
    def _name(self) -> str:
        return str(self._settings.get("name") or Path(self._path).stem)

    @property
    def _interval(self) -> int:
        """Steps between frames."""
        return max(round(float(self._settings.get("sample_time") or 0) / self._core.clock()[2]), 1)

    def _compose(self, is_frame: bool = False) -> None:
        marks = [mark for obj in self._objects.values() if obj._drawn_here for mark in obj._marks()]
        self._display.compose(marks, is_frame)

    def _set_figure(self, keys: dict[str, Any]) -> None:
        self._display.warn_of_unused("a figure", keys, ["dpi"])
        if "dpi" in keys and keys["dpi"] != self._figure_keys.get("dpi"):
            self._core.post(
                v.SET, None, (), v.to_yaml({"world.plot.saved_figure.dpi": keys["dpi"]})
            )
            self._figure_keys = dict(keys)

    def _attend(self, seconds: float) -> None:
        for wish in self._display.attend(seconds):
            if wish == "quit":
                self.end(0)
                raise SystemExit
            self.reset(random=wish == "reload")

    def render(
        self,
        interval: float = 0.01,
        figure_kwargs: dict[str, Any] | None = None,
        mode: str = "dynamic",
        **plot_keys: Any,
    ) -> None:
        """Every mode draws all objects. It waits for `interval` seconds only with a window."""
        if mode not in ("dynamic", "static", "all"):
            raise _core.Error(f"the mode is 'dynamic', 'static' or 'all', not {mode!r}")
        if not self._display.is_on or self._core.clock()[0] % self._interval != 0:
            return
        if mode == "static":
            self._display.warn("render draws what moves in the mode 'static' too")
        self._set_figure(figure_kwargs or {})
        if changes := {
            f"plot.{k}": x for k, x in plot_keys.items() if v.to_yaml(x) != self._plot_keys.get(k)
        }:
            for obj in [obj for obj in self._objects.values() if obj.shape != "map"]:
                obj._set(changes)
            self._plot_keys |= {key: v.to_yaml(value) for key, value in plot_keys.items()}
        self._compose(is_frame=True)
        if self.save_ani:
            self._display.film.append(self._core.picture())
        self._display.show()
        self._attend(interval)

    def show(self) -> None:
        """With a window, it returns when that is closed."""
        self._compose()
        self._display.show()
        self._linger(math.inf)

    def _linger(self, seconds: float) -> None:
        while seconds > 0 and self._display.is_open:
            self._display.show()
            for _ in self._display.attend(0.05):
                pass
            seconds -= 0.05

    def end(self, ending_time: float = 3.0, **options: Any) -> None:
        """Writes the animation into the folder `animation` beside the script."""
        options = {**self.ani_kwargs, **options}
        film, self._display.film = self._display.film, []
        if film:
            if options.get("rm_fig_path"):  # no frames are left on disk, which is what it asks
                del options["rm_fig_path"]
            heeded = ("ani_name", "suffix", "last_frame_duration", "fps")
            self._display.warn_of_unused("an animation", options, heeded)
            fps = options.get("fps")
            frame_time = 1 / fps if fps else self._interval * self._core.clock()[2]
            held = options.get("last_frame_duration", 1) / frame_time
            name = options.get("ani_name", f"animation_{self._name}") + options.get(
                "suffix", ".gif"
            )
            frames = film + film[-1:] * max(round(held) - 1, 0)
            self._display.write("animation", name, frames, **({"fps": fps} if fps else {}))
        if self._display.is_open:
            self._compose()
            self._linger(ending_time)
        self._display.close()

    close = end

    def save_figure(
        self, save_name: str | None = None, include_index: bool = False, **options: Any
    ) -> None:
        """Into the folder `figure` beside the script, as .png, .svg or .pdf."""
        path = Path(save_name or f"{self._name}.png")
        index = f"_{self._core.clock()[0]:03}" if include_index else ""
        self._set_figure(options)
        self._compose()
        self._display.write(
            "figure", f"{path.with_suffix('')}{index}{path.suffix or '.png'}", [None]
        )

    def set_title(self, title: str) -> None:
        self._core.post(v.SET, None, (), v.to_yaml({"world.plot.title": str(title)}))

    @property
    def mouse_pos(self) -> Floats | None:
        return self._display.pointer.get("")

    @property
    def mouse_left_pos(self) -> Floats | None:
        """From a click until the next step."""
        return self._display.pointer.get("left")

    @property
    def mouse_right_pos(self) -> Floats | None:
        return self._display.pointer.get("right")

    def draw_trajectory(
        self,
        traj: Any,
        traj_type: str = "g-",
        show_direction: bool = False,
        refresh: bool = False,
        **style: Any,
    ) -> None:
        poses = rows_of(traj)
        marks = line_marks(poses, traj_type, style, self._display)
        if show_direction and poses.size:
            ways = 0.3 * np.column_stack([np.cos(poses[:, 2]), np.sin(poses[:, 2])])
            marks += arrow_marks(places(poses), ways, "k")
        self._display.add(marks, refresh)

    def draw_points(
        self, points: Any, s: float = 30, c: Any = "b", refresh: bool = True, **style: Any
    ) -> None:
        if points is not None:
            self._display.warn_of_unused("draw_points", style, ["color", "alpha"])
            color = rgba(style.get("color", c), style.get("alpha", 1))
            self._display.add(
                [Mark(MARKERS, places(rows_of(points)), color, size=math.sqrt(s) / 2)], refresh
            )

    def draw_box(self, vertex: ArrayLike, refresh: bool = False, color: str = "-b") -> None:
        corners = rows_of(np.asarray(vertex))
        self._display.add(
            line_marks(np.vstack([corners, corners[:1]]), color, {}, self._display), refresh
        )

    def draw_quiver(self, point: ArrayLike | None, refresh: bool = False, **style: Any) -> None:
        """`point` is x, y and the arrow's two components."""
        if point is not None:
            self.draw_quivers([point], refresh, **style)

    def draw_quivers(
        self, points: Iterable[ArrayLike], refresh: bool = False, **style: Any
    ) -> None:
        self._display.warn_of_unused("a quiver", style, ["color"])
        rows = np.array([v.vector(point, "a quiver", 4) for point in points]).reshape(-1, 4)
        self._display.add(arrow_marks(rows[:, :2], rows[:, 2:], style.get("color", "k")), refresh)
