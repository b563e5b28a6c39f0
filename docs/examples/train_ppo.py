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


def observe(step: rl.Step) -> NDArray[Any]:
    """All near 1 in size: how near each beam's hit is, and the way to the goal."""
    bearing = step.observation[:, -4:-2]
    return np.column_stack([1 - step.ranges / 3, np.minimum(step.distance, 5) / 5, bearing])


def reward(step: rl.Step) -> NDArray[Any]:
    return 0.3 * (rl.default_reward(step) - 0.02)


TASK: dict[str, Any] = {
    "observation": observe,
    "reward": reward,
    "goal_distance": (4, 10),
    "max_steps": 300,
}


def trial_worlds() -> rl.VectorEnv:
    return rl.VectorEnv(WORLD, TRIALS, layouts=TRIALS, layout_seed=10**6, **TASK)


def success_of(policy: Callable[[NDArray[Any]], NDArray[Any]]) -> float:
    env = trial_worlds()
    seen, _ = env.reset(seed=10**6)
    arrived, running = np.zeros(TRIALS, bool), np.ones(TRIALS, bool)
    while running.any():
        seen, _, terminated, truncated, info = env.step(policy(seen))
        arrived |= running & info["arrived"]
        running &= ~(terminated | truncated)
    return float(arrived.mean())


def success_of_dash() -> float:
    """From the same starts. With no action, the robot follows its world's behavior."""
    env = trial_worlds()
    env.reset(seed=10**6)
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
    env = VecEnv(WORLD, 256, layouts=256, threads=1, **TASK)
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
    print(f"random  {success_of(lambda _: random.uniform([0, -2], [1, 2], (TRIALS, 2))):.1%}")


if __name__ == "__main__":
    main()
