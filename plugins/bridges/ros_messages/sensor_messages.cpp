#include "sensor_messages.hpp"

#include <paddock/text.hpp>
#include <paddock/vision_channels.hpp>

namespace ros {
namespace {

constexpr std::array<double, 9> unknown_covariance{};

const ChannelData* channel_named(const SensorInfo& sensor, std::string_view name) {
  for (const ChannelData* channel : sensor.channels) {
    if (channel->name == name) return channel;
  }
  return nullptr;
}

template <class T>
bool has(const SensorInfo& sensor, std::string_view name, std::size_t width = 1) {
  return sensor.values<T>(name).size() >= width;
}

Vec3 vector_in(const SensorInfo& sensor, std::string_view name) {
  const std::span<const double> row = sensor.values<double>(name);
  return {row[0], row[1], row[2]};
}

/// The lines of the channel `names`.
std::vector<std::string_view> names_in(const SensorInfo& sensor, std::size_t count) {
  const std::span<const std::uint8_t> text = sensor.values<std::uint8_t>("names");
  std::vector<std::string_view> names =
      split({reinterpret_cast<const char*>(text.data()), text.size()}, '\n');
  names.resize(count);
  return names;
}

template <class T>
std::span<const std::uint8_t> bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size_bytes()};
}

/// REP 117: what is too near is minus infinity, and a miss is infinity.
float as_ros_range(float range, float least, float most) {
  constexpr float endless = std::numeric_limits<float>::infinity();
  if (range >= most) return endless;
  return range <= least ? -endless : range;
}

void publish_scan(const SensorReport& report) {
  const std::span<const float> read = report.sensor.values<float>("ranges");
  const std::span<const double> covered = report.sensor.values<double>(view::channel);
  const auto least = static_cast<float>(covered[view::range_min]);
  const auto most = static_cast<float>(covered[view::range_max]);
  const auto angle = static_cast<float>(read.size() > 1 ? covered[view::angle] : 0);
  const float angle_increment = angle / std::max(static_cast<float>(read.size() - 1), 1.0F);
  const float time_increment = 0;  // all beams are of one instant
  const std::vector<float> intensities;
  std::vector<float> ranges(read.size());
  for (std::size_t k = 0; k < read.size(); ++k) ranges[k] = as_ros_range(read[k], least, most);
  Writer& out = report.out;
  out.restart(report.stamp, report.frame);
  out.append(-angle / 2, angle / 2, angle_increment, time_increment, static_cast<float>(report.dt));
  out.append(least, most, ranges, intensities);
  report.topics.send("scan" + report.suffix, "sensor_msgs/msg/LaserScan", out);
}

void publish_points(const SensorReport& report, const std::string& topic) {
  constexpr std::uint32_t rows = 1, axes = 3, per_field = 1, point_size = axes * sizeof(float);
  constexpr std::uint8_t float32 = 7;
  constexpr bool is_big_endian = false, is_dense = true;
  const std::span<const float> all = report.sensor.values<float>(vision::points);
  const std::span<const std::int32_t> used =
      report.sensor.values<std::int32_t>(vision::point_count);
  if (all.empty() || used.empty()) return;
  const auto count =
      static_cast<std::uint32_t>(std::min(static_cast<std::size_t>(used[0]), all.size() / axes));
  Writer& out = report.out;
  out.restart(report.stamp, report.frame, rows, count, axes);
  std::uint32_t offset = 0;
  for (const char* axis : {"x", "y", "z"}) {
    out.append(axis, offset, float32, per_field);
    offset += sizeof(float);
  }
  out.append(is_big_endian, point_size, point_size * count,
             bytes_of(all.first(std::size_t{axes} * count)), is_dense);
  report.topics.send(topic, "sensor_msgs/msg/PointCloud2", out);
}

void publish_camera_info(const SensorReport& report, const std::string& folder,
                         std::uint32_t height, std::uint32_t width) {
  const std::span<const double> lens = report.sensor.values<double>(vision::intrinsics);
  // ROS counts from the middle of the first pixel, and the channel from its corner.
  const double fx = lens[0], fy = lens[1], cx = lens[2] - 0.5, cy = lens[3] - 0.5;
  constexpr std::array<double, 5> no_distortion{};
  constexpr std::array<double, 9> no_rotation{1, 0, 0, 0, 1, 0, 0, 0, 1};
  constexpr std::array<std::uint32_t, 6> whole_image{};  // no binning, and no region of interest
  constexpr bool needs_rectifying = false;
  Writer& out = report.out;
  out.restart(report.stamp, report.frame, height, width, "plumb_bob",
              std::span<const double>(no_distortion));
  out.append(std::array<double, 9>{fx, 0, cx, 0, fy, cy, 0, 0, 1}, no_rotation);
  out.append(std::array<double, 12>{fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0}, whole_image,
             needs_rectifying);
  report.topics.send(folder + "camera_info", "sensor_msgs/msg/CameraInfo", out);
}

/// The image has the channel's name for its folder.
template <class T>
void publish_image(const SensorReport& report, std::string_view channel, const char* topic,
                   const char* encoding) {
  const std::span<const std::uint8_t> pixels = bytes_of(report.sensor.values<T>(channel));
  if (pixels.empty()) return;
  const std::array<std::size_t, 3>& shape = channel_named(report.sensor, channel)->shape;
  if (shape[1] == 0) return;  // it is a list, and no image
  const auto height = static_cast<std::uint32_t>(shape[0]),
             width = static_cast<std::uint32_t>(shape[1]);
  constexpr std::uint8_t is_big_endian = 0;
  const std::string folder = ("camera" + report.suffix + '/').append(channel) + '/';
  report.out.restart(report.stamp, report.frame, height, width, encoding, is_big_endian);
  report.out.append(static_cast<std::uint32_t>(pixels.size() / height), pixels);
  report.topics.send(folder + topic, "sensor_msgs/msg/Image", report.out);
  publish_camera_info(report, folder, height, width);
}

