# An arm takes a cube off a moving belt and puts it on a table, and the scenario checks that it did.
world:
  width: 2
  height: 1.5
  offset: [-0.8, -0.8]
  step_time: 0.02
  collision_mode: {name: mujoco3d, noslip_iterations: 10}
robot:
  name: arm
  model_file: models/arm.xml
  state: [0, 0, 0]
  home: home
  controllers: [{name: cartesian, gain: 4, max_speed: 0.3}]
  faults: [{name: weak_grip, part: gripper, force_limit: 0.1}]
obstacle:
  - name: belt
    shape: {name: rectangle, length: 1.6, width: 0.2}
    state: [0.2, -0.35, 0]
    height: 0.1
    conveyor: {speed: 0.1}
    color: dimgray
  - name: table
    shape: {name: rectangle, length: 0.25, width: 0.25}
    state: [0.3, 0.35, 0]
    height: 0.15
    color: tan
  - name: cube
    shape: {name: rectangle, length: 0.04, width: 0.04}
    state: [-0.1, -0.35, 0]
    z: 0.1
    height: 0.04
    mass: 0.1
    color: royalblue
plugins:
  - name: scenario
    until: 14
    triggers:
      - object: arm
        when: {time: 0}
        do: [{tool: {position: [0.15, -0.35, 0.22]}}, {gripper: open}]
        then:
          - when: {object: cube, enters: [0.1, -0.45, 0.4, -0.25]}
            do: [{tool: {relative_to: cube, follow: true, lead: 0.25}}]
          - when: {site: tool, near: {object: cube, distance: 0.005}}
            do: [{gripper: closed}]
          - when: {gripper: stalled}
            do: [{tool: {relative_to: cube, position: [0, 0, 0.15]}}]
          - when: {tool_within: 0.02}
            do: [{tool: {position: [0.3, 0.35, 0.27]}}]
          - when: {tool_within: 0.01}
            do: [{tool: {position: [0.3, 0.35, 0.172]}}]
          - when: {tool_within: 0.003}
            do: [{gripper: open}]
          - when: {gripper: reached}
            do: [{tool: {position: [0.3, 0.35, 0.3]}}]
    expect:
      - name: the cube is lifted
        eventually: {object: cube, displaced: 0.1, along: z}
      - name: the cube rests on the table
        eventually: {object: cube, near: {offset: [0.3, 0.35, 0.17], distance: 0.01}, dwell: 2}
      - name: the cube never falls
        never: {object: cube, height: [-inf, 0.08]}
