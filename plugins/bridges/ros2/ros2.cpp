// The bridge. It has no thread of its own: messages wait in DDS until the stepping thread asks.
#include <fmt/core.h>

#include <chrono>
#include <paddock/text.hpp>

#include "commands.hpp"
#include "services.hpp"

namespace ros {
namespace {

using Steady = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr int last_domain = 232;  // its ports are the last below 65536

int domain_of_environment() {
  const char* const given = std::getenv("ROS_DOMAIN_ID");
  if (given == nullptr || *given == '\0') return 0;
  const double number = parse_number(trim(given)).value_or(-1);
  if (!(number >= 0 && number <= last_domain && number == std::floor(number)))
    throw Error(
        fmt::format("ROS_DOMAIN_ID must be from 0 to {}, not {}", last_domain, quote(given)),
        "domain");
  return static_cast<int>(number);
}

struct Link {
  Link(Setup& setup, int domain, Network network, const ReportKeys& report, CommandKeys command,
       bool paused)
      : node(domain, network),
        reporter(setup, report, node),
        commands(command, node),
        services(node, reporter, paused) {}

  Node node;
  Reporter reporter;
  Commands commands;
  Services services;
};

class Bridge {
 public:
  static constexpr bool external = true, live = true;

  std::optional<int> domain;
  Network network = Network::loopback;
  bool paused = false;
  CommandKeys command;
  ReportKeys report;

  static constexpr std::array params{
      param<&Bridge::domain>("domain", "By default ROS_DOMAIN_ID, or else 0")
          .between(0, last_domain),
      param<&Bridge::network>("network",
                              "With any, CYCLONEDDS_URI or Cyclone's defaults choose the interface")
          .one_of("loopback any"),
      param<&Bridge::paused>("paused", "Wait for a service call before the first step"),
      include<&Bridge::command>(), include<&Bridge::report>()};

  void build(Setup& setup) {
    world_ = &setup.world();
    link_ = std::make_unique<Link>(setup, domain ? *domain : domain_of_environment(), network,
                                   report, command, paused);
    link_->reporter.reset(*world_);
    for (const auto& [id, robot] : link_->reporter.robots()) {
      const ObjectInfo object = world_->object(world_->index_of(id));
      if (object.layout != nullptr && !takes_twist(object))
        setup.warn(
            fmt::format("robots with {} kinematics have no cmd_vel, as a Twist can't drive them",
                        object.kinematics),
            "name");
    }
  }

  void reset(World& world) {
    link_->reporter.reset(world);
    link_->commands.follow(world, link_->reporter);
    link_->commands.forget();
    published_at_ = {};
  }

  void objects_changed(World& world) const {
    link_->reporter.objects_changed(world);
    link_->commands.follow(world, link_->reporter);
  }

  bool ready() {
    if (published_at_ == Steady::time_point()) publish_at_rest();
    receive(may_step() ? 0 : 5);
    if (link_->services.serve(*world_)) return false;
    link_->commands.post(*world_);
    if (may_step()) return true;
    remind();
    return false;
  }

  void pre_step(World& world) const { link_->reporter.pre_step(world); }

  /// It listens here too, for a program that steps without `attend`.
  void post_step(World& world) {
    link_->reporter.post_step(world);
    link_->commands.count_step();
    if (!command.lock_step) receive(0);
    publish();
    stepped_at_ = published_at_;
    link_->commands.post(world);
    link_->services.count_step();
  }

  /// The robots' goals are no longer the world's to know.
  static void judge(Verdict& verdict) { verdict.decision = Verdict::Decision::go_on; }

 private:
  bool may_step() const { return link_->services.may_step() && link_->commands.awaited().empty(); }

  void receive(int milliseconds) const {
    link_->node.receive(milliseconds, [&](int handle, std::string_view message) {
      if (!link_->commands.take(*world_, handle, message)) link_->services.take(handle, message);
    });
  }

  void publish() {
    link_->node.has_new_peers();
    link_->reporter.publish(*world_, Stamp::at(world_->clock().time));
    published_at_ = Steady::now();
  }

  /// Between steps, when a robot may have been teleported.
  void publish_at_rest() {
    link_->reporter.pre_step(*world_);
    publish();
  }

  /// While the run is held, whoever has missed the last step gets it again.
  void remind() {
    const Steady::time_point now = Steady::now();
    if (now < published_at_ + 250ms) return;
    if (!command.lock_step || !link_->commands.has_heard_all() || link_->node.has_new_peers())
      publish_at_rest();
    if (now < stepped_at_ + 5s || !link_->services.may_step()) return;
    fmt::print(stderr, "ros2: waiting for {}: a Twist, or a TwistStamped with the time {:.9g}\n",
               link_->commands.awaited(), world_->clock().time);
    stepped_at_ = now + 55s;
  }

  World* world_ = nullptr;
  std::unique_ptr<Link> link_;
  Steady::time_point published_at_, stepped_at_ = Steady::now();
};

}  // namespace
}  // namespace ros

PADDOCK_EXPORT(paddock::system<ros::Bridge>(
    "ros2", "Speaks ROS 2's topics and simulation services over Cyclone DDS"))
