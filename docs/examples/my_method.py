import numpy as np

import paddock
from paddock.values import Floats, Ids


@paddock.fleet_behavior("ours")
def ours(world: paddock.WorldView, ids: Ids, *, width: float = 0.4) -> Floats:
    """Takes the free lane that points most nearly at the goal, and slows for what is ahead."""
    states, ranges = world.states(ids), world.scans(ids)[:, None, :]
    angles = world.readings("angles", ids)
    dx, dy = (world.goals(ids)[:, :2] - states[:, :2]).T
    bearing = np.angle(np.exp(1j * (np.arctan2(dy, dx) - states[:, 2])))
    apart = angles[:, None, :] - angles[:, :, None]  # of each beam from each lane
    is_in_lane = (np.abs(ranges * np.sin(apart)) < width) & (np.cos(apart) > 0)
    free = np.where(is_in_lane, ranges * np.cos(apart), np.inf).min(axis=2)
    is_blocked = free < np.minimum(1.2, np.hypot(dx, dy))[:, None]
    best = np.argmin(np.abs(angles - bearing[:, None]) + 10 * is_blocked, axis=1)
    turn = angles[np.arange(len(ids)), best]
    speed = np.clip(free[:, angles.shape[1] // 2] - 0.3, 0.1, 1) * np.cos(turn)
    return np.column_stack([speed, 3 * turn]) * ~world.arrived(ids)[:, None]
