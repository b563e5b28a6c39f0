# A robot goes round a wall.
world: {width: 10, height: 10}
robot:
  name: scout
  shape: {name: circle, radius: 0.2}
  state: [1, 5, 0]
  goal: [9, 5]
  kinematics: omni
  behavior: dash
obstacle: {shape: {name: rectangle, length: 0.5, width: 3}, state: [5, 5, 0]}
plugins:
  - {name: my.plugin.router, planner: {name: my.plugin, tries: 500}}
