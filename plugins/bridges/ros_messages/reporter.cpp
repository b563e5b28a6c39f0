#include "reporter.hpp"

#include <paddock/text.hpp>

#include "occupancy.hpp"

namespace ros {
namespace {

constexpr std::string_view map_frame = "map", transforms_type = "tf2_msgs/msg/TFMessage";

/// `pose`, as seen from `frame`.
Pose within(Pose frame, Pose pose) {
  const Vec2 place = unrotate(pose.position() - frame.position(), direction(frame.theta));
  return {place.x, place.y, wrap_angle(pose.theta - frame.theta)};
}

/// The frame from which `pose` is seen as `local`.
Pose frame_of(Pose pose, Pose local) {
  const double theta = wrap_angle(pose.theta - local.theta);
  const Vec2 place = pose.position() - rotate(local.position(), direction(theta));
  return {place.x, place.y, theta};
}

/// ROS takes letters, digits and single underscores, and no digit first.
std::string as_ros_name(std::string_view name) {
  constexpr std::size_t longest = 100;  // leaves room in the 255 letters of a whole topic's name
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  std::string token;
  for (const char letter : name.substr(0, longest)) {
    if ((lower(letter) >= 'a' && lower(letter) <= 'z') || is_digit(letter)) token += letter;
    else if (!token.empty() && token.back() != '_') token += '_';
  }
  return token.empty() || is_digit(token[0]) ? "robot" + token : token;
}

/// A sensor that has ranges and says what it covers.
struct Lidar {
  std::size_t number;  // among its robot's
  std::span<const float> ranges;
  std::span<const double> covered;

