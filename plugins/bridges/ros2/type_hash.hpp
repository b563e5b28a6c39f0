// The hash by which ROS 2 tells versions of a type apart (REP 2016).
#pragma once

#include <string>

namespace ros {

/// As "RIHS01_df66…", for a type such as "sensor_msgs/msg/LaserScan".
std::string type_hash(std::string_view type);

}  // namespace ros
