"""Trains PPO to reach goals by lidar, and tests it on layouts and seeds that it has never seen."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3 import PPO

from paddock import rl
from paddock.rl.sb3 import VecEnv

WORLD = Path(__file__).resolve().parents[2] / "worlds" / "learning.yaml"
TRIALS = 1000
TRIAL_SEED = 10**6  # far from the seeds of the training
TRAINING_WORLDS = 256
LIDAR_RANGE = 3  # m, as in the world's file
COMMAND_SIZE = 2  # speed and turn rate
FAR_GOAL = 5  # m; the policy need not tell farther goals apart
STEP_COST = 0.02  # so that standing still doesn't pay
REWARD_SCALE = 0.3  # keeps the critic's targets small


def observe(step: rl.Step) -> NDArray[Any]:
    """All near 1 in size: how near each beam's hit is, and the way to the goal."""
    nearness = 1 - step.ranges / LIDAR_RANGE
    distance = np.minimum(step.distance, FAR_GOAL) / FAR_GOAL
    bearing = step.observation[:, :-COMMAND_SIZE][:, -2:]  # its cosine and sine
    return np.column_stack([nearness, distance, bearing])


def reward(step: rl.Step) -> NDArray[Any]:
    return REWARD_SCALE * (rl.default_reward(step) - STEP_COST)


TASK: dict[str, Any] = {
    "observation": observe,
    "reward": reward,
    "goal_distance": (4, 10),
    "max_steps": 300,
}


def trial_worlds() -> rl.VectorEnv:
    return rl.VectorEnv(WORLD, TRIALS, layouts=TRIALS, layout_seed=TRIAL_SEED, **TASK)


def success_of(policy: Callable[[NDArray[Any]], NDArray[Any]]) -> float:
    env = trial_worlds()
    seen, _ = env.reset(seed=TRIAL_SEED)
    arrived, running = np.zeros(TRIALS, bool), np.ones(TRIALS, bool)
    while running.any():
        seen, _, terminated, truncated, info = env.step(policy(seen))
        arrived |= running & info["arrived"]
        running &= ~(terminated | truncated)
    return float(arrived.mean())


def success_of_dash() -> float:
    """From the same starts. With no action, the robot follows its world's behavior."""
    env = trial_worlds()
    env.reset(seed=TRIAL_SEED)
    arrivals = 0
    for world in map(env.world, range(TRIALS)):
        while not world.done and world.steps < TASK["max_steps"]:
            world.step()
        arrivals += bool(world.arrived()[0] and not world.collided()[0])
    return arrivals / TRIALS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_500_000)
    steps = parser.parse_args().steps
    env = VecEnv(WORLD, TRAINING_WORLDS, layouts=TRAINING_WORLDS, threads=1, **TASK)
    model = PPO(
        "MlpPolicy",
        env,
        n_steps=64,
        batch_size=1024,
        n_epochs=5,
        learning_rate=1e-3,
        seed=0,
        device="cpu",
    )
    began = time.perf_counter()
    model.learn(steps)
    print(f"{steps} steps of training took {time.perf_counter() - began:.0f} s")
    random = np.random.default_rng(0)
    print(f"PPO     {success_of(lambda seen: model.predict(seen, deterministic=True)[0]):.1%}")
    print(f"dash    {success_of_dash():.1%}")
    low, high = env.action_space.low, env.action_space.high
    shape = (TRIALS, COMMAND_SIZE)
    print(f"random  {success_of(lambda _: random.uniform(low, high, shape)):.1%}")


if __name__ == "__main__":
    main()
