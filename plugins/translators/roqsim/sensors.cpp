// roqsim's sensors, with its own defaults where they differ from Paddock's.
#include "devices.hpp"

namespace roqsim {
namespace {

struct SensorType {
  enum class Family : std::uint8_t {
    lidar,
    lidar3d,
    camera,
    force_torque,
    contact_monitor,
    detector
  };

  std::string_view name;
  Family family;
  double rate = 0;         // Hz; 0 for those that read in every step here
  std::string_view mount;  // its usual site or camera
  bool has_depth = false;
};

using Family = SensorType::Family;
constexpr std::array<SensorType, 11> sensor_types{{
    {"lidar", Family::lidar, 10, "lidar"},
    {"livox_mid360", Family::lidar3d, 10, "lidar"},
    {"seyond_robin_w1g", Family::lidar3d, 10, "robin_w1g"},
    {"oakd_camera", Family::camera, 10, "oakd_rgb", true},
    {"realsense_d415", Family::camera, 30, "d415_color"},
    {"realsense_d435", Family::camera, 30, "d435_color"},
    {"realsense_d455", Family::camera, 30, "d455_color"},
    {"zivid", Family::camera, 5, "zivid_color", true},
    {"force_torque", Family::force_torque},
    {"contact_monitor", Family::contact_monitor},
    {"object_detector", Family::detector, 10},
}};

const SensorType* find_type(std::string_view name) {
  const auto* const found = std::ranges::find(sensor_types, name, &SensorType::name);
  return found != sensor_types.end() ? found : nullptr;
}

constexpr double percent = 0.01;

}  // namespace

bool Devices::is_sensor(std::string_view type) { return find_type(type) != nullptr; }

void Devices::read_sensor(const Entry& keys) {
  const SensorType& type = *find_type(keys.type);
  Items sensor;
  switch (type.family) {
    case Family::lidar: sensor = read_lidar(keys); break;
    case Family::lidar3d: sensor = read_lidar3d(keys); break;
    case Family::camera: sensor = read_camera(keys); break;
    case Family::detector: sensor = read_detector(keys); break;
    case Family::force_torque:
      sensor = plugin("force_torque");
      if (require(keys, "site")) copy(sensor, "site", keys.find("site"));
      copy(sensor, "frame", keys.find("frame"));
      copy(sensor, "force_std", keys.find("noise_force_stddev"));
      copy(sensor, "torque_std", keys.find("noise_torque_stddev"));
      if (!flag_of(keys, "invert", true))
        messages.warning(keys.find("invert")->location,
                         "'invert: false' has no effect; the sensor always measures the force and "
                         "torque that act on the robot");
      break;
    case Family::contact_monitor:
      sensor = plugin("contact_monitor");
      copy(sensor, "min_force", keys.find("min_force"));
      copy(sensor, "latch", keys.find("latch"));
      Items ignored;
      for (const Node* const names = keys.find("ignore"); const Node* other : as_list(names)) {
        if (other->text != "floor") ignored.push_back(other);
      }
      if (!ignored.empty()) put(sensor, "ignore", list(ignored));
      break;
  }
  // For the others, roqsim's rate is only that of a topic.
  const double rate = number_of(keys, "rate_hz", type.rate);
  if (type.rate > 0) put(sensor, "rate", number(rate));
  if (type.rate > 0) fastest_rate = std::max(fastest_rate, rate);
  sensors_.push_back(&mapping(sensor));
}

/// roqsim's beam i lies at `angle_min` + i (`angle_max` - `angle_min`) / `rays`. Paddock's fan has
/// a beam at each end and is centred on its heading, so it is made one gap narrower, and turned.
Items Devices::read_lidar(const Entry& keys) {
  constexpr double usual_rays = 360;
  const double rays = std::max(number_of(keys, "rays", usual_rays), 1.0);
  const double first = number_of(keys, "angle_min", 0), last = number_of(keys, "angle_max", 2 * pi);
  const double angle = (last - first) * (rays - 1) / rays;
  Items lidar = plugin("lidar2d");
  put(lidar, "site", value_or(keys, "site", "lidar"));
  put(lidar, "number", value_or(keys, "rays", "360"));
  put(lidar, "angle_range", number(angle));
  put(lidar, "offset", numbers(std::array{0.0, 0.0, first + angle / 2}));
  put(lidar, "range_min", value_or(keys, "range_min", "0.164"));
  put(lidar, "range_max", value_or(keys, "max_range", "20"));
  if (number_of(keys, "range_stddev", 0) != 0) {
    put(lidar, "noise", word("true"));
    copy(lidar, "std", keys.find("range_stddev"));
  }
  return lidar;
}

Items Devices::read_lidar3d(const Entry& keys) {
  constexpr double degree = pi / 180;
  const bool is_livox = keys.type == "livox_mid360";
  Items lidar = plugin(keys.type);
  put(lidar, "site", value_or(keys, "site", find_type(keys.type)->mount));
  for (const auto& [own, theirs] : {std::pair("columns", "horizontal_rays"),
                                    {"rows", "vertical_rays"},
                                    {"range_min", "range_min"},
                                    {"range_max", "max_range"},
                                    {"std", "range_stddev"}})
    copy(lidar, own, keys.find(theirs));
  const auto copy_band = [&](std::string_view own, const std::string& theirs, double low,
                             double high) {
    if (keys.find(theirs + "_min") == nullptr && keys.find(theirs + "_max") == nullptr) return;
    put(lidar, own,
        numbers(std::array{number_of(keys, theirs + "_min", low * degree),
                           number_of(keys, theirs + "_max", high * degree)}));
  };
  copy_band("azimuth", "h_fov", is_livox ? 0 : -60, is_livox ? 360 : 60);
  copy_band("elevation", "v_fov", is_livox ? -7 : -35, is_livox ? 52 : 35);
  if (const double lost = number_of(keys, "dropout_percent", 0); lost != 0)
    put(lidar, "dropout", number(percent * lost));
  return lidar;
}

Items Devices::read_camera(const Entry& keys) {
  const SensorType& type = *find_type(keys.type);
  // The D415 has the D435's image, and its model gives its view.
  Items camera = plugin(keys.type == "realsense_d415" ? "realsense_d435" : keys.type);
  put(camera, "camera", value_or(keys, "camera", type.mount));
  for (const auto& [own, theirs] : {std::pair("width", "width"),
                                    {"height", "height"},
                                    {"fovy", "fovy"},
                                    {"near", "clip_near"},
                                    {"far", "clip_far"},
                                    {"depth_encoding", "depth_encoding"},
                                    {"points", "points"}})
    copy(camera, own, keys.find(theirs));
  const bool has_depth = flag_of(keys, "depth", type.has_depth);
  if (!has_depth && !flag_of(keys, "points", false)) put(camera, "depth", word("false"));
  return camera;
}

Items Devices::read_detector(const Entry& keys) {
  Items detector = plugin("detector"), names;
  for (const Node* const objects = keys.find("objects"); const Node* object : as_list(objects))
    names.push_back(object->find("body") != nullptr ? object->find("body") : object);
  put(detector, "objects", list(names));
  for (const auto& [own, theirs] : {std::pair("site", "frame"),
                                    {"position_std", "position_stddev"},
                                    {"orientation_std", "orientation_stddev"},
                                    {"position_bias", "position_bias"}})
    copy(detector, own, keys.find(theirs));
  copy_unless_zero(detector, "range_max", keys.find("max_range"));
  if (const double lost = number_of(keys, "dropout_percent", 0); lost != 0)
    put(detector, "dropout", number(percent * lost));
  return detector;
}

}  // namespace roqsim
