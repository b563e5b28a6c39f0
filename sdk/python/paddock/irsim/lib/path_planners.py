"""IR-SIM's planner classes, on Paddock's planner plugins."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ... import values as v
from ...drawing import SEGMENTS, Mark, rgba
from ..world.map import Map
from ..world.object_base import ObjectBase


@dataclass
class Node:
    x: float
    y: float
    cost: float = 0
    parent: "Node | None" = None


class _Planner:
    def __init__(
        self, env_map: Map, keys: dict[str, Any], radius: float = 0, spacing: float | None = None
    ) -> None:
        self._map, self._radius, self._spacing = env_map, radius, spacing
        self._setting = v.to_yaml({key: value for key, value in keys.items() if value is not None})
        self.end = Node(0, 0, np.inf)
        self.node_list: list[Node] = []

    def planning(
        self, start_pose: ArrayLike, goal_pose: ArrayLike, show_animation: bool = True
    ) -> v.Floats | None:
        """Points as columns, from the goal to the start; None if there is no path."""
        start, goal = (
            v.pose(start_pose, "the start", 0),
            [*v.pose(goal_pose, "the goal")[:2], np.nan],
        )
        seed = int(self._map._random.integers(2**63))
        skip = v.ROBOT | v.UNOBSTRUCTED
        with_search = show_animation or self._spacing is None
        poses, tried = self._map._core.plan(
            self._setting, None, self._radius, start, goal, skip, seed, with_search
        )
        if show_animation:
            self._map._display.keep(
                "search", [Mark(SEGMENTS, tried, line=rgba("#56B4E9", 0.7), width=0.6)]
            )
        if self._spacing is None:
            self.node_list = _tree(start, tried)
        points = poses[:, :2]
        along = np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])
        self.end = Node(goal[0], goal[1], float(along[-1]) if len(points) else np.inf)
        if len(points) == 0:
            return None
        if self._spacing is not None:  # scripts expect a point for each cell, and not only corners
            pieces = np.maximum(
                np.abs(np.diff(points, axis=0)).max(axis=1) / self._spacing, 1
            ).round()
            stops = [
                np.linspace(a, b, int(n), endpoint=False)
                for a, b, n in zip(points, points[1:], pieces, strict=False)
            ]
            points = np.concatenate([*stops, points[-1:]])
        return points[::-1].T.copy()


def _tree(start: list[float], edges: v.Floats) -> list[Node]:
    nodes = {(start[0], start[1]): Node(start[0], start[1])}
    children: dict[tuple[float, ...], list[list[float]]] = {}
    for parent, child in edges.tolist():
        children.setdefault(tuple(parent), []).append(child)
    for node in (found := list(nodes.values())):
        for x, y in children.get((node.x, node.y), []):
            if (x, y) not in nodes:
                nodes[x, y] = Node(x, y, node.cost + float(np.hypot(x - node.x, y - node.y)), node)
                found.append(nodes[x, y])
    return found


class AStarPlanner(_Planner):
    """It plans for a point, as IR-SIM's does, unless it is given a `robot_radius`."""

    _plugin = "astar"

    def __init__(
        self, env_map: Map, resolution: float | None = None, robot_radius: float = 0
    ) -> None:
        cell = resolution or env_map.resolution
        super().__init__(env_map, {"name": self._plugin, "resolution": cell}, robot_radius, cell)


class JPSPlanner(AStarPlanner):
    _plugin = "jps"


class PRMPlanner(_Planner):
    def __init__(
        self,
        env_map: Map,
        robot_radius: float,
        n_sample: int | None = None,
        n_knn: int = 10,
        max_edge_len: float = 30,
    ) -> None:
        keys = {"n_sample": n_sample, "n_knn": n_knn, "max_edge_len": max_edge_len}
        super().__init__(env_map, {"name": "prm", "shorten": False, **keys}, robot_radius)


class RRT(_Planner):
    _plugin = "rrt"

    def __init__(
        self,
        env_map: Map,
        robot: ObjectBase,
        expand_dis: float | None = None,
        path_resolution: float | None = None,
        goal_sample_rate: float | None = None,
        max_iter: int | None = None,
        connect_circle_dist: float | None = None,
        search_until_max_iter: bool | None = None,
    ) -> None:
        if path_resolution is not None:
            env_map._display.warn("'path_resolution' has no effect, as whole edges are tested")
        keys = {
            "name": self._plugin,
            "shorten": False,
            "expand_dis": expand_dis,
            "goal_sample_rate": goal_sample_rate,
            "max_iter": max_iter,
            "connect_circle_dist": connect_circle_dist,
            "search_until_max_iter": search_until_max_iter,
        }
        super().__init__(env_map, keys, robot._outline.reach)


class RRTStar(RRT):
    _plugin = "rrt_star"


class InformedRRTStar(RRT):
    _plugin = "informed_rrt_star"
