#include "commands.hpp"

#include <fmt/core.h>

#include <paddock/wheelbase.hpp>

namespace ros {
namespace {

double value_on(Axis axis, Twist twist, double wheelbase) {
  if (axis == Axis::forward) return twist.linear.x;
  if (axis == Axis::leftward) return twist.linear.y;
  if (axis == Axis::turn_rate) return twist.angular;
  // The steering angle that gives this turn rate. At rest, none does.
  return twist.linear.x != 0 ? std::atan(wheelbase * twist.angular / twist.linear.x) : 0;
}

}  // namespace

bool takes_twist(const ObjectInfo& object) {
  return object.layout != nullptr && object.layout->more_commands == 0 &&
         std::ranges::count(object.layout->command, Axis::other) == 0;
}

std::vector<double> command_for(const World& world, Index robot, Twist twist) {
  const ObjectInfo object = world.object(robot);
  const double wheelbase = world.keys<WheelbaseKey>(robot).or_default();
  std::vector<double> command;
  for (std::size_t k = 0; k < object.command_size; ++k)
    command.push_back(value_on(object.layout->axis(k), twist, wheelbase));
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
  std::erase_if(subscriptions_,
                [&](const auto& entry) { return topic_of(entry.first) != entry.second.topic; });
  std::erase_if(by_handle_, [&](const auto& entry) {
    if (subscriptions_.contains(entry.second)) return false;
    node_.close(entry.first);
    return true;
  });
  for (const auto& [id, robot] : reporter.robots()) {
    if (subscriptions_.contains(id) || topic_of(id).empty()) continue;
    Subscription subscription{topic_of(id)};
    if (keys_.type != CommandKeys::Type::twist_stamped) {
      subscription.plain = node_.subscribe({subscription.topic, "geometry_msgs/msg/Twist"});
      by_handle_[subscription.plain] = id;
    }
    if (keys_.type != CommandKeys::Type::twist) {
      subscription.stamped =
          node_.subscribe({subscription.topic, "geometry_msgs/msg/TwistStamped"});
      by_handle_[subscription.stamped] = id;
    }
    subscriptions_[id] = std::move(subscription);
  }
}

void Commands::forget() {
  for (auto& [id, subscription] : subscriptions_)
    subscription = {subscription.topic, subscription.plain, subscription.stamped};
}

bool Commands::take(const World& world, int handle, std::string_view message) {
  const auto owner = by_handle_.find(handle);
  if (owner == by_handle_.end()) return false;
  Subscription& subscription = subscriptions_.at(owner->second);
  try {
    read(world, subscription, handle == subscription.stamped, message);
  } catch (const Error& error) {
    ++subscription.dropped;
    if (std::has_single_bit(subscription.dropped))  // ever more rarely
      fmt::print(stderr, "ros2: warning: dropped a command on {}, as {} ({} so far)\n",
                 subscription.topic, error.what(), subscription.dropped);
  }
  return true;
}

void Commands::read(const World& world, Subscription& subscription, bool is_stamped,
                    std::string_view message) const {
  const Clock& clock = world.clock();
  Reader in(message);
  double stamp = clock.time;
  if (is_stamped) {
    stamp = static_cast<double>(in.stamp().nanoseconds) / Stamp::second;
    in.text();
  }
  const Twist twist = in.twist();
  constexpr std::size_t most_padding = 3;  // bytes
  if (in.left() > most_padding) throw Error("it is too long");
  if (keys_.lock_step && std::abs(stamp - clock.time) > clock.dt / 2)
    return;  // it answers another step
  subscription.twist = twist;
  subscription.received_at = clock.time;
  subscription.is_fresh = true;
  subscription.is_posted = false;
}

void Commands::post(World& world) {
  for (auto& [id, subscription] : subscriptions_) {
    if (!subscription.twist || subscription.is_posted) continue;
    subscription.is_posted = true;
    constexpr double rounding = 1e-9;  // so that a timeout of whole steps ends on its step
    const bool is_late =
        world.clock().time - subscription.received_at >= keys_.timeout * (1 - rounding);
    world.post({Request::Kind::drive, id,
                command_for(world, world.index_of(id), is_late ? Twist() : *subscription.twist)});
  }
}

void Commands::count_step() {
  for (auto& [id, subscription] : subscriptions_) {
    subscription.is_fresh = false;
    subscription.is_posted = false;
  }
}

std::string_view Commands::awaited() const {
  for (const auto& [id, subscription] : subscriptions_) {
    if (keys_.lock_step && !subscription.is_fresh) return subscription.topic;
  }
  return {};
}

bool Commands::has_received_all() const {
  return std::ranges::all_of(subscriptions_,
                             [](const auto& entry) { return entry.second.twist.has_value(); });
}

}  // namespace ros
