// The YAML file of a map of ROS's map_server.
#pragma once

#include <paddock/basics.hpp>
#include <string>

struct RosDescription {
  enum class Mode { trinary, scale, raw };

  std::string image;  // the path at which it was found
  double resolution = 0, occupied_thresh = 0, free_thresh = 0;
  paddock::Pose origin;
  bool negate = false;
  Mode mode = Mode::trinary;
};

/// Its errors name the file and the line, and blame the plugin's key `path`.
RosDescription read_ros_description(const std::string& path);
