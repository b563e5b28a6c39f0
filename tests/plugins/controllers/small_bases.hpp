// Small models of wheeled bases.
#pragma once

#include "rig.hpp"

namespace test::rig {

/// Wheels of 0.1 m radius that are 0.4 m apart, and two skids. The right axle points the other way.
inline std::string cart(const TempDir& folder, const std::string& actuator = R"(velocity kv="5")") {
  return "model_file: " + folder.write("cart.xml", fmt::format(R"(<mujoco>
<worldbody><body name="cart" pos="0 0 0.1"><freejoint/>
  <geom type="box" size="0.2 0.15 0.03" mass="4"/>
  <geom size="0.05" pos="0.15 0 -0.049" mass="0.1" condim="1" priority="1"/>
  <geom size="0.05" pos="-0.15 0 -0.049" mass="0.1" condim="1" priority="1"/>
  <body pos="0 0.2 0"><joint name="a" axis="0 1 0"/><geom size="0.1" mass="0.5"/></body>
  <body pos="0 -0.2 0"><joint name="b" axis="0 -1 0"/><geom size="0.1" mass="0.5"/></body>
</body></worldbody>
<actuator><{0} name="motor_a" joint="a"/><{0} name="motor_b" joint="b"/></actuator>
</mujoco>)",
                                                               actuator));
}

/// What pushes an omnidirectional base.
enum class Push { planar_joints, free_joint, site };

/// Frictionless wheels of 0.05 m radius, at x = +-0.2 and y = +-0.15.
inline std::string mecanum(const TempDir& folder, Push push) {
  std::string joints = R"(<freejoint name="free"/><site name="middle"/>)", wheels, actuators;
  if (push == Push::planar_joints) {
    joints =
        R"(<joint name="x" type="slide" axis="1 0 0"/><joint name="y" type="slide" axis="0 1 0"/>
                <joint name="yaw" axis="0 0 1"/>)";
    for (const char* joint : {"yaw", "x", "y"})
      actuators += fmt::format(R"(<velocity joint="{}" kv="2000"/>)", joint);
  } else {
    for (const auto& [name, gear] :
         {std::pair("vx", "1 0 0 0 0 0"), {"vy", "0 1 0 0 0 0"}, {"wz", "0 0 0 0 0 1"}}) {
      actuators += fmt::format(R"(<velocity name="base_{}" {} gear="{}" kv="2000"/>)", name,
                               push == Push::site ? R"(site="middle")" : R"(joint="free")", gear);
    }
  }
  for (const auto& [name, place] : {std::pair("fl", "0.2 0.15"),
                                    {"fr", "0.2 -0.15"},
                                    {"rl", "-0.2 0.15"},
                                    {"rr", "-0.2 -0.15"}}) {
    wheels += fmt::format(R"(<body pos="{} 0"><joint name="{}" axis="0 1 0"/>
        <geom size="0.05" mass="0.2" condim="1" priority="1"/></body>)",
                          place, name);
    actuators += fmt::format(R"(<velocity joint="{}" kv="0.1"/>)", name);
  }
  return "model_file: " + folder.write("mecanum.xml", fmt::format(R"(<mujoco>
<worldbody><body name="base" pos="0 0 0.05">{}<geom type="box" size="0.2 0.1 0.02" mass="9"/>{}
</body></worldbody><actuator>{}</actuator></mujoco>)",
                                                                  joints, wheels, actuators));
}

}  // namespace test::rig
