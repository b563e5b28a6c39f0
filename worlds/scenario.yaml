# A regression test: a gate opens as the robot nears it, and shuts behind it.
world: {width: 10, height: 6}
robot:
  name: courier
  kinematics: diff
  shape: {name: circle, radius: 0.2}
  state: [1, 3, 0]
  goal: [9, 3]
  behavior: dash
  sensors: [{name: lidar2d, range_max: 3}]
obstacle:
  - {number: 2, shape: {name: rectangle, length: 0.3, width: 2}, state: [[5, 1, 0], [5, 5, 0]]}
  - &gate {name: gate, shape: {name: rectangle, length: 0.1, width: 1.9}, state: [5, 3, 0], color: red}
plugins:
  - name: scenario
    triggers:
      - when: {enters: [5, 3, 1.5]}
        do: [{object: gate, remove: true}]
      - when: {enters: [6, 0, 10, 6]}
        do: [{spawn: {obstacle: *gate}}]
    expect:
      - all_arrive_within: 10
      - never_closer_than: 0.2
