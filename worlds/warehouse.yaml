# A hundred robots plan their ways through a warehouse, and avoid each other with ORCA.
world:
  width: 46
  height: 33
  obstacle_map: {name: warehouse, aisle: 2.4}
  plot: {obstacle_color: "#3D4754"}
robot:
  number: 100
  distribution: {name: random, non_overlapping: true}
  kinematics: diff
  shape: {name: circle, radius: 0.25}
  vel_min: [-1, -2]
  vel_max: [1, 2]
  goal_threshold: 0.25
  color: cycle
  behavior:
    name: navigate
    planner: jps
    avoid: {name: orca, timeHorizon: 1.5, timeHorizonObst: 0.3, safe_radius: 0.05}
    show_path: true
