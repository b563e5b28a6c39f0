# The keys of every object that has arm.xml as its model, or attached.
controllers:
  - name: joints
    joints: [shoulder_pan, shoulder_lift, elbow, forearm_roll, wrist_pitch, wrist_roll]
  - {name: gripper, actuator: gripper, joint: left_finger}
  - {name: cartesian, site: tool}
