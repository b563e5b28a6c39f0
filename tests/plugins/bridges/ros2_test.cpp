// The bridge, as a client on loopback sees it. The folder stock/ has the tests with ROS's defaults.
#include <fastcdr/Cdr.h>

#include <csignal>
#include <set>
#include <thread>

#include "support/dds_peer.hpp"
#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

using eprosima::fastcdr::Cdr;
using eprosima::fastcdr::FastBuffer;
using Six = std::array<double, 6>;
using Seven = std::array<double, 7>;
using Byte = std::uint8_t;
using Time = std::array<std::int32_t, 2>;
using namespace std::string_literals;

template <Cdr::Endianness Order = Cdr::LITTLE_ENDIANNESS>
std::string encode(const auto&... values) {
  std::string bytes(4096, '\0');
  FastBuffer buffer(bytes.data(), bytes.size());
  Cdr cdr(buffer, Order, Cdr::DDS_CDR);
  (cdr.serialize_encapsulation() << ... << values);
  return bytes.substr(0, cdr.getSerializedDataLength());
}

/// Reads the start of a message.
void decode(std::optional<std::string> message, auto&&... values) {
  std::string bytes = std::move(message).value_or("");
  REQUIRE(!bytes.empty());
  FastBuffer buffer(bytes.data(), bytes.size());
  Cdr cdr(buffer, Cdr::DEFAULT_ENDIAN, Cdr::DDS_CDR);
  (cdr.read_encapsulation() >> ... >> values);
}

struct Session {
  TempDir folder;
  Process process;
  DdsPeer peer;
  std::set<std::string> services;
  std::int64_t calls = 0;

  Session(int domain, const std::string& keys)
      : process({sim_path, "run", source_dir / "worlds/ros2.yaml", "--set",
                 "plugins=[{name: ros2, " + keys + "}]", "--set", "gui.speed=inf", "--trace",
                 folder / "trace"},
                {.environment = {fmt::format("ROS_DOMAIN_ID={}", domain)}}),
        peer(domain) {}

  /// Gives the reply, whose first 16 bytes name the call.
  std::string call(const std::string& name, const std::string& type, const auto&... values) {
    const std::string request = "rq/" + name + "Request", reply = "rr/" + name + "Reply";
    if (!services.contains(name)) {
      services.insert(name);
      peer.subscribe(reply, "simulation_interfaces::srv::dds_::" + type + "_Response_");
      peer.advertise(request, "simulation_interfaces::srv::dds_::" + type + "_Request_", encode(0));
    }
    ++calls;
    peer.write(request, encode(std::uint64_t{77}, calls, values...));
    std::string bytes = peer.take(reply).value_or("");
    std::array<std::int64_t, 2> header{};
    decode(bytes, header);
    CHECK(header == std::array<std::int64_t, 2>{77, calls});
    return bytes.erase(4, 16);
  }
  int result(const std::string& name, const std::string& type, const auto&... values) {
    Byte code = 99;
    decode(call(name, type, values...), code);
    return code;
  }
  int step(std::uint64_t count) { return result("step_simulation", "StepSimulation", count); }
  int set_state(Byte state) { return result("set_simulation_state", "SetSimulationState", state); }
  /// NaN if there is no such entity.
  Pose pose(const std::string& name) {
    Byte code = 0;
    Seven at{};
    decode(call("get_entity_state", "GetEntityState", name), code, ""s, Time(), ""s, at);
    return code == 1 ? Pose{at[0], at[1], 2 * std::atan2(at[5], at[6])} : Pose{std::nan("")};
  }
};

