import os
import weakref
from array import array
from tempfile import SpooledTemporaryFile

import numpy as np

from .values import Floats

BATCH_BYTES = 2**20
MEMORY_BYTES = 10**8


class History:
    """The states of what can move, after each step. A long one moves to a temporary file."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._sizes = array("Q")
        self._pending = bytearray()

    def add(self, snapshot: bytes) -> None:
        self._sizes.append(len(snapshot))
        self._pending += snapshot
        if len(self._pending) >= BATCH_BYTES:
            self._flush()

    def _flush(self) -> None:
        self._file.seek(0, os.SEEK_END)
        self._file.write(self._pending)
        self._pending.clear()

    def of(self, id: int, size: int) -> list[Floats]:
        self._flush()
        self._file.seek(0)
        states = []
        for length in self._sizes:
            numbers = np.frombuffer(self._file.read(length))
            if numbers[0] > 0:
                table = numbers[1:].reshape(-1, int(numbers[0]))
                states += [table[1 : size + 1, [k]] for k in np.flatnonzero(table[0] == id)]
        return states
