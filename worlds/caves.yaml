# Robots with noisy lidars drive in a generated cave map. A robot that hits a wall stops there.
world:
  width: 30
  height: 20
  obstacle_map: {name: perlin, resolution: 0.1, complexity: 0.025, fill: 0.25, seed: 7}

robot:
  number: 8
  distribution: {name: random, non_overlapping: true}
  kinematics: {name: diff, noise: true}
  shape: {name: circle, radius: 0.3}
  behavior: {name: dash}
  sensors: [{name: lidar2d, range_max: 5, noise: true, std: 0.02}]
