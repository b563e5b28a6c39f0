"""Writes a world for each plugin, with all its numbers spelt out: plugin_seeds.py REFERENCE.md"""

import re
import sys
from pathlib import Path

KINDS = ("kinematics", "behavior", "sensor", "map", "planner", "physics", "system")
# Cameras, 3D lidars and tracks of their usual sizes would take seconds to load.
SMALL = {"sensor": {"width": 8, "height": 6, "columns": 8, "rows": 2}, "map": {"line_width": 0.4}}

for section in re.split(r"^#+ ", Path(sys.argv[1]).read_text(), flags=re.M):
    kind, _, name = section.partition("\n")[0].strip("`").partition("/")
    if kind not in KINDS:
        continue
    keys = re.findall(r"^\| `(\w+)` \| [^|]*(?:number|true)[^|]* \| ([^|]+) \|", section, re.M)
    small = {key: size for key, size in SMALL.get(kind, {}).items() if f"| `{key}` |" in section}
    values = {"name": name, **dict(keys), **small}
    own = "{" + ", ".join(f"{key}: {value}" for key, value in values.items()) + "}"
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
