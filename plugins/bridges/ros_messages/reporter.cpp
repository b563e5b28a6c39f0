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
  std::string token;
  for (const char letter : name.substr(0, 100)) {
    if ((lower(letter) >= 'a' && lower(letter) <= 'z') || (letter >= '0' && letter <= '9'))
      token += letter;
    else if (!token.empty() && token.back() != '_') token += '_';
  }
  return token.empty() || token[0] <= '9' ? "robot" + token : token;
}

/// Calls `visit(number, suffix, ranges, view)` for each sensor that has ranges and says what it
/// covers.
template <class Visit>
void for_each_lidar(const World& world, Index i, const Visit& visit) {
  for (std::size_t slot = 0, count = world.object(i).sensor_count, number = 0; slot < count;
       ++slot) {
    const SensorInfo sensor = world.sensor(i, slot);
    const auto ranges = sensor.values<float>("ranges");
    const auto covered = sensor.values<double>(view::channel);
    if (ranges.empty() || covered.size() < view::size) continue;
    visit(number, number == 0 ? "" : '_' + std::to_string(number + 1), ranges, covered);
    ++number;
  }
}

}  // namespace

Reporter::Reporter(Setup& setup, ReportKeys keys, Outlet& outlet)
    : keys_(std::move(keys)), outlet_(outlet) {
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
      enrol(world, i);
  }
}

void Reporter::enrol(const World& world, Index i) {
  const std::string name(world.object(i).name);
  if (keys_.robots && std::ranges::find(*keys_.robots, name) == keys_.robots->end()) return;
  const ObjectId id = world.bodies().id[i];
  std::string prefix = !keys_.namespaces && !prefixes_.contains("") ? "" : as_ros_name(name) + '/';
  while (!prefixes_.insert(prefix).second)
    prefix.insert(prefix.size() - 1, std::to_string(to_number(id)));
  robots_[id] = {.name = name, .prefix = prefix, .before = world.bodies().pose(i)};
}

void Reporter::close_topics(Robot& robot) {
  prefixes_.erase(robot.prefix);
  robot.scans.push_back(robot.odometry);
  for (const int handle : robot.scans) {
    if (handle >= 0) outlet_.close(handle);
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
    for (std::size_t slot = 0, count = world.object(i).sensor_count; slot < count; ++slot) {
      const auto estimate = world.sensor(i, slot).values<double>("pose");
      if (estimate.size() == 3)
        robot.origin = frame_of(robot.before, {estimate[0], estimate[1], estimate[2]});
    }
  }
}

void Reporter::send(int& handle, const std::string& prefix, std::string_view name,
                    std::string_view type, bool is_latched) {
  if (handle < 0) handle = outlet_.open({('/' + prefix).append(name), type, is_latched});
  outlet_.publish(handle, out_.bytes());
}

void Reporter::publish(const World& world, Stamp stamp) {
  constexpr std::array<double, 36> covariance{};
  out_.restart()(stamp);
  send(clock_, "", "clock", "rosgraph_msgs/msg/Clock");
  if (std::exchange(revision_, world.geometry().revision()) != revision_) publish_map(world, stamp);
  if (std::exchange(are_mounts_stale_, false)) publish_mounts(world, stamp);
  publish_transforms(stamp);
  for (auto& [id, robot] : robots_) {
    out_.restart()(stamp, robot.prefix + "odom", robot.prefix + "base_link",
                   within(robot.origin, robot.before))
        .array<double>(covariance)(robot.twist)
        .array<double>(covariance);
    send(robot.odometry, robot.prefix, "odom", "nav_msgs/msg/Odometry");
    publish_scans(world, world.index_of(id), robot, stamp);
  }
}

void Reporter::publish_scans(const World& world, Index i, Robot& robot, Stamp stamp) {
  for_each_lidar(
      world, i,
      [&](std::size_t number, const std::string& suffix, std::span<const float> ranges,
          std::span<const double> covered) {
        const auto least = static_cast<float>(covered[view::range_min]),
                   most = static_cast<float>(covered[view::range_max]),
                   angle = static_cast<float>(ranges.size() > 1 ? covered[view::angle] : 0);
        // REP 117: what is too near is minus infinity, and a miss is infinity.
        constexpr float endless = std::numeric_limits<float>::infinity();
        ranges_.resize(ranges.size());
        for (std::size_t k = 0; k < ranges.size(); ++k)
          ranges_[k] = ranges[k] >= most ? endless : ranges[k] <= least ? -endless : ranges[k];
        out_.restart()(stamp, robot.prefix + "laser" + suffix, -angle / 2, angle / 2,
                       angle / std::max(static_cast<float>(ranges.size() - 1), 1.0F), 0.0F,
                       static_cast<float>(world.clock().dt), least, most,
                       static_cast<std::uint32_t>(ranges.size()))
            .array<float>(ranges_)(std::uint32_t{0});
        if (number == robot.scans.size()) robot.scans.push_back(-1);
        send(robot.scans[number], robot.prefix, "scan" + suffix, "sensor_msgs/msg/LaserScan");
      });
}

void Reporter::publish_transforms(Stamp stamp) {
  out_.restart()(static_cast<std::uint32_t>(robots_.size() * (keys_.localize ? 2 : 1)));
  for (const auto& [id, robot] : robots_) {
    const std::string odom = robot.prefix + "odom";
    if (keys_.localize) out_(stamp, map_frame, odom, robot.origin);
    out_(stamp, odom, robot.prefix + "base_link", within(robot.origin, robot.before));
  }
  send(transforms_, "", "tf", transforms_type);
}

void Reporter::publish_mounts(const World& world, Stamp stamp) {
  std::vector<std::tuple<std::string, std::string, Pose>> mounts;
  for (const auto& [id, robot] : robots_) {
    const std::string& prefix = robot.prefix;
    for_each_lidar(
        world, world.index_of(id), [&](std::size_t, const std::string& suffix, auto, auto covered) {
          mounts.emplace_back(
              prefix + "base_link", prefix + "laser" + suffix,
              Pose{covered[view::mount_x], covered[view::mount_y], covered[view::mount_theta]});
        });
  }
  out_.restart()(static_cast<std::uint32_t>(mounts.size()));
  for (const auto& [parent, child, pose] : mounts) out_(stamp, parent, child, pose);
  send(mounts_, "", "tf_static", transforms_type, true);
}

void Reporter::publish_map(const World& world, Stamp stamp) {
  const Occupancy map(world, keys_.map_resolution);
  const std::size_t hash = std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(map.cells.data()), map.cells.size()});
  if (std::exchange(map_hash_, hash) == hash && map_ >= 0) return;
  out_.restart()(stamp, map_frame, stamp, static_cast<float>(map.resolution),
                 static_cast<std::uint32_t>(map.columns), static_cast<std::uint32_t>(map.rows),
                 Pose{map.origin.x, map.origin.y}, static_cast<std::uint32_t>(map.cells.size()))
      .array<std::int8_t>(map.cells);
  send(map_, "", "map", "nav_msgs/msg/OccupancyGrid", true);
}

}  // namespace ros
