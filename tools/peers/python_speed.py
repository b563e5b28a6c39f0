"""Times the Python package on the benchmark kit's world solo, beside the kit's Embree peer."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import paddock
from paddock import irsim, rl
from paddock.values import Floats, Ids

KIT = Path(__file__).resolve().parents[3] / "shared" / "bench"
WORLDS, EPISODE_STEPS = 4096, 100


def microseconds(work: Callable[[], int]) -> float:
    """For each of the units that `work` says it has done; the best of five."""
    times = []
    for _ in range(5):
        began = time.perf_counter()
        count = work()
        times.append(1e6 * (time.perf_counter() - began) / count)
    return min(times)


def random_actions() -> Floats:
    return np.random.default_rng(0).uniform([0, -1], 1, (EPISODE_STEPS, WORLDS, 2))


def world_batch(solo: str, threads: int) -> float:
    batch = paddock.WorldBatch(paddock.load(solo), WORLDS, channels=["ranges"], threads=threads)
    commands = random_actions()
    # Each step resets a hundredth of the worlds.
    masks = np.arange(WORLDS) % EPISODE_STEPS == np.arange(EPISODE_STEPS)[:, None]

    def work() -> int:
        for command, mask in zip(commands, masks, strict=True):
            batch.step(command)
            batch.reset(mask)
        return EPISODE_STEPS * WORLDS

    return microseconds(work)


@paddock.sensor("beacon", channels={"beacon": 1})
def beacon(world: paddock.WorldView, ids: Ids) -> dict[str, Floats]:
    x, y = world.states(ids)[:, :2].T
    return {"beacon": np.hypot(x - 5, y - 5)[:, None]}


@paddock.fleet_behavior("homing")
def homing(world: paddock.WorldView, ids: Ids) -> Floats:
    return np.clip(world.goals(ids)[:, :2] - world.states(ids)[:, :2], -0.3, 0.3)


def with_mover(behavior: str) -> dict[str, Any]:
    mover = {"kinematics": "omni", "shape": {"radius": 0.2}, "state": [1, 1, 0], "goal": [40, 1]}
    return {"set": {"obstacle+": {**mover, "behavior": behavior}}}


WITH_BEACON: dict[str, Any] = {"set": {"robot.*.sensors+": "beacon"}, "channels": ["beacon"]}


def vector_env(solo: str, threads: int, **options: Any) -> float:
    env = rl.VectorEnv(solo, WORLDS, threads=threads, max_steps=EPISODE_STEPS, **options)
    env.reset(seed=0)
    actions = random_actions()

    def work() -> int:
        for action in actions:
            env.step(action)
        return EPISODE_STEPS * WORLDS

    return microseconds(work)


def script(solo: str) -> float:
    env, action = irsim.make(solo, display=False), np.array([[0.5], [0.5]])

    def work() -> int:
        env.reset()
        for _ in range(10_000):
            env.step(action)
            env.get_lidar_scan()
        return 10_000

    return microseconds(work)


def main() -> None:
    sim = Path(paddock.__file__).parent / "bin" / "sim"
    table = subprocess.check_output([KIT / "compare", sim, "solo"], text=True)
    peer, engine = (1000 * float(ms) for ms in table.splitlines()[1].split()[1:3])
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [sys.executable, KIT / "make_worlds", folder], check=True, capture_output=True
        )
        solo = f"{folder}/solo.yaml"
        for name, own in (
            ("Embree peer", peer),
            ("The engine, one world", engine),
            ("WorldBatch, 1 thread", world_batch(solo, 1)),
            ("WorldBatch, 2 threads", world_batch(solo, 2)),
            ("VectorEnv, 1 thread", vector_env(solo, 1)),
            ("VectorEnv, 2 threads", vector_env(solo, 2)),
            ("1 thread, NumPy sensor", vector_env(solo, 1, **WITH_BEACON)),
            ("1 thread, dash mover", vector_env(solo, 1, **with_mover("dash"))),
            ("1 thread, NumPy mover", vector_env(solo, 1, **with_mover("homing"))),
            ("step and get_lidar_scan", script(solo)),
        ):
            print(f"{name:<26}{own:6.2f} us{peer / own:6.2f} times as fast as the peer")


if __name__ == "__main__":
    main()
