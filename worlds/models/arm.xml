<!-- A small arm with six joints and a parallel gripper. It reaches 0.79 m from its shoulder. -->
<mujoco model="arm">
  <compiler angle="radian" autolimits="true"/>

  <default>
    <default class="arm">
      <joint armature="0.05" damping="1"/>
      <geom rgba="0.93 0.93 0.95 1"/>
      <default class="motor">
        <geom type="cylinder" rgba="0.84 0.37 0 1"/>
      </default>
      <default class="frame">
        <geom rgba="0.2 0.22 0.26 1"/>
      </default>
      <default class="large">
        <position kp="3000" kv="120" forcerange="-60 60" inheritrange="1"/>
      </default>
      <default class="small">
        <position kp="400" kv="12" forcerange="-12 12" inheritrange="1"/>
      </default>
      <!-- Each finger is 0 when the gripper is closed, and 0.04 m when it is open. Its stiff
           contacts keep a load from creeping while the arm swings. -->
      <default class="finger">
        <joint type="slide" range="0 0.04" armature="0.1" damping="10"/>
        <geom type="box" size="0.012 0.005 0.03" mass="0.03" friction="1.5 0.02" condim="4"
              priority="1" solref="0.005 1" rgba="0.2 0.22 0.26 1"/>
      </default>
    </default>
  </default>

  <worldbody>
    <body name="arm_base" childclass="arm">
      <geom class="frame" type="cylinder" fromto="0 0 0 0 0 0.05" size="0.075" mass="1.2"/>
      <body name="shoulder" pos="0 0 0.05">
        <joint name="shoulder_pan" axis="0 0 1" range="-3 3"/>
        <geom type="cylinder" fromto="0 0 0 0 0 0.09" size="0.05" mass="0.6"/>
        <geom class="motor" fromto="0 -0.06 0.11 0 0.06 0.11" size="0.052" mass="0.6"/>
        <body name="upper_arm" pos="0 0 0.11">
          <joint name="shoulder_lift" axis="0 1 0" range="-1.8 1.8"/>
          <geom type="capsule" fromto="0 0 0 0 0 0.32" size="0.036" mass="0.7"/>
          <geom class="motor" fromto="0 -0.05 0.32 0 0.05 0.32" size="0.044" mass="0.5"/>
          <body name="elbow" pos="0 0 0.32">
            <joint name="elbow" axis="0 1 0" range="-2.5 2.5"/>
            <geom type="capsule" fromto="0 0 0 0 0 0.13" size="0.031" mass="0.3"/>
            <body name="forearm" pos="0 0 0.15">
              <joint name="forearm_roll" axis="0 0 1" range="-3 3"/>
              <geom class="frame" type="cylinder" size="0.033 0.01" mass="0.1"/>
              <geom type="capsule" fromto="0 0 0.02 0 0 0.15" size="0.027" mass="0.2"/>
              <geom class="motor" fromto="0 -0.038 0.15 0 0.038 0.15" size="0.033" mass="0.2"/>
              <body name="wrist" pos="0 0 0.15">
                <joint name="wrist_pitch" axis="0 1 0" range="-2 2"/>
                <geom type="capsule" fromto="0 0 0 0 0 0.05" size="0.025" mass="0.15"/>
                <body name="hand" pos="0 0 0.08">
                  <joint name="wrist_roll" axis="0 0 1" range="-3 3"/>
                  <geom class="frame" type="cylinder" size="0.028 0.008" mass="0.05"/>
                  <geom class="motor" type="box" pos="0 0 0.026" size="0.02 0.055 0.018" mass="0.2"/>
                  <!-- Between the fingertips, with z out of the hand: at home its rpy is [pi, 0, 0]. -->
                  <site name="tool" pos="0 0 0.09" quat="0 0 0 1" size="0.003" rgba="0 0 0 0"/>
                  <body name="left_finger" pos="0 0.005 0.074">
                    <joint name="left_finger" class="finger" axis="0 1 0"/>
                    <geom name="left_pad" class="finger"/>
                  </body>
                  <body name="right_finger" pos="0 -0.005 0.074">
                    <joint name="right_finger" class="finger" axis="0 -1 0"/>
                    <geom name="right_pad" class="finger"/>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <contact>
    <!-- MuJoCo lets a link collide with a parent that is fixed to the world. -->
    <exclude body1="arm_base" body2="shoulder"/>
  </contact>

  <equality>
    <joint joint1="right_finger" joint2="left_finger" solref="0.005 1"/>
  </equality>

  <actuator>
    <position name="shoulder_pan" joint="shoulder_pan" class="large"/>
    <position name="shoulder_lift" joint="shoulder_lift" class="large"/>
    <position name="elbow" joint="elbow" class="large"/>
    <position name="forearm_roll" joint="forearm_roll" class="small"/>
    <position name="wrist_pitch" joint="wrist_pitch" class="small"/>
    <position name="wrist_roll" joint="wrist_roll" class="small"/>
    <position name="gripper" joint="left_finger" kp="1000" kv="60" forcerange="-30 30" ctrlrange="0 0.04"/>
  </actuator>

  <keyframe>
    <key name="home" qpos="0 0.1 1.5 0 1.5416 0 0.04 0.04" ctrl="0 0.1 1.5 0 1.5416 0 0.04"/>
  </keyframe>
</mujoco>
