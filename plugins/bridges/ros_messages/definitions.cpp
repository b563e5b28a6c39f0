// The fields of the standard messages that a bag holds.
#include <paddock/text.hpp>

#include "../mcap/bag.hpp"

namespace ros {
namespace {

const std::map<std::string_view, std::string_view> fields_of{
    {"builtin_interfaces/Time", "int32 sec,uint32 nanosec"},
    {"std_msgs/Header", "builtin_interfaces/Time stamp,string frame_id"},
    {"rosgraph_msgs/Clock", "builtin_interfaces/Time clock"},
    {"geometry_msgs/Vector3", "float64 x,float64 y,float64 z"},
    {"geometry_msgs/Point", "float64 x,float64 y,float64 z"},
    {"geometry_msgs/Quaternion", "float64 x 0,float64 y 0,float64 z 0,float64 w 1"},
    {"geometry_msgs/Pose", "geometry_msgs/Point position,geometry_msgs/Quaternion orientation"},
    {"geometry_msgs/Twist", "geometry_msgs/Vector3 linear,geometry_msgs/Vector3 angular"},
    {"geometry_msgs/PoseWithCovariance", "geometry_msgs/Pose pose,float64[36] covariance"},
    {"geometry_msgs/TwistWithCovariance", "geometry_msgs/Twist twist,float64[36] covariance"},
    {"geometry_msgs/Transform",
     "geometry_msgs/Vector3 translation,geometry_msgs/Quaternion rotation"},
    {"geometry_msgs/TransformStamped",
     "std_msgs/Header header,string child_frame_id,geometry_msgs/Transform transform"},
    {"tf2_msgs/TFMessage", "geometry_msgs/TransformStamped[] transforms"},
    {"nav_msgs/Odometry",
     "std_msgs/Header header,string child_frame_id,geometry_msgs/PoseWithCovariance pose,"
     "geometry_msgs/TwistWithCovariance twist"},
    {"nav_msgs/MapMetaData",
     "builtin_interfaces/Time map_load_time,float32 resolution,uint32 width,uint32 height,"
     "geometry_msgs/Pose origin"},
    {"nav_msgs/OccupancyGrid", "std_msgs/Header header,nav_msgs/MapMetaData info,int8[] data"},
    {"sensor_msgs/LaserScan",
     "std_msgs/Header header,float32 angle_min,float32 angle_max,float32 angle_increment,"
     "float32 time_increment,float32 scan_time,float32 range_min,float32 range_max,"
     "float32[] ranges,float32[] intensities"}};

}  // namespace

std::string schema_of(std::string_view type) {
  const std::vector<std::string_view> parts = split(type, '/');
  std::vector<std::string> needed{std::string(parts.front()).append("/").append(parts.back())};
  const std::string separator(80, '=');  // as the encoding ros2msg prescribes
  std::string text;
  for (std::size_t k = 0; k < needed.size(); ++k) {
    if (k > 0) text += separator + "\nMSG: " + needed[k] + '\n';
    for (const std::string_view field : split(fields_of.at(needed[k]), ',')) {
      text.append(field).append("\n");
      const std::string_view inner = field.substr(0, field.find_first_of("[ "));
      if (fields_of.contains(inner) && std::ranges::find(needed, inner) == needed.end())
        needed.emplace_back(inner);
    }
  }
  return text;
}

}  // namespace ros
