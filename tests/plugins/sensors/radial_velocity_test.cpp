// The velocities that an FMCW lidar reads, against finite differences of where the bodies are.
#include "support/worlds.hpp"

namespace test {
namespace {

Vec2 to_world(Pose pose, Vec2 point) {
  return pose.position() + rotate(point, direction(pose.theta));
}

Vec2 to_body(Pose pose, Vec2 point) {
  return unrotate(point - pose.position(), direction(pose.theta));
}

constexpr double dt = 1e-3;         // s
constexpr double tolerance = 0.01;  // m/s; a difference over dt is off by acceleration * dt
constexpr Pose mount{0.3, 0.4, 0.1};

const std::string doppler_sensors = R"(sensors: [
    {name: fmcw_lidar2d, number: 41, angle_range: 1.5, offset: &mount [0.3, 0.4, 0.1]},
    {name: fmcw_lidar2d, number: 41, angle_range: 1.5, offset: *mount, motion_compensate: true}])";

/// Takes a step, and follows each point of "target" that the sensors of "scout" then hit back to
/// where it was.
void check_next_step(Simulation& world) {
  const Pose scout_before = pose_of(world, "scout"), target_before = pose_of(world, "target");
  world.step();
  const Pose scout = pose_of(world, "scout"), target = pose_of(world, "target");
  const Vec2 eye_before = to_world(scout_before, mount.position()),
             eye = to_world(scout, mount.position());
  const std::vector<double> ranges = reading(world, "scout"),
                            angles = reading(world, "scout", "angles");
  int hits = 0;
  for (std::size_t k = 0; k < ranges.size(); ++k) {
    if (reading(world, "scout", "valid")[k] == 0) continue;
    CAPTURE(k);
    ++hits;
    const Vec2 way = direction(scout.theta + mount.theta + angles[k]);
    const Vec2 point = eye + ranges[k] * way;
    const Vec2 point_before = to_world(target_before, to_body(target, point));
    const double range_rate = (length(point - eye) - length(point_before - eye_before)) / dt;
    const Vec2 velocity = 1 / dt * (point - point_before);
    CHECK(reading(world, "scout", "radial_velocity", 0)[k] == near(range_rate, tolerance));
    CHECK(reading(world, "scout", "radial_velocity", 1)[k] == near(dot(velocity, way), tolerance));
  }
  CHECK(hits >= 5);
}

TEST_CASE("radial velocity is the rate of the range to the point hit, whatever turns") {
  const std::vector<std::string> movers{
      "kinematics: diff, vel_min: [0.5, 1], vel_max: [0.5, 1]",
      "kinematics: omni_angular, vel_min: [0.2, 0.4, -1], vel_max: [0.2, 0.4, -1]",
      "kinematics: {name: acker, wheelbase: 0.7}, vel_min: [1, 0.6], vel_max: [1, 0.6]",
      "kinematics: omni3, vel_min: [9, 2, 5], vel_max: [9, 2, 5]",
      "mass: 1, velocity: [0.3, -0.2, 1.5]"};
  const std::string scout = GENERATE_REF(from_range(movers));
  const std::string target = GENERATE_REF(from_range(movers));
  CAPTURE(scout, target);
  const WorldPtr world = load(fmt::format(
      "world: {{step_time: {}}}\nobstacle:\n"
      "  - {{name: scout, state: [0, 0, 0], shape: {{radius: 0.2}}, {}, {}}}\n"
      "  - {{name: target, state: [4, 1, 3.14], shape: {{name: rectangle, length: 2, width: 3}}, "
      "{}}}",
      dt, scout, doppler_sensors, target));
  for (int step = 0; step < 4; ++step) check_next_step(*world);  // a heading wraps round in these
}

TEST_CASE("a pushed body's points move about its centroid") {
  const WorldPtr world = load(fmt::format(R"(
world: {{step_time: {}, collision_mode: contact}}
robot:
  - {{name: scout, state: [0, 0, 0], shape: {{radius: 0.2}}, {}}}
  - {{state: [5.25, 1.8, 3.14], shape: {{radius: 0.2}}, kinematics: diff, mass: 50,
     vel_min: [1, 0], vel_max: [1, 0]}}
obstacle:
  name: target
  mass: 1
  state: [0, 0, 0]
  shape: {{name: polygon, vertices: [[4, -1], [5, -1], [5, 2], [4, 2]]}})",
                                          dt, doppler_sensors));
  world->step(400);
  const double theta = pose_of(*world, "target").theta;
  check_next_step(*world);
  CHECK((pose_of(*world, "target").theta - theta) / dt > 0.3);
}

const std::string spinning = R"(
robot: {state: [0, 0, 0], shape: {radius: 0.2}, sensors: [{name: fmcw_lidar2d, number: 1}]}
obstacle: {shape: {name: rectangle, length: 2, width: 2}, state: [4, 0.5, 0], )";

TEST_CASE("a beam that passes 0.5 m beside a pivot reads half the turn rate") {
  const double rate = GENERATE(1.0, -2.0, 50.0);  // the last is over half a turn in a step
  const WorldPtr world = load(spinning + fmt::format("mass: 1, velocity: [0, 0, {}]}}", rate));
  for (int step = 0; step < 3; ++step) {
    CHECK(reading(*world, "robot_0", "radial_velocity")[0] == near(rate / 2, 1e-5));
    world->step();
  }
}

TEST_CASE("a car's turn rate outlasts a refresh, a clone, a restore and a spawn, but no reset") {
  const std::string text = spinning + "kinematics: acker, vel_min: [1, 0.5], vel_max: [1, 0.5]}";
  const WorldPtr world = load(text), restored = load(text);
  const std::uint64_t first = world->hash();
  world->step(3);
  const std::vector<double> radial = reading(*world, "robot_0", "radial_velocity");
  CHECK(radial[0] > 1.2);  // it drives at 1 m/s
  const WorldPtr copy = world->clone();
  restored->restore(world->save());
  world->post({.kind = Request::Kind::spawn, .text = "robot: {kinematics: diff, state: [0, 9]}"});
  for (Simulation* run : {world.get(), copy.get(), restored.get()}) {
    run->refresh();
    CHECK(reading(*run, "robot_0", "radial_velocity") == radial);
  }
  world->reset();
  CHECK(world->hash() == first);
}

}  // namespace
}  // namespace test
