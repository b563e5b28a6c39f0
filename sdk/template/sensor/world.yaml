# A robot senses a pillar as it passes, 0.8 m away.
world: {width: 10, height: 10}
robot:
  name: scout
  shape: {name: circle, radius: 0.2}
  state: [1, 5, 0]
  goal: [9, 5]
  kinematics: diff
  behavior: dash
  sensors: [{name: my.plugin, reach: 2}]
obstacle: {shape: {name: circle, radius: 1}, state: [5, 7, 0]}
