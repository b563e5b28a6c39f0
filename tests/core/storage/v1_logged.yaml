# Saved by 1.0.0 after 20 steps. There `a` and `b` were one batch, and the log was in the fingerprint.
robot:
  - {name: a, kinematics: omni, shape: {radius: 0.2}, state: [1, 5], goal: [9, 5], behavior: orca}
  - {name: b, kinematics: omni, shape: {radius: 0.2}, state: [1, 7], goal: [9, 7], behavior: {name: orca, brakes: true}}
  - {name: c, kinematics: omni, shape: {radius: 0.2}, state: [1, 9], goal: [2, 9], behavior: {name: orca, brakes: false}}
plugins: [{name: log, steps: /dev/null}]
