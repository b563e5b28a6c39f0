# Sixteen robots swap places across a circle, avoiding each other with ORCA.
world: {width: 14, height: 14}
robot:
  number: 16
  distribution: {name: circle, radius: 6}
  kinematics: omni
  shape: {name: circle, radius: 0.25}
  color: cycle
  group_behavior: {name: orca, timeHorizon: 2, brakes: true, unstick: true}
  plot: {show_trajectory: true, traj_width: 0.08, show_goal: true, goal_alpha: 0.25}
