# A robot has fuel for 10 m, and its goal is 8 m away.
world: {width: 10, height: 10}
robot:
  name: scout
  shape: {name: circle, radius: 0.2}
  state: [1, 5, 0]
  goal: [9, 5]
  kinematics: diff
  behavior: dash
plugins:
  - {name: my.plugin, range: 10}
