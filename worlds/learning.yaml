# A robot with a small lidar among random obstacles, for docs/examples/train_ppo.py.
world: {width: 12, height: 12}
robot:
  kinematics: diff
  shape: {name: circle, radius: 0.2}
  state: [-1, -1, 0]
  goal: [11, 11]
  goal_threshold: 0.3
  vel_min: [0, -2]
  vel_max: [1, 2]
  behavior: dash
  sensors: {name: lidar2d, number: 24, angle_range: 3.6, range_max: 3}
obstacle:
  - number: 14
    distribution: {name: random, non_overlapping: true, min_distance: 2}
    shape: {name: circle, random_shape: true, radius_range: [0.3, 0.7]}
  - number: 8
    distribution: {name: random, non_overlapping: true, min_distance: 2}
    shape: {name: rectangle, length: 1.4, width: 0.5}
