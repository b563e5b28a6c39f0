#include "commands.hpp"

namespace ros {
namespace {

constexpr std::string_view plain_type = "geometry_msgs/msg/Twist",
                           stamped_type = "geometry_msgs/msg/TwistStamped";

}  // namespace

void Commands::follow(const Reporter& reporter) {
  const auto topic_of = [&](ObjectId id) {
    const auto object = reporter.objects().find(id);
    const Index i = world_.index_of(id);
    const bool is_driven = object != reporter.objects().end() && object->second.is_robot() &&
                           i < world_.bodies().moving && TwistDrive(world_, i).is_possible();
    return is_driven ? object->second.topics().resolve("cmd_vel") : "";
  };
  std::erase_if(subscriptions_,
                [&](const auto& entry) { return topic_of(entry.first) != entry.second.topic; });

  for (const auto& [id, object] : reporter.objects()) {
    if (subscriptions_.contains(id) || topic_of(id).empty()) continue;
    subscriptions_[id] = {topic_of(id)};
    subscribe(id, subscriptions_[id]);
  }
}

bool Commands::wants_stamped(const Subscription& subscription) const {
  if (keys_.type != CommandKeys::Type::both) return keys_.type == CommandKeys::Type::twist_stamped;
  return node_.is_published_as({subscription.topic, stamped_type})
      .value_or(subscription.is_stamped);
}

void Commands::subscribe(ObjectId id, Subscription& subscription) {
  subscription.is_stamped = wants_stamped(subscription);
  subscription.ports = std::make_unique<Ports>(node_, routes_);
  const Topic topic{subscription.topic, subscription.is_stamped ? stamped_type : plain_type};
  subscription.ports->subscribe(
      topic, [this, id](Reader& in) { read(id, in); }, "a command");
}

void Commands::follow_publishers() {
  // All are closed first, as robots may share a renamed topic.
  std::vector<ObjectId> changed;
  for (auto& [id, subscription] : subscriptions_) {
    if (wants_stamped(subscription) == subscription.is_stamped) continue;
    subscription.ports.reset();
    changed.push_back(id);
  }
  for (const ObjectId id : changed) subscribe(id, subscriptions_.at(id));
}

void Commands::forget() {
  for (const auto& [id, subscription] : subscriptions_) release(id);
}

void Commands::release(ObjectId id) {
  const auto found = subscriptions_.find(id);
  if (found == subscriptions_.end()) return;
  Subscription& subscription = found->second;
  subscription = {subscription.topic, subscription.is_stamped, std::move(subscription.ports)};
}

void Commands::read(ObjectId id, Reader& in) {
  Subscription& subscription = subscriptions_.at(id);
  const Clock& clock = world_.clock();
  double stamp = clock.time;
  if (subscription.is_stamped) {
    stamp = in.stamp().seconds();
    in.text();
  }
  const Twist twist = in.twist();
  constexpr std::size_t most_padding = 3;  // bytes
  if (in.left() > most_padding) throw Error("it is too long");
  if (keys_.lock_step && std::abs(stamp - clock.time) > clock.dt / 2)
    return;  // it answers another step
  // A model that turns to face its way would spin if "to the left" were taken anew in each step.
  if (subscription.twist != twist || is_late(clock, subscription))
    subscription.heading = world_.bodies().theta[world_.index_of(id)];
  subscription.twist = twist;
  subscription.received_at = clock.time;
  subscription.is_fresh = true;
  subscription.is_posted = false;
}

void Commands::post(World& world) {
  for (auto& [id, subscription] : subscriptions_) {
    if (!subscription.twist || subscription.is_posted) continue;
    subscription.is_posted = true;
    const Twist twist = is_late(world.clock(), subscription) ? Twist() : *subscription.twist;
    const double heading = subscription.heading + twist.angular * world.clock().dt;
    world.post(
        {Request::Kind::drive, id, TwistDrive(world, world.index_of(id)).command(twist, heading)});
  }
}

bool Commands::is_late(const Clock& clock, const Subscription& subscription) const {
  constexpr double rounding = 1e-9;  // so that a timeout of whole steps ends on its step
  return clock.time - subscription.received_at >= keys_.timeout * (1 - rounding);
}

void Commands::count_step(double dt) {
  for (auto& [id, subscription] : subscriptions_) {
    if (subscription.twist) subscription.heading += subscription.twist->angular * dt;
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
