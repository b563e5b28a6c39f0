# Three robots patrol around shelves. Each recharges when its battery is low, then resumes its route.
world:
  width: 20
  height: 12
  collision_mode: {name: fleet, policy: resolve, margin: 0.05}
robot:
  number: 3
  name: [ada, bo, cy]
  kinematics: {name: diff_lag, tau_v: 0.2}
  shape: {name: circle, radius: 0.3}
  state: [[2, 2, 0], [18, 2, 1.57], [18, 10, 3.14]]
  goal:
    - [[18, 2], [18, 10], [2, 10], [2, 2]]
    - [[18, 10], [2, 10], [2, 2], [18, 2]]
    - [[2, 10], [2, 2], [18, 2], [18, 10]]
  goal_threshold: 0.4
  vel_min: [0, -3]
  vel_max: [1.2, 3]
  color: cycle
  behavior: {name: vortex_field, loop: true}
  sensors: {name: lidar2d, number: 72, angle_range: 6.2832, range_max: 2.5, alpha: 0.1}
  plot: {show_trajectory: true, traj_width: 0.05, keep_traj_length: 600}
obstacle:
  - {number: 2, shape: {name: rectangle, length: 4, width: 2}, state: [[6, 6, 0], [14, 6, 0]]}
  - {number: 2, shape: {name: circle, radius: 0.5}, state: [[10, 2.2, 0], [7, 9.8, 0]]}
plugins:
  - {name: battery, c_idle: 0.2, c_v: 0.6, charge_rate: 8, places: [[10, 5, 0.5], [10, 7, 0.5]]}
