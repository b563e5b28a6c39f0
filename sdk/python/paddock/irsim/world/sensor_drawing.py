"""How a lidar's beams look, and IR-SIM's methods for plotting them on any axes."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from paddock.drawing import Form, Primitive, rgba
from paddock.values import Floats

from ..gui.drawings import remove_artists

_BEAM_LAYER, _MARKER_LAYER = 2, 4
_ENGINE_COLOR, _ENGINE_WIDTH = "#CC3311", 0.7  # of a beam that the engine draws; in points
_UNPICKLED = frozenset(
    ("laser_LineCollection", "velocity_marker_plot")
    + ("plot_patch_list", "plot_line_list", "plot_text_list")
)


class _Look:
    """A key that a sensor has under `plot`, or else among its own."""

    def __init__(self, default: Any, convert: Callable[[Any], Any] = lambda value: value) -> None:
        self._default, self._convert = default, convert

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, sensor: "SensorDrawing | None", owner: type | None = None) -> Any:
        if sensor is None:
            return self
        return self._convert(sensor._look(self._name, self._default))

    def __set__(self, sensor: Any, value: Any) -> None:
        sensor._change("plot", {**sensor._plot_cfg, self._name: value})


class _PictureBeams:
    """The beams in its environment's figure. Once it has drawn itself, its own go before these."""

    def __get__(self, sensor: "SensorDrawing | None", owner: type | None = None) -> Any:
        if sensor is None:
            return self
        env = None if sensor._slot is None else sensor.parent._env
        artists = [] if env is None else env._env_plot._artists_of(sensor.parent, "beams")
        if not artists:
            raise AttributeError("this lidar has no laser_LineCollection, as it isn't drawn")
        return artists[0]


def _rgb(color: Any) -> Floats:
    return np.array(rgba(color)[:3])


def _empty_list(_: Any) -> list[Any]:
    return []


class SensorDrawing:
    _keys: dict[str, Any]
    _slot: int | None
    parent: Any
    state: Any
    number: Any
    angle_list: Any
    range_data: Any
    lidar_origin: Any

    color, alpha = _Look("r"), _Look(0.3)
    plot_patch_list, plot_line_list = cached_property(_empty_list), cached_property(_empty_list)
    plot_text_list = cached_property(_empty_list)
    _highlight: tuple[ArrayLike, Any, float] | None = None  # some beams, their colour and opacity

    @property
    def _plot_cfg(self) -> dict[str, Any]:
        return self._keys.get("plot") or {}

    def _look(self, key: str, default: Any) -> Any:
        return self._plot_cfg.get(key, self._keys.get(key, default))

    def _segments(self, lengths: ArrayLike | None = None) -> Floats:
        """Both ends of each beam, in the world. By default, the beams are as long as measured."""
        x, y, heading = self.lidar_origin[:, 0]
        angles = heading + self.angle_list
        ranges = np.asarray(self.range_data if lengths is None else lengths)
        ends = np.column_stack([x + ranges * np.cos(angles), y + ranges * np.sin(angles)])
        return np.stack([np.broadcast_to((x, y), ends.shape), ends], axis=1)

    def _beam_colors(self, usual: Any) -> Floats:
        colors = np.tile(rgba(usual, self.alpha), (self.number, 1))
        if self._highlight is not None:
            indices, color, alpha = self._highlight
            chosen = np.asarray(indices, int)
            colors[chosen[(-self.number <= chosen) & (chosen < self.number)]] = rgba(color, alpha)
        return colors

    def set_laser_color(
        self, laser_indices: Any, laser_color: Any = "blue", alpha: float = 0.3
    ) -> None:
        """All other beams get their usual colour back."""
        self._highlight = np.ravel(list(laser_indices)), laser_color, alpha
        if self.parent is not None:
            self.parent._has_own_marks = True
        if "laser_LineCollection" in vars(self):
            self.laser_LineCollection.set_color(self._beam_colors(self.color))

    # In its environment's pictures

    @property
    def _differs_from_engine(self) -> bool:
        return self._highlight is not None or self._slot is None

    def _primitives(self) -> list[Primitive]:
        segments = self._segments()
        colors = self._beam_colors(self._look("color", _ENGINE_COLOR))
        style = Primitive(Form.SEGMENTS, [], width=_ENGINE_WIDTH, layer=_BEAM_LAYER, part="beams")
        return [
            style._replace(points=segments[(colors == color).all(axis=1)], line=tuple(color))
            for color in np.unique(colors, axis=0).tolist()
        ]

    # On any of Matplotlib's axes

    laser_LineCollection: Any = _PictureBeams()

    def plot(self, ax: Any, state: Floats | None = None, **kwargs: Any) -> None:
        self._plot(ax, self.state if state is None else state, **kwargs)

    def _init_plot(self, ax: Any, **kwargs: Any) -> None:
        self._plot(ax, self.state, **kwargs)

    def _plot(self, ax: Any, state: Floats, **kwargs: Any) -> None:
        """As in IR-SIM, the beams are those of the last scan, whatever the state."""
        from matplotlib.collections import LineCollection
        from mpl_toolkits.mplot3d.art3d import Line3DCollection

        kind = Line3DCollection if ax.name == "3d" else LineCollection
        beams = kind([], colors=self._beam_colors(self.color), linewidths=1, zorder=_BEAM_LAYER)
        self.laser_LineCollection = ax.add_collection(beams, autolim=False)
        self.plot_patch_list.append(beams)
        self._move_beams()

    def _move_beams(self) -> None:
        beams = vars(self).get("laser_LineCollection")
        if beams is not None and beams.axes is not None:
            heights = 1 if beams.axes.name == "3d" else 0
            beams.set_segments(np.pad(self._segments(), [(0, 0), (0, 0), (0, heights)]))

    def _step_plot(self) -> None:
        self._move_beams()

    def step_plot(self) -> None:
        self._step_plot()

    def plot_clear(self) -> None:
        for artists in (self.plot_patch_list, self.plot_line_list, self.plot_text_list):
            remove_artists(artists)
        for name in _UNPICKLED:
            vars(self).pop(name, None)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _UNPICKLED}


