# A robot with a camera drives between a wall and a pillar, under 2D physics.
world: {width: 8, height: 6}
robot:
  name: scout
  kinematics: diff
  shape: {name: rectangle, length: 0.5, width: 0.4}
  vel_max: [0.8, 1.5]
  state: [1, 1, 0]
  goal: [7, 5]
  behavior: navigate
  sensors: {name: camera, pos: [0.26, 0, 0.15], segmentation: true, rate: 5}
obstacle:
  - {name: wall, shape: {name: rectangle, length: 0.2, width: 3}, state: [4, 1.5, 0], height: 1, color: tan}
  - {name: pillar, shape: {radius: 0.4}, state: [4, 5, 0], height: 2, color: steelblue}
