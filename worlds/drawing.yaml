# What can be drawn: sprites, labels, goals, paths, trails, beams and a field of view.
world: {width: 16, height: 11, collision_mode: unobstructed}
robot:
  - name: car
    kinematics: acker
    shape: {name: rectangle, length: 2.2, width: 1, wheelbase: 1.4}
    state: [1.5, 1.5, 0]
    goal: [[[11, 1.5], [14, 5], [13, 9.3], [8, 9.5], [2, 9], [1.5, 4]]]
    goal_threshold: 1.2
    vel_max: [2.2, 0.6]
    vel_min: [-1, -0.6]
    behavior: {name: dash, loop: true}
    description: car_blue.png
    color: "#0072B2"
    plot: {show_trail: true, trail_freq: 6, keep_trail_length: 8, trail_alpha: 0.35, show_arrow: false}
  - name: scout
    kinematics: diff
    shape: {name: circle, radius: 0.35}
    state: [4, 4, 0.3]
    goal: [[[7.5, 4], [7.5, 7.3], [4, 7.3], [4, 4]]]
    vel_max: [1, 2]
    vel_min: [-1, -2]
    behavior: {name: dash, loop: true}
    description: diff_robot0.png
    sensors: [{name: lidar2d, number: 120, angle_range: 6.28, range_max: 2.8}]
    plot: {show_text: true, show_goals: true, show_trajectory: true, traj_width: 0.06, traj_style: "--", show_arrow: false}
  - name: radar
    kinematics: diff
    shape: {name: circle, radius: 0.3}
    state: [11.5, 5, -0.9]
    color: "#CC79A7"
    sensors: [{name: fmcw_lidar2d, number: 25, angle_range: 2.2, range_max: 4, plot: {velocity_linewidth: 1.5, velocity_marker_size: 20}}]
    plot: {show_text: true}
  - name: guard
    kinematics: diff
    shape: {name: circle, radius: 0.3}
    state: [9.3, 3.4, 1.57]
    goal: [9.3, 7.5]
    vel_max: [0.5, 2]
    vel_min: [-1, -2]
    behavior: {name: dash, loop: true}
    color: "#E69F00"
    fov: 1.2
    fov_radius: 2.2
    plot: {show_fov: true, fov_alpha: 0.3, show_goal: true, show_text: true}
obstacle:
  - {shape: {name: polygon, vertices: [[5, 5], [6.5, 5], [6.5, 6.3], [5.8, 5.7], [5, 6.3]]}, state: [0, 0, 0]}
  - {shape: {name: circle, radius: 0.5}, state: [11.3, 7.2, 0], color: slategray}
  - {shape: {name: linestring, vertices: [[0.2, 0.2], [15.8, 0.2], [15.8, 10.8], [0.2, 10.8], [0.2, 0.2]]}, state: [0, 0, 0]}