/// Heads for the goal, and turns from what is near. Gives the trace of its run.
std::string drive_to_goal(int domain, bool is_slow) {
  Session run(domain, "lock_step: true");
  run.peer.advertise("rt/scout/cmd_vel", "geometry_msgs::msg::dds_::TwistStamped_",
                     encode(Time{-5}, ""s, Six()));
  run.peer.subscribe("rt/scout/scan", "sensor_msgs::msg::dds_::LaserScan_");
  run.peer.subscribe("rt/scout/odom", "nav_msgs::msg::dds_::Odometry_");
  for (int step = 0; step < 500; ++step) {
    const Time now{step / 20, step % 20 * 50'000'000};
    std::array<float, 7> fan{};
    std::vector<float> ranges;
    Seven at{};
    for (Time stamp{-1}; stamp != now;)
      decode(run.peer.take("rt/scout/scan"), stamp, ""s, fan, ranges);
    for (Time stamp{-1}; stamp != now;) decode(run.peer.take("rt/scout/odom"), stamp, ""s, ""s, at);
    const Vec2 way =
        unrotate(Vec2{11, 4} - Vec2{at[0], at[1]}, direction(2 * std::atan2(at[5], at[6])));
    if (length(way) < 0.08) break;
    Vec2 course = 1 / length(way) * way;
    const auto nearest = std::ranges::min_element(ranges);
    const Vec2 toward = direction(fan[0] + fan[2] * static_cast<float>(nearest - ranges.begin()));
    if (*nearest < 0.7 && dot(toward, course) > 0)
      course = Vec2{-toward.y, toward.x} - (1.4 - 2 * *nearest) * toward;
    if (is_slow && step % 60 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(600));
    run.peer.write("rt/scout/cmd_vel",
                   encode(now, ""s,
                          Six{0.8 * std::pow(std::max(course.x / length(course), 0.0), 4), 0, 0, 0,
                              0, 3 * std::atan2(course.y, course.x)}));
  }
  CHECK(run.set_state(3) == 1);
  CHECK_THAT(succeeds(run.process.finish()), has("robots 1, arrived 1, collided 0"));
  return read(run.folder / "trace");
}

TEST_CASE("a Fast DDS client drives a robot to its goal, the same way however slow it is") {
  CHECK((drive_to_goal(91, false) == drive_to_goal(92, true)));
}

TEST_CASE("ros2 latches the map and the mounts, and suits best-effort readers") {
  Session run(93, "paused: true, namespaces: false");
  run.peer.subscribe("rt/clock", "rosgraph_msgs::msg::dds_::Clock_", DdsPeer::Qos::best_effort);
  run.peer.subscribe("rt/tf", "tf2_msgs::msg::dds_::TFMessage_");
  run.peer.subscribe("rt/scan", "sensor_msgs::msg::dds_::LaserScan_", DdsPeer::Qos::best_effort);
  CHECK(run.step(3) == 1);
  for (Time clock{}; clock != Time{0, 150'000'000};) decode(run.peer.take("rt/clock"), clock);
  std::string parent, child;
  decode(run.peer.take("rt/scan"), Time(), child);
  CHECK(child == "laser");
  Seven at{};
  decode(run.peer.take("rt/tf"), std::uint32_t{}, Time(), ""s, ""s, Seven(), Time(), parent, child,
         at);
  CHECK((parent == "odom" && child == "base_link" && at[0] == 1));

  run.peer.subscribe("rt/tf_static", "tf2_msgs::msg::dds_::TFMessage_", DdsPeer::Qos::latched);
  run.peer.subscribe("rt/map", "nav_msgs::msg::dds_::OccupancyGrid_", DdsPeer::Qos::latched);
  decode(run.peer.take("rt/tf_static"), std::uint32_t{}, Time(), parent, child, at);
  CHECK((parent == "base_link" && child == "laser" && at[0] == 0.1));
  std::array<std::uint32_t, 2> size{};
  std::vector<std::int8_t> cells;
  decode(run.peer.take("rt/map"), Time(), parent, Time(), float{}, size, at, cells);
  REQUIRE((size == std::array<std::uint32_t, 2>{240, 160} && cells.size() == 240 * 160));
  CHECK((cells[84 * 240 + 80] == 100 && cells[80 * 240 + 20] == 0 && cells[80 * 240] == 100 &&
         cells.back() == 100));
}

TEST_CASE("ros2 drops bad commands, and stops a robot whose commands have ceased") {
  Session run(94, "paused: true");
  const std::string topic = "rt/scout/cmd_vel";
  run.peer.advertise(topic, "geometry_msgs::msg::dds_::Twist_", encode(Six()));
  run.peer.write(topic, encode<Cdr::BIG_ENDIANNESS>(Six{0.8}));
  run.peer.write(topic, encode(Six{1, 0, 0, 0, 0, std::nan("")}));
  run.peer.write(topic, encode(1.0));
  await([&] { return run.process.output().err.find("cut short") != std::string::npos; },
        "a warning");
  CHECK_THAT(run.process.output().err,
             has("dropped a command on /scout/cmd_vel, as a number in it is not finite"));
  CHECK(run.step(40) == 1);
  CHECK(run.pose("scout").x == near(1 + 0.8 * 0.5));
}

