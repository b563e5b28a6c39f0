# A wheeled robot under 3D physics finds its way through a door, past a crate and walking people.
world: {width: 10, height: 6, collision_mode: mujoco3d}
robot:
  name: rover
  model_file: models/rover.xml
  state: [1, 1, 0]
  goal: [9, 5]
  behavior: navigate
  sensors: [{name: imu, site: imu}, contact_monitor]
  plot: {show_trajectory: true}
obstacle:
  - name: wall
    shape: {name: rectangle, length: 0.15, width: 2.4}
    state: [5, 1.2, 0]
    height: 2
  - name: other_wall
    shape: {name: rectangle, length: 0.15, width: 2.2}
    state: [5, 4.9, 0]
    height: 2
  - {name: door, door: {width: 1.3, open: 1, max_angle: 2.9}, state: [5.1, 3.75, 0]}
  - {name: crate, shape: {name: rectangle, length: 0.5, width: 0.5}, state: [3, 1.4, 0.4], mass: 3, color: "#E69F00"}
  - number: 2
    person: true
    state: [[2.5, 5, 0], [7.5, 1, 0]]
    goal: [[[2.5, 3], [2.5, 5]], [[7.5, 5], [7.5, 1]]]
    behavior: {name: orca, loop: true}
    color: ["#009E73", "#CC79A7"]
