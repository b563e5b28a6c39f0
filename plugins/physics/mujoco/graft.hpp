#pragma once

#include <set>
#include <string>

namespace extruded {

/// An object's own MJCF file, ready to stand in a scene beside other copies of itself.
struct Graft {
  /// Each name in the file gets the prefix.
  Graft(const std::string& path, const std::string& normalized, const std::string& prefix);

  std::string body;      // what its worldbody holds, without floors and free joints
  std::string sections;  // its defaults, assets, actuators and the like
};

/// The files that an MJCF file includes, and its meshes, textures and height fields.
std::set<std::string> files_read_by(const std::string& path, const std::string& normalized);

}  // namespace extruded
