"""Many agents in one world, as PettingZoo's `ParallelEnv`. It also works without PettingZoo."""

import copy
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from numpy.typing import ArrayLike, NDArray

from paddock import Error, World
from paddock.values import Key, Source, checked_seed

from ._observations import row_of
from ._task import Step, Task, checked_render_mode

if TYPE_CHECKING:
    Base = object
else:
    try:
        from pettingzoo import ParallelEnv as Base
    except ImportError:
        Base = object

ByAgent = dict[str, Any]


class ParallelEnv(Base):
    """A PettingZoo parallel environment in which several robots in one world must reach goals.

    Each robot in `robots` is an agent, and is identified by its name. By default, all robots are
    agents. An agent that has arrived or crashed is removed from `agents`, and its robot stays where
    it is. The keyword options are those of `NavigationEnv`. This class also works if PettingZoo is
    not installed.
    """

    metadata: dict[str, Any] = {
        "name": "paddock_navigation_v0",
        "render_modes": ["rgb_array"],
        "is_parallelizable": True,
    }

    def __init__(
        self,
        world: Source,
        robots: Sequence[Key] | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        agents = slice(None) if robots is None else robots
        task = Task(world, 1, agents, **{"threads": 1, **options})
        self._task = task
        self.metadata = {**self.metadata, "render_fps": 1 / task.step_time}
        self.np_random, self.np_random_seed = seeding.np_random()
        self.possible_agents = list(task.names)
        self.agents: list[str] = []
        self.action_spaces = {name: copy.deepcopy(task.action_space) for name in task.names}
        self.observation_spaces = {
            name: copy.deepcopy(task.observation_space) for name in task.names
        }
        self._goal_size = 3 if task.observes_heading else 2
        width = task.state_size + self._goal_size + task.action_space.shape[0]
        self.state_space = spaces.Box(-np.inf, np.inf, (len(task.names) * width,), np.float64)
        self._rows = {name: row for row, name in enumerate(task.names)}
        self._step: Step | None = None

    @property
    def num_agents(self) -> int:
        """The number of agents whose episode is still running."""
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        """The number of agents at the start of an episode."""
        return len(self.possible_agents)

    @property
    def unwrapped(self) -> "ParallelEnv":
        """The environment without any wrappers, which is this object itself."""
        return self

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Returns the space of an agent's commands, which its velocity limits bound."""
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """Returns the space of an agent's observations."""
        return self.observation_spaces[agent]

    def _by_agent(self, rows: Any) -> ByAgent:
        return {name: row_of(rows, self._rows[name]) for name in self.agents}

    def reset(
        self, seed: int | None = None, options: ByAgent | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Begins a new episode, and returns the observations and infos as dicts by agent name.

        `seed` determines the starts, goals and noise. Any `options` are ignored with a warning.
        """
        if options:  # PettingZoo's test of the interface passes one, so they can't be refused
            warnings.warn(f"reset has no options, so {list(options)} have no effect", stacklevel=2)
        if seed is not None:
            self.np_random, self.np_random_seed = seeding.np_random(checked_seed(seed))
        self._task.seed([0], [seed])
        self._step = self._task.begin(self._task.all_worlds)
        self.agents = list(self.possible_agents)
        return self._by_agent(self._task.observe(self._step)), {name: {} for name in self.agents}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """Takes one step, and returns (observations, rewards, terminated, truncated, infos).

        `actions` must map the name of every agent in `agents` to its command. Each result is a dict
        by agent name. An agent's info has the entries `arrived`, `crashed` and `timed_out`.
        """
        task = self._task
        unknown = actions.keys() - self._rows.keys()
        if unknown:
            raise Error(f"there is no agent {unknown.pop()!r}")
        task.check_running()
        commands = np.zeros((len(self._rows), *task.action_space.shape))
        for name in self.agents:
            if name not in actions:
                raise Error(f"the agent {name!r} has no action")
            commands[self._rows[name]] = task.checked_actions(actions[name], ())
        step = task.advance(task.all_worlds, commands, np.zeros(1, np.bool_))
        self._step = step
        outcome = {key: self._by_agent(flags.tolist()) for key, flags in task.outcome(step).items()}
        infos = {name: {key: flags[name] for key, flags in outcome.items()} for name in self.agents}
        seen = self._by_agent(task.observe(step))
        rewards = self._by_agent(task.reward(step).tolist())
        terminated = self._by_agent(step.terminated.tolist())
        self.agents = [
            name for name in self.agents if not (terminated[name] or infos[name]["timed_out"])
        ]
        return seen, rewards, terminated, outcome["timed_out"], infos

    def state(self) -> NDArray[np.float64]:
        """Returns one flat array with the state, goal and last command of each agent in turn.

        A goal is x and y, and also theta with `arrive_mode: state`. If a goal lacks one of these
        values, the value from the agent's state is used. The array's space is `state_space`.
        """
        if self._step is None:
            raise Error("call reset before state")
        state, goal = self._step.state, self._step.goal[:, : self._goal_size]
        goal = np.where(np.isnan(goal), state[:, : self._goal_size], goal)
        return np.hstack([state, goal, self._step.command]).ravel()

    def world(self) -> World:
        """Returns an independent copy of the world in its current state."""
        return self._task.world(0)

    def render(self) -> NDArray[np.uint8] | None:
        """Returns an RGB image of shape (height, width, 3), or None without a `render_mode`."""
        return self._task.render(self.render_mode)

    def close(self) -> None:
        """Frees the world. The environment can't be used afterwards."""
        self._task.close()
