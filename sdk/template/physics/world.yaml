# A robot drives against the wind.
world: {width: 10, height: 10, collision_mode: {name: my.plugin, wind: -0.5}}
robot:
  name: scout
  shape: {name: circle, radius: 0.2}
  state: [1, 5, 0]
  goal: [9, 5]
  kinematics: diff
  behavior: dash
