# A thousand wandering robots, each with a 360-beam lidar, among five hundred obstacles.
world: {width: 125, height: 125, collision_mode: unobstructed}

robot:
  number: 1000
  distribution: {name: random, non_overlapping: true}
  kinematics: {name: diff}
  shape: {name: circle, radius: 0.25}
  behavior: {name: dash, wander: true, range_high: [125, 125, 3.14]}
  sensors: [{name: lidar2d, number: 360, angle_range: 6.2657}]

obstacle:
  number: 500
  distribution: {name: random, non_overlapping: true}
  shape: {name: polygon, random_shape: true, avg_radius_range: [0.4, 1]}
