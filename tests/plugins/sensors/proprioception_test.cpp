// The sensors of 3D bodies, against closed forms.
#include <paddock/rotation.hpp>

#include "support/files.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

constexpr double g = 9.81;
const std::string world_3d = "world: {collision_mode: mujoco3d}\n";

Vec3 vector_reading(const World& world, std::string_view channel, std::size_t slot = 0) {
  const std::vector<double> values = reading(world, "it", channel, slot);
  REQUIRE(values.size() == 3);
  return {values[0], values[1], values[2]};
}

void check_vector(Vec3 value, Vec3 expected, double tolerance = 1e-6) {
  CHECK(value.x == near(expected.x, tolerance));
  CHECK(value.y == near(expected.y, tolerance));
  CHECK(value.z == near(expected.z, tolerance));
}

double scalar_reading(const World& world, std::string_view channel, std::size_t slot = 0) {
  return reading(world, "it", channel, slot).at(0);
}

/// The mean and the standard deviation of something over 1000 steps.
std::pair<double, double> statistics(Simulation& world, const std::function<double()>& value) {
  constexpr int count = 1000;
  double sum = 0, squares = 0;
  for (int step = 0; step < count; ++step) {
    world.step();
    const double sample = value();
    sum += sample;
    squares += sample * sample;
  }
  return {sum / count, std::sqrt(squares / count - sum * sum / count / count)};
}

/// A bob of 2 kg on a light arm of 0.5 m, which swings about y from 1 m above the base.
const std::string pendulum = R"(<mujoco><worldbody><body name="post">
  <geom size="0.02" pos="0 0.3 0.1"/>
  <body name="arm" pos="0 0 1"><joint name="swing" axis="0 1 0"/><site name="tip" pos="0.5 0 0"/>
    <inertial pos="0.5 0 0" mass="2" diaginertia="1e-9 1e-9 1e-9"/></body>
</body></worldbody></mujoco>)";

/// 2 kg, 0.1 m along x from the site `fts`. The site `turned` is there too, with its y axis up.
const std::string cantilever = R"(<mujoco><worldbody><body name="post">
  <geom size="0.02" pos="0 0 0.1"/>
  <body name="flange" pos="0 0 1"><joint name="wrist" axis="0 1 0" damping="1"/>
    <geom size="0.02" mass="1"/>
    <body name="tool" pos="0.2 0 0"><site name="fts"/><site name="turned" euler="90 0 0"/>
      <geom size="0.02" pos="0.1 0 0" mass="2"/></body></body>
</body></worldbody><actuator><position joint="wrist" kp="1e6" kv="1000"/></actuator></mujoco>)";

WorldPtr load_model(const std::string& model, const std::string& keys,
                    const std::string& world = world_3d) {
  static const TempDir folder;
  const std::string name = fmt::format("{}.xml", std::hash<std::string>()(model));
  return load(fmt::format("{}robot: {{name: it, model_file: {}, {}}}", world,
                          folder.write(name, model), keys));
}

TEST_CASE("an IMU reads nothing in free fall, and g upward at rest") {
  const WorldPtr world = load(world_3d + R"(
obstacle:
  name: it
  shape: {name: rectangle, length: 0.2, width: 0.2}
  state: [5, 5, 0.7]
  height: 0.1
  z: 0.5
  mass: 1
  sensors: [imu, {name: imu, rpy: [1.5707963267948966, 0, 0]}])");
  world->step(2);
  check_vector(vector_reading(*world, "linear_acceleration"), {});
  world->step(20);
  check_vector(vector_reading(*world, "linear_acceleration"), {0, 0, g}, 1e-3);
  check_vector(vector_reading(*world, "linear_acceleration", 1), {0, g, 0}, 1e-3);
  check_vector(vector_reading(*world, "angular_velocity"), {}, 1e-4);
  const std::vector<double> q = reading(*world, "it", "orientation");
  check_vector(rotation_vector({q[0], q[1], q[2], q[3]}), {0, 0, 0.7}, 1e-3);
}

TEST_CASE("an IMU and joint_states on a pendulum follow its equation of motion") {
  const WorldPtr world = load_model(
      pendulum,
      "sensors: [joint_states, {name: imu, site: tip}, {name: imu, site: arm, pos: [0.25, 0, 0]}]",
      "world: {collision_mode: {name: mujoco3d, timestep: 0.0001}}\n");
  const std::span<const std::uint8_t> names = world->sensor(0, 0).values<std::uint8_t>("names");
  CHECK(std::string(names.begin(), names.end()) == "swing\n");
  for (int step = 0; step < 5; ++step) {
    world->step();
    // It is let go level, and a positive angle is downward.
    const double angle = scalar_reading(*world, "positions");
    const double rate = std::sqrt(2 * g * std::sin(angle) / 0.5);
    CHECK(scalar_reading(*world, "velocities") == near(rate, 0.005));
    check_vector(vector_reading(*world, "angular_velocity", 1), {0, rate, 0}, 0.005);
    // The arm only pulls the bob along itself. Halfway, it also bears half of gravity across it.
    check_vector(vector_reading(*world, "linear_acceleration", 1), {-3 * g * std::sin(angle), 0, 0},
                 0.03);
    check_vector(vector_reading(*world, "linear_acceleration", 2),
                 {-2 * g * std::sin(angle), 0, g * std::cos(angle) / 2}, 0.03);
  }
}

