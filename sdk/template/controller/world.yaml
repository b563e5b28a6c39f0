# A robot that starts facing north holds an easterly heading, and so finds its goal.
world: {width: 10, height: 10}
robot:
  name: scout
  shape: {name: circle, radius: 0.2}
  state: [1, 5, 1.57]
  goal: [9, 5]
  kinematics: diff
  goal_threshold: 1
  controllers: [{name: my.plugin, heading: 0}]
