"""What an environment shares with its objects."""

import logging
from typing import Generic, TypeVar

import numpy as np

from paddock import History, World

Member = TypeVar("Member")


class Scene(Generic[Member]):
    """The environment fills these in, and replaces them when it loads, resets or is seeded."""

    path: str
    world: World
    objects: dict[int, Member]  # by id
    history: History  # since the last reset
    random: np.random.Generator

    def __init__(self, logger: logging.Logger) -> None:
        self.logger = logger
