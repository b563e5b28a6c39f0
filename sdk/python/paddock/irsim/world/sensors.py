"""An object's sensors."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ... import _core
from ...drawing import SEGMENTS, Mark, Rgba, rgba
from ...values import Floats
from ..util.util import get_transform

if TYPE_CHECKING:
    from .object_base import ObjectBase


class Sensor:
    def __init__(
        self, carrier: "ObjectBase", slot: int, sensor_type: str, keys: dict[str, Any]
    ) -> None:
        self._carrier, self._slot, self._keys = carrier, slot, keys
        self.sensor_type = sensor_type

    def _optional(self, channel: str) -> Floats | None:
        return self._carrier._core.reading(channel, self._carrier._key, self._slot)

    def read(self, channel: str) -> Floats:
        if (values := self._optional(channel)) is None:
            raise _core.Error(f"the sensor {self.sensor_type!r} has no channel {channel!r}")
        return values


class Lidar2D(Sensor):
    def __init__(
        self, carrier: "ObjectBase", slot: int, sensor_type: str, keys: dict[str, Any]
    ) -> None:
        super().__init__(carrier, slot, sensor_type, keys)
        self.angle_list = self.read("angles")
        self.angle_range, self.range_min, self.range_max, *offset = self.read("view").tolist()
        self.offset = np.c_[offset]
        self.number = len(self.angle_list)
        self.angle_min, self.angle_max = float(self.angle_list[0]), float(self.angle_list[-1])
        self.angle_inc = self.angle_range / max(self.number - 1, 1)
        self.scan_time = keys.get("scan_time", 0.1)
        self.time_inc = self.angle_range / math.tau * self.scan_time / self.number
        self._is_fmcw = self._optional("radial_velocity") is not None
        self._has_velocity = self._optional("velocity_x") is not None
        self._constants = {
            "angle_min": self.angle_min,
            "angle_max": self.angle_max,
            "angle_increment": self.angle_inc,
            "time_increment": self.time_inc,
            "scan_time": self.scan_time,
            "range_min": self.range_min,
            "range_max": self.range_max,
            "intensities": None,
        }

    @property
    def range_data(self) -> Floats:
        return self.read("ranges")

    @property
    def velocity(self) -> Floats:
        if self._has_velocity:
            return np.array([self.read("velocity_x"), self.read("velocity_y")])
        return np.zeros((2, self.number))

    def get_scan(self) -> dict[str, Any]:
        scan: dict[str, Any] = self._constants.copy()
        scan["ranges"] = self.read("ranges")
        if self._is_fmcw:
            scan["radial_velocity"], scan["valid"] = (
                self.read("radial_velocity"),
                self.read("valid") != 0,
            )
        else:
            scan["velocity"] = self.velocity
        return scan

    def _ends(self) -> Floats:
        return self.range_data * np.array([np.cos(self.angle_list), np.sin(self.angle_list)])

    def get_points(self) -> Floats | None:
        """What it hits, as columns in its own frame."""
        hits = self.range_data < self.range_max - 0.02
        return self._ends()[:, hits] if hits.any() else None

    def get_offset(self) -> list[float]:
        return list(map(float, self.offset[:, 0]))

    @cached_property
    def _colors(self) -> list[Rgba]:
        style = {"color": "#CC3311", "alpha": 0.3, **self._keys, **(self._keys.get("plot") or {})}
        return [rgba(style["color"], style["alpha"])] * self.number

    def set_laser_color(
        self, laser_indices: ArrayLike, laser_color: Any = "cyan", alpha: float = 0.3
    ) -> None:
        for index in np.ravel(laser_indices).astype(int).tolist():
            if 0 <= index < self.number:
                self._colors[index] = rgba(laser_color, alpha)
        self._carrier._draw_itself("show_sensor")

    def _marks(self) -> list[Mark]:
        (shift, turn), (mount, mount_turn) = (
            get_transform(self._carrier.state),
            get_transform(self.offset),
        )
        origin = turn @ mount + shift
        ends = (turn @ mount_turn @ self._ends() + origin).T
        beams = np.stack([np.broadcast_to(origin.T, ends.shape), ends], axis=1)
        return [
            Mark(SEGMENTS, beams[[own == color for own in self._colors]], line=color, width=0.7)
            for color in dict.fromkeys(self._colors)
        ]
