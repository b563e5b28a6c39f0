# Three line followers race three laps, passing through each other. The fastest leaves the track.
world:
  width: 4
  height: 3
  step_time: 0.01
  sample_time: 0.05
  collision_mode: {name: fleet, policy: none}
robot:
  number: 3
  name: [careful, quick, reckless]
  kinematics: diff
  shape: {name: circle, radius: 0.05}
  state: [2, 0.375, 0]
  goal: []
  vel_min: [0, -10]
  vel_max: [3, 10]
  color: cycle
  sensors: line_bar
  behavior:
    - {name: line_pid, base_speed: 0.4}
    - {name: line_pid, base_speed: 0.8, kp: 9}
    - {name: line_pid, base_speed: 1.6, kp: 2}
  plot: {arrow_length: 0.06, arrow_width: 0.08}
plugins:
  - {name: floor, map: {name: track, seed: 4}}
  - {name: laps, laps: 3}
