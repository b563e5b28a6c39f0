"""Times the Python package on the benchmark kit's world solo, beside the kit's Embree peer."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import paddock
from paddock import irsim, rl

KIT = Path(__file__).resolve().parents[3] / "shared" / "bench"


def microseconds(work: Callable[[], int]) -> float:
    """For each of the units that `work` says it has done; the best of five."""
    times = []
    for _ in range(5):
        began = time.perf_counter()
        count = work()
        times.append(1e6 * (time.perf_counter() - began) / count)
    return min(times)


def vector_env(solo: str, threads: int) -> float:
    env = rl.VectorEnv(solo, 1024, threads=threads, max_steps=100)
    env.reset(seed=0)
    actions = np.random.default_rng(0).uniform([0, -1], 1, (200, 1024, 2))

    def work() -> int:
        for action in actions:
            env.step(action)
        return actions.shape[0] * actions.shape[1]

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
    peer = 1000 * float(table.splitlines()[1].split()[1])
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [sys.executable, KIT / "make_worlds", folder], check=True, capture_output=True
        )
        solo = f"{folder}/solo.yaml"
        for name, own in (
            ("Embree peer", peer),
            ("VectorEnv, 1 thread", vector_env(solo, 1)),
            ("VectorEnv, 2 threads", vector_env(solo, 2)),
            ("step and get_lidar_scan", script(solo)),
        ):
            print(f"{name:<26}{own:6.2f} us{own / peer:6.2f} times the peer's")


if __name__ == "__main__":
    main()
