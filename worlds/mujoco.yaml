# The boxes of pushing.yaml under MuJoCo, plus a robot whose model file adds a spring-loaded boom.
extends: pushing.yaml
world: {collision_mode: mujoco, height: 11}
robot:
  - name: sweeper
    kinematics: diff
    shape: {name: circle, radius: 0.3}
    model_file: boom.xml
    state: [1, 9, 0]
    goal: [8, 9]
    behavior: dash
    sensors: [contact2d]
obstacle:
  - {name: can, shape: {name: circle, radius: 0.15}, state: [3, 9.6, 0], mass: 0.1, color: "#E69F00"}