TEST_CASE("an IMU on a 2D robot feels its turn") {
  const WorldPtr world = load(world_3d + R"(
robot: {name: it, kinematics: diff, shape: {radius: 0.2}, state: [5, 2, 0], acce: [1, 9], sensors: [imu]})");
  check_vector(vector_reading(*world, "linear_acceleration"), {0, 0, g});
  for (int step = 0; step < 20; ++step) {
    drive(*world, "it", {0.8, 0.5});
    world->step();
    if (step == 3) CHECK(vector_reading(*world, "linear_acceleration").x == near(1, 0.05));
  }
  check_vector(vector_reading(*world, "angular_velocity"), {0, 0, 0.5});
  check_vector(vector_reading(*world, "linear_acceleration"), {0, 0.8 * 0.5, g}, 0.03);
}

TEST_CASE("a force sensor reads the weight of its tool, along any axes") {
  const WorldPtr world = load_model(cantilever, R"(state: [1, 1, 1.5707963267948966], sensors: [
    {name: force_torque, site: fts}, {name: force_torque, site: turned},
    {name: force_torque, site: turned, frame: base}, {name: force_torque, site: fts, frame: world},
    {name: force_torque, site: fts, pos: [0.1, 0, 0]}, joint_states])");
  world->step(5);
  const auto check = [&](std::size_t slot, Vec3 force, Vec3 torque) {
    CAPTURE(slot);
    check_vector(vector_reading(*world, "force", slot), force, 1e-3);
    check_vector(vector_reading(*world, "torque", slot), torque, 1e-3);
  };
  check(0, {0, 0, -19.62}, {0, 1.962, 0});
  check(1, {0, -19.62, 0}, {0, 0, -1.962});
  check(2, {0, 0, -19.62}, {0, 1.962, 0});
  check(3, {0, 0, -19.62}, {-1.962, 0, 0});
  check(4, {0, 0, -19.62}, {});
  CHECK(scalar_reading(*world, "efforts", 5) == near(-2 * g * 0.3, 1e-3));
}

TEST_CASE("the noise of 3D sensors has the deviation and bias that their keys give") {
  const WorldPtr world = load_model(cantilever, R"(sensors: [
    {name: imu, gyro_std: 0.1, gyro_bias: [0.5, 0, 0], accel_std: 0.3, accel_bias: [0, 0, 1]},
    {name: force_torque, site: fts, force_std: 2}, {name: joint_states, position_std: 0.01}])",
                                    "world: {collision_mode: mujoco3d, step_time: 0.002}\n");
  world->step(200);
  const auto check = [&](const char* channel, std::size_t slot, std::size_t k, double mean,
                         double deviation) {
    CAPTURE(channel);
    const auto measured =
        statistics(*world, [&] { return reading(*world, "it", channel, slot)[k]; });
    CHECK(measured.first == near(mean, 0.12 * deviation));
    CHECK(measured.second == near(deviation, 0.1 * deviation));
  };
  check("angular_velocity", 0, 0, 0.5, 0.1);
  check("linear_acceleration", 0, 2, g + 1, 0.3);
  check("force", 1, 2, -19.62, 2);
  check("positions", 2, 0, 0, 0.01);
}

