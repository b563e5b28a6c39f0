from typing import TYPE_CHECKING

import numpy as np

from ... import _core
from ...values import Floats

if TYPE_CHECKING:
    from ..env.env_base import EnvBase


class Map:
    """What the planners take: the world as it was when this was made."""

    def __init__(self, env: "EnvBase", resolution: float) -> None:
        if not 0 < resolution < np.inf:
            raise _core.Error(f"a map's resolution must be above 0, not {resolution}")
        self._core, self._random, self._display = env._core.clone(), env._random, env._display
        x0, y0, x1, y1 = self._core.extent()
        self.width, self.height, self.world_offset = x1 - x0, y1 - y0, (x0, y0)
        self.resolution = resolution
        self.obstacle_list = env.obstacle_list
        self.grid: Floats | None = None
        cells = self._core.grid().T != 0
        if cells.size == 0:
            return
        for axis, side in enumerate((self.width, self.height)):
            given = cells.shape[axis]
            count = min(max(round(side / resolution), 1), given)
            cells = np.maximum.reduceat(cells, np.arange(count) * given // count, axis)
        self.grid = 100.0 * cells
