# A robot with no map crosses a field of posts, using only its lidar.
world: {width: 16, height: 7, step_time: 0.05}
robot:
  kinematics: diff
  shape: {name: rectangle, length: 0.5, width: 0.4}
  state: [1, 3.5, 0]
  goal: [15, 3.5]
  goal_threshold: 0.3
  vel_min: [-2, -3]
  vel_max: [2, 3]
  acce: [4, 8]
  sensors: [{name: lidar2d, number: 360, angle_range: 4.712, range_max: 4, alpha: 0}]
  behavior: {name: navigate, map: sensed, local: mppi}
  plot: {show_trajectory: true, show_goal: true}
obstacle:
  - number: 70
    shape: {radius: 0.12}
    distribution: {name: random, min_distance: 0.6, range_low: [2.5, 0, 0], range_high: [13.5, 7, 0]}
  - shape: {name: linestring, vertices: [[0, 0], [16, 0], [16, 7], [0, 7], [0, 0]]}
    state: [0, 0, 0]
