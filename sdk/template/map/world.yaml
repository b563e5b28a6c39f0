# A robot takes the road through a forest.
world: {width: 10, height: 10, obstacle_map: {name: my.plugin, density: 0.1}}
robot:
  name: scout
  shape: {name: circle, radius: 0.2}
  state: [1, 5, 0]
  goal: [9, 5]
  kinematics: diff
  behavior: dash
  sensors: [lidar2d]
