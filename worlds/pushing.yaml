# Robots push boxes: a light one, two in a row, one off centre, and one that is too heavy.
world: {width: 10, height: 8, collision_mode: contact}
robot:
  number: 4
  kinematics: diff
  shape: {name: circle, radius: 0.3}
  state: [[1, 7, 0], [1, 5, 0], [1, 3, 0], [1, 1, 0]]
  goal: [[8, 7], [7, 5], [8, 3], [8, 1]]
  behavior: dash
  sensors: [{name: contact2d, force_scale: 0.15}]
  plot: {show_trajectory: true, traj_width: 0.05, show_arrow: false}
obstacle:
  - number: 4
    shape: {name: rectangle, length: 0.8, width: 0.8}
    state: [[3, 7, 0], [3, 5, 0], [4.5, 5, 0], [3, 1, 0]]
    mass: [1, 0.4, 0.4, 3]
    color: ["#E69F00", "#E69F00", "#E69F00", "#8C5A00"]
  - shape: {name: polygon, vertices: [[0, -0.3], [0.3, -0.3], [0.3, 0.5], [0.9, 0.5], [0.9, 0.8], [0, 0.8]]}
    state: [3, 3, 0]
    mass: 0.8
    plot: {show_trail: true, trail_freq: 4, trail_alpha: 0.3}
plugins: [{name: scenario, until: 8}]