TEST_CASE("ros2's services pause, step, reset, spawn, delete and set a pose") {
  Session run(95, "timeout: inf");
  CHECK(run.step(1) == 4);
  CHECK(run.set_state(2) == 1);
  CHECK(run.set_state(2) == 101);
  CHECK(run.result("get_simulation_state", "GetSimulationState", Byte{}) == 2);
  const auto spawn = [&](const std::string& name, const std::string& resource, double x = 2) {
    return run.result("spawn_entity", "SpawnEntity", name, false, ""s, resource, ""s, Time(),
                      "map"s, Seven{x, 2, 0, 0, 0, 0, 1});
  };
  CHECK(
      spawn(
          "7 up",
          "robot:\n  kinematics: diff\n  shape: {radius: 0.2}\n  behavior: dash\n  goal: [9, 2]") ==
      1);
  CHECK(spawn("box", "obstacle: {name: other, state: [9, 9, 0]}", 6) == 1);
  CHECK(spawn("box", "obstacle: {}") == 101);
  CHECK(spawn("x", "<sdf/>") == 103);
  CHECK(spawn("x", "robot: {kinematics: none_such}") == 106);
  CHECK(spawn("x", "robot: {}", std::nan("")) == 109);
  CHECK(run.pose("box").x == 6);
  CHECK(run.step(10) == 1);
  CHECK(run.pose("7 up").x == near(2.5));

  run.peer.subscribe("rt/robot7_up/odom", "nav_msgs::msg::dds_::Odometry_");
  const auto place = [&](const Seven& pose, const auto&... switches) {
    return run.result("set_entity_state", "SetEntityState", "7 up"s, Time(), ""s, pose, Six(),
                      Six(), switches...);
  };
  CHECK(place({1, 1, 0, 0, 0, 0, 0}) == 101);
  CHECK(place({3, 6, 0, 0, 0, 1, 0}) == 1);
  CHECK(place({1, 1, 0, 0, 0, 0, 1}, false, true, false) == 1);
  CHECK((run.pose("7 up").y == 6 && std::abs(run.pose("7 up").theta) == near(pi)));
  Seven odometry{};
  while (run.peer.take("rt/robot7_up/odom", 0)) {
  }
  decode(run.peer.take("rt/robot7_up/odom"), Time(), ""s, ""s, odometry);
  CHECK(odometry[0] == near(2.5));  // REP 105: it never jumps

  CHECK(run.result("delete_entity", "DeleteEntity", "scout"s) == 1);
  CHECK(run.result("delete_entity", "DeleteEntity", "scout"s) == 2);
  CHECK(run.result("delete_entity", "DeleteEntity", std::uint32_t{1000}) == 4);
  CHECK(run.result("reset_simulation", "ResetSimulation", Byte{1}) == 0);
  CHECK(run.result("reset_simulation", "ResetSimulation", Byte{255}) == 1);
  CHECK((run.pose("scout").x == 1 && std::isnan(run.pose("box").x)));
  run.process.signal(SIGINT);
  CHECK(run.process.finish().status == 130);
}

TEST_CASE("two worlds share a domain, and ros2 refuses settings that ROS doesn't know") {
  const WorldPtr world = load("robot: {}\nplugins: [{name: ros2, domain: 96}]"),
                 other = load("robot: {}\nplugins: [{name: ros2, domain: 96}]");
  world->step(1);
  other->step(1);
  CHECK_THAT(sim({"run", source_dir / "worlds/ros2.yaml"},
                 {.environment = {"ROS_AUTOMATIC_DISCOVERY_RANGE=all"}})
                 .err,
             has("must be OFF, LOCALHOST, SUBNET or SYSTEM_DEFAULT"));
  CHECK_THAT(
      sim({"run", source_dir / "worlds/ros2.yaml", "--set", "plugins.ros2.topics={scan: 'a b'}"})
          .err,
      has("\"a b\" is not a name that ROS allows"));
  CHECK_THAT(
      sim({"run", source_dir / "worlds/ros2.yaml"}, {.environment = {"ROS_DOMAIN_ID=many"}}).err,
      has("ROS_DOMAIN_ID must be from 0 to 232"));
}

}  // namespace
}  // namespace test
