"""This module draws a world's pictures as Matplotlib artists, so it needs Matplotlib."""

import importlib
import time
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.figure import Figure
from matplotlib.image import AxesImage, imread
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, IdentityTransform
from mpl_toolkits.mplot3d import art3d

from .drawing import Form, PictureContents, Primitive
from .values import Floats

__all__ = ["PictureArtists", "Screen", "is_inline", "outline_of"]

Run = list[Primitive]  # what one artist draws
Owner = tuple[int | None, str]  # an object's id, and its part

_POINTS_PER_INCH = 72
_LINE_STYLES = ("-", "--", "-.", ":")  # in the order of `Dash`
_COLLECTED = (Form.SEGMENTS, Form.MARKERS)  # an owner's share one artist in each layer
_IMAGES = (Form.IMAGE, Form.SPRITE)
_SHORTEST_PAUSE = 1e-3  # s; at 0, Matplotlib's event loop would never end


def points_of(primitive: Primitive) -> Floats:
    return np.asarray(primitive.points, float).reshape(-1, 2)


def is_circle(primitive: Primitive) -> bool:
    return primitive.form == Form.DISCS and len(points_of(primitive)) == 1


def outline_of(primitive: Primitive) -> Path:
    """Returns the outline of a polygon or of discs as a Matplotlib path."""
    points = points_of(primitive)
    if primitive.form == Form.DISCS:
        return Path.make_compound_path(*(Path.circle((x, y), primitive.size) for x, y in points))
    # Each ring ends where the pen is lifted, and that point serves to close it.
    ends = np.append(np.isnan(points[:, 0]), True)
    codes = np.where(ends, Path.CLOSEPOLY, Path.LINETO)
    codes[np.roll(ends, 1)] = Path.MOVETO
    vertices = np.vstack([points, points[:1]])
    vertices[ends] = vertices[np.roll(ends, 1)]
    return Path(vertices, codes)


@lru_cache(maxsize=32)
def read_sprite(path: str) -> Any:
    return imread(path)[::-1]


def new_artist(axes: Any, primitive: Primitive) -> Artist:
    form = primitive.form
    if form in _IMAGES:
        return AxesImage(axes, origin="lower", extent=(0, 1, 0, 1))
    if form == Form.TEXT:
        return Text(clip_on=True, parse_math=False)
    if form == Form.POLYLINE:
        return Line2D([], [], solid_capstyle="round")
    if form == Form.SEGMENTS:
        return LineCollection([])
    if form == Form.MARKERS:
        discs = [Path.unit_circle()]
        return PathCollection(discs, offset_transform=axes.transData, transform=IdentityTransform())
    return Circle((0, 0)) if is_circle(primitive) else PathPatch(Path([(0, 0)]), joinstyle="round")