class VelocityDrawing(SensorDrawing):
    """Colours each beam by how fast what it hits is moving away, and marks the hits."""

    valid: Any
    radial_velocity: Any

    velocity_color, velocity_color_max = _Look(True), _Look(2.0)
    velocity_linewidth, no_hit_linewidth, no_hit_alpha = _Look(2.5), _Look(0.8), _Look(0.03)
    show_velocity_markers, velocity_marker_size = _Look(True), _Look(36)
    velocity_marker_edge_color, velocity_marker_edge_width = _Look("black"), _Look(0.6)
    zero_velocity_color, no_hit_color = _Look("cyan", _rgb), _Look("lightgray", _rgb)
    positive_velocity_color = _Look("crimson", _rgb)
    negative_velocity_color = _Look("royalblue", _rgb)

    def _get_velocity_visuals(self) -> tuple[list[tuple[float, ...]], list[float]]:
        """The colour and the opacity of each beam."""
        speeds = np.c_[self.radial_velocity]
        shares = np.minimum(np.abs(speeds) / max(self.velocity_color_max, np.finfo(float).eps), 1)
        fastest = np.where(speeds >= 0, self.positive_velocity_color, self.negative_velocity_color)
        of_hits = (1 - shares) * self.zero_velocity_color + shares * fastest
        colors = np.where(np.c_[self.valid], of_hits, self.no_hit_color)
        alphas = np.where(self.valid, 1.0, self.no_hit_alpha)
        return list(map(tuple, colors.tolist())), alphas.tolist()

    def _get_velocity_linewidths(self) -> list[float]:
        return np.where(self.valid, self.velocity_linewidth, self.no_hit_linewidth).tolist()

    def _get_velocity_marker_points(self) -> tuple[Floats, Floats]:
        colors, _ = self._get_velocity_visuals()
        return self._segments()[self.valid, 1], np.array(colors)[self.valid]

    def _plot(self, ax: Any, state: Floats, **kwargs: Any) -> None:
        super()._plot(ax, state, **kwargs)
        if self.show_velocity_markers and ax.name != "3d":
            edges = {"edgecolors": self.velocity_marker_edge_color}
            edges["linewidths"] = self.velocity_marker_edge_width
            markers = ax.scatter([], [], self.velocity_marker_size, zorder=_MARKER_LAYER, **edges)
            self.velocity_marker_plot = markers
            self.plot_patch_list.append(markers)
        self._step_plot()

    def _step_plot(self) -> None:
        super()._step_plot()
        self._apply_velocity_visuals()
        self._update_velocity_markers()

    def _apply_velocity_visuals(self) -> None:
        beams = vars(self).get("laser_LineCollection")
        if beams is not None and self.velocity_color:
            beams.set_color(np.column_stack(self._get_velocity_visuals()))
            beams.set_linewidth(self._get_velocity_linewidths())

    def _update_velocity_markers(self) -> None:
        if "velocity_marker_plot" in vars(self):
            points, colors = self._get_velocity_marker_points()
            self.velocity_marker_plot.set(offsets=points, facecolor=colors)
