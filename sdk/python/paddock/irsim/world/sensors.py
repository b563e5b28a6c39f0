"""An object's sensors."""

import math
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from paddock import Error, World
from paddock.drawing import Form, Primitive, Rgba, rgba
from paddock.values import Floats

from ..util.util import get_transform

_SCAN_TIME = 0.1  # s, IR-SIM's default
_MISS_MARGIN = 0.02  # m; IR-SIM takes a range this near to `range_max` as a miss
_BEAM_STYLE = {"color": "#CC3311", "alpha": 0.3}  # as the engine draws a beam
_BEAM_WIDTH = 0.7  # in points


class Carrier(Protocol):
    """What a sensor needs of its object, which may later be added to another world."""

    _simulation: World
    _key: int

    @property
    def state(self) -> Floats: ...

    def _take_over_drawing(self, plot_key: str) -> None: ...


class Sensor:
    def __init__(self, carrier: Carrier, slot: int, sensor_type: str, keys: dict[str, Any]) -> None:
        self._carrier, self._slot, self._keys = carrier, slot, keys
        self.sensor_type = sensor_type

    def _has(self, channel: str) -> bool:
        carrier = self._carrier
        return carrier._simulation.reading(channel, carrier._key, self._slot) is not None

    def read(self, channel: str) -> Floats:
        carrier = self._carrier
        values = carrier._simulation.reading(channel, carrier._key, self._slot)
        if values is None:
            raise Error(f"the sensor {self.sensor_type!r} has no channel {channel!r}")
        return values


class Lidar2D(Sensor):
    def __init__(self, carrier: Carrier, slot: int, sensor_type: str, keys: dict[str, Any]) -> None:
        super().__init__(carrier, slot, sensor_type, keys)
        self.angle_list = self.read("angles")
        self.angle_range, self.range_min, self.range_max, *offset = self.read("view").tolist()
        self.offset = np.c_[offset]
        self.number = len(self.angle_list)
        self.angle_min, self.angle_max = float(self.angle_list[0]), float(self.angle_list[-1])
        self.angle_inc = self.angle_range / max(self.number - 1, 1)
        self.scan_time = keys.get("scan_time", _SCAN_TIME)
        self.time_inc = self.angle_range / math.tau * self.scan_time / self.number
        self._is_fmcw = self._has("radial_velocity")
        self._has_velocity = self._has("velocity_x")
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
            scan["radial_velocity"] = self.read("radial_velocity")
            scan["valid"] = self.read("valid") != 0
        else:
            scan["velocity"] = self.velocity
        return scan

    def _ends(self) -> Floats:
        return self.range_data * np.array([np.cos(self.angle_list), np.sin(self.angle_list)])

    def get_points(self) -> Floats | None:
        """What it hits, as columns in its own frame."""
        hits = self.range_data < self.range_max - _MISS_MARGIN
        return self._ends()[:, hits] if hits.any() else None

    def get_offset(self) -> list[float]:
        return list(map(float, self.offset[:, 0]))

    @cached_property
    def _colors(self) -> list[Rgba]:
        style = {**_BEAM_STYLE, **self._keys, **(self._keys.get("plot") or {})}
        return [rgba(style["color"], style["alpha"])] * self.number

    def set_laser_color(
        self, laser_indices: ArrayLike, laser_color: Any = "cyan", alpha: float = 0.3
    ) -> None:
        for index in np.ravel(laser_indices).astype(int).tolist():
            if 0 <= index < self.number:
                self._colors[index] = rgba(laser_color, alpha)
        self._carrier._take_over_drawing("show_sensor")

    def _primitives(self) -> list[Primitive]:
        shift, turn = get_transform(self._carrier.state)
        mount, mount_turn = get_transform(self.offset)
        origin = turn @ mount + shift
        ends = (turn @ mount_turn @ self._ends() + origin).T
        beams = np.stack([np.broadcast_to(origin.T, ends.shape), ends], axis=1)
        primitives = []
        for color in dict.fromkeys(self._colors):
            alike = beams[[beam_color == color for beam_color in self._colors]]
            primitives.append(Primitive(Form.SEGMENTS, alike, line=color, width=_BEAM_WIDTH))
        return primitives
