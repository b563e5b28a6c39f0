# Pedestrians pass in a corridor by social forces. Those of one colour walk together.
world: {width: 22, height: 6, plot: {figure_pixels: [1200, 420]}}
robot:
  number: 12
  kinematics: omni
  shape: {name: circle, radius: 0.22}
  vel_min: [-2, -2]
  vel_max: [2, 2]
  goal_threshold: 0.8
  state: [[3, 2], [3, 2.7], [3, 3.4], [1, 3.6], [1, 4.3], [1, 1.8],
          [19, 2.4], [19, 3.1], [21, 3.9], [21, 4.6], [21, 1.6], [17, 4.2]]
  goal: [[21, 2], [21, 2.7], [21, 3.4], [18, 3.6], [18, 4.3], [18, 1.8],
         [1, 2.4], [1, 3.1], [4, 3.9], [4, 4.6], [4, 1.6], [1, 4.6]]
  color: [C0, C0, C0, C2, C2, gray, C1, C1, C3, C3, gray, gray]
  group_behavior:
    name: sfm
    brakes: true
    unstick: true
    vmax: 1.2
    force_factor_social: 5
    safety_radius: 0.2
    sigma_obstacle: 0.2
    social_groups: [[0, 1, 2], [3, 4], [6, 7], [8, 9]]
  plot: {show_trajectory: true, traj_width: 0.05}
obstacle:
  number: 2
  shape: {name: linestring, vertices: [[0, 0], [22, 0]]}
  state: [[0, 0.7, 0], [0, 5.3, 0]]