def for_each_item(run: Run, value: Callable[[Primitive], Any]) -> Any:
    """A value for each segment or marker of a collection, or one for all."""
    if len(run) == 1:
        return [value(run[0])]
    per_item = 2 if run[0].form == Form.SEGMENTS else 1
    return [value(each) for each in run for _ in range(len(points_of(each)) // per_item)]


def looks_of(run: Run, points_per_metre: float) -> dict[str, Any]:
    """The artist's properties, other than where it is."""
    first = run[0]
    looks: dict[str, Any] = {"zorder": first.layer}
    if first.form == Form.SPRITE:
        return looks | {"alpha": first.fill[3]}
    if first.form == Form.IMAGE:
        return looks
    if first.form == Form.TEXT:
        return looks | {"text": first.text, "color": first.fill, "fontsize": first.size}
    looks["linestyle"] = _LINE_STYLES[first.dash]
    if first.form in _COLLECTED:
        looks["edgecolor"] = for_each_item(run, lambda each: each.line)
        looks["linewidth"] = for_each_item(run, lambda each: each.width)
        if first.form == Form.MARKERS:
            looks["facecolor"] = for_each_item(run, lambda each: each.fill)
            looks["sizes"] = for_each_item(run, lambda each: each.size**2)
        return looks
    looks["linewidth"] = first.width * (points_per_metre if first.width_in_metres else 1)
    if first.form == Form.POLYLINE:
        return looks | {"color": first.line}
    return looks | {"facecolor": first.fill, "edgecolor": first.line}


def place(axes: Any, artist: Any, run: Run) -> None:
    first = run[0]
    points = np.concatenate([points_of(each) for each in run])
    if first.form in _IMAGES:
        is_sprite = first.form == Form.SPRITE
        artist.set_data(read_sprite(first.text) if is_sprite else first.pixels)
        across = points[1] - points[0]
        sides = [across, points[3] - points[0]] if is_sprite else np.diag(across)
        from_unit_square = Affine2D.from_values(*sides[0], *sides[1], *points[0])
        artist.set_transform(from_unit_square + axes.transData)
    elif first.form == Form.TEXT:
        artist.set_position(points[0])
    elif first.form == Form.POLYLINE:
        artist.set_data(points.T)
    elif first.form == Form.SEGMENTS:
        artist.set_segments(points.reshape(-1, 2, 2))
    elif first.form == Form.MARKERS:
        artist.set_offsets(points)
    elif is_circle(first):
        artist.set(center=tuple(points[0]), radius=first.size)
    else:
        artist.set_path(outline_of(first))


def lay_on_floor(artist: Any) -> None:
    """Makes it one of 3D axes. Its setters then no longer move it."""
    if isinstance(artist, Text):
        art3d.text_2d_to_3d(artist)
    elif isinstance(artist, Line2D):
        art3d.line_2d_to_3d(artist)
    elif isinstance(artist, LineCollection):
        art3d.line_collection_2d_to_3d(artist)
    elif isinstance(artist, PathCollection):
        art3d.patch_collection_2d_to_3d(artist, depthshade=False)
    elif isinstance(artist, PathPatch):
        art3d.pathpatch_2d_to_3d(artist)
    else:
        art3d.patch_2d_to_3d(artist)


def is_in_same_place(run: Run, other: Run) -> bool:
    return len(run) == len(other) and all(
        (a.size, a.text) == (b.size, b.text)
        and np.array_equal(a.points, b.points, equal_nan=True)
        and (a.pixels is b.pixels or np.array_equal(np.asarray(a.pixels), np.asarray(b.pixels)))
        for a, b in zip(run, other, strict=True)
    )


class Slot:
    """An artist, and what it was last given."""

    def __init__(self, artist: Artist) -> None:
        self.artist = artist
        self.run: Run = []  # empty while it is hidden
        self.looks: dict[str, Any] = {}

    def remove(self) -> None:
        if self.artist.axes is not None:  # or else the axes were cleared, or a script removed it
            self.artist.remove()


class PictureArtists:
    """Draws a world's pictures on Matplotlib axes, and reuses the artists between pictures.

    In 3D axes, the artists lie on the floor. An artist lasts as long as its object, and an update
    sets only the properties that have changed. So a property that your script sets on an artist is
    kept.
    """

    def __init__(self, axes: Any) -> None:
        self.axes = axes
        self.is_3d = axes.name == "3d"
        self.slots: dict[Owner, dict[tuple[Any, ...], Slot]] = {}
        if self.is_3d:
            axes.computed_zorder = False  # all is at one depth, so the layers must decide

    def set_up_axes(self, contents: PictureContents) -> None:
        """Sets the limits, labels, aspect ratio and background of the axes to suit a picture."""
        left, bottom, right, top = contents.extent
        self.axes.set(xlim=(left, right), ylim=(bottom, top), xlabel="x [m]", ylabel="y [m]")
        self.axes.set(aspect="equal", facecolor=contents.background)
        if not contents.with_axes:
            self.axes.set_axis_off()

    def center_on(self, x: float, y: float) -> None:
        """Centres the view on a point, without changing the scale."""
        half_width, half_height = np.diff([self.axes.get_xlim(), self.axes.get_ylim()])[:, 0] / 2
        self.axes.set_xlim(x - half_width, x + half_width)
        self.axes.set_ylim(y - half_height, y + half_height)

    def of(self, object: int | None, part: str = "") -> list[Artist]:
        """Returns the artists of one part of an object, including any that are hidden now.

        `object` is the object's id. The default part is its body.
        """
        return [slot.artist for slot in self.slots.get((object, part), {}).values()]

    def update(self, primitives: Iterable[Primitive]) -> None:
        """Creates, moves, hides and removes artists so that the axes show these primitives."""
        runs = self.runs_of(primitives)
        points_per_metre = self.points_per_metre()
        for owner, runs_of_owner in runs.items():
            for key, run in runs_of_owner.items():
                self.draw_run(self.slots.setdefault(owner, {}), key, run, points_per_metre)

        present = {object for object, _ in runs}
        for owner, slots in list(self.slots.items()):
            if owner[0] not in present:
                for slot in self.slots.pop(owner).values():
                    slot.remove()
                continue
            for key in slots.keys() - runs.get(owner, {}).keys():
                slots[key].run = []
                slots[key].artist.set_visible(False)

    def clear(self) -> None:
        """Removes all the artists that `update` has created."""
        self.update([])

    def runs_of(self, primitives: Iterable[Primitive]) -> dict[Owner, dict[tuple[Any, ...], Run]]:
        """Groups primitives by object and part, and then by the artist that draws them."""
        runs: dict[Owner, dict[tuple[Any, ...], Run]] = {}
        for primitive in primitives:
            form = primitive.form
            if (form in _IMAGES and self.is_3d) or (
                form == Form.IMAGE and primitive.pixels is None
            ):
                continue
            own = runs.setdefault((primitive.object, primitive.part), {})
            if form in _COLLECTED:
                own.setdefault((form, primitive.layer, primitive.dash), []).append(primitive)
            else:
                own[form, is_circle(primitive), len(own), None] = [primitive]
        return runs

    def points_per_metre(self) -> float:
        """Returns the scale of the axes, in typographic points per metre."""
        box, inches = self.axes.get_position(), self.axes.figure.bbox.height / self.axes.figure.dpi
        low, high = self.axes.get_ylim()
        foreshortening = 0.5 if self.is_3d else 1
        return foreshortening * _POINTS_PER_INCH * inches * box.height / abs(high - low)

    def draw_run(
        self, slots: dict[tuple[Any, ...], Slot], key: tuple[Any, ...], run: Run, scale: float
    ) -> None:
        """Creates or updates the one artist that draws a group of primitives."""
        slot = slots.get(key)
        has_moved = slot is None or not is_in_same_place(run, slot.run)
        if slot is None or (has_moved and self.is_3d):
            if slot is not None:
                slot.remove()
            slot = Slot(new_artist(self.axes, run[0]))
            self.axes.add_artist(slot.artist)
            slots[key] = slot
        looks = looks_of(run, scale)
        for name, value in looks.items():
            if slot.looks.get(name) != value:
                getattr(slot.artist, f"set_{name}")(value)
        if not slot.run:
            slot.artist.set_visible(True)
        if has_moved:
            place(self.axes, slot.artist, run)
            if self.is_3d:
                lay_on_floor(slot.artist)
        slot.run, slot.looks = run, looks


def is_inline() -> bool:
    """Returns whether pyplot shows its figures as images in a notebook's cells."""
    return "inline" in plt.get_backend()


class Screen:
    """Shows a figure in its window, or in one output of each notebook cell.

    With a backend that has neither, it shows nothing.
    """

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.is_inline = is_inline()
        self.has_window = figure.canvas.required_interactive_framework is not None
        self.can_show = self.is_inline or self.has_window
        self.is_raised = False
        self.output: Any = None

    @property
    def exists(self) -> bool:
        """Whether the figure can still be seen, in a notebook or in an open window."""
        if self.is_inline:
            return True  # pyplot lets go of the figure at the end of each cell
        return self.has_window and plt.fignum_exists(self.figure.number)

    def show(self, seconds: float = 0) -> None:
        """Shows the figure, and then handles the window's events for `seconds` seconds."""
        canvas = self.figure.canvas
        if self.is_inline:
            self.show_in_cell()
            time.sleep(seconds)
        elif self.exists and canvas.manager is not None:
            if not self.is_raised:  # just once, as it takes the focus
                canvas.manager.show()
                self.is_raised = True
            canvas.draw_idle()
            canvas.start_event_loop(max(seconds, _SHORTEST_PAUSE))

    def show_in_cell(self) -> None:
        """Shows the figure in the current notebook cell, replacing its previous picture."""
        if self.output is not None:
            self.output.update(self.figure)
            return
        ipython = importlib.import_module("IPython")
        self.output = ipython.display.display(self.figure, display_id=True)
        after_cell = ipython.get_ipython().events.callbacks["post_execute"]

        def end_cell() -> None:
            after_cell.remove(end_cell)
            if plt.fignum_exists(self.figure.number):
                self.output.update(self.figure)
            self.output = None
            self.close()

        after_cell.insert(0, end_cell)  # before pyplot's, which would show the figure a second time

    def close(self) -> None:
        """Closes the figure."""
        plt.close(self.figure)
