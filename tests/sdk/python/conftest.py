import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture
def worlds():
    return ROOT / "worlds"


@pytest.fixture
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{folder} is missing")
    return folder


@pytest.fixture
def growth():
    """Gives the MB of resident memory that repeating some work adds, after a tenth as warm-up."""

    def resident():
        return (
            int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
        )

    def measure(work, times):
        for _ in range(times // 10):
            work()
        before = resident()
        for _ in range(times):
            work()
        return resident() - before

    return measure
