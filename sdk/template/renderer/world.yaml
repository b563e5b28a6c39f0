# A robot crosses a line of text.
world: {width: 10, height: 10, renderers: [{name: my.plugin, every: 10}]}
robot:
  name: scout
  shape: {name: circle, radius: 0.2}
  state: [1, 5, 0]
  goal: [9, 5]
  kinematics: diff
  behavior: dash
