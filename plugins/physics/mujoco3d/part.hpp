// One model file, made ready to become a part of a robot.
#pragma once

#include <map>

#include "../mujoco_library/model_file.hpp"
#include "recipe.hpp"

namespace mujoco3d {

using namespace mujoco;

/// The positions of joints by their names: one number each, or four for a ball joint.
using JointPositions = std::map<std::string, std::vector<double>>;

/// It is one tree of links, whose joints and links all have names. Of what a scene file has round
/// its robot, only a plane named "floor" is left, for contact pairs to name. It has no keyframes.
struct Part : ModelFile {
  std::string path;
  bool is_free = false;    // its root has a free joint
  bool is_planar = false;  // its first joints move it over the floor
  std::map<std::string, JointPositions> keyframes;
  std::vector<std::string> joints;  // those with one coordinate, in order
};

Part read_part(const std::string& path, std::span<const std::string> model_path);
/// A leaf on a hinge at the origin, with a servo.
Part make_door(const DoorKeys& door, double height);
/// rad; where a door's hinge stands when it is fully open.
double open_angle(const DoorKeys& door);

/// After models have been attached with these prefixes: has their contact pairs and sensors use the
/// one floor, in place of their own.
void share_floor(mjSpec& spec, std::span<const std::string> prefixes);

}  // namespace mujoco3d