  /// Of its topic and its frame.
  std::string suffix() const { return number == 0 ? "" : '_' + std::to_string(number + 1); }
};

template <class Visit>
void for_each_lidar(const World& world, Index i, const Visit& visit) {
  const std::size_t slots = world.object(i).sensor_count;
  std::size_t number = 0;
  for (std::size_t slot = 0; slot < slots; ++slot) {
    const SensorInfo sensor = world.sensor(i, slot);
    const Lidar lidar{number, sensor.values<float>("ranges"), sensor.values<double>(view::channel)};
    if (lidar.ranges.empty() || lidar.covered.size() < view::size) continue;
    visit(lidar);
    ++number;
  }
}

/// REP 117: what is too near is minus infinity, and a miss is infinity.
float as_ros_range(float range, float least, float most) {
  constexpr float endless = std::numeric_limits<float>::infinity();
  if (range >= most) return endless;
  return range <= least ? -endless : range;
}

}  // namespace

Reporter::Reporter(Setup& setup, ReportKeys keys, MessageSink& sink)
    : keys_(std::move(keys)), sink_(sink) {
  const World& world = setup.world();
  for (const std::string& name : keys_.robots.value_or(std::vector<std::string>())) {
    if (const Index i = world.find(name); i == nobody || !world.bodies().is(i, flag::robot))
      setup.warn("no robot is named " + quote(name) + " yet", "robots");
  }
  if (keys_.map_resolution) Occupancy(world, keys_.map_resolution);  // throws if it is too fine
}

void Reporter::reset(const World& world) {
  objects_changed(world);
  for (auto& [id, robot] : robots_) {
    robot.origin = {};
    robot.twist = {};
    robot.before = world.bodies().pose(world.index_of(id));
  }
}

void Reporter::objects_changed(const World& world) {
  are_mounts_stale_ = true;
  for (auto place = robots_.begin(); place != robots_.end();) {
    const Index i = world.index_of(place->first);
    if (i != nobody && world.object(i).name == place->second.name) {
      ++place;
    } else {
      close_topics(place->second);
      place = robots_.erase(place);
    }
  }
  for (const Index i : world.in_id_order()) {
    if (world.bodies().is(i, flag::robot) && !robots_.contains(world.bodies().id[i]))
      add_robot(world, i);
  }
}

void Reporter::add_robot(const World& world, Index i) {
  const std::string name(world.object(i).name);
  if (keys_.robots && std::ranges::find(*keys_.robots, name) == keys_.robots->end()) return;
  const ObjectId id = world.bodies().id[i];
  std::string prefix = !keys_.namespaces && !prefixes_.contains("") ? "" : as_ros_name(name) + '/';
  while (prefixes_.contains(prefix))
    prefix.insert(prefix.size() - 1, std::to_string(to_number(id)));
  prefixes_.insert(prefix);
  robots_[id] = {.name = name, .prefix = prefix, .before = world.bodies().pose(i)};
}

void Reporter::close_topics(Robot& robot) {
  prefixes_.erase(robot.prefix);
  robot.scans.push_back(robot.odometry);
  for (const int handle : robot.scans) {
    if (handle != unopened) sink_.close(handle);
  }
}

void Reporter::pre_step(const World& world) {
  for (auto& [id, robot] : robots_) {
    // The odom frame goes along with a teleport, so that the pose within it never jumps.
    const Pose now = world.bodies().pose(world.index_of(id));
    if (now.position() != robot.before.position() || now.theta != robot.before.theta)
      robot.origin = frame_of(now, within(robot.origin, robot.before));
    robot.before = now;
  }
}

void Reporter::post_step(const World& world) {
  const Bodies& bodies = world.bodies();
  for (auto& [id, robot] : robots_) {
    const Index i = world.index_of(id);
    robot.twist = {unrotate({bodies.vx[i], bodies.vy[i]}, bodies.heading(i)),
                   wrap_angle(bodies.theta[i] - robot.before.theta) / world.clock().dt};
    robot.before = bodies.pose(i);
    const std::size_t slots = world.object(i).sensor_count;
    for (std::size_t slot = 0; slot < slots; ++slot) {
      const auto estimate = world.sensor(i, slot).values<double>("pose");
      if (estimate.size() == 3)
        robot.origin = frame_of(robot.before, {estimate[0], estimate[1], estimate[2]});
    }
  }
}

void Reporter::send(int& handle, const std::string& prefix, std::string_view name,
                    std::string_view type, bool is_latched) {
  if (handle == unopened) handle = sink_.open({('/' + prefix).append(name), type, is_latched});
  sink_.publish(handle, out_.bytes());
}

void Reporter::publish(const World& world, Stamp stamp) {
  out_.restart(stamp);
  send(clock_, "", "clock", "rosgraph_msgs/msg/Clock");
  if (revision_ != world.geometry().revision()) {
    revision_ = world.geometry().revision();
    publish_map(world, stamp);
  }
  if (are_mounts_stale_) {
    are_mounts_stale_ = false;
    publish_mounts(world, stamp);
  }
  publish_transforms(stamp);
  for (auto& [id, robot] : robots_) {
    publish_odometry(robot, stamp);
    publish_scans(world, world.index_of(id), robot, stamp);
  }
}

void Reporter::publish_odometry(Robot& robot, Stamp stamp) {
  constexpr std::array<double, 36> covariance{};  // 6 by 6
  out_.restart(stamp, robot.prefix + "odom", robot.prefix + "base_link");
  out_.append(within(robot.origin, robot.before), covariance);
  out_.append(robot.twist, covariance);
  send(robot.odometry, robot.prefix, "odom", "nav_msgs/msg/Odometry");
}

void Reporter::publish_scans(const World& world, Index i, Robot& robot, Stamp stamp) {
  for_each_lidar(world, i, [&](const Lidar& lidar) {
    const std::size_t count = lidar.ranges.size();
    const auto least = static_cast<float>(lidar.covered[view::range_min]);
    const auto most = static_cast<float>(lidar.covered[view::range_max]);
    const auto angle = static_cast<float>(count > 1 ? lidar.covered[view::angle] : 0);
    const float angle_increment = angle / std::max(static_cast<float>(count - 1), 1.0F);
    const float time_increment = 0;  // all beams are of one instant
    const auto scan_time = static_cast<float>(world.clock().dt);
    const std::vector<float> intensities;
    ranges_.resize(count);
    for (std::size_t k = 0; k < count; ++k) ranges_[k] = as_ros_range(lidar.ranges[k], least, most);
    out_.restart(stamp, robot.prefix + "laser" + lidar.suffix());
    out_.append(-angle / 2, angle / 2, angle_increment, time_increment, scan_time);
    out_.append(least, most, ranges_, intensities);
    if (lidar.number == robot.scans.size()) robot.scans.push_back(unopened);
    send(robot.scans[lidar.number], robot.prefix, "scan" + lidar.suffix(),
         "sensor_msgs/msg/LaserScan");
  });
}

void Reporter::publish_transforms(Stamp stamp) {
  out_.restart(static_cast<std::uint32_t>(robots_.size() * (keys_.localize ? 2 : 1)));
  for (const auto& [id, robot] : robots_) {
    const std::string odom = robot.prefix + "odom";
    if (keys_.localize) out_.append(stamp, map_frame, odom, robot.origin);
    out_.append(stamp, odom, robot.prefix + "base_link", within(robot.origin, robot.before));
  }
  send(transforms_, "", "tf", transforms_type);
}

void Reporter::publish_mounts(const World& world, Stamp stamp) {
  std::vector<std::tuple<std::string, std::string, Pose>> mounts;
  for (const auto& [id, robot] : robots_) {
    const std::string& prefix = robot.prefix;
    for_each_lidar(world, world.index_of(id), [&](const Lidar& lidar) {
      const Pose mount{lidar.covered[view::mount_x], lidar.covered[view::mount_y],
                       lidar.covered[view::mount_theta]};
      mounts.emplace_back(prefix + "base_link", prefix + "laser" + lidar.suffix(), mount);
    });
  }
  out_.restart(static_cast<std::uint32_t>(mounts.size()));
  for (const auto& [parent, child, pose] : mounts) out_.append(stamp, parent, child, pose);
  send(mounts_, "", "tf_static", transforms_type, true);
}

void Reporter::publish_map(const World& world, Stamp stamp) {
  const Occupancy map(world, keys_.map_resolution);
  const std::size_t hash = std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(map.cells.data()), map.cells.size()});
  if (hash == map_hash_ && map_ != unopened) return;
  map_hash_ = hash;
  out_.restart(stamp, map_frame);
  out_.append(stamp, static_cast<float>(map.resolution), static_cast<std::uint32_t>(map.columns),
              static_cast<std::uint32_t>(map.rows), Pose{map.origin.x, map.origin.y});
  out_.append(map.cells);
  send(map_, "", "map", "nav_msgs/msg/OccupancyGrid", true);
}

}  // namespace ros
