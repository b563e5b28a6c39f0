# A robot whose wheels slip.
world: {width: 10, height: 10}
robot:
  name: scout
  shape: {name: circle, radius: 0.2}
  state: [1, 5, 0]
  goal: [9, 5]
  kinematics: {name: my.plugin, slip: 0.2}
  behavior: dash
