from collections import deque

import numpy as np

from ..._values import Floats


class History:
    """The states of what can move, after each step. The oldest go once it holds 100 MB."""

    def __init__(self) -> None:
        self._snapshots: deque[bytes] = deque()
        self._size = 0

    def add(self, snapshot: bytes) -> None:
        self._snapshots.append(snapshot)
        self._size += len(snapshot) + 50
        while self._size > 10**8:
            self._size -= len(self._snapshots.popleft()) + 50

    def of(self, id: int, size: int) -> list[Floats]:
        states = []
        for numbers in map(np.frombuffer, self._snapshots):
            if numbers[0] > 0:
                table = numbers[1:].reshape(-1, int(numbers[0]))
                states += [table[1 : size + 1, [k]] for k in np.flatnonzero(table[0] == id)]
        return states