TEST_CASE("a contact monitor latches the first thing but the floor that it touches") {
  // The crate falls 0.2 m onto the box, and so hits it after 0.202 s.
  const WorldPtr world = load(world_3d + R"(
obstacle:
  - name: it
    shape: {name: rectangle, length: 1, width: 1}
    state: [5, 5, 0]
    height: 0.2
    mass: 10
    sensors:
      - contact_monitor
      - {name: contact_monitor, latch: false}
      - {name: contact_monitor, latch: false, rate: 0.5}
      - {name: contact_monitor, ignore: [crate]}
      - {name: contact_monitor, min_force: 10000}
  - {name: crate, shape: {name: rectangle, length: 0.1, width: 0.1}, state: [5.2, 5, 0], z: 0.4,
     height: 0.1, mass: 1})");
  const auto contacts = [&] {
    std::vector<double> all;
    for (std::size_t slot = 0; slot < 5; ++slot)
      all.push_back(scalar_reading(*world, "contact", slot));
    return all;
  };
  using Values = std::vector<double>;
  world->step();
  CHECK(contacts() == Values{0, 0, 0, 0, 0});
  CHECK(scalar_reading(*world, "partner") == -1);
  world->step(9);
  CHECK(contacts() == Values{1, 1, 0, 0, 0});
  CHECK(scalar_reading(*world, "partner") == 1);
  CHECK(scalar_reading(*world, "time") == near(0.3));
  CHECK(scalar_reading(*world, "force") > g);
  CHECK(scalar_reading(*world, "force", 1) == near(g, 0.1));
  check_vector(vector_reading(*world, "point"), {5.2, 5, 0.2}, 0.06);

  // The slow one still tells of what happened between its readings.
  world->post({.kind = Request::Kind::remove, .object = ObjectId{1}});
  world->step(10);
  CHECK(contacts() == Values{1, 0, 1, 0, 0});
  world->step(20);
  CHECK(contacts() == Values{1, 0, 0, 0, 0});
  world->reset();
  CHECK(contacts() == Values{0, 0, 0, 0, 0});
}

TEST_CASE("a contact monitor on a 2D robot tells of the wall that stops it") {
  const WorldPtr world = load(world_3d + R"(
robot: {name: it, kinematics: diff, shape: {radius: 0.2}, state: [1, 1, 0], goal: [9, 1],
        behavior: dash, sensors: [contact_monitor]}
obstacle: {shape: {name: rectangle, length: 0.1, width: 2}, state: [2, 1, 0]})");
  world->step(20);
  CHECK(scalar_reading(*world, "contact") == 1);
  CHECK(scalar_reading(*world, "partner") == 1);
  CHECK(scalar_reading(*world, "time") == near(0.8));  // the step in which it has gone 0.75 m
}

TEST_CASE("a detector gives the poses of the named objects in its own frame") {
  std::string warnings;
  const auto warn = [&](std::string_view line) { warnings += line; };
  const WorldPtr world =
      load("world: {collision_mode: mujoco3d, step_time: 0.002}" + std::string(R"(
robot:
  name: it
  shape: {radius: 0.2}
  state: [1, 1, 1.5707963267948966]
  height: 0.5
  sensors:
    - {name: detector, objects: [near, far, later], pos: [0.2, 0, 0.3], range_max: 4}
    - {name: detector, objects: [near], position_std: 0.05, position_bias: [0.1, 0, 0]}
    - {name: detector, objects: [near], dropout: 0.25}
obstacle:
  - {name: near, shape: {radius: 0.1}, state: [0.5, 3, 2], z: 1, height: 0.5}
  - {name: far, shape: {radius: 0.1}, state: [1, 6, 0], height: 0.5})"),
           {.on_warning = warn});
  CHECK_THAT(warnings, has("w.yaml:8:") && has("no object 'later'"));
  CHECK(reading(*world, "it", "detected") == std::vector<double>{1, 0, 0});
  const std::vector<double> poses = reading(*world, "it", "poses");
  check_vector(to_pose(poses).position, {1.8, 0.5, 0.7});
  check_vector(rotation_vector(to_pose(poses).rotation), {0, 0, 2 - pi / 2});
  CHECK(std::isnan(poses[7]));

  world->post({.kind = Request::Kind::spawn,
               .text = "obstacle: {name: later, shape: {radius: 0.1}, state: [2, 1, 0]}"});
  world->post({.kind = Request::Kind::remove, .object = ObjectId{1}});
  world->step();
  CHECK(reading(*world, "it", "detected") == std::vector<double>{0, 0, 1});

  world->reset();
  const auto ahead = statistics(*world, [&] { return scalar_reading(*world, "poses", 1); });
  CHECK(ahead.first == near(2.1, 0.006));
  CHECK(ahead.second == near(0.05, 0.005));
  CHECK(statistics(*world, [&] { return scalar_reading(*world, "detected", 2); }).first ==
        near(0.75, 0.05));
}

TEST_CASE("a 3D sensor says what it lacks") {
  CHECK_THAT(error_of("robot: {sensors: [imu]}"), has("w.yaml:1:") && has("needs 3D physics"));
  CHECK_THAT(error_of(world_3d + "robot: {name: box, sensors: [joint_states]}"),
             has("w.yaml:2:") && has("box has no joints"));
  CHECK_THROWS_WITH(load_model(pendulum, "sensors: [{name: imu, site: top}]"),
                    has(".xml has no site or link 'top'") && has("tip"));
  CHECK_THROWS_WITH(load_model(pendulum, "sensors: [{name: joint_states, joints: [swig]}]"),
                    has(".xml has no joint 'swig'; it has swing"));
}

}  // namespace
}  // namespace test
