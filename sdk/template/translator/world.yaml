# A world in another dialect.
world: {width: 10, height: 10}
vehicle:
  name: scout
  shape: {name: circle, radius: 0.2}
  state: [1, 5, 0]
  goal: [9, 5]
  kinematics: diff
  behavior: dash
