"""Jump point search, whose paths are as short as A*'s."""

from .grid_planner import GridPlanner

JpsSuccessor = tuple[tuple[int, int, int, int], float]  # a cell, the way to it, and the cost


class JPSPlanner(GridPlanner):
    _plugin = "jps"
    _CELL_TEST = "is_collision"

    def calc_grid_index_from_xy(self, x: int, y: int) -> int:
        return int(x + y * self.x_width)

    def is_collision(self, x: float, y: float) -> bool:
        """Whether a cell at this point collides."""
        return self._square_collides(x, y, self.resolution)
