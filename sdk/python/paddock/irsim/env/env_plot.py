"""Matplotlib's figure of a world and its objects. Matplotlib is imported when a figure is made."""

import contextlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from paddock.values import Floats

from ..config import env_param
from ..config.path_param import path_manager
from ..gui.drawings import Drawing, draw_on, remove_artists, rows_of
from ..gui.patches import (
    draw_patch,
    geometry_to_path,
    linewidth_from_data_units,
    set_patch_property,
)

__all__ = [
    "EnvPlot",
    "draw_patch",
    "geometry_to_path",
    "linewidth_from_data_units",
    "set_patch_property",
]

Objects = list[Any] | None

USUAL_DPI = 100
_MODES = ("dynamic", "static", "all")
_FIGURE_PIXELS = (1000, 800)


def _copied(keys: dict[str, Any]) -> dict[str, Any]:
    """A drawing may be made later, when the script has changed its lists."""
    return {k: v.copy() if isinstance(v, (list, np.ndarray)) else v for k, v in keys.items()}


class EnvPlot:
    """Each object draws itself on this figure. An environment has a `ScenePlot`."""

    fig: Any
    ax: Any
    _projection: str | None = None
    _frame_time = 0.1  # s, in an animation

    def __init__(self, world: Any, objects: Objects = None, **kwargs: Any) -> None:
        import matplotlib.pyplot as plt

        from paddock.artists import Screen

        self._start(world, kwargs)
        self.fig = plt.figure(figsize=self._inches, dpi=self.saved_figure_kwargs["dpi"])
        self.ax = self.fig.add_subplot(projection=self._projection)
        self._screen: Any = Screen(self.fig)
        self._init_plot(world, objects or [])

    def _start(self, world: Any, keys: dict[str, Any]) -> None:
        self.saved_figure_kwargs: dict[str, Any] = {"dpi": USUAL_DPI, "bbox_inches": "tight"}
        self.saved_ani_kwargs: dict[str, Any] = {}
        self.dyna_line_list: list[Any] = []
        self.dyna_point_list: list[Any] = []
        self.dyna_quiver_list: list[Any] = []
        self._drawn: list[Any] = []  # the objects that have drawn themselves here
        self._grid_im: Any = None
        self._save_bbox: Any = None
        self._frame_files: list[Path] = []
        self._warnings: set[str] = set()
        self._keeps_passing = False
        self._last_title = ""
        self._read_keys(world, keys)

    def _read_keys(self, world: Any, changes: dict[str, Any]) -> None:
        self.world = world
        keys = world.plot_parse
        keys.update(changes)
        self.title, self.show_title = keys.get("title"), keys.get("show_title", True)
        self.viewpoint = keys.get("viewpoint")
        self.saved_figure_kwargs.update(keys.get("saved_figure") or {})
        width, height = keys.get("figure_pixels", _FIGURE_PIXELS)
        dpi = self.saved_figure_kwargs["dpi"]
        self._inches = width / dpi, height / dpi

    @property
    def _world_param(self) -> Any:
        return self.world._wp

    @property
    def _env_param(self) -> Any:
        return env_param

    @property
    def _paths(self) -> Any:
        return path_manager

    @property
    def logger(self) -> Any:
        return self._env_param.logger

    @property
    def x_range(self) -> Any:
        return self.world.x_range

    @property
    def y_range(self) -> Any:
        return self.world.y_range

    def _warn(self, message: str) -> None:
        """Just once, as scripts draw in every step."""
        if message not in self._warnings and self.logger is not None:
            self._warnings.add(message)
            self.logger.warning(message)

    def _say(self, message: str) -> None:
        if self.logger is not None:
            self.logger.info(message)

    # The world and its objects

    def _init_plot(self, world: Any, objects: list[Any], **kwargs: Any) -> None:
        if self.world.fog_map is not None:
            self.world.fog_map.plot_clear()
        self._read_keys(world, kwargs)
        self._set_up_axes(self.ax)
        self._drawn = list(objects)
        self.init_objects_plot(objects)
        self.draw_grid_map(world.grid_map)
        self.draw_fog(world.fog_map)
        self._lay_out()

    def _set_up_axes(self, ax: Any) -> None:
        ax.set(xlim=self.x_range, ylim=self.y_range, xlabel="x [m]", ylabel="y [m]")
        if ax.name == "3d":
            ax.set_zlim(self.world.z_range)
            ax.set_box_aspect([1, 1, 1])
        else:
            ax.set_aspect("equal")
        if self.world.plot_parse.get("no_axis"):
            ax.set_axis_off()

    def _lay_out(self) -> None:
        if self.world.plot_parse.get("tight", True):
            self.fig.tight_layout()

    def _chosen(self, mode: str, objects: Objects) -> list[Any]:
        if mode not in _MODES:
            self._warn(f"the mode of drawing is 'dynamic', 'static' or 'all', not {mode!r}")
            return []
        return [obj for obj in objects or [] if mode == "all" or obj.static == (mode == "static")]

    def step(self, mode: str = "dynamic", objects: Objects = None, **kwargs: Any) -> None:
        """Brings the artists up to date, and removes what was drawn with `refresh`."""
        if self.show_title:
            self.update_title()
        self.set_ax_viewpoint(objects)
        if self.ax.name == "3d":  # its artists can't be moved
            self.clear_components(mode, objects)
            self.draw_components(mode, objects, **kwargs)
        else:
            self.clear_components(mode)
            self.step_objects_plot(mode, objects, **kwargs)
            self.step_world_plot()

    def init_objects_plot(self, objects: list[Any], **kwargs: Any) -> None:
        if self.show_title:
            self.update_title()
        if self.ax.name == "3d":
            self.draw_components("all", objects, **kwargs)
            return
        for obj in self._chosen("all", objects):
            obj._init_plot(self.ax, **kwargs)
        self.step_objects_plot("all", objects, **kwargs)

    def step_objects_plot(
        self, mode: str = "dynamic", objects: Objects = None, **kwargs: Any
    ) -> None:
        for obj in self._chosen(mode, objects):
            obj._step_plot(**kwargs)

    def draw_components(self, mode: str = "all", objects: Objects = None, **kwargs: Any) -> None:
        for obj in self._chosen(mode, objects):
            obj.plot(self.ax, **kwargs)

    def clear_components(self, mode: str = "all", objects: Objects = None) -> None:
        for obj in self._chosen(mode, objects):
            obj.plot_clear(all=mode == "all")
        if mode != "static" and not self._keeps_passing:
            self._clear_passing()

    def _clear_passing(self) -> None:
        for artists in (self.dyna_line_list, self.dyna_point_list, self.dyna_quiver_list):
            remove_artists(artists)

    def draw_grid_map(self, grid_map: Any = None, **kwargs: Any) -> None:
        """In place of the last one."""
        if self._grid_im is not None:
            remove_artists([self._grid_im])
            self._grid_im = None
        if grid_map is None:
            return
        if self.ax.name != "3d":
            look = {"cmap": "Greys", "origin": "lower", "zorder": 0, **kwargs}
            extent = (*self.x_range, *self.y_range)
            self._grid_im = self.ax.imshow(grid_map.T, extent=extent, **look)
        elif self.logger is not None:
            self.logger.warning("3D axes can't show a grid map")

    def draw_fog(self, fog_map: Any = None, zorder: int = 2, **kwargs: Any) -> None:
        if fog_map is not None and self.ax.name != "3d":
            fog_map._init_plot(self.ax, zorder=zorder, **kwargs)

    def step_world_plot(self) -> None:
        if self.world.fog_map is not None:
            self.world.fog_map._step_plot()

    def _title_text(self) -> str:
        if self.title is not None:
            return str(self.title)
        return f"Simulation Time: {self.world.time:.2f}s, Status: {self.world.status}"

    def update_title(self) -> None:
        self._put_title(self._title_text())

    def _put_title(self, text: str) -> None:
        """One that a script has put on the axes stays."""
        if self.ax.get_title() in ("", self._last_title):
            self.ax.set_title(text, pad=3)
            self._last_title = text

    def set_ax_viewpoint(self, objects: Objects = None) -> None:
        """Centres the axes on `viewpoint`, which is a place or an object's name."""
        center = self.viewpoint
        if isinstance(center, str):
            center = next((obj.state for obj in objects or [] if obj.name == center), None)
        if center is not None:
            x, y = np.ravel(center)[:2]
            self.ax.set_xlim(x + np.diff(self.ax.get_xlim()) * [-0.5, 0.5])
            self.ax.set_ylim(y + np.diff(self.ax.get_ylim()) * [-0.5, 0.5])

    # A script's drawings. With `refresh`, they are in the next frame only.

    def _add(self, drawing: Drawing, refresh: bool) -> None:
        artists = draw_on(self.ax, drawing)
        if refresh and drawing.kind == "line":
            self.dyna_line_list.append(artists)
        elif refresh:
            kept = self.dyna_point_list if drawing.kind == "points" else self.dyna_quiver_list
            kept.extend(artists)

    def draw_trajectory(
        self,
        traj: Any,
        traj_type: str = "g-",
        label: str = "trajectory",
        show_direction: bool = False,
        refresh: bool = False,
        **kwargs: Any,
    ) -> None:
        rows = rows_of(traj)
        self._add(Drawing("line", rows, _copied({"label": label, **kwargs}), traj_type), refresh)
        if show_direction and self._projection == "3d":
            self._warn("show_direction has no effect in 3D, where a point's third number is z")
        elif show_direction:
            x, y, theta = rows.T
            arrows = np.column_stack([x, y, 0 * x, np.cos(theta), np.sin(theta), 0 * x])
            self._add(Drawing("directions", arrows, {}), refresh)

    def draw_points(
        self, points: Any, s: Any = 10, c: Any = "m", refresh: bool = True, **kwargs: Any
    ) -> None:
        if points is not None:
            keys = _copied({"s": s, "c": c, **kwargs})
            self._add(Drawing("points", rows_of(points), keys), refresh)

    def draw_box(self, vertices: Floats, refresh: bool = False, color: str = "b-") -> None:
        corners = rows_of(np.asarray(vertices)[:2])
        self._add(Drawing("line", np.vstack([corners, corners[:1]]), {}, color), refresh)

    def draw_quiver(
        self, point: Any, refresh: bool = False, color: Any = "black", **kwargs: Any
    ) -> None:
        """`point` is x, y and the arrow's two components."""
        if point is not None:
            self.draw_quivers([point], refresh, color=color, **kwargs)

    def draw_quivers(
        self, points: Iterable[Any], refresh: bool = False, color: Any = "black", **kwargs: Any
    ) -> None:
        rows = np.insert(rows_of(list(points), 4), [2, 4], 0, axis=1)
        self._add(Drawing("arrows", rows, {"color": color, **kwargs}), refresh)

    # A frame

    def _begin_frame(self, mode: str, objects: list[Any], keys: dict[str, Any]) -> None:
        """The drawings with `refresh` stay, until this frame has been shown and saved."""
        self._keeps_passing = True
        try:
            self.step(mode, objects, **keys)
        finally:
            self._keeps_passing = False

    def _show_frame(self, seconds: float) -> None:
        self._screen.show(seconds)

    def _end_frame(self) -> None:
        self._clear_passing()

    def _linger(self, seconds: float) -> None:
        if self._screen.has_window:
            self._screen.show(seconds)

    # What an environment tells its plot, and asks of it

    def _objects_changed(self, objects: list[Any]) -> None:
        present = set(map(id, objects))
        self.clear_components("all", [obj for obj in self._drawn if id(obj) not in present])
        self.init_objects_plot([obj for obj in objects if vars(obj).get("ax") is not self.ax])
        self._drawn = list(objects)

    def _restart(self, world: Any, objects: list[Any], is_new: bool) -> None:
        """After a reset, or with new objects after a load."""
        self.clear_components("all", self._drawn)
        self._init_plot(world, objects)

    def _artists_of(self, obj: Any, part: str) -> list[Any]:
        """Those that the object hasn't drawn itself."""
        return []

    def _offer_figure_to(self, keyboard: Any) -> None:
        keyboard._listen_to(self.fig)

    def _offer_axes_to(self, mouse: Any) -> None:
        mouse._listen_to(self.ax)

    @property
    def _is_steered_by_engine(self) -> bool:
        return False

    # Its window and its files

    def show(self) -> None:
        import matplotlib.pyplot as plt

        plt.show()

    def close(self) -> None:
        self._screen.close()

    @property
    def _frame_count(self) -> int:
        return len(self._frame_files)

    def _figure_file(self, name: str, format: str, include_index: bool, is_frame: bool) -> Path:
        """Frames are counted, as the steps begin again at each reset."""
        if is_frame or include_index:
            name += f"_{self._frame_count if is_frame else self._world_param.count:04}"
        folder = self._paths.ani_buffer_path if is_frame else self._paths.fig_path
        return Path(folder, f"{name}.{format}")

    def save_figure(
        self,
        file_name: str = "",
        file_format: str = "png",
        include_index: bool = False,
        save_gif: bool = False,
        **kwargs: Any,
    ) -> None:
        """Into the folder `figure`, or with `save_gif` as the next frame of the animation."""
        self.saved_figure_kwargs.update(kwargs)
        figure = self.fig
        keys = {**self.saved_figure_kwargs, "format": file_format}
        path = self._figure_file(file_name, file_format, include_index, save_gif)
        path.parent.mkdir(parents=True, exist_ok=True)
        if not save_gif:
            figure.savefig(path, **keys)
            return
        # All frames have the size of the first, whatever happens to the window or the title.
        inches = figure.get_size_inches()
        if not self._frame_files:
            figure.draw_without_rendering()
            self._save_size = inches
            self._save_bbox = figure.get_tightbbox().padded(keys.get("pad_inches", 0.1))
        figure.set_size_inches(self._save_size, forward=False)
        try:
            figure.savefig(path, **keys | {"bbox_inches": self._save_bbox})
        finally:
            figure.set_size_inches(inches, forward=False)
        self._frame_files.append(path)

    def _animation_file(self, name: str) -> Path:
        path = Path(self._paths.ani_path, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def save_animate(
        self,
        ani_name: str = "animation",
        suffix: str = ".gif",
        last_frame_duration: float = 1,
        rm_fig_path: bool = True,
        **kwargs: Any,
    ) -> None:
        """Into the folder `animation`: the frames saved here, or else all in `animation_buffer`."""
        from ..gui.animation import write_animation

        buffer = Path(self._paths.ani_buffer_path)
        frames = self._frame_files or sorted(buffer.glob("*.png"))
        self._frame_files = []
        if not frames:
            self._warn("there are no frames to make an animation of")
            return
        self.saved_ani_kwargs.update(kwargs)
        keys = dict(self.saved_ani_kwargs)
        fps = keys.pop("fps", None) or 1 / self._frame_time
        path = self._animation_file(ani_name + suffix)
        write_animation(path, frames, 1 / fps, last_frame_duration, keys)
        self._say(f"wrote {path}")
        if rm_fig_path:
            self._remove_frames(frames)

    def _remove_frames(self, frames: list[Path]) -> None:
        for frame in frames:
            frame.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # it stays if it has other files
            Path(self._paths.ani_buffer_path).rmdir()
