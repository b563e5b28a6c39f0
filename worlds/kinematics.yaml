# Each kinematics model laps the same waypoints in its own way.
world: {width: 14, height: 10, collision_mode: unobstructed}

robot:
  number: 4
  name: [diff, omni, omni_angular, acker]
  kinematics: [{name: diff}, {name: omni}, {name: omni_angular}, {name: acker}]
  shape:
    - {name: circle, radius: 0.3}
    - {name: circle, radius: 0.3}
    - {name: rectangle, length: 0.6, width: 0.6}
    - {name: rectangle, length: 1.2, width: 0.6, wheelbase: 0.8}
  state: [[2, 2, 0], [4, 2, 0], [6, 2, 0], [8, 2, 0]]
  goal: [[[12, 2], [12, 8], [2, 8], [2, 2]]]
  goal_threshold: 0.4
  behavior: {name: dash, loop: true}
  color: cycle
  plot: {show_text: true, show_trajectory: true, traj_width: 0.06, keep_traj_length: 150}
