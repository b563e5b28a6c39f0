"""What the planners that search a grid share."""

from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from paddock import World
from paddock.values import Floats

from ...world.map.grid_map import EnvGridMap
from .planner import Planner
from .planning_world import extent_of


class GridPlanner(Planner):
    """It plans for a point, as IR-SIM's do, unless it is given a `robot_radius`."""

    _CELL_TEST: ClassVar[str]  # the method that tells whether the cell at x and y is blocked

    def __init__(
        self, env_map: EnvGridMap, resolution: float | None = None, robot_radius: float = 0
    ) -> None:
        super().__init__(env_map)
        self.origin_x, self.origin_y, self.max_x, self.max_y = extent_of(env_map)
        self.min_x = self.min_y = 0  # cells
        self.robot_radius = robot_radius
        width, height = self.max_x - self.origin_x, self.max_y - self.origin_y
        if resolution is None and env_map.grid is not None:
            self.x_width, self.y_width = env_map.grid.shape
            self.resolution: float = width / self.x_width
        else:
            self.resolution = resolution or env_map.resolution
            self.x_width = round(width / self.resolution)
            self.y_width = round(height / self.resolution)

    def calc_grid_position(self, index: int, min_position: float) -> float:
        return min_position + index * self.resolution

    def calc_xy_index(self, position: float, min_pos: float) -> int:
        return round((position - min_pos) / self.resolution)

    def _world(self) -> World:
        if self._is_replaced(self._CELL_TEST):
            return self._planning_world.of_test(getattr(self, self._CELL_TEST), self.resolution)
        return super()._world()

    def planning(
        self, start_pose: ArrayLike, goal_pose: ArrayLike, show_animation: bool = True
    ) -> Floats | None:
        """Points as columns, from the goal to the start; None if there is no path."""
        # IR-SIM's paths keep half a cell clear. These give that up only where they have to.
        radii = [self.robot_radius] if self.robot_radius else [self.resolution / 2, 0]
        keys = {"resolution": self.resolution}
        corners, search = self._plan(start_pose, goal_pose, radii, keys, with_search=show_animation)
        if show_animation:
            self._show(search)
        if corners is None:
            return None
        return _point_for_each_cell(corners, self.resolution)[::-1].T.copy()


def _point_for_each_cell(corners: Floats, spacing: float) -> Floats:
    """Scripts expect that of a path on a grid, and not only its corners."""
    cells = np.abs(np.diff(corners, axis=0)).max(axis=1) / spacing
    counts = np.maximum(cells, 1).round()
    legs = [
        np.linspace(a, b, int(count), endpoint=False)
        for a, b, count in zip(corners, corners[1:], counts, strict=False)
    ]
    return np.concatenate([*legs, corners[-1:]])
