"""Reading and commanding the bodies of a world with 3D physics."""

from collections.abc import Callable, Mapping
from typing import Literal

from numpy.typing import ArrayLike

from . import _core, _targets
from ._core import Error, Request
from ._records import BodyInfo
from ._targets import JointTable, JointValues
from .values import Floats, Ids, Key, Keys, as_floats, as_vector, to_yaml


class WorldView3D:
    """The methods that need a world with 3D physics. `WorldView` and `World` inherit them.

    `WorldView` explains the arguments `key` and `objects`, and gives the units.
    """

    # `WorldView` provides these.
    _view: _core.View
    _ids: Callable[[Keys], Ids]

    # Reading

    def poses3d(self, objects: Keys = None, frame: str | None = None) -> Floats:
        """Returns the pose of each object in a 3D world, in the shape (n, 7).

        A row is the position x, y, z, followed by the quaternion w, x, y, z. It is the pose of the
        object's base, or of the site or link that `frame` names.
        """
        return self._view.poses3d(self._ids(objects), frame)

    def twists3d(self, objects: Keys = None, frame: str | None = None) -> Floats:
        """Returns the velocity of each object in a 3D world, in the shape (n, 6).

        A row is the linear velocity in m/s, followed by the angular velocity in rad/s. Both are
        along the world's axes. They describe the object's base, or the site or link that `frame`
        names.
        """
        return self._view.twists3d(self._ids(objects), frame)

    def joint_positions(self, objects: Keys = None) -> Floats:
        """Returns each object's joint positions in rad or m, in the shape (n, joints).

        The columns are in the order of `body(key).joints`. If an object has fewer joints than the
        others, its row is padded with NaN.
        """
        return self._view.joint_rows("position", self._ids(objects))

    def joint_velocities(self, objects: Keys = None) -> Floats:
        """Returns each object's joint velocities in rad/s or m/s, in the shape (n, joints).

        The columns are the same as those of `joint_positions`.
        """
        return self._view.joint_rows("velocity", self._ids(objects))

    def joint_efforts(self, objects: Keys = None) -> Floats:
        """Returns the torque in N m or the force in N that the actuators apply to each joint.

        The result has the shape (n, joints), with the same columns as `joint_positions`.
        """
        return self._view.joint_rows("effort", self._ids(objects))

    def body(self, key: Key) -> BodyInfo:
        """Returns the joints, joint limits, actuators and frames of an object in a 3D world."""
        joints, low, high, home, controlled, actuators, frames = self._view.body_info(key)
        return BodyInfo(joints, low, high, home, [joints[k] for k in controlled], actuators, frames)

    # Targets, which hold from the next step on

    def _waiting_target(self, channel: str, key: Key, holder: str) -> Floats:
        row = self._view.target_row(channel, key)
        if row is None:
            raise Error(f"{self._view.name(key)!r} is not {holder}")
        return row

    def _write_target(self, channel: str, key: Key, row: Floats) -> None:
        self._view.post(Request.write, key, row.tolist(), channel)

    def _write_joints(self, channel: str, key: Key, values: JointValues) -> None:
        row = self._waiting_target(channel, key, "a robot with a joints controller")
        if isinstance(values, Mapping):
            joints = self.body(key).controlled_joints
            places = [_targets.place_of(name, joints) for name in values]
            row[places] = as_floats(list(values.values()), "the joints' values")
        else:
            row = as_vector(values, f"the channel {channel!r}", len(row))
        self._write_target(channel, key, _targets.without_infinity(row, "the joints' values"))

    def _write_number(self, channel: str, key: Key, value: float, holder: str) -> None:
        self._waiting_target(channel, key, holder)
        self._write_target(
            channel, key, _targets.finite_vector(value, f"the channel {channel!r}", 1)
        )

    def set_joint_targets(self, key: Key, positions: JointValues) -> None:
        """Sets the positions, in rad or m, to which a robot's `joints` controller moves.

        `positions` has one number for each of `body(key).controlled_joints`, or is a dict from some
        joint names to numbers. A joint that is left out or given NaN keeps its target. The targets
        apply from the next step on.
        """
        self._write_joints("joint_targets", key, positions)

    def set_joint_velocities(self, key: Key, velocities: JointValues) -> None:
        """Sets the velocities, in rad/s or m/s, at which a robot's joint targets move.

        `velocities` has one number for each of `body(key).controlled_joints`, or is a dict from
        some joint names to numbers. The velocities expire after the `velocity_timeout` of the
        robot's `joints` controller.
        """
        self._write_joints("joint_velocities", key, velocities)

    def set_trajectory(
        self,
        key: Key,
        times: ArrayLike,
        positions: JointTable,
        velocities: JointTable | None = None,
    ) -> None:
        """Gives a robot's `joints` controller a trajectory to follow.

        `times` is in seconds from now, and must increase. `positions` and `velocities` have the
        shape (times, controlled joints). Each may also be a dict that maps some joint names to one
        value per time.
        """
        width = len(
            self._waiting_target("joint_trajectory", key, "a robot with a joints controller")
        )
        joints = self.body(key).controlled_joints
        row = _targets.trajectory_row(width, joints, times, positions, velocities)
        self._write_target("joint_trajectory", key, row)

    def set_tool_target(self, key: Key, pose: ArrayLike, rpy: ArrayLike | None = None) -> None:
        """Sets the pose to which a robot's `cartesian` controller moves its tool.

        `pose` is x, y and z in the world frame, optionally followed by the quaternion w, x, y, z.
        Instead of the quaternion, you can give roll, pitch and yaw as `rpy`. If you give neither,
        the tool keeps its orientation.
        """
        self._waiting_target("cartesian_target", key, "a robot with a cartesian controller")
        self._write_target("cartesian_target", key, _targets.tool_row(pose, rpy))

    def set_gripper(self, key: Key, position: float | Literal["open", "closed"]) -> None:
        """Sets the target of a robot's gripper: "open", "closed" or a finger joint position.

        Read the channel `gripper_status` to see the outcome.
        """
        holder = "a robot with a gripper controller"
        if isinstance(position, str):
            self._waiting_target("gripper_target", key, holder)
            position = _targets.finger_end(position, self._view.reading("gripper_ends", key))
        self._write_number("gripper_target", key, position, holder)

    def set_belt_speed(self, key: Key, speed: float) -> None:
        """Sets the speed of a conveyor belt in a 3D world, in m/s."""
        is_conveyor, _, _ = self._view.prop_keys(key)
        if not is_conveyor:
            raise Error(f"{self._view.name(key)!r} is not a conveyor")
        self._write_number("belt_speed", key, speed, "in a 3D world")

    def set_door(self, key: Key, open: float) -> None:
        """Sets how far a door in a 3D world should open, from 0 (shut) to 1 (fully open).

        Read the channel `door_position` to see how far the door has moved.
        """
        _, is_door, _ = self._view.prop_keys(key)
        if not is_door:
            raise Error(f"{self._view.name(key)!r} is not a door")
        if not 0 <= open <= 1:
            raise Error(f"a door is open from 0 to 1, not {open}")
        self._write_number("door_open", key, open, "in a 3D world")

    # Faults

    def set_fault(self, key: Key, name: str, active: bool = True) -> None:
        """Turns a fault on or off. `name` is the name of an entry in the object's `faults`."""
        _, _, names = self._view.prop_keys(key)
        if name not in names:
            known = ", ".join(names) or "none"
            raise Error(f"{self._view.name(key)!r} has no fault {name!r}; it has {known}")
        changes = {f"faults.{k}.active": active for k, own in enumerate(names) if own == name}
        self._view.post(Request.set, key, text=to_yaml(changes))
