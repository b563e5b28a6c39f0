"""The map that the planners take."""

import numpy as np

from paddock import Error
from paddock.values import Floats

from ..gui.display import Display
from .object_base import ObjectBase
from .scene import Scene

_OCCUPIED = 100.0  # a percentage, as in ROS's grids


class Map:
    """The world as it was when this was made."""

    def __init__(self, scene: Scene[ObjectBase], display: Display, resolution: float) -> None:
        if not 0 < resolution < np.inf:
            raise Error(f"a map's resolution must be above 0, not {resolution}")
        self._simulation = scene.world.clone()
        self._random, self._display = scene.random, display
        x0, y0, x1, y1 = self._simulation.extent
        self.width, self.height, self.world_offset = x1 - x0, y1 - y0, (x0, y0)
        self.resolution = resolution
        self.obstacle_list = [obj for obj in scene.objects.values() if obj.role == "obstacle"]
        self.grid: Floats | None = None
        cells = self._simulation.grid().T != 0
        if cells.size == 0:
            return
        # A coarser cell is occupied if any of the map's cells in it is.
        for axis, side in enumerate((self.width, self.height)):
            given = cells.shape[axis]
            count = min(max(round(side / resolution), 1), given)
            cells = np.maximum.reduceat(cells, np.arange(count) * given // count, axis)
        self.grid = _OCCUPIED * cells
