"""Two private network namespaces, joined by a veth pair. Nothing reaches the real network."""

import os
import subprocess
from pathlib import Path

import pytest
from stock_peer import Peer

ROOT = Path(__file__).resolve().parents[4]
BUILD = Path(os.environ.get("PADDOCK_BUILD", ROOT / "build/release"))
SIM = os.environ.get("PADDOCK_TEST_SIM", BUILD / "bin/sim")
CLEAN = {k: v for k, v in os.environ.items() if not k.startswith(("ROS_", "CYCLONE", "FAST"))}


class Machine:
    def __init__(self, unshare, folder):
        self.folder = folder
        self.processes = []
        self.enter = []
        holder = self.start([*unshare, "sh", "-c", "echo; exec cat"])
        if not holder.stdout.readline():
            pytest.skip("this kernel allows no private network namespaces")
        self.pid = holder.pid
        self.enter = ["nsenter", f"--target={self.pid}", "-U", "-n", "--preserve-credentials"]

    def start(self, words, **variables):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = subprocess.Popen([*self.enter, *words], env=CLEAN | variables, **pipes)
        self.processes.append(process)
        return process

    def ip(self, *commands):
        subprocess.run(
            [*self.enter, "ip", "-b", "-"], input="\n".join(commands) + "\n", text=True, check=True
        )

    def peer(self, maker="fast", **variables):
        return Peer(self.start([BUILD / "tests/ros_peer", maker], **variables))

    def run(self, world, keys="", speed="inf", **variables):
        """Starts sim on a world's text, with these keys for the bridge."""
        path = self.folder / "world.yaml"
        world = world.replace("models/", f"{ROOT}/worlds/models/")
        path.write_text(f"{world}\ngui: {{speed: {speed}}}\nplugins: [{{name: ros2, {keys}}}]\n")
        return self.start([SIM, "run", path, "--threads", "1"], **variables)

    def close(self):
        for process in reversed(self.processes):
            # Killed, Fast DDS would leave its shared memory behind. It ends with its input.
            if "fast" not in process.args:
                process.kill()
            process.communicate()


@pytest.fixture
def machines(tmp_path):
    here = Machine(["unshare", "--map-root-user", "--net"], tmp_path)
    there = Machine([*here.enter, "unshare", "--net"], tmp_path)
    here.ip(f"link add name near type veth peer name far netns {there.pid}")
    for machine, link, address in ((here, "near", "10.9.0.1"), (there, "far", "10.9.0.2")):
        machine.ip(
            "link set lo up",
            f"addr add {address}/24 dev {link}",
            f"link set {link} up",
            f"route add default dev {link}",
        )
    yield here, there
    there.close()
    here.close()


@pytest.fixture
def here(machines):
    return machines[0]


@pytest.fixture(params=["fast", "cyclone"])
def maker(request):
    return request.param


@pytest.fixture
def record(tmp_path):
    """Runs a world's text for so many steps, and gives the bag."""

    def record(world, steps, keys=""):
        world = world.replace("models/", f"{ROOT}/worlds/models/")
        (tmp_path / "w.yaml").write_text(
            f"{world}\nplugins: [{{name: mcap, file: a.mcap, {keys}}}]"
        )
        subprocess.run([SIM, "run", "w.yaml", "--steps", str(steps)], cwd=tmp_path, check=True)
        return tmp_path / "a.mcap"

    return record
