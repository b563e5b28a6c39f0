"""A client that does what a ROS 2 node does, through the program ros_peer."""

import itertools
import subprocess
import time

from ros_types import STORE, decode, encode

SUCCEEDED, CANCELED, ABORTED = 4, 5, 6
GOAL_NUMBERS = itertools.count(1)


def wait_for(condition, what):
    """Gives the first true value. Only a hang takes a minute."""
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.002)
    return value


def wire_type(name):
    package, folder, short = name.split("/")
    return f"{package}::{folder}::dds_::{short}_"


class Peer:
    def __init__(self, process: subprocess.Popen):
        self.process = process
        self.types = {}

    def ask(self, *words):
        print(*words, file=self.process.stdin, flush=True)
        return self.process.stdout.readline().strip()

    def open(self, verb, topic, name, durability="volatile", has_hash=True):
        if topic not in self.types:
            self.types[topic] = name
            user_data = f"typehash={STORE.hash_rihs01(name)};" if has_hash else ""
            self.ask(verb, topic, wire_type(name), durability, user_data)

    def is_matched(self, topic):
        return self.ask("matches", topic) != "0"

    def connect(self, verb, topic, name, durability="volatile"):
        self.open(verb, topic, name, durability)
        wait_for(lambda: self.is_matched(topic), topic)

    def take_raw(self, topic):
        return bytes.fromhex(wait_for(lambda: self.ask("take", topic), f"a message on {topic}"))

    def take(self, topic):
        return decode(self.types[topic], self.take_raw(topic))

    def read(self, topic, name, until=lambda message: True, durability="volatile"):
        """The first message from now on that meets the condition."""
        self.connect("subscribe", "rt" + topic, name, durability)
        return wait_for(lambda: until(message := self.take("rt" + topic)) and message, topic)

    def publish(self, topic, name, **fields):
        self.connect("advertise", "rt" + topic, name)
        self.ask("write", "rt" + topic, encode(name, fields).hex())

    def request(self, service, kind, fields):
        requests, replies = f"rq{service}Request", f"rr{service}Reply"
        self.connect("subscribe", replies, kind + "_Response")
        self.connect("advertise", requests, kind + "_Request")
        self.ask("write", requests, encode(kind + "_Request", fields).hex(), replies)

    def call(self, service, kind, /, **fields):
        self.request(service, kind, fields)
        return self.take(f"rr{service}Reply")

    def simulation(self, kind, /, **fields):
        service = "".join("_" + c.lower() if c.isupper() else c for c in kind)[1:]
        return self.call("/" + service, "simulation_interfaces/srv/" + kind, **fields)

    def step(self, count):
        assert self.simulation("StepSimulation", steps=count).result.result == 1

    def pose(self, entity):
        return self.simulation("GetEntityState", entity=entity).state.pose

    def endpoints(self):
        """Those of other participants: each one's GUID, topic, type and user data."""
        return [line.split(" ") for line in self.ask("endpoints").split(",") if line]


class Goal:
    def __init__(self, peer, action, kind, /, **fields):
        self.peer, self.folder, self.kind = peer, action + "/_action/", kind
        self.id = {"uuid": list(next(GOAL_NUMBERS).to_bytes(16, "big"))}
        peer.connect("subscribe", f"rt{self.folder}feedback", kind + "_FeedbackMessage")
        reply = peer.call(
            self.folder + "send_goal", kind + "_SendGoal", goal_id=self.id, goal=fields
        )
        self.accepted = reply.accepted

    def feedback(self):
        return self.peer.take(f"rt{self.folder}feedback").feedback

    def outcome(self):
        reply = self.peer.call(
            self.folder + "get_result", self.kind + "_GetResult", goal_id=self.id
        )
        return reply.status, reply.result

    def cancel(self):
        service = self.folder + "cancel_goal"
        info = {"goal_id": self.id}
        return self.peer.call(service, "action_msgs/srv/CancelGoal", goal_info=info).return_code


def stamped_pose(x, y, frame="map"):
    return {"header": {"frame_id": frame}, "pose": {"position": {"x": x, "y": y}}}
