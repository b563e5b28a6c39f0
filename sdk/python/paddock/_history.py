"""Recording where objects have been."""

import math
import os
import weakref
from tempfile import SpooledTemporaryFile

import numpy as np

from ._world import World
from .values import Floats

BATCH_BYTES = 2**20  # gathered before each write, which costs more than a small world's step
MEMORY_BYTES = 10**8  # beyond which the records move to a file
_NUMBER_BYTES = 8


class History:
    """Records the states of a world's movable objects each time you call `record`.

    A long history is moved from memory to a temporary file.
    """

    def __init__(self, world: World) -> None:
        self._recorded_world = world
        self._append_states = world._core.append_states
        self._file = SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._pending = bytearray()

    def record(self) -> None:
        """Adds the current states of the movable objects to the history."""
        if self._append_states(self._pending) >= BATCH_BYTES:
            self._flush()

    def states(self, id: int, since: int = 0) -> list[Floats]:
        """Returns the recorded states of the object with this id, oldest first.

        The list has one array for each record that includes the object. Each array is as long as
        the longest state in the world. To get only the records after some moment, pass the value
        that `end` had at that moment as `since`.
        """
        self._flush()
        end = self.end
        self._file.seek(since)
        states = []
        while self._file.tell() < end:
            rows, columns = self._read(2).astype(int).tolist()
            table = self._read(rows, columns)  # the ids, and then a row for each part of a state
            states += [table[1:, k].copy() for k in np.flatnonzero(table[0] == id)]
        return states

    @property
    def end(self) -> int:
        """The position at which the next record will begin. Pass it to `states` as `since`."""
        return self._file.seek(0, os.SEEK_END) + len(self._pending)

    def __getstate__(self) -> tuple[World, bytes]:
        self._file.seek(0)
        return self._recorded_world, self._file.read() + self._pending

    def __setstate__(self, state: tuple[World, bytes]) -> None:
        world, records = state
        History.__init__(self, world)
        self._file.write(records)

    def _flush(self) -> None:
        self._file.seek(0, os.SEEK_END)
        self._file.write(self._pending)
        self._pending.clear()

    def _read(self, *shape: int) -> Floats:
        return np.frombuffer(self._file.read(math.prod(shape) * _NUMBER_BYTES)).reshape(shape)
