# A robot for a ROS 2 stack to drive. It subscribes to /scout/cmd_vel and publishes /scout/scan.
world: {width: 12, height: 8, step_time: 0.05}
robot:
  name: scout
  kinematics: diff
  shape: {name: circle, radius: 0.2}
  state: [1, 4, 0]
  vel_min: [-1, -2]
  vel_max: [1, 2]
  goal: [11, 4]
  sensors: [{name: lidar2d, number: 360, angle_range: 6.2657, range_min: 0.05, offset: [0.1, 0, 0]}]
obstacle:
  - {shape: {name: linestring, vertices: [[0, 0], [12, 0], [12, 8], [0, 8], [0, 0]]}, state: [0, 0, 0]}
  - {shape: {name: circle, radius: 0.7}, state: [4, 4.2, 0]}
  - {shape: {name: rectangle, length: 0.6, width: 1.6}, state: [8, 3.5, 0]}
plugins: [ros2]
