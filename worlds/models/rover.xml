<!-- A base with two driven wheels and a ball at each end. It is 0.5 m long, and its deck is 0.22 m up. -->
<mujoco model="rover">
  <default>
    <default class="wheel">
      <joint axis="0 1 0" armature="0.01" damping="0.01"/>
      <geom type="cylinder" size="0.08 0.02" zaxis="0 1 0" mass="0.8" friction="1.2" rgba="0.12 0.12 0.14 1"/>
      <velocity kv="4" forcerange="-6 6"/>
    </default>
    <!-- A ball that slides without friction stands for a caster. -->
    <default class="caster">
      <geom type="sphere" size="0.025" mass="0.1" condim="1" priority="1" rgba="0.6 0.6 0.65 1"/>
    </default>
  </default>

  <worldbody>
    <body name="chassis" pos="0 0 0.08">
      <freejoint/>
      <geom name="hull" type="box" size="0.25 0.15 0.06" pos="0 0 0.03" mass="18" rgba="0 0.45 0.7 1"/>
      <geom name="deck" type="box" size="0.18 0.13 0.025" pos="-0.02 0 0.115" mass="1" rgba="0.93 0.93 0.95 1"/>
      <geom name="lamp" type="box" size="0.012 0.08 0.008" pos="0.225 0 0.098" mass="0.02" rgba="0.94 0.89 0.26 1"/>
      <!-- They are 1 mm off the ground, so that the wheels bear the weight. -->
      <geom name="front_caster" class="caster" pos="0.21 0 -0.054"/>
      <geom name="rear_caster" class="caster" pos="-0.21 0 -0.054"/>
      <site name="imu" pos="0 0 0.03"/>
      <site name="deck" pos="0 0 0.14"/>
      <body name="left_wheel" pos="0 0.175 0" childclass="wheel">
        <joint name="left_wheel"/>
        <geom name="left_tyre"/>
      </body>
      <body name="right_wheel" pos="0 -0.175 0" childclass="wheel">
        <joint name="right_wheel"/>
        <geom name="right_tyre"/>
      </body>
    </body>
  </worldbody>

  <actuator>
    <velocity name="left_wheel" joint="left_wheel" class="wheel"/>
    <velocity name="right_wheel" joint="right_wheel" class="wheel"/>
  </actuator>
</mujoco>
