"""A random tree that rewires itself toward shorter paths."""

import math
from typing import Any

from ...world.map.grid_map import EnvGridMap
from .rrt import RRT, TreeNode

__all__ = ["RRT", "RRTStar", "TreeNode"]


class RRTStar(RRT):
    _plugin = "rrt_star"
    _STEPS = (*RRT._STEPS, "_find_near_nodes", "_choose_parent", "_rewire")

    def __init__(
        self,
        env_map: EnvGridMap,
        robot: Any,
        expand_dis: float = 1.5,
        path_resolution: float = 0.25,
        goal_sample_rate: float = 5,
        max_iter: int | None = None,
        connect_circle_dist: float = 0.5,
        search_until_max_iter: bool = False,
    ) -> None:
        super().__init__(env_map, robot, expand_dis, path_resolution, goal_sample_rate, max_iter)
        self.connect_circle_dist = connect_circle_dist
        self.search_until_max_iter = search_until_max_iter

    def _settings(self) -> dict[str, Any]:
        return {
            **super()._settings(),
            "connect_circle_dist": self.connect_circle_dist,
            "search_until_max_iter": bool(self.search_until_max_iter),
        }

    # For a subclass that grows `node_list` in a `planning` of its own

    def _find_near_nodes(self, x: float, y: float) -> list[int]:
        """Within a radius that shrinks as the tree grows (Karaman and Frazzoli, 2011)."""
        count = len(self.node_list) + 1
        radius = self.connect_circle_dist * math.sqrt(math.log(count) / count)
        return self._near_in_radius(x, y, min(radius, self.expand_dis))

    def _choose_parent(
        self,
        new_node: TreeNode,
        nearest_node: TreeNode,
        nearest_ind: int,
        cost_from_nearest: float,
        near_inds: list[int],
    ) -> tuple[TreeNode, float]:
        """The node through which the new one is reached most cheaply, and the edge's length."""
        others = (self.node_list[k] for k in near_inds if k != nearest_ind)
        offers = [(node, self.calc_distance_and_angle(node, new_node)[0]) for node in others]
        for node, length in sorted(offers, key=lambda offer: offer[0].cost + offer[1]):
            is_cheaper = node.cost + length < nearest_node.cost + cost_from_nearest
            if is_cheaper and self.is_collision(self.steer(node, new_node)):
                return node, length
        return nearest_node, cost_from_nearest

    def _rewire(self, new_node: TreeNode, near_inds: list[int]) -> None:
        """Hangs from the new node each of these that it brings nearer to the root."""
        for node in (self.node_list[k] for k in near_inds):
            length, _ = self.calc_distance_and_angle(new_node, node)
            is_cheaper = new_node.cost + length < node.cost
            if not is_cheaper:
                continue
            edge = self.steer(new_node, node)
            if self.is_collision(edge):
                self._change_node_parent(node, new_node, length)
                node.path_x, node.path_y = edge.path_x, edge.path_y
