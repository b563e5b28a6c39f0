#include "commands.hpp"

#include <fmt/core.h>

#include <paddock/wheelbase.hpp>

namespace ros {

bool takes_twist(const ObjectInfo& object) {
  return object.layout != nullptr && object.layout->more_commands == 0 &&
         std::ranges::count(object.layout->command, Axis::other) == 0;
}

std::vector<double> command_for(const World& world, Index robot, Twist twist) {
  const ObjectInfo object = world.object(robot);
  const double wheelbase = world.keys<WheelbaseKey>(robot).or_default();
  std::vector<double> command;
  for (std::size_t k = 0; k < object.command_size; ++k) {
    const Axis axis = object.layout->axis(k);
    command.push_back(axis == Axis::forward     ? twist.linear.x
                      : axis == Axis::leftward  ? twist.linear.y
                      : axis == Axis::turn_rate ? twist.angular
                      : twist.linear.x != 0 ? std::atan(wheelbase * twist.angular / twist.linear.x)
                                            : 0);
  }
  return command;
}

void Commands::follow(const World& world, const Reporter& reporter) {
  const auto topic_of = [&](ObjectId id) {
    const auto robot = reporter.robots().find(id);
    const Index i = world.index_of(id);
    const bool is_driven = robot != reporter.robots().end() && i < world.bodies().moving &&
                           takes_twist(world.object(i));
    return is_driven ? '/' + robot->second.prefix + "cmd_vel" : "";
  };
  std::erase_if(drivers_,
                [&](const auto& entry) { return topic_of(entry.first) != entry.second.topic; });
  std::erase_if(by_handle_, [&](const auto& entry) {
    if (drivers_.contains(entry.second)) return false;
    node_.close(entry.first);
    return true;
  });
  for (const auto& [id, robot] : reporter.robots()) {
    if (drivers_.contains(id) || topic_of(id).empty()) continue;
    Driver& driver = drivers_[id] = {topic_of(id)};
    if (keys_.type != CommandKeys::Type::twist_stamped)
      by_handle_[driver.plain = node_.subscribe({driver.topic, "geometry_msgs/msg/Twist"})] = id;
    if (keys_.type != CommandKeys::Type::twist)
      by_handle_[driver.stamped =
                     node_.subscribe({driver.topic, "geometry_msgs/msg/TwistStamped"})] = id;
  }
}

void Commands::forget() {
  for (auto& [id, driver] : drivers_) driver = {driver.topic, driver.plain, driver.stamped};
}

bool Commands::take(const World& world, int handle, std::string_view message) {
  const auto owner = by_handle_.find(handle);
  if (owner == by_handle_.end()) return false;
  Driver& driver = drivers_.at(owner->second);
  try {
    read(world, driver, handle == driver.stamped, message);
  } catch (const Error& error) {
    if (std::has_single_bit(++driver.dropped))  // ever more rarely
      fmt::print(stderr, "ros2: warning: dropped a command on {}, as {} ({} so far)\n",
                 driver.topic, error.what(), driver.dropped);
  }
  return true;
}

void Commands::read(const World& world, Driver& driver, bool is_stamped,
                    std::string_view message) const {
  const Clock& clock = world.clock();
  Reader in(message);
  double stamp = clock.time;
  if (is_stamped) {
    stamp = static_cast<double>(in.stamp().nanoseconds) / 1e9;
    in.text();
  }
  const Twist twist = in.twist();
  if (in.left() > 3) throw Error("it is too long");
  if (keys_.lock_step && std::abs(stamp - clock.time) > clock.dt / 2)
    return;  // it answers another step
  driver.twist = twist;
  driver.heard_at = clock.time;
  driver.is_fresh = true;
  driver.is_posted = false;
}

void Commands::post(World& world) {
  for (auto& [id, driver] : drivers_) {
    if (!driver.twist || std::exchange(driver.is_posted, true)) continue;
    const bool is_late = world.clock().time - driver.heard_at >= keys_.timeout * (1 - 1e-9);
    world.post({Request::Kind::drive, id,
                command_for(world, world.index_of(id), is_late ? Twist() : *driver.twist)});
  }
}

void Commands::count_step() {
  for (auto& [id, driver] : drivers_) driver.is_fresh = driver.is_posted = false;
}

std::string_view Commands::awaited() const {
  for (const auto& [id, driver] : drivers_) {
    if (keys_.lock_step && !driver.is_fresh) return driver.topic;
  }
  return {};
}

bool Commands::has_heard_all() const {
  return std::ranges::all_of(drivers_,
                             [](const auto& entry) { return entry.second.twist.has_value(); });
}

}  // namespace ros
