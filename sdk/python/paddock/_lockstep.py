"""Calls a sensor or a fleet behavior once for all worlds of a batch, with a row for each object.

That suits a function which reads only arrays of its own objects, and works out each row from the
same row of those. A trial in one world shows what it reads. Each call is then checked against the
function's answer for one world alone, and one that differs goes back to a call for each world.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._adapters import Adapter, list_calls
from ._world import World, WorldWarning
from .values import Floats, Ids

_Probe = tuple[str, str, float]  # a method of the view, its text, and its number
_ROUNDING = 1e-5  # a product of matrices rounds in another way if it has more rows


class _NeedsItsWorldError(Exception):
    """The plugin has asked for more than the arrays of its own objects."""


class _ArrayView:
    """Stands in for a `_core.View`, and has `answer` for each call that asks about all of `ids`."""

    def __init__(
        self, ids: Ids, answer: Callable[[_Probe], Any], constants: dict[Any, Any]
    ) -> None:
        self._ids, self._answer, self._of_all_worlds = ids, answer, constants

    def _ask(self, ids: Ids, probe: _Probe) -> Any:
        if not np.array_equal(ids, self._ids):
            raise _NeedsItsWorldError
        return self._answer(probe)

    def rows(self, name: str, ids: Ids) -> Any:
        return self._ask(ids, ("rows", name, 0))

    def readings(self, name: str, ids: Ids, slot: int | None) -> Any:
        return self._ask(ids, ("readings", name, -1 if slot is None else slot))

    def have_flag(self, ids: Ids, flags: int) -> Any:
        return self._ask(ids, ("have_flag", "", int(flags))) != 0

    def clearances(self, ids: Ids, limit: float) -> Any:
        return self._ask(ids, ("clearances", "", limit))

    def __getattr__(self, name: str) -> Any:
        if name not in self._of_all_worlds:
            raise _NeedsItsWorldError
        return lambda: self._of_all_worlds[name]


def _read(view: _core.View, ids: Ids, probe: _Probe) -> NDArray[Any]:
    method, name, number = probe
    if method == "rows":
        return view.rows(name, ids)
    if method == "readings":
        return view.readings(name, ids, None if number < 0 else int(number))
    if method == "have_flag":
        return view.have_flag(ids, int(number)).astype(np.float64)
    return view.clearances(ids, number)


@dataclass
class _Call:
    """One plugin with one set of keys, as the trial has found it."""

    adapter: Adapter
    ids: Ids
    command_size: int  # 0 for a sensor
    samples: dict[_Probe, NDArray[Any]] = field(default_factory=dict)

    def run(self, view: Any, ids: Ids) -> list[Floats]:
        if self.command_size == 0:
            return self.adapter.sense(view, ids, 0)
        return [self.adapter.decide(view, ids, self.command_size, 0, 0)]

    def find_probes(self, world: World, constants: dict[str, Any]) -> bool:
        """Gives whether it could be called for many worlds."""

        def answer(probe: _Probe) -> NDArray[Any]:
            self.samples[probe] = _read(world._core, self.ids, probe)
            return self.samples[probe].copy()

        if not self.adapter.may_be_batched:
            return False
        try:
            self.run(_ArrayView(self.ids, answer, constants), self.ids)
        except Exception:
            return False
        return True


class _Stage:
    def __init__(self, call: _Call, count: int, constants: dict[str, Any]) -> None:
        self.call, self.constants = call, constants
        rows = count * len(call.ids)
        self.inputs = {
            probe: np.zeros((rows, *sample.shape[1:]), sample.dtype)
            for probe, sample in call.samples.items()
        }
        widths = [("", call.command_size)] if call.command_size else call.adapter.channels
        self.results = [(name, np.zeros((rows, width))) for name, width in widths]
        self.marks = np.zeros(count, np.uint8)
        probes = [(*probe, array) for probe, array in self.inputs.items()]
        self.core = _core.Stage(
            call.adapter.settings, call.ids.tolist(), probes, self.results, self.marks
        )
        self.calls = 0

    def rows_of(self, worlds: Ids) -> Ids | slice:
        size = len(self.call.ids)
        if len(worlds) == len(self.marks):
            return slice(None)
        return (worlds[:, None] * size + np.arange(size)).ravel()

    def evaluate(self, worlds: Ids) -> list[Floats]:
        rows, ids = self.rows_of(worlds), np.tile(self.call.ids, len(worlds))

        def answer(probe: _Probe) -> NDArray[Any]:
            if probe not in self.inputs:
                raise _NeedsItsWorldError
            return self.inputs[probe][rows].copy()

        return self.call.run(_ArrayView(ids, answer, self.constants), ids)

    def work_out(self) -> bool:
        """Fills the results of the marked worlds. Gives false if that takes a call for each."""
        worlds, size = np.flatnonzero(self.marks), len(self.call.ids)
        if len(worlds) == 0:
            return True
        checked = self.calls % len(worlds)
        try:
            together = self.evaluate(worlds)
            alone = self.evaluate(worlds[checked : checked + 1])
        except Exception:
            return False
        for many, one in zip(together, alone, strict=True):
            own = many[checked * size : (checked + 1) * size]
            if not np.array_equal(own, one) and not np.allclose(
                own, one, _ROUNDING, _ROUNDING, equal_nan=True
            ):
                self.warn_of_mixing()
                return False
        for (_, array), values in zip(self.results, together, strict=True):
            array[self.rows_of(worlds)] = values
        self.calls += 1
        return True

    def warn_of_mixing(self) -> None:
        if self.calls > 0:
            warnings.warn(
                f"{self.call.adapter.name!r} mixes the rows of its arrays, so from now on it is "
                "called for each world; register it with batched=False to have that from the start",
                WorldWarning,
                stacklevel=2,
            )


class Lockstep:
    def __init__(self, batch: _core.WorldBatch, layouts: Sequence[World], count: int) -> None:
        self._core = batch
        calls = [_Call(*call) for call in list_calls(layouts[0]._core)] if count > 1 else []
        constants = {
            name: getattr(layouts[0], name)
            for name in ("step_time", "extent")
            if calls and len({getattr(layout, name) for layout in layouts}) == 1
        }
        suited = [call for call in calls if call.find_probes(layouts[0], constants)]
        if not _may_defer_sensors(layouts[0], calls, suited):
            suited = [call for call in suited if call.command_size > 0]
        self._set_stages([_Stage(call, count, constants) for call in suited])

    def _set_stages(self, stages: list[_Stage]) -> None:
        self._behavior_stages = [stage for stage in stages if stage.call.command_size > 0]
        self._sensor_stages = [stage for stage in stages if stage.call.command_size == 0]
        self._core.set_stages([stage.core for stage in stages])

    @contextmanager
    def sensing(self) -> Iterator[None]:
        """Round anything that may make the sensors read, even if it fails in some world."""
        try:
            yield
        finally:
            self._sense()

    def decide(self, mask: NDArray[np.uint8] | None, driven: Sequence[int]) -> None:
        """Before a step, in which the objects that are `driven` get commands from elsewhere."""
        for stage in self._behavior_stages:
            stage.marks[:] = 0
            if set(stage.call.ids.tolist()) <= set(driven):
                continue
            self._core.gather(stage.core, mask)
            if not stage.work_out():
                self._set_stages(
                    [
                        other
                        for other in self._behavior_stages + self._sensor_stages
                        if other is not stage
                    ]
                )

    def _sense(self) -> None:
        stages = self._sensor_stages
        if not all(stage.work_out() for stage in stages):
            self._set_stages(self._behavior_stages)
            for stage in stages:
                self._sense_one_by_one(stage)
        for stage in stages:
            self._core.fill_channels(stage.core, stage.marks)
            stage.marks[:] = 0

    def _sense_one_by_one(self, stage: _Stage) -> None:
        for k in np.flatnonzero(stage.marks):
            results = stage.call.run(self._core.clone(int(k)), stage.call.ids)
            for (_, array), values in zip(stage.results, results, strict=True):
                array[stage.rows_of(np.array([k]))] = values


def _may_defer_sensors(layout: World, calls: list[_Call], suited: list[_Call]) -> bool:
    """Whether nothing in a step needs their readings, which then come only at its end."""
    sensors = [call for call in calls if call.command_size == 0]
    names = [name for call in sensors for name, _ in call.adapter.channels]
    read = {name for call in sensors for method, name, _ in call.samples if method == "readings"}
    needed = layout._core.channels_needed_in_step()
    if needed is None or set(names) & {"ranges", *read, *needed}:
        return False
    for call in sensors:
        id = int(call.ids[0])
        slots = range(len(layout.info(id).sensors))
        for name, _ in call.adapter.channels:
            if sum(layout.reading(name, id, slot) is not None for slot in slots) != 1:
                return False
    return all(any(call is other for other in suited) for call in sensors)
