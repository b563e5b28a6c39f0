"""IR-SIM's planner classes, on Paddock's planner plugins."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from paddock import Flag
from paddock.drawing import Form, Primitive, rgba
from paddock.values import Floats, as_pose

from ..world.map import Map
from ..world.object_base import ObjectBase

_NO_OBSTACLE = Flag.ROBOT | Flag.UNOBSTRUCTED  # IR-SIM also plans round obstacles that can move
_SEARCH_COLOR, _SEARCH_OPACITY, _SEARCH_WIDTH = "#56B4E9", 0.7, 0.6  # sky blue; in points
_SEED_LIMIT = 2**63  # the most that NumPy draws by default


@dataclass
class Node:
    x: float
    y: float
    cost: float = 0
    parent: "Node | None" = None


class _Planner:
    """One that searches a grid has the `spacing` of its cells, and the others grow a tree."""

    def __init__(
        self, env_map: Map, keys: dict[str, Any], radius: float = 0, spacing: float | None = None
    ) -> None:
        self._map, self._radius, self._spacing = env_map, radius, spacing
        self._keys = {key: value for key, value in keys.items() if value is not None}
        self.end = Node(0, 0, np.inf)
        self.node_list: list[Node] = []

    def planning(
        self, start_pose: ArrayLike, goal_pose: ArrayLike, show_animation: bool = True
    ) -> Floats | None:
        """Points as columns, from the goal to the start; None if there is no path."""
        start = as_pose(start_pose, "the start", 0)
        goal = as_pose(goal_pose, "the goal")[:2]
        poses, search = self._map._simulation.plan_for_disc(
            self._radius,
            start,
            goal,
            self._keys,
            skip=_NO_OBSTACLE,
            seed=int(self._map._random.integers(_SEED_LIMIT)),
            with_search=show_animation or self._spacing is None,
        )
        if show_animation:
            color = rgba(_SEARCH_COLOR, _SEARCH_OPACITY)
            steps = Primitive(Form.SEGMENTS, search, line=color, width=_SEARCH_WIDTH)
            self._map._display.draw("search", [steps])
        if self._spacing is None:
            self.node_list = _tree(start, search)
        if poses is None:
            self.end = Node(goal[0], goal[1], np.inf)
            return None
        points = poses[:, :2]
        length = sum(np.hypot(*np.diff(points, axis=0).T).tolist())
        self.end = Node(goal[0], goal[1], float(length))
        if self._spacing is not None:
            points = _point_for_each_cell(points, self._spacing)
        return points[::-1].T.copy()


def _point_for_each_cell(corners: Floats, spacing: float) -> Floats:
    """Scripts expect that of a path on a grid, and not only its corners."""
    cells = np.abs(np.diff(corners, axis=0)).max(axis=1) / spacing
    counts = np.maximum(cells, 1).round()
    legs = [
        np.linspace(a, b, int(count), endpoint=False)
        for a, b, count in zip(corners, corners[1:], counts, strict=False)
    ]
    return np.concatenate([*legs, corners[-1:]])


def _tree(start: list[float], edges: Floats) -> list[Node]:
    """Breadth first, from the start."""
    children: dict[tuple[float, ...], list[list[float]]] = {}
    for parent, child in edges.tolist():
        children.setdefault(tuple(parent), []).append(child)
    nodes = [Node(start[0], start[1])]
    visited = {(start[0], start[1])}
    for node in nodes:  # which grows meanwhile
        for x, y in children.get((node.x, node.y), []):
            if (x, y) not in visited:
                visited.add((x, y))
                nodes.append(Node(x, y, node.cost + float(np.hypot(x - node.x, y - node.y)), node))
    return nodes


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
