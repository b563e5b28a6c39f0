#pragma once

#include <string>

namespace extruded {

/// An object's own MJCF file, ready to stand in a scene beside other copies of itself.
struct Graft {
  /// Each name in the file gets the prefix.
  Graft(const std::string& path, const std::string& normalized, const std::string& prefix);

  std::string body;      // what its worldbody holds, without floors and free joints
  std::string sections;  // its defaults, assets, actuators and the like
};

}  // namespace extruded
