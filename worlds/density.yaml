# Robots cross a square between random places; docs/guides/experiments.md sweeps their number and method.
world: {width: 12, height: 12, collision_mode: unobstructed}
robot:
  number: 40
  distribution: {name: random, min_distance: 0.8}
  kinematics: omni
  shape: {name: circle, radius: 0.2}
  color: cycle
  goal_threshold: 0.2
  behavior: {name: orca}
