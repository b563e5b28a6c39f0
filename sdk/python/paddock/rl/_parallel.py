"""Many agents in one world, with the interface of PettingZoo's `ParallelEnv`."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from .._core import Error
from .._view import Key
from .._world import Source, World
from ._task import Step, Task, checked_render_mode

ByAgent = dict[str, Any]


class ParallelEnv:
    """Each of `robots`, by default all, is an agent under its name. One that has arrived or crashed
    leaves `agents`, and stands where it is. Further options are those of `Task`."""

    def __init__(
        self,
        world: Source,
        robots: Sequence[Key] | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.metadata = {"name": "paddock_navigation_v0", "render_modes": ["rgb_array"]}
        agents = slice(None) if robots is None else robots
        self._task = task = Task(world, 1, agents, **{"threads": 1, **options})
        self.possible_agents = list(task.names)
        self.agents: list[str] = []
        self.action_spaces = {name: copy.deepcopy(task.action_space) for name in task.names}
        self.observation_spaces = {
            name: copy.deepcopy(task.observation_space) for name in task.names
        }
        self._rows = {name: row for row, name in enumerate(task.names)}
        self._step: Step | None = None

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    @property
    def unwrapped(self) -> "ParallelEnv":
        return self

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def _by_agent(self, rows: Any) -> ByAgent:
        return {name: rows[self._rows[name]] for name in self.agents}

    def reset(
        self, seed: int | None = None, options: ByAgent | None = None
    ) -> tuple[ByAgent, ByAgent]:
        self._task.seed([0], [seed])
        self._step = self._task.begin(self._task.everyone)
        self.agents = list(self.possible_agents)
        return self._by_agent(self._task.observe(self._step)), {name: {} for name in self.agents}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        task = self._task
        if unknown := actions.keys() - self._rows.keys():
            raise Error(f"there is no agent {unknown.pop()!r}")
        commands = task.checked(
            np.zeros((len(self._rows), *task.action_space.shape)), (len(self._rows),)
        )
        for name in self.agents:
            if name not in actions:
                raise Error(f"the agent {name!r} has no action")
            commands[self._rows[name]] = task.checked(actions[name], ())
        self._step = step = task.advance(task.everyone, commands, np.zeros(1, np.bool_))
        outcome = {key: self._by_agent(flags.tolist()) for key, flags in task.outcome(step).items()}
        infos = {name: {key: flags[name] for key, flags in outcome.items()} for name in self.agents}
        seen, rewards = (
            self._by_agent(task.observe(step)),
            self._by_agent(task.reward(step).tolist()),
        )
        terminated = self._by_agent(step.terminated.tolist())
        self.agents = [name for name in self.agents if not any(infos[name].values())]
        return seen, rewards, terminated, outcome["timed_out"], infos

    def state(self) -> NDArray[np.float64]:
        """Every agent's state, goal position and command, end to end."""
        if self._step is None:
            raise Error("call reset before state")
        return np.hstack([self._step.state, self._step.goal[:, :2], self._step.command]).ravel()

    def world(self) -> World:
        """A copy of the world as it stands."""
        return self._task.world(0)

    def render(self) -> NDArray[np.uint8] | None:
        return self._task.render(self.render_mode)

    def close(self) -> None:
        self._task.close()
