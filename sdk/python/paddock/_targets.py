"""The rows of the built-in controllers' target channels, in which NaN stands for no wish."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ._core import Error
from .values import Floats, as_floats, as_vector

JointValues = ArrayLike | Mapping[str, float]  # one for each joint, or some by their names
JointTable = ArrayLike | Mapping[str, ArrayLike]  # a row for each time, or some joints' columns


def without_infinity(values: Floats, what: str) -> Floats:
    if np.isinf(values).any():
        raise Error(f"{what} must not be infinite")
    return values


def finite_vector(values: ArrayLike, what: str, size: int | None = None) -> Floats:
    vector = as_vector(values, what, size)
    if not np.isfinite(vector).all():
        raise Error(f"{what} must be finite")
    return vector


def place_of(name: str, joints: Sequence[str]) -> int:
    if name not in joints:
        raise Error(f"{name!r} is none of the controlled joints, which are: {', '.join(joints)}")
    return joints.index(name)


def finger_end(name: str, ends: Floats | None) -> float:
    """`ends` is the channel gripper_ends."""
    names = ("open", "closed")
    if name not in names:
        raise Error(f"a gripper takes 'open', 'closed' or a position, not {name!r}")
    if ends is None or np.isnan(ends).any():
        raise Error("this gripper doesn't know which end is open; give it the key 'open'")
    return float(ends[names.index(name)])


def _joint_table(given: JointTable, joints: Sequence[str], points: int, what: str) -> Floats:
    if isinstance(given, Mapping):
        table = np.full((points, len(joints)), np.nan)
        for name, column in given.items():
            table[:, place_of(name, joints)] = as_vector(column, f"the {what} of {name!r}", points)
    else:
        table = as_floats(given, f"a trajectory's {what}")
    if table.shape != (points, len(joints)):
        raise Error(f"these {what} take the shape {(points, len(joints))}, not {table.shape}")
    return without_infinity(table, f"a trajectory's {what}")


def trajectory_row(
    width: int,
    joints: Sequence[str],
    times: ArrayLike,
    positions: JointTable,
    velocities: JointTable | None,
) -> Floats:
    """Each point is a time, the positions and the velocities, as paddock/controller_channels.hpp
    lays them out."""
    moments = finite_vector(times, "a trajectory's times")
    if len(moments) == 0 or moments[0] < 0 or (np.diff(moments) <= 0).any():
        raise Error("a trajectory has one time or more, which rise from 0 or later")
    places = _joint_table(positions, joints, len(moments), "positions")
    if (np.isnan(places) != np.isnan(places[0])).any():
        raise Error("a joint that takes part in a trajectory needs a position at every time")
    given_rates = {} if velocities is None else velocities
    rates = _joint_table(given_rates, joints, len(moments), "velocities")
    points = np.column_stack([moments, places, rates])
    if points.size > width:
        most = width // points.shape[1]
        raise Error(f"the controller has room for {most} points, not {len(points)}; see max_points")
    return np.concatenate([points.ravel(), np.full(width - points.size, np.nan)])


def _quaternion_from(roll: float, pitch: float, yaw: float) -> list[float]:
    """Of Rz(yaw) Ry(pitch) Rx(roll), as w, x, y and z."""
    cr, cp, cy = (math.cos(angle / 2) for angle in (roll, pitch, yaw))
    sr, sp, sy = (math.sin(angle / 2) for angle in (roll, pitch, yaw))
    return [
        cr * cp * cy + sr * sp * sy,
        sr * cp * cy - cr * sp * sy,
        cr * sp * cy + sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
    ]


def tool_row(pose: ArrayLike, rpy: ArrayLike | None) -> Floats:
    """A position and a quaternion."""
    numbers = finite_vector(pose, "a tool's target")
    position, quaternion = numbers[:3], numbers[3:]
    if len(position) != 3 or len(quaternion) not in (0, 4):
        raise Error(
            f"a tool's target is x, y, z and perhaps a quaternion, not {len(numbers)} numbers"
        )
    if len(quaternion) > 0:
        if rpy is not None:
            raise Error("a tool's target takes a quaternion or 'rpy', not both")
        if not quaternion.any():
            raise Error("a quaternion of zeros is no rotation")
        return np.concatenate([position, quaternion / np.linalg.norm(quaternion)])
    if rpy is None:
        return np.concatenate([position, np.full(4, np.nan)])
    return np.concatenate([position, _quaternion_from(*finite_vector(rpy, "'rpy'", 3))])