void publish_camera(const SensorReport& report) {
  publish_image<std::uint8_t>(report, vision::color, "image_raw", "rgb8");
  publish_image<float>(report, vision::depth, "image_rect_raw", "32FC1");
  publish_image<std::uint16_t>(report, vision::depth, "image_rect_raw", "16UC1");
  publish_points(report, "camera" + report.suffix + "/depth/color/points");
}

void publish_lidar3d(const SensorReport& report) {
  publish_points(report, "livox/lidar" + report.suffix);
}

void publish_imu(const SensorReport& report) {
  const std::span<const double> turn = report.sensor.values<double>("orientation");
  Writer& out = report.out;
  out.restart(report.stamp, report.frame, Quaternion{turn[0], turn[1], turn[2], turn[3]},
              unknown_covariance);
  out.append(vector_in(report.sensor, "angular_velocity"), unknown_covariance);
  out.append(vector_in(report.sensor, "linear_acceleration"), unknown_covariance);
  report.topics.send("imu" + report.suffix, "sensor_msgs/msg/Imu", out);
}

void publish_wrench(const SensorReport& report) {
  report.out.restart(report.stamp, report.frame, vector_in(report.sensor, "force"),
                     vector_in(report.sensor, "torque"));
  report.topics.send("force_torque" + report.suffix + "/wrench", "geometry_msgs/msg/WrenchStamped",
                     report.out);
}

void publish_detections(const SensorReport& report) {
  constexpr std::size_t pose_size = 7;
  constexpr std::uint32_t hypotheses = 1;
  constexpr double score = 1;
  constexpr std::array<double, 36> exact{};
  const Vec3 unknown_size;
  const std::span<const std::uint8_t> detected = report.sensor.values<std::uint8_t>("detected");
  const std::span<const double> poses = report.sensor.values<double>("poses");
  const std::vector<std::string_view> names = names_in(report.sensor, detected.size());
  Writer& out = report.out;
  out.restart(report.stamp, report.frame,
              static_cast<std::uint32_t>(std::ranges::count(detected, 1)));
  for (std::size_t k = 0; k < detected.size(); ++k) {
    if (detected[k] != 1) continue;
    const Pose3 pose = to_pose(poses.subspan(k * pose_size, pose_size));
    out.append(report.stamp, report.frame, hypotheses, names[k], score, pose, exact);
    out.append(pose, unknown_size, names[k]);
  }
  report.topics.send("detections" + report.suffix, "vision_msgs/msg/Detection3DArray", out);
}

void publish_contact(const SensorReport& report) {
  report.out.restart(report.sensor.values<std::uint8_t>("contact")[0] != 0);
  report.topics.send("collision" + report.suffix, "std_msgs/msg/Bool", report.out);
}

void publish_joints(const SensorReport& report) {
  const SensorInfo& sensor = report.sensor;
  const std::vector<std::string_view> names =
      names_in(sensor, sensor.values<double>("positions").size());
  report.out.restart(report.stamp, report.frame, std::span(names));
  for (const char* channel : {"positions", "velocities", "efforts"})
    report.out.append(sensor.values<double>(channel));
  report.topics.send("joint_states" + report.suffix, "sensor_msgs/msg/JointState", report.out);
}

constexpr SensorKind planar_lidar{"laser", publish_scan},
    camera{"camera_optical_frame", publish_camera}, lidar3d{"livox_frame", publish_lidar3d},
    imu{"imu_link", publish_imu}, force_torque{"force_torque", publish_wrench},
    detector{"detector", publish_detections}, contact_monitor{"", publish_contact},
    joint_states{"", publish_joints};

}  // namespace

bool is_planar_lidar(const SensorInfo& sensor) {
  return has<float>(sensor, "ranges") && has<double>(sensor, view::channel, view::size);
}

bool reads_joints(const SensorInfo& sensor) {
  return has<double>(sensor, "positions") && has<std::uint8_t>(sensor, "names");
}

const SensorKind* kind_of(const SensorInfo& sensor) {
  if (is_planar_lidar(sensor)) return &planar_lidar;
  if (reads_joints(sensor)) return &joint_states;
  if (has<double>(sensor, vision::intrinsics, 4)) return &camera;
  if (has<float>(sensor, vision::points) && has<double>(sensor, vision::sensor_pose))
    return &lidar3d;
  if (has<double>(sensor, "orientation", 4) && has<double>(sensor, "angular_velocity", 3) &&
      has<double>(sensor, "linear_acceleration", 3))
    return &imu;
  if (has<double>(sensor, "force", 3) && has<double>(sensor, "torque", 3)) return &force_torque;
  if (const std::size_t count = sensor.values<std::uint8_t>("detected").size();
      count > 0 && has<double>(sensor, "poses", 7 * count))
    return &detector;
  if (has<std::uint8_t>(sensor, "contact") && has<std::int32_t>(sensor, "partner"))
    return &contact_monitor;
  return nullptr;
}

}  // namespace ros
