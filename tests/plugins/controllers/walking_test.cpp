// Real robots under their own networks. The expected values are from MuJoCo's Python package.
#include <cstring>
#include <paddock/object_channels.hpp>
#include <paddock/physics3d.hpp>
#include <thread>

#include "support/files.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

const std::string robots = shared_dir / "corpus/robots";

const std::string go1_body = fmt::format(R"(
  - name: walker
    model_file: {}/go1/go1_mjx_fullcollisions.xml
    home: [0.1, 0.9, -1.8, -0.1, 0.9, -1.8, 0.1, 0.9, -1.8, -0.1, 0.9, -1.8]
    kinematics: omni_angular)",
                                         robots);
const std::string go1 = go1_body + fmt::format(R"(
    controllers:
      - {{name: policy, file: {}/go1/go1_policy.onnx,
         observe: [linvel, gyro, gravity, q, qd, action, command]}})",
                                               robots);

const std::string g1_body = fmt::format(R"(
  - name: walker
    model_file: {}/g1/g1_mjx_feetonly.xml
    home: [-0.312, 0, 0, 0.669, -0.363, 0, -0.312, 0, 0, 0.669, -0.363, 0, 0, 0, 0.073,
           0.2, 0.2, 0, 0.6, 0, 0, 0, 0.2, -0.2, 0, 0.6, 0, 0, 0]
    kinematics: omni_angular)",
                                        robots);
const std::string g1 = g1_body + fmt::format(R"(
    controllers:
      - {{name: policy, file: {}/g1/g1_policy.onnx,
         observe: [local_linvel_pelvis, gyro_pelvis, gravity, command, q, qd, action,
                   cos_phase, sin_phase]}})",
                                             robots);

/// Its manifest has the rest.
const std::string oli = fmt::format(R"(
  - name: walker
    model_file: {}/roqsim/models/oli/oli.xml)",
                                    robots);

std::string on_open_ground(const std::string& robot, const std::string& keys = "",
                           const std::string& physics_keys = "") {
  return fmt::format(R"(
world: {{width: 40, height: 40, offset: [-20, -20], collision_mode: {{name: mujoco3d, {}}}}}
robot:{}
    state: [0, 0, 0]
    {})",
                     physics_keys, robot, keys);
}

double height_of(World& world) {
  const Multibody& body = world.service<Physics3d>()->body(index_of(world, "walker"));
  return body.pose(Multibody::base).position.z;
}

struct Walk {
  Pose end;
  double turned = 0, lowest = infinity;
};

/// For 10 s.
Walk walk(const std::string& text, const std::vector<double>& command) {
  const WorldPtr world = load(text);
  Walk result;
  for (int step = 0; step < 100; ++step) {
    drive(*world, "walker", command);
    world->step();
    const Pose now = pose_of(*world, "walker");
    result.turned += wrap_angle(now.theta - result.end.theta);
    result.end = now;
    result.lowest = std::min(result.lowest, height_of(*world));
  }
  return result;
}

auto within_5_percent_of(double value) { return near(value, 0.05 * value); }

TEST_CASE("the real networks give the reference's actions for a zero input") {
  if (!has_shared()) return;
  const auto check = [](const std::string& body, const std::string& file, int size, double first,
                        double second) {
    const WorldPtr world = load(
        on_open_ground(body, fmt::format("controllers: [{{name: policy, file: {}/{}, history: 1, "
                                         "observe: [{{name: input, size: {}}}]}}]",
                                         robots, file, size)));
    world->step();
    const std::span<const float> action =
        world->service<ObjectChannels>()->find(0, "policy_action").values<float>();
    REQUIRE(action.size() >= 2);
    CHECK(action[0] == near(first, 1e-5));
    CHECK(action[1] == near(second, 1e-5));
  };
  check(go1_body, "go1/go1_policy.onnx", 48, 0.05069, 0.06534);
  check(g1_body, "g1/g1_policy.onnx", 103, -0.34115, -0.88267);
  check(oli, "roqsim/models/oli/policy.onnx", 510, -0.09467, -0.00162);
}

TEST_CASE("the Go1 walks and turns as far as the reference") {
  if (!has_shared()) return;
  const std::string world = on_open_ground(go1, "", "timestep: 0.004");
  const Walk fast = walk(world, {1, 0, 0}), slow = walk(world, {0.5, 0, 0}),
             turn = walk(world, {0, 0, 1});
  CHECK(fast.end.x == within_5_percent_of(9.93));
  CHECK(slow.end.x == within_5_percent_of(4.93));
  CHECK(turn.turned == within_5_percent_of(8.5));
  CHECK(std::min({fast.lowest, slow.lowest, turn.lowest}) > 0.27);
  CHECK(walk(on_open_ground(go1), {1, 0, 0}).end.x == within_5_percent_of(9.93));
}

TEST_CASE("the G1 walks as far as the reference") {
  if (!has_shared()) return;
  const Walk result = walk(on_open_ground(g1), {0.5, 0, 0});
  CHECK(result.end.x == within_5_percent_of(5.77));
  CHECK(result.lowest > 0.7);
}

TEST_CASE("the Oli walks as far as in roqsim, by its manifest alone") {
  if (!has_shared()) return;
  const std::string world = on_open_ground(oli, "", "timestep: 0.001, floor_friction: 2");
  CHECK(walk(world, {0.3, 0, 0}).end.x == within_5_percent_of(2.59));
}

