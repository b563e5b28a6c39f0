"""Matplotlib's ways of giving points, lines and arrows, as Paddock's primitives."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from paddock.drawing import Dash, Form, Primitive, as_points, rgba
from paddock.values import Floats, as_floats

LINE_KEYS = ("color", "c", "alpha", "linestyle", "ls", "linewidth", "lw", "marker", "markersize")

_DASHES = {
    "-": Dash.SOLID,
    "--": Dash.DASHED,
    "-.": Dash.DASH_DOT,
    ":": Dash.DOTTED,
    "solid": Dash.SOLID,
    "dashed": Dash.DASHED,
    "dashdot": Dash.DASH_DOT,
    "dotted": Dash.DOTTED,
}
_NO_LINE = ("", " ", "none", "None")
_LINE_WIDTH, _MARKER_DIAMETER = 1.5, 6  # Matplotlib's defaults, in points
_HEAD_LENGTH, _HEAD_HALF_WIDTH = 0.3, 0.12  # as shares of the arrow's length


def rows_of(points: Any) -> Floats:
    """From a list of points, or an array that has them as columns."""
    if isinstance(points, np.ndarray):
        return as_floats(points.reshape(len(points), -1).T, "points")
    return as_floats([np.ravel(point) for point in points], "points")


def _parse_format(text: str) -> tuple[str, str, str]:
    """The line style, the marker and the colour of a format such as "r--"; each may be empty."""
    dash = re.search(r"--|-\.|-|:", text)
    line_style = dash[0] if dash else ""
    rest = text.replace(line_style, "", 1)
    letters = re.fullmatch(r"([.,o*x+sdD^v<>]?)([bgrcmykw]|C\d)?([.,o*x+sdD^v<>]?)", rest)
    if letters is None:
        return line_style, "", rest  # a colour's whole name
    return line_style, letters[1] + letters[3], letters[2] or ""


def line(
    points: Floats, format: str, keys: dict[str, Any], warn: Callable[[str], None]
) -> list[Primitive]:
    """`format` and `keys` are those of Matplotlib's `plot`."""
    line_style, marker, color_name = _parse_format(format)
    marker = keys.get("marker", marker)
    if marker and marker not in (".", "o"):
        warn(f"the marker {marker!r} is drawn round")
    color = rgba(keys.get("color", keys.get("c", color_name or "C0")), keys.get("alpha", 1))
    if not line_style and not marker:
        line_style = "-"
    line_style = keys.get("linestyle", keys.get("ls", line_style))

    primitives = []
    if marker:
        radius = keys.get("markersize", _MARKER_DIAMETER) / 2
        primitives.append(Primitive(Form.MARKERS, as_points(points), color, size=radius))
    if line_style not in _NO_LINE:
        if line_style not in _DASHES:
            warn(f"the line style {line_style!r} is drawn solid")
        width = keys.get("linewidth", keys.get("lw", _LINE_WIDTH))
        dash = _DASHES.get(line_style, Dash.SOLID)
        primitives.append(
            Primitive(Form.POLYLINE, as_points(points), line=color, width=width, dash=dash)
        )
    return primitives


def arrows(tails: Floats, vectors: Floats, color: Any) -> list[Primitive]:
    tips = tails + vectors
    necks = tails + (1 - _HEAD_LENGTH) * vectors
    leftward = _HEAD_HALF_WIDTH * vectors[:, ::-1] * [-1, 1]
    ends = np.stack([tails, tips, tips, necks + leftward, tips, necks - leftward], axis=1)
    return [Primitive(Form.SEGMENTS, ends, line=rgba(color))]
