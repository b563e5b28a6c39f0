// Each robot's `cmd_vel`, turned into requests.
#pragma once

#include "node.hpp"

namespace ros {

struct CommandKeys {
  enum class Type { both, twist, twist_stamped };
  Type type = Type::both;
  double timeout = 0.5;
  bool lock_step = false;

  static constexpr std::array params{
      param<&CommandKeys::type>("cmd_vel", "The types that it takes")
          .one_of("both twist twist_stamped"),
      param<&CommandKeys::timeout>("timeout",
                                   "Simulated time after which a command gives way to a stop")
          .in("s")
          .above(0)
          .or_infinite(),
      param<&CommandKeys::lock_step>("lock_step", "Each step waits for a command for every robot")};
};

class Commands {
 public:
  Commands(CommandKeys keys, Node& node) : keys_(keys), node_(node) {}

  /// Subscribes for the robots that have come, and forgets those that have gone.
  void follow(const World& world, const Reporter& reporter);
  void forget();

  /// False if the handle is none of its own.
  bool take(const World& world, int handle, std::string_view message);
  /// For the coming step. It posts only what has changed since its last call for that step.
  void post(World& world);
  void count_step();

  /// The topic of a robot that lock-step is waiting for, or nothing.
  std::string_view awaited() const;
  bool has_received_all() const;

 private:
  struct Subscription {
    std::string topic;
    int plain = unopened, stamped = unopened;
    std::optional<Twist> twist;
    double received_at = 0;  // s of simulated time
    bool is_fresh = false, is_posted = false;
    std::uint64_t dropped = 0;
  };

  void read(const World& world, Subscription& subscription, bool is_stamped,
            std::string_view message) const;

  CommandKeys keys_;
  Node& node_;
  std::map<ObjectId, Subscription> subscriptions_;
  std::map<int, ObjectId> by_handle_;
};

/// Whether a Twist can say all of this object's command.
bool takes_twist(const ObjectInfo& object);
/// As many numbers as the object's command has.
std::vector<double> command_for(const World& world, Index robot, Twist twist);

}  // namespace ros
