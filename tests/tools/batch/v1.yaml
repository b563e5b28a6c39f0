# The world of v1.db, v2.db and v1.jsonl.
robot: {kinematics: diff, shape: {radius: 0.2}, state: [1, 1, 0], goal: [9, 1], behavior: dash}
obstacle: {shape: {radius: 0.5}, state: [2, 3, 0]}
