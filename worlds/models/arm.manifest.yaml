# The keys of every object that has arm.xml as its model, or attached.
controllers:
  - name: joints
    joints: [shoulder_pan, shoulder_lift, elbow, forearm_roll, wrist_pitch, wrist_roll]
  - {name: gripper, actuator: gripper, joint: left_finger, open: 0.04, closed: 0}
  - {name: cartesian, site: tool}
