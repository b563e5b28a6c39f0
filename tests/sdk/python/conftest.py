import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
IRSIM_WORLD = """
robot:
  - {name: a, kinematics: {name: diff}, shape: {name: circle, radius: 0.2}, state: [1, 1, 0],
     goal: [9, 1], behavior: {name: dash}, group_name: team, acce: [.inf, 5],
     sensors: [{type: lidar2d, number: 3, range_max: 8}]}
  - {name: b, kinematics: {name: omni}, shape: {name: rectangle, length: 1, width: 0.5},
     state: [2, 4, 1], goal: [9, 9, 0]}
obstacle: {shape: {name: circle, radius: 1}, state: [6, 1, 0]}
"""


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
def make(tmp_path, monkeypatch):
    """Makes an environment of the IR-SIM layer from a world's text, and its section `world`."""
    from paddock import irsim

    monkeypatch.syspath_prepend(tmp_path)

    def make(text=IRSIM_WORLD, world=None, **options):
        (tmp_path / "w.yaml").write_text(f"world: {world}\n{text}" if world else text)
        return irsim.make("w.yaml", **{"display": False, "seed": 0, **options})

    return make


@pytest.fixture
def display(monkeypatch):
    """Starts an X server, on which the test's programs then open their windows. Gives its name."""
    server = "Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1150x800x24"
    with subprocess.Popen(server.split(), stdout=subprocess.PIPE, text=True) as screen:
        name = f":{screen.stdout.readline().strip()}"
        monkeypatch.setenv("DISPLAY", name)
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield name
        screen.terminate()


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
