# The smallest useful world: one robot with a lidar drives to its goal past an obstacle.
world: {width: 10, height: 10}

robot:
  kinematics: {name: diff}
  shape: {name: circle, radius: 0.2}
  state: [1, 1, 0]
  goal: [9, 9, 0]
  behavior: {name: dash}
  sensors: [{name: lidar2d, range_max: 4}]

obstacle: {shape: {name: circle, radius: 1}, state: [4, 7, 0]}
