import os
import subprocess
import sys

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


def test_a_script_gets_the_mouse_and_the_keyboard_drives(tmp_path):
    (tmp_path / "demo.py").write_text(SCRIPT)
    (tmp_path / "demo.yaml").write_text(
        "world: {control_mode: keyboard}\nrobot: {kinematics: {name: diff}}"
    )
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1150x800x24"]
    with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = {**os.environ, "DISPLAY": f":{screen.stdout.readline().strip()}"}
            words = [sys.executable, "-m", "paddock.irsim", tmp_path / "demo.py"]
            with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=env) as script:

                def act(*words):
                    subprocess.run(["xdotool", *words], check=True, env=env)
                    return list(map(float, script.stdout.readline().split()))

                assert script.stdout.readline() == "open\n"
                x, y, over_x, over_y, goal_x = act(
                    "sleep", "1", "mousemove", "470", "400", "click", "1"
                )
                assert (x, y, goal_x) == (over_x, over_y, 1)
                assert abs(x - 5) < 1 and abs(y - 5) < 1
                assert act("keydown", "w")[0] >= 2
                assert act("key", "Escape") == []
            assert script.returncode == 0
        finally:
            screen.terminate()
