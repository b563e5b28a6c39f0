# The world of v1_regions.state, which Paddock 1.0.0 saved after 30 steps. Neither may ever change.
robot: {name: r, kinematics: diff, shape: {radius: 0.2}, behavior: dash, goal: [9, 1]}
plugins:
  - laps
  - name: scenario
    triggers:
      - when: {enters: [2, 0, 9, 2]}
        do: [{spawn: {obstacle: {name: first, state: [5, 5]}}}]
      - when: {enters: [6, 1, 0.5]}
        do: [{spawn: {obstacle: {name: second, state: [8, 8]}}}]
