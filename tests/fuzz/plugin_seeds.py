"""Writes a world for each plugin, with all its numbers spelt out: plugin_seeds.py REFERENCE.md"""

import re
import sys
from pathlib import Path

KINDS = ("kinematics", "behavior", "sensor", "map", "planner", "physics", "system")

for section in re.split(r"^#+ ", Path(sys.argv[1]).read_text(), flags=re.M):
    kind, _, name = section.partition("\n")[0].strip("`").partition("/")
    if kind not in KINDS:
        continue
    keys = re.findall(r"^\| `(\w+)` \| [^|]*(?:number|true)[^|]* \| ([^|]+) \|", section, re.M)
    own = "{" + ", ".join([f"name: {name}", *(f"{key}: {value}" for key, value in keys)]) + "}"
    given = {kind: own}
    behavior = f"{{name: navigate, planner: {own}}}" if kind == "planner" else "dash"
    Path(f"{kind}-{name}").write_text(f"""\
world: {{width: 8, height: 8, step_time: 0.1, collision_mode: {given.get("physics", "stop")},
  obstacle_map: {given.get("map", "null")}}}
robot: {{number: 2, state: [[1, 1, 0], [1.5, 1, 3]], goal: [6, 6], shape: {{radius: 0.2}},
  kinematics: {given.get("kinematics", "diff")}, behavior: {given.get("behavior", behavior)},
  sensors: [{{name: lidar2d, number: 5}}, {given.get("sensor", "fov")}]}}
obstacle: {{shape: {{name: rectangle, length: 1, width: 1}}, state: [1, 1.8, 0], mass: 1}}
plugins: [{given.get("system", "radio")}]
""")
