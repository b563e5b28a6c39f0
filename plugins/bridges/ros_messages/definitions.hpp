// The fields of the ROS 2 types that Paddock speaks, as Jazzy and Kilted define them.
#pragma once

#include <string>
#include <vector>

namespace ros {

struct Field {
  std::string name;
  std::string type;  // of one item: "float64", or "geometry_msgs/msg/Pose"
  bool is_list = false;
  std::size_t count = 0;         // of a list whose length is fixed
  std::size_t longest_text = 0;  // of a string that has a bound

  bool is_nested() const { return type.find('/') != std::string::npos; }
};

// A type is named as "nav_msgs/msg/Odometry" or "std_srvs/srv/SetBool_Request".

std::vector<Field> fields_of(std::string_view type);
/// Each type that is nested in it, at any depth.
std::vector<std::string> types_within(std::string_view type);
/// The text that a bag holds for a type: its fields, and those of each type within it.
std::string schema_of(std::string_view type);

}  // namespace ros
