# Robots bring goods from the shelves to six packing stations, and charge when they need to.
world:
  width: 46
  height: 27
  step_time: 0.2
  obstacle_map: {name: warehouse, aisle: 2.1, resolution: 0.1}
  plot: {obstacle_color: "#3D4754"}
robot:
  number: 40
  distribution: {name: random, non_overlapping: true}
  kinematics: diff
  shape: {name: circle, radius: 0.35}
  vel_min: [-1, -2]
  vel_max: [1, 2]
  acce: [1, 4]
  color: "#0072B2"
  plot: {show_goal: false, show_arrow: false}
  group_behavior: traffic
plugins:
  - name: dispatch
    rate: 1200
    dropoffs: [[1, 3], [1, 7], [1, 11], [1, 15], [1, 19], [1, 23]]
    load_time: 8
    unload_time: 5
    duration: 1800
  - name: battery
    c_idle: 0.005
    c_v: 0.08
    c_w: 0.002
    critical: 35
    charge_rate: 1.5
    places: [[45, 3], [45, 6], [45, 9], [45, 12], [45, 15], [45, 18], [45, 21], [45, 24]]
