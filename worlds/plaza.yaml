# Robots wander a plaza and avoid each other with RVO. Three of them carry lidars.
world: {width: 24, height: 12, plot: {figure_pixels: [1000, 560]}}
robot:
  - &walker
    number: 27
    distribution: {name: random, non_overlapping: true, range_low: [1, 1, -3.14], range_high: [23, 11, 3.14]}
    kinematics: diff
    shape: {name: circle, radius: 0.25}
    vel_min: [-1.2, -2]
    vel_max: [1.2, 2]
    goal_threshold: 2
    color: cycle
    behavior: {name: rvo, mode: hrvo, outlines: true, brakes: true, unstick: true,
               wander: true, range_low: [1, 1, -3.14], range_high: [23, 11, 3.14]}
    plot: {show_trajectory: true, keep_traj_length: 35, traj_width: 0.12, traj_alpha: 0.35, arrow_length: 0.25, arrow_color: white}
  - <<: *walker
    number: 3
    shape: {name: circle, radius: 0.35}
    color: "#0072B2"
    description: diff_robot0.png
    sensors: [{name: lidar2d, number: 100, angle_range: 4.7, range_max: 4}]
    plot: {show_arrow: false}
obstacle:
  - {shape: {name: circle, radius: 1.2}, state: [12, 6, 0], color: "#3D4754"}
  - number: 4
    shape: {name: rectangle, length: 2.6, width: 0.7}
    state: [[5.5, 3, 0.5], [5.5, 9, -0.5], [18.5, 3, -0.5], [18.5, 9, 0.5]]
    color: "#3D4754"
