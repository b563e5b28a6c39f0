import subprocess
import sys
from contextlib import contextmanager

import pytest

SCRIPT = """
import sys, time, irsim
env = irsim.make()
env.render()
print("open", flush=True)
began = time.monotonic()
while env.mouse_left_pos is None and time.monotonic() < began + 60:
    env.step()
    env.render(0.01)
print(*env.mouse_left_pos, *env.mouse_pos, env.robot.goal[0, 0], flush=True)
while env.robot.state[0, 0] < 2 and time.monotonic() < began + 60:
    env.step()
    env.render(0.01)
print(env.robot.state[0, 0], flush=True)
while time.monotonic() < began + 60:
    env.render(0.01)
sys.exit("escape did not end it")
"""


@contextmanager
def running(tmp_path, text):
    """Gives a function that runs xdotool and reads the next numbers."""
    (tmp_path / "demo.py").write_text(text)
    (tmp_path / "demo.yaml").write_text(
        "world: {control_mode: keyboard}\nrobot: {kinematics: {name: diff}}"
    )
    words = [sys.executable, "-m", "paddock.irsim", tmp_path / "demo.py"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as script:

        def act(*words):
            subprocess.run(["xdotool", *words], check=True)
            return list(map(float, script.stdout.readline().split()))

        assert script.stdout.readline() == "open\n"
        yield act
    assert script.returncode == 0


def test_a_script_gets_the_mouse_and_the_keyboard_drives(tmp_path, display):
    with running(tmp_path, SCRIPT) as act:
        x, y, over_x, over_y, goal_x = act("sleep", "1", "mousemove", "470", "400", "click", "1")
        assert (x, y, goal_x) == (round(over_x, 2), round(over_y, 2), 1)
        assert abs(x - 5) < 1 and abs(y - 5) < 1
        assert act("keydown", "w")[0] >= 2
        assert act("key", "Escape") == []


def test_a_script_that_plots_gets_the_same_in_matplotlibs_window(tmp_path, display):
    pytest.importorskip("tkinter")
    plotting = """
import matplotlib.pyplot as plt
plt.switch_backend("tkagg")
env = irsim.make()
env.render()
plt.plot([0, 9], [0, 9])
"""
    script = SCRIPT.replace("env = irsim.make()\n", plotting)
    script = script.replace(
        "    env.render(0.01)\nsys", "    env.step()\n    env.render(0.01)\nsys"
    )
    with running(tmp_path, script) as act:
        x, y, *_ = act("sleep", "1", "mousemove", "520", "380", "mousedown", "1")
        assert abs(x - 5) < 1 and abs(y - 5) < 1
        focus = ["search", "--name", "Figure 1", "windowfocus"]
        assert act("mouseup", "1", *focus, "sleep", "0.5", "keydown", "w")[0] >= 2
        assert act("key", "Escape") == []
