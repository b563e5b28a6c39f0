# A base with an arm drives to a table, picks up a box, and carries it to another table.
world:
  width: 5
  height: 4
  step_time: 0.05
  collision_mode: {name: mujoco3d, noslip_iterations: 10}
robot:
  name: porter
  model_file: models/rover.xml
  attach: [{model_file: models/arm.xml, site: deck}]
  controllers: [{name: cartesian, gain: 4, max_speed: 0.3}]
  shape: {name: rectangle, length: 0.5, width: 0.4}  # the base's, as the arm reaches over tables
  state: [1, 1, 0]
  goal: [3, 1]
  goal_threshold: 0.05
  vel_max: [0.4, 1]
  behavior: dash
  plot: {show_trajectory: true}
obstacle:
  - {name: first_table, shape: {name: rectangle, length: 0.3, width: 0.6}, state: [3.6, 1, 0], height: 0.25, color: tan}
  - {name: second_table, shape: {name: rectangle, length: 0.6, width: 0.3}, state: [3, 3.6, 0], height: 0.25, color: tan}
  - name: box
    shape: {name: rectangle, length: 0.04, width: 0.04}
    state: [3.52, 1, 0]
    z: 0.25
    height: 0.04
    mass: 0.2
    color: royalblue
plugins:
  - name: scenario
    until: 30
    triggers:
      - object: porter
        when: {arrives: true, dwell: 0.5}
        do: [{tool: {relative_to: box, position: [0, 0, 0.1]}}, {gripper: open}]
        then:
          - when: {tool_within: 0.01}
            do: [{tool: {relative_to: box}}]
          - when: {tool_within: 0.005}
            do: [{gripper: closed}]
          - when: {gripper: stalled}
            do: [{tool: {position: [3.35, 1, 0.52]}}]
          - when: {tool_within: 0.01}
            # A tool's target is in the world, so the joints take over for the drive.
            do: [{joints: [0, 0.1, 1.5, 0, 1.54, 0]}, {set_goal: [3, 3]}]
          - when: {arrives: true, dwell: 0.5}
            do: [{tool: {position: [3, 3.52, 0.35]}}]
          - when: {tool_within: 0.01}
            do: [{tool: {position: [3, 3.52, 0.272]}}]
          - when: {tool_within: 0.005}
            do: [{gripper: open}]
          - when: {gripper: reached}
            do: [{tool: {position: [3, 3.45, 0.4]}}]
    expect:
      - name: the box rests on the second table
        eventually: {object: box, near: {offset: [3, 3.52, 0.27], distance: 0.02}, dwell: 2}
      - name: the box never falls
        never: {object: box, height: [-inf, 0.2]}
