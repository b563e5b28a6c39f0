<mujoco model="a disc with a boom that folds back">
  <default>
    <geom rgba="0 0.6 0.45 1"/>
  </default>
  <worldbody>
    <geom name="hull" type="cylinder" size="0.3 0.1" pos="0 0 0.1"/>
    <body name="boom" pos="0 0.3 0.15">
      <joint name="shoulder" axis="0 0 1" stiffness="0.5" damping="0.05" limited="true" range="-80 80"/>
      <geom type="capsule" fromto="0 0 0 0 0.5 0" size="0.02" mass="0.1"/>
    </body>
  </worldbody>
</mujoco>
