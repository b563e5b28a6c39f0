# The world of v1.state, which is this after 30 steps of Paddock 1.0.0. Neither file may ever change.
world: {width: 20, height: 30}
robot:
  - &robot {name: first, kinematics: diff, shape: {radius: 0.25}, state: [1, 2, 0], goal: [18, 2], behavior: {name: navigate, avoid: orca}}
  - {<<: *robot, name: second, state: [1, 6, 0], goal: [18, 6], behavior: navigate}
  - {<<: *robot, name: a, state: [1, 12, 0], goal: [18, 12], behavior: orca}
  - {<<: *robot, name: b, state: [1, 17, 0], goal: [18, 17], behavior: {name: rvo, brakes: false}}
  - {<<: *robot, name: c, state: [1, 22, 0], goal: [18, 22], behavior: sfm}
  - {<<: *robot, name: d, kinematics: holonomic, state: [1, 27, 0], goal: [18, 27], behavior: orca}
plugins: [{name: battery, robots: [first, second], initial: 41, c_idle: 1, c_v: 0, c_w: 0, places: [[12, 3, 0.4]]}]
