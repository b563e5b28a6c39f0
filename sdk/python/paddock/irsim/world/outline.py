"""An object's shape, in the forms that IR-SIM gives it."""

from typing import Any

import numpy as np

from paddock import Part
from paddock.values import Floats

from ..util.util import get_transform

Inequalities = tuple[Floats | None, Floats | None, str | None, bool | None]

_CIRCLE_CORNERS = 64  # as many as Shapely, and so IR-SIM, gives a circle
_STRAIGHT = 1e-12  # m²; a right turn by a smaller cross product is only rounding


class Outline:
    def __init__(self, parts: list[Part], wheelbase: float) -> None:
        self.parts = [(form, points.T, radius) for form, points, radius in parts]
        self.reach = max((np.hypot(*points).max() + r for _, points, r in self.parts), default=0.0)
        if len(parts) != 1:
            self.name = "compound" if parts else "map"
            return
        form, points, _ = self.parts[0]
        self.name = {"disc": "circle", "polyline": "linestring"}.get(form, "polygon")
        offsets = np.abs(points - [[wheelbase / 2], [0]])
        if form == "polygon" and points.shape[1] == 4 and np.allclose(offsets, offsets[:, :1]):
            self.name = "rectangle"

    def _placed(self, state: Floats) -> list[tuple[str, Floats, float]]:
        shift, turn = get_transform(state)
        return [(form, turn @ points + shift, radius) for form, points, radius in self.parts]

    def vertices(self, state: Floats) -> Floats | None:
        if self.name in ("compound", "map"):
            return None
        form, points, radius = self._placed(state)[0]
        if form != "disc":
            return points
        angles = state[2, 0] - np.arange(_CIRCLE_CORNERS) * 2 * np.pi / _CIRCLE_CORNERS
        return points + radius * np.array([np.cos(angles), np.sin(angles)])

    def inequalities(self, state: Floats) -> Inequalities:
        """G, h, the cone's type, and whether it is convex."""
        if self.name in ("map", "linestring"):
            return None, None, None, None
        if self.name == "compound":
            return None, None, None, False
        form, points, radius = self._placed(state)[0]
        if form == "disc":
            return np.eye(3, 2), np.vstack([points, [[-radius]]]), "norm2", True
        along_x, along_y = np.roll(points, -1, axis=1) - points
        left_turns = along_x * np.roll(along_y, -1) - along_y * np.roll(along_x, -1)
        if (left_turns < -_STRAIGHT).any():
            return None, None, None, False
        normals = np.column_stack([along_y, -along_x])
        return normals, (normals * points.T).sum(axis=1, keepdims=True), "Rpositive", True

    def as_keys(self) -> dict[str, Any]:
        """The `shape` in a world file that gives its first part."""
        _, points, radius = self.parts[0]
        if radius:
            return {"name": self.name, "radius": radius, "center": points[:, 0]}
        return {
            "name": "linestring" if self.name == "linestring" else "polygon",
            "vertices": points.T,
        }

    def as_shapely(self, state: Floats) -> Any:
        import shapely

        pieces = []
        for form, points, radius in self._placed(state):
            if form == "disc":
                pieces.append(shapely.Point(points[:, 0]).buffer(radius))
            elif form == "polygon":
                pieces.append(shapely.Polygon(points.T))
            else:
                pieces.append(shapely.LineString(points.T))
        return pieces[0] if len(pieces) == 1 else shapely.union_all(pieces)


def cells_as_shapely(cells: Any, extent: tuple[float, float, float, float]) -> Any:
    import shapely

    x0, y0, x1, y1 = extent
    xs = np.linspace(x0, x1, cells.shape[1] + 1)
    ys = np.linspace(y0, y1, cells.shape[0] + 1)
    # In each row, the changes between free and occupied begin and end a run of cells in turn.
    rows, edges = np.nonzero(np.diff(cells != 0, axis=1, prepend=False, append=False))
    runs = shapely.box(xs[edges[::2]], ys[rows[::2]], xs[edges[1::2]], ys[rows[::2] + 1])
    return shapely.union_all(runs)
