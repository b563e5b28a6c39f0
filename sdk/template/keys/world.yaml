# A robot drives through a ghost.
world: {width: 10, height: 10}
robot:
  name: scout
  shape: {name: circle, radius: 0.2}
  state: [1, 5, 0]
  goal: [9, 5]
  kinematics: diff
  behavior: dash
obstacle: {state: [5, 5, 0], ghost: true}
