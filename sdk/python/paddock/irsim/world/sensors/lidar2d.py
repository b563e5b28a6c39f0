"""A scanning range finder."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from paddock.values import Floats, as_pose

from ...lib.algorithm.ray_casting_2d import cast_rays
from ...util.random import rng
from ...util.util import get_transform
from ..sensor_drawing import SensorDrawing
from .sensor import Sensor, Setting, measured

_MISS_MARGIN = 0.02  # m; IR-SIM takes a range this near to `range_max` as a miss


class Lidar2D(Sensor, SensorDrawing):
    sensor_type = "lidar2d"
    range_min, range_max = Setting(0.0), Setting(10.0)
    angle_range, number, scan_time = Setting(math.pi), Setting(100), Setting(0.1)
    noise, std, has_velocity = Setting(False), Setting(0.2), Setting(False)
    angle_std = 0.02  # which IR-SIM doesn't use either

    def __init__(
        self,
        state: Floats | None = None,
        obj_id: int = 0,
        range_min: float = 0,
        range_max: float = 10,
        angle_range: float = math.pi,
        number: int = 100,
        scan_time: float = 0.1,
        noise: bool = False,
        std: float = 0.2,
        angle_std: float = 0.02,
        offset: ArrayLike | None = None,
        alpha: float = 0.3,
        has_velocity: bool = False,
        **kwargs: Any,
    ) -> None:
        """One that is made by hand measures when its `step` is called."""
        self.obj_id, self.angle_std = obj_id, angle_std
        self._keys = {
            **kwargs,
            "range_min": range_min,
            "range_max": range_max,
            "angle_range": angle_range,
            "number": number,
            "scan_time": scan_time,
            "noise": noise,
            "std": std,
            "offset": (0, 0, 0) if offset is None else offset,
            "alpha": alpha,
            "has_velocity": has_velocity,
        }
        self._own_readings = {"state": np.zeros((3, 1)) if state is None else state}
        self._describe()

    def _describe(self) -> None:
        keys = self._keys
        if self._slot is None:
            keys["angle_range"] = min(self.angle_range, math.tau)
            half = self.angle_range / 2 if self.number > 1 else 0
            self.angle_list = np.linspace(-half, half, self.number)
            self._own_readings = {"state": self.state}
        else:
            self.angle_list = self.read("angles")
            view = self.read("view").tolist()
            keys["angle_range"], keys["range_min"], keys["range_max"], *keys["offset"] = view
            keys["number"] = len(self.angle_list)
        self._beam_count = self.number
        self._tells_velocity = self._reading("velocity_x") is not None
        self.angle_min, self.angle_max = float(self.angle_list[0]), float(self.angle_list[-1])
        self.angle_inc = self.angle_range / max(self.number - 1, 1)
        self.time_inc = self.angle_range / math.tau * self.scan_time / self.number
        self._constants: dict[str, Any] = {
            "angle_min": self.angle_min,
            "angle_max": self.angle_max,
            "angle_increment": self.angle_inc,
            "time_increment": self.time_inc,
            "scan_time": self.scan_time,
            "range_min": self.range_min,
            "range_max": self.range_max,
            "intensities": None,
        }

    # Where it is

    @property
    def offset(self) -> Floats:
        return np.c_[as_pose(self._keys["offset"], "an offset", 0)]

    @offset.setter
    def offset(self, offset: ArrayLike) -> None:
        self._change("offset", offset)

    origin_state = offset

    def get_offset(self) -> list[float]:
        return self.offset[:, 0].tolist()

    @property
    def state(self) -> Floats:
        """That of what carries it."""
        given = self._held("state")
        return self.parent.state[:3] if given is None else given

    _state = state

    @property
    def lidar_origin(self) -> Floats:
        shift, turn = get_transform(self.state)
        heading = as_pose(self.state, "a state", 0)[2] + self.offset[2, 0]
        return np.vstack([shift + turn @ self.offset[:2], math.remainder(heading, math.tau)])

    def _beams(self, lengths: ArrayLike) -> Any:
        import shapely

        return shapely.multilinestrings(shapely.linestrings(self._segments(lengths)))

    @property
    def _geometry(self) -> Any:
        """The beams as Shapely's lines."""
        return self._beams(self.range_data)

    # What it has measured

    @measured
    def range_data(self) -> Floats:
        ranges = self._reading("ranges")
        return np.full(self.number, float(self.range_max)) if ranges is None else ranges

    @measured
    def velocity(self) -> Floats:
        if self._tells_velocity:
            return np.array([self.read("velocity_x"), self.read("velocity_y")])
        return np.zeros((2, self._beam_count))

    def get_scan(self) -> dict[str, Any]:
        scan = self._constants.copy()
        slot, parent = self._slot, self.parent
        if slot is None or self._tells_velocity or parent._scene.readings:
            scan["ranges"], scan["velocity"] = self.range_data, self.velocity
        else:  # the same, by the shortest way, as training loops ask in every step
            scan["ranges"] = parent._scene.world.reading("ranges", parent._key, slot)
            scan["velocity"] = np.zeros((2, self._beam_count))
        return scan

    def get_points(self) -> Floats | None:
        return self.scan_to_pointcloud()

    def scan_to_pointcloud(self) -> Floats | None:
        """What it hits, as columns in its own frame."""
        ranges = np.asarray(self.range_data)
        hits = ranges < self.range_max - _MISS_MARGIN
        angles = self.angle_list[hits]
        return ranges[hits] * np.array([np.cos(angles), np.sin(angles)]) if hits.any() else None

    # Measuring from anywhere

    def step(self, state: Floats) -> None:
        """Measures as if its carrier were at `state`."""
        if self._slot is not None:
            scene = self.parent._scene
            scene.sync()
            scene.readings = {k: v for k, v in scene.readings.items() if k[0] is not self}
            if np.array_equal(np.ravel(state)[:3], self.parent.state[:3, 0]):
                return
        self._hold("state", state)
        self._take_hits(*self._cast())

    def calculate_range(self) -> None:
        self.step(self.state)

    def calculate_range_vel(self, intersect_index: Any = None) -> None:
        """Each scan finds for itself what its beams hit."""
        self.step(self.state)

    def _cast(self) -> tuple[Floats, list[Any]]:
        """Each beam's range, and the object that it hits or None."""
        objects = self._env_param.objects
        scene = getattr(objects[0], "_scene", None) if objects else None
        if scene is not None and all(getattr(obj, "_scene", None) is scene for obj in objects):
            scene.sync()
            poses = self.lidar_origin.T + np.outer(self.angle_list, (0, 0, 1))
            own = next((obj._key for obj in objects if obj.id == self.obj_id), None)
            ranges, keys = scene.world.cast_rays(poses, self.range_max, own)
            return ranges, [scene.objects.get(key) for key in keys.tolist()]
        seen = [o for o in objects if o._id != self.obj_id and o._geometry_valid]
        seen = [obj for obj in seen if not obj.unobstructed]
        ranges, places, *_ = cast_rays(self._beams(self.range_max), seen, self.range_max)
        return ranges, [seen[place] if place >= 0 else None for place in places]

    def _with_noise(self, ranges: Floats, hit: list[Any]) -> Floats:
        if not self.noise:
            return ranges
        return ranges + rng.normal(0, self.std, self.number) * [obj is not None for obj in hit]

    def _velocities_of(self, hit: list[Any]) -> Floats:
        return np.transpose([(0.0, 0.0) if o is None else np.resize(o.velocity_xy, 2) for o in hit])

    def _take_hits(self, ranges: Floats, hit: list[Any]) -> None:
        self.range_data = np.clip(self._with_noise(ranges, hit), self.range_min, self.range_max)
        if self.has_velocity:
            self.velocity = self._velocities_of(hit)
