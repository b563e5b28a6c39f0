// All that decides a 3D robot's links, joints and starting pose, taken from its object's keys.
#pragma once

#include <map>

#include "../body_keys_3d.hpp"
#include "../body_properties.hpp"

namespace mujoco3d {

using namespace paddock;

/// The key `home`, in one of its three forms or in none.
struct Home {
  std::string keyframe;
  std::vector<double> in_order;
  std::map<std::string, double> by_name;
  std::string key;  // where it stands, for messages

  Home() = default;
  Home(Setting setting, std::string own_key);
};

struct Attachment {
  std::string file, site;
  Pose3 offset;
  Home home;
};

/// What the object is in 2D.
enum class Role : std::uint8_t {
  standing,  ///< It has no kinematics, and no mass.
  still,     ///< It can't move.
  loose,     ///< It goes where it is pushed.
  driven
};

struct Recipe {
  std::string file;  // empty for a door
  std::vector<Attachment> attachments;
  std::optional<RailKeys> rail;
  std::optional<DoorKeys> door;
  Home home;
  ModelKeys::Base base = ModelKeys::Base::automatic;
  Role role = Role::standing;
  double scale = 1, door_height = 0;
  bool has_motors = false;
  std::optional<double> mass, friction;
  std::vector<std::string> model_path;
  std::string digest;  // of the files as the world first read them; empty for as they are now

  Recipe(const BodyKeys& body, const BodyKeys3d& body_3d, const ModelKeys& model, Role own_role,
         std::vector<std::string> folders);

  /// Equal for recipes that make one model of the same files, with a base that moves in one way.
  std::string summary() const;
};

}  // namespace mujoco3d
