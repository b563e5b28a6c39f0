"""What an overlay is made of."""

from functools import lru_cache
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from . import values as v
from ._core import Error
from ._plugins import host

Rgba = tuple[float, float, float, float]
CLEAR = (0.0, 0.0, 0.0, 0.0)
# paddock::Primitive::Form
MARKERS, POLYGON, POLYLINE, SEGMENTS, TEXT = 1, 2, 3, 4, 6
DASHES = ("-", "--", "-.", ":")


class Mark(NamedTuple):
    form: int
    points: v.Floats
    fill: Rgba = CLEAR
    line: Rgba = CLEAR
    width: float = 1.5
    dash: int = 0
    size: float = 0
    text: str = ""


@lru_cache(maxsize=256)
def _color(yaml: str) -> Rgba:
    return host().color(yaml)


def rgba(color: Any, opacity: float = 1) -> Rgba:
    red, green, blue, own = _color(v.to_yaml(color))
    return red, green, blue, own * opacity


def places(points: ArrayLike) -> v.Floats:
    """x and y from the rows of a table."""
    table = v.floats(points, "points")
    if table.size == 0:
        return table.reshape(0, 2)
    if table.ndim != 2 or table.shape[1] < 2:
        raise Error(f"points are rows of x and y, not an array of the shape {table.shape}")
    return table[:, :2].copy()
