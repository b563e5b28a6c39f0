"""These types describe what you draw on a world, and what its pictures and windows return."""

import struct
import zlib
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import Error, Picture
from ._registry import host
from .values import Floats, as_floats, to_yaml

__all__ = [
    "Dash",
    "Form",
    "Frame",
    "InputEvent",
    "Picture",
    "PictureContents",
    "Primitive",
    "Rgba",
    "as_points",
    "rgba",
]

Rgba = tuple[float, float, float, float]  # each from 0 to 1
_CLEAR = (0.0, 0.0, 0.0, 0.0)


class Form(IntEnum):
    """The kind of shape that a `Primitive` draws with its points.

    - `DISCS` draws a disc around each point, with a radius of `size` metres.
    - `MARKERS` draws a disc around each point, with a radius of `size` typographic points (1/72
      inch).
    - `POLYGON` draws a closed shape, and `POLYLINE` draws an open line through the points.
    - `SEGMENTS` draws a separate line between each pair of points.
    - `TEXT` draws `text`, starting at a single point. The text has the fill colour, and is `size`
      typographic points high. A line colour gives it a halo.
    - `IMAGE` draws `pixels` between two points: the lower-left and the upper-right corner.
    - `SPRITE` draws the PNG file that `text` names. The four points are its corners, anticlockwise
      from the lower left.

    The values are the same as in the C++ SDK.
    """

    DISCS = 0
    MARKERS = 1
    POLYGON = 2
    POLYLINE = 3
    SEGMENTS = 4
    TEXT = 6
    IMAGE = 7
    SPRITE = 8


class Dash(IntEnum):
    """The dash pattern of a line. The values are the same as in the C++ SDK."""

    SOLID = 0
    DASHED = 1
    DASH_DOT = 2
    DOTTED = 3


class Primitive(NamedTuple):
    """One shape, text or image to draw, in world coordinates.

    - `form` says what is drawn. `Form` explains how each form uses `size` and `text`.
    - `points` has x and y along its last axis, in metres. An x of NaN makes a break in the line.
    - `fill` and `line` are the colours of the inside and of the outline, as `rgba` returns them.
    - `width` is the width of the line in typographic points, and `dash` is its pattern.
    - `layer` sets the order: higher layers cover lower ones. Obstacles are at 1, and robots at 3.

    The other fields are filled in the primitives that a renderer receives. `World.draw` ignores
    them.

    - `width_in_metres` is true if `width` is in metres instead of typographic points.
    - `pixels` is an RGBA image of shape (height, width, 4), with the bottom row first.
    - `object` is the id of the object that the primitive belongs to, or None.
    - `part` says which part of that object it shows, such as "goal" or "beams". It is empty for the
      object's body.
    """

    form: Form
    points: ArrayLike
    fill: Rgba = _CLEAR
    line: Rgba = _CLEAR
    width: float = 1.5
    dash: Dash = Dash.SOLID
    size: float = 0
    text: str = ""
    layer: float = 4
    width_in_metres: bool = False
    pixels: NDArray[np.uint8] | None = None
    object: int | None = None
    part: str = ""


class PictureContents(NamedTuple):
    """Everything that a renderer needs to draw one picture of a world from above.

    - `primitives` lists what to draw, with the lowest layer first.
    - `step` and `time` are the step count and the simulated time in seconds.
    - `title` is the title of the picture.
    - `extent` is (x_min, y_min, x_max, y_max), in metres.
    - `center` is the x and y on which to centre the view, or None to centre it on the extent.
    - `pixels` is the width and the height of the picture, and `dpi` is its pixels per inch.
    - `background` is the background colour.
    - `with_axes` says whether to draw the axes.
    """

    primitives: list[Primitive]
    step: int
    time: float
    title: str
    extent: tuple[float, float, float, float]
    center: tuple[float, float] | None
    pixels: tuple[int, int]
    dpi: float
    background: Rgba
    with_axes: bool

    @classmethod
    def of(cls, picture: Picture) -> "PictureContents":
        """Returns the contents of a picture from `World.picture`."""
        return cls.from_fields(picture.contents())

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "PictureContents":
        """Builds the contents from the dict that `Picture.contents` returns."""
        primitives = [
            Primitive(Form(form), points, fill, line, width, Dash(dash), *rest)
            for form, points, fill, line, width, dash, *rest in fields["primitives"]
        ]
        return cls(**{**fields, "primitives": primitives})


class InputEvent(NamedTuple):
    """A key press, click or mouse movement in a window, from `World.poll_controls`.

    - `name` is the name of the key or the button. It is "left", "middle" or "right" for a click,
      and empty for a mouse movement.
    - `x` and `y` are the position of a click or a movement, in world coordinates.
    """

    name: str
    x: float
    y: float


class Frame(np.ndarray[Any, np.dtype[np.uint8]]):
    """An RGB image of uint8 in the shape (height, width, 3), with the top row first.

    It is a NumPy array that a notebook displays as a picture.
    """

    def _repr_png_(self) -> bytes | None:
        if self.ndim != 3 or self.shape[2] != 3 or self.dtype != np.uint8:
            return None
        height, width, _ = self.shape
        bit_depth, truecolor, no_filter = 8, 2, b"\0"
        # The three zeros choose PNG's only compression and filter methods, and no interlacing.
        header = struct.pack(">IIBBBBB", width, height, bit_depth, truecolor, 0, 0, 0)
        rows = zlib.compress(b"".join(no_filter + row.tobytes() for row in self))
        chunks = _png_chunk(b"IHDR", header) + _png_chunk(b"IDAT", rows) + _png_chunk(b"IEND", b"")
        return b"\x89PNG\r\n\x1a\n" + chunks


def _png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


@lru_cache(maxsize=256)
def _parse_color(yaml: str) -> Rgba:
    return host().color(yaml)


def rgba(color: Any, opacity: float = 1) -> Rgba:
    """Converts a colour to red, green, blue and opacity, each from 0 to 1.

    `color` may have any form that a world file accepts. Its own opacity is multiplied by `opacity`.
    """
    red, green, blue, own_opacity = _parse_color(to_yaml(color))
    return red, green, blue, own_opacity * opacity


def as_points(points: ArrayLike) -> Floats:
    """Returns a copy of the first two columns of a table, x and y, in the shape (n, 2)."""
    table = as_floats(points, "points")
    if table.size == 0:
        return table.reshape(0, 2)
    if table.ndim != 2 or table.shape[1] < 2:
        raise Error(f"points are rows of x and y, not an array of the shape {table.shape}")
    return table[:, :2].copy()
