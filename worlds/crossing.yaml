# Robots cross a room with a few pillars. docs/guides/paper.md compares methods in it.
world: {width: 14, height: 14}
robot:
  number: 8
  distribution: {name: random, non_overlapping: true, min_distance: 1.5}
  kinematics: diff
  shape: {name: circle, radius: 0.25}
  vel_max: [1, 2]
  vel_min: [-1, -2]
  goal_threshold: 0.2
  behavior: orca
  sensors: [{name: lidar2d, number: 31, angle_range: 3, range_max: 3}]
  plot: {show_goal: true, show_trajectory: true, traj_width: 0.06, show_text: true, text_zorder: 6,
         show_sensor: false}
obstacle:
  number: 4
  name: [pillar_1, pillar_2, pillar_3, pillar_4]
  shape: {name: circle, radius: 0.5}
  color: silver
  state: [[4.5, 4.5, 0], [9.5, 4.5, 0], [4.5, 9.5, 0], [9.5, 9.5, 0]]
