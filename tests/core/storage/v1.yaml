# The world of v1.state, which is this after 30 steps with seed 7. Neither file may ever change.
world: {width: 20, height: 20, obstacle_map: {name: perlin, resolution: 0.5, fill: 0.05}, collision_mode: unobstructed}
robot:
  - {name: car, kinematics: {name: acker, noise: true}, shape: {name: rectangle, wheelbase: 0.5}, state: [2, 2, 0],
     goal: [[[8, 2], [8, 8], [2, 8]]], behavior: dash, sensors: [{name: lidar2d, number: 8, noise: true}]}
  - {number: 3, kinematics: diff, shape: {radius: 0.2}, distribution: {name: random}, behavior: {name: dash, wander: true}}
obstacle: {name: post, state: [15, 15, 0]}
plugins:
  - name: scenario
    triggers:
      - when: {time: 1}
        do:
          - spawn: {robot: {name: guest, kinematics: omni, shape: {name: polygon, random_shape: true}, state: [12, 5, 0], goal: [12, 18], behavior: dash}}
          - {object: robot_2, remove: true}
          - {object: car, set: {vel_max: [2, 0.5]}}
          - set: {world.obstacle_map.fill: 0.1}
      - when: {time: 3}
        do: [{object: post, teleport: [18, 2, 0]}]
      - when: {object: guest, moved: 4}
        do: [{remove: true}]
