robot:
  kinematics: {name: acker}
  shape: {name: rectangle, length: 1, width: 0.5, wheel_base: 0.6}
  state: [1, 1, 0, 0]
  goal: [9, 9, 0]
  behavior: {name: dash}
