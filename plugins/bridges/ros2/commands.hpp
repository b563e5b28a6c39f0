// Each robot's `cmd_vel`, turned into requests.
#pragma once

#include <memory>

#include "ports.hpp"
#include "twist_drive.hpp"

namespace ros {

struct CommandKeys {
  enum class Type { both, twist, twist_stamped };
  Type type = Type::both;
  double timeout = 0.5;
  bool lock_step = false;

  static constexpr std::array params{
      param<&CommandKeys::type>(
          "cmd_vel",
          "Message type accepted on cmd_vel; with both, the type of the newest publisher")
          .one_of("both twist twist_stamped"),
      param<&CommandKeys::timeout>(
          "timeout", "Simulated time without a new command after which the robot stops")
          .in("s")
          .above(0)
          .or_infinite(),
      param<&CommandKeys::lock_step>("lock_step", "Each step waits for a command for every robot")};
};

class Commands {
 public:
  Commands(const World& world, CommandKeys keys, Node& node, Routes& routes)
      : world_(world), keys_(keys), node_(node), routes_(routes) {}

  /// Subscribes for the robots that have come, and forgets those that have gone.
  void follow(const Reporter& reporter);
  /// Takes on the type of each topic's newest publisher, as ROS's tools refuse a topic with two.
  void follow_publishers();
  void forget();
  /// Hands a robot back to its behavior, until its next command.
  void release(ObjectId id);

  /// For the coming step. It posts only what has changed since its last call for that step.
  void post(World& world);
  void count_step(double dt);

  /// The topic of a robot that lock-step is waiting for, or nothing.
  std::string_view awaited() const;
  bool has_received_all() const;

 private:
  struct Subscription {
    std::string topic;
    bool is_stamped = false;
    std::unique_ptr<Ports> ports;  // null while its type changes
    std::optional<Twist> twist;
    double received_at = 0;  // s of simulated time
    double heading = 0;      // of the frame that the twist is in
    bool is_fresh = false, is_posted = false;
  };

  bool wants_stamped(const Subscription& subscription) const;
  bool is_late(const Clock& clock, const Subscription& subscription) const;
  void subscribe(ObjectId id, Subscription& subscription);
  void read(ObjectId id, Reader& in);

  const World& world_;
  CommandKeys keys_;
  Node& node_;
  Routes& routes_;
  std::map<ObjectId, Subscription> subscriptions_;
};

}  // namespace ros
