"""A* on a grid with eight neighbours."""

import math
from functools import cached_property

from .grid_planner import GridPlanner
from .planner import GraphNode, trace_back

_MOVES = ((1, 0), (0, 1), (-1, 0), (0, -1), (-1, -1), (-1, 1), (1, -1), (1, 1))


class AStarPlanner(GridPlanner):
    Node = GraphNode

    _plugin = "astar"
    _CELL_TEST = "check_node"
    _STEPS = ("calc_heuristic", "verify_node", "get_motion_model", "calc_final_path")

    @cached_property
    def motion(self) -> list[list[float]]:
        return self.get_motion_model()

    @staticmethod
    def get_motion_model() -> list[list[float]]:
        """x, y and the length of each move, in cells."""
        return [[x, y, math.hypot(x, y)] for x, y in _MOVES]

    @staticmethod
    def calc_heuristic(n1: GraphNode, n2: GraphNode) -> float:
        return math.dist((n1.x, n1.y), (n2.x, n2.y))

    def calc_grid_index(self, node: GraphNode) -> int:
        return int(node.x - self.min_x + (node.y - self.min_y) * self.x_width)

    def calc_final_path(
        self, goal_node: GraphNode, closed_set: dict[int, GraphNode]
    ) -> tuple[list[float], list[float]]:
        xs, ys = zip(*map(self._position, trace_back(goal_node, closed_set)), strict=True)
        return list(xs), list(ys)

    def verify_node(self, node: GraphNode) -> bool:
        """Whether it is in the map, and free."""
        x, y = self._position(node)
        is_inside = self.origin_x <= x < self.max_x and self.origin_y <= y < self.max_y
        return is_inside and not self.check_node(x, y)

    def check_node(self, x: float, y: float) -> bool:
        """Whether a cell at this point collides."""
        return self._square_collides(x, y, self.resolution)

    def _position(self, node: GraphNode) -> tuple[float, float]:
        place = self.calc_grid_position
        return place(node.x, self.origin_x), place(node.y, self.origin_y)
