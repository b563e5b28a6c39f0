# The keys of every object that has rover.xml as its model.
kinematics: diff
vel_min: [-0.4, -1.5]
vel_max: [0.8, 1.5]
controllers:
  - {name: diff_drive, left: [left_wheel], right: [right_wheel], wheel_accel_limit: 2}
