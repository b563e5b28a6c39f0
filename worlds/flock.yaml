# Eighty robots flock using radio messages. Some messages are lost, and walls block the radio.
world: {width: 40, height: 30, collision_mode: {name: fleet, policy: resolve}}
robot:
  number: 80
  distribution: {name: random, non_overlapping: true, min_distance: 1.5, range_low: [2, 2, -3.14], range_high: [38, 28, 3.14]}
  kinematics: holonomic
  shape: {name: circle, radius: 0.2}
  goal_threshold: 0
  behavior: flock
obstacle: {number: 2, shape: {name: circle, radius: 1.5}, state: [[13, 18, 0], [27, 11, 0]]}
plugins:
  - {name: radio, comm_radius: 4, loss: 0.1, walls_block: true, show_links: true}
