// The bridge. Messages wait in DDS until the stepping thread asks.
#include <fmt/core.h>

#include <chrono>
#include <paddock/text.hpp>

#include "controls.hpp"
#include "services.hpp"

namespace ros {
namespace {

using Steady = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr int last_domain = 232;  // its ports are the last below 65536
constexpr int idle_wait = 5;      // ms for messages while the run is held, so that it doesn't spin
constexpr auto repeat_interval = 250ms;                   // of a held step's messages
constexpr auto first_notice = 5s, notice_interval = 60s;  // of what lock-step is waiting for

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

struct Session {
  Session(Setup& setup, int domain, const Network& network, const ReportKeys& report,
          CommandKeys command, bool paused)
      : node(domain, network),
        reporter(setup, report, node),
        commands(setup.world(), command, node, routes),
        services(node, routes, reporter, paused) {}

  Node node;
  Routes routes;  // it outlasts all that have ports
  Reporter reporter;
  Commands commands;
  Services services;
  std::map<ObjectId, Controls> controls;
};

class Bridge {
 public:
  static constexpr bool external = true, live = true;

  enum class Reach { loopback, any };

  std::optional<int> domain;
  std::optional<Reach> network;
  bool paused = false;
  CommandKeys command;
  ReportKeys report;

  static constexpr std::array params{
      param<&Bridge::domain>("domain",
                             "ROS domain ID; by default ROS_DOMAIN_ID, or 0 if that is not set")
          .between(0, last_domain),
      param<&Bridge::network>("network",
                              "Use this machine only (loopback) or the subnet (any); by default "
                              "from ROS's variables, or else loopback")
          .one_of("loopback any"),
      param<&Bridge::paused>("paused", "Wait for a service call before the first step"),
      include<&Bridge::command>(), include<&Bridge::report>()};

  void build(Setup& setup) {
    world_ = &setup.world();
    session_ = std::make_unique<Session>(setup, domain ? *domain : domain_of_environment(),
                                         chosen_network(), report, command, paused);
    session_->reporter.reset(*world_);
    for (const auto& [id, object] : session_->reporter.objects()) {
      const Index i = world_->index_of(id);
      const ObjectInfo info = world_->object(i);
      if (object.is_robot() && info.layout != nullptr && !TwistDrive(*world_, i).is_possible())
        setup.warn(
            fmt::format("robots with {} kinematics have no cmd_vel, as a Twist can't drive them",
                        info.kinematics),
            "name");
    }
  }

  void reset(World& world) {
    for (auto& [id, controls] : session_->controls) controls.abort("the world was reset");
    session_->reporter.reset(world);
    follow_objects(world);
    session_->commands.forget();
    published_at_ = {};
  }

  void objects_changed(World& world) const {
    session_->reporter.objects_changed(world);
    follow_objects(world);
  }

  bool ready() {
    if (published_at_ == Steady::time_point()) publish_at_rest();
    receive(may_step() ? 0 : idle_wait);
    if (session_->services.serve(*world_)) return false;
    session_->commands.post(*world_);
    if (may_step()) return true;
    while_held();
    return false;
  }

  void pre_step(World& world) const { session_->reporter.pre_step(world); }

  /// It listens here too, for a program that steps without `poll_controls`.
  void post_step(World& world) {
    session_->reporter.post_step(world);
    session_->commands.count_step(world.clock().dt);
    for (auto& [id, controls] : session_->controls) controls.post_step();
    if (!command.lock_step) receive(0);
    publish();
    next_notice_ = published_at_ + first_notice;
    session_->commands.post(world);
    session_->services.count_step();
  }

  /// The robots' goals are no longer the world's to know.
  static void judge(Verdict& verdict) { verdict.decision = Verdict::Decision::go_on; }

 private:
  Network chosen_network() const {
    Network chosen =
        Network::from_environment(network == Reach::any ? Range::subnet : Range::localhost);
    if (chosen.range == Range::off) return chosen;
    if (network == Reach::loopback) return {};
    // ROS's setup script sets this range by itself, so in its shell that is no wish of the user's.
    if (!network && chosen.range == Range::subnet && std::getenv("ROS_DISTRO") != nullptr) {
      chosen.range = Range::localhost;
      fmt::print(stderr, "ros2: the subnet is kept out; 'network: any' lets it in\n");
    }
    return chosen;
  }

  void follow_objects(World& world) const {
    Session& session = *session_;
    const std::map<ObjectId, ObjectReport>& objects = session.reporter.objects();
    session.commands.follow(session.reporter);
    for (auto place = session.controls.begin(); place != session.controls.end();) {
      if (objects.contains(place->first) && place->second.suit(objects.at(place->first).topics())) {
        ++place;
      } else {
        place->second.abort("the object was changed or removed");
        place = session.controls.erase(place);
      }
    }
    for (const auto& [id, object] : objects)
      session.controls.try_emplace(id, world, id, object.topics(), session.node, session.routes,
                                   session.commands);
  }

  bool may_step() const {
    return session_->services.may_step() && session_->commands.awaited().empty();
  }

  void receive(int milliseconds) const {
    if (session_->node.take_new_publishers()) session_->commands.follow_publishers();
    session_->node.receive(milliseconds, [&](const Message& message) {
      const auto route = session_->routes.find(message.handle);
      if (route != session_->routes.end()) route->second(message);
    });
  }

  void publish() {
    session_->node.take_new_peers();  // they are served now
    session_->reporter.publish(*world_, Stamp::at(world_->clock().time));
    published_at_ = Steady::now();
  }

  /// Between steps, when a robot may have been teleported.
  void publish_at_rest() {
    session_->reporter.pre_step(*world_);
    publish();
  }

  /// While the run is held, whoever has missed the last step gets it again.
  void while_held() {
    const Steady::time_point now = Steady::now();
    if (now < published_at_ + repeat_interval) return;
    const bool has_new_peers = session_->node.take_new_peers();
    if (!command.lock_step || !session_->commands.has_received_all() || has_new_peers)
      publish_at_rest();
    if (now < next_notice_ || !session_->services.may_step()) return;
    fmt::print(stderr, "ros2: waiting for {}: a Twist, or a TwistStamped with the time {:.9g}\n",
               session_->commands.awaited(), world_->clock().time);
    next_notice_ = now + notice_interval;
  }

  World* world_ = nullptr;
  std::unique_ptr<Session> session_;
  Steady::time_point published_at_, next_notice_ = Steady::now() + first_notice;
};

}  // namespace
}  // namespace ros

PADDOCK_EXPORT(paddock::system<ros::Bridge>(
    "ros2", "Provides ROS 2 topics, actions and simulation services over Fast DDS"))