TEST_CASE("the loop on the pose makes a Go1 heed small commands, and a G1 stand") {
  if (!has_shared()) return;
  const auto holding_pose = [](std::string robot) {
    return on_open_ground(robot.insert(robot.find("observe:"), "hold_pose: true, "));
  };
  CHECK(walk(on_open_ground(go1), {0.1, 0, 0}).end.x < 0.2);
  CHECK(walk(holding_pose(go1), {0.1, 0, 0}).end.x == near(1, 0.15));
  CHECK(walk(holding_pose(go1), {0, 0, 0.2}).turned == near(2, 0.2));
  CHECK(length(walk(on_open_ground(g1), {0, 0, 0}).end.position()) > 0.5);
  CHECK(length(walk(holding_pose(g1), {0, 0, 0}).end.position()) < 0.1);
}

TEST_CASE("a walking robot with a behavior arrives, and stays") {
  if (!has_shared()) return;
  const std::string robot = GENERATE(go1, oli);
  const std::string behavior = GENERATE("dash", "navigate");
  CAPTURE(robot, behavior);
  const WorldPtr world = load(on_open_ground(robot, "goal: [1, 1.2]\n    behavior: " + behavior));
  const double standing = height_of(*world);
  while (!world->done() && world->clock().time < 10) world->step();
  REQUIRE(world->status() == "Arrived");
  for (int step = 0; step < 40; ++step) {
    world->step();
    CAPTURE(step);
    REQUIRE(has_flag(*world, "walker", flag::arrived));
  }
  CHECK(height_of(*world) > 0.9 * standing);
}

TEST_CASE("a G1, whose network drifts, arrives at a walk") {
  if (!has_shared()) return;
  const WorldPtr world = load(on_open_ground(g1, "goal: [4, 0]\n    behavior: dash"));
  while (!world->done() && world->clock().time < 15) world->step();
  CHECK(world->status() == "Arrived");
  CHECK(length(Vec2{world->bodies().vx[0], world->bodies().vy[0]}) < 0.6);
}

TEST_CASE("a Go1 navigates across the warehouse among walking people") {
  if (!has_shared()) return;
  const WorldPtr world = load(fmt::format(R"(
world:
  collision_mode: {{name: mujoco3d, timestep: 0.004}}
  obstacle_map: {{name: scene, path: {}/sdf/aws-warehouse/worlds/no_roof_small_warehouse.world, z_max: 1.8}}
robot:{}
    state: [-3.5, 9, -1.57]
    goal: [1.5, -9]
    behavior: navigate
obstacle:
  - number: 4
    person: true
    state: [[-3.5, 2, 0], [1, 4, 0], [0.5, -8, 0], [-3, -3, 0]]
    goal: [[[-3.5, 7], [-3.5, -6]], [[1, -1], [1, 4]], [[0.5, -2], [0.5, -8]], [[1, -3], [-3, -3]]]
    behavior: {{name: navigate, avoid: orca, loop: true}})",
                                          robots, go1),
                              {.on_warning = discard});
  double nearest_person = infinity, lowest = infinity;
  while (!has_flag(*world, "walker", flag::arrived) && world->clock().time < 90) {
    world->step();
    lowest = std::min(lowest, height_of(*world));
    const Index walker = index_of(*world, "walker");
    for (Index i = 0; i < world->bodies().moving; ++i) {
      if (i == walker) continue;
      nearest_person = std::min(
          nearest_person, length(world->bodies().position(i) - world->bodies().position(walker)));
    }
  }
  CHECK(length(pose_of(*world, "walker").position() - Vec2{1.5, -9}) < 0.15);
  CHECK(!has_flag(*world, "walker", flag::ever_collided));
  CHECK(nearest_person < 1.5);  // it has had to get past someone
  CHECK(lowest > 0.25);
}

TEST_CASE("a run that is restored or cloned in mid-stride goes on with the same bits") {
  if (!has_shared()) return;
  // A step of 14 ms ends between two runs of the network.
  std::string text = on_open_ground(GENERATE(go1, g1, oli), "behavior: dash\n    sensors: [imu]");
  text.insert(text.find("width"), "step_time: 0.014, ");
  const WorldPtr world = load(text), restored = load(text);
  world->step(53);
  const WorldPtr clone = world->clone();
  restored->restore(world->save());
  for (Simulation* run : {world.get(), clone.get(), restored.get()}) run->step(40);
  CHECK(clone->hash() == world->hash());
  CHECK(restored->hash() == world->hash());
}

TEST_CASE("walking robots have the same bits on any threads", "[threads]") {
  if (!has_shared()) return;
  std::string text =
      "world: {collision_mode: mujoco3d}\nrobot:" + go1 +
      "\n    number: 4\n    distribution: {name: circle, radius: 4}\n    behavior: dash";
  text.replace(text.find("name: walker"), std::strlen("name: walker"), "name: [a, b, c, d]");
  const WorldPtr alone = load(text), shared = load(text, {.threads = 2});
  std::vector<WorldPtr> copies;
  for (int k = 0; k < 3; ++k) copies.push_back(alone->clone());
  {
    std::vector<std::jthread> threads;
    for (const WorldPtr& copy : copies) threads.emplace_back([&copy] { copy->step(10); });
    alone->step(10);
    shared->step(10);
  }
  CHECK(shared->hash() == alone->hash());
  for (const WorldPtr& copy : copies) CHECK(copy->hash() == alone->hash());
}

}  // namespace
}  // namespace test
