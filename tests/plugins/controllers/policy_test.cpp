// The controller `policy`, with a small model and networks whose results can be worked out by hand.
#include <paddock/object_channels.hpp>

#include "onnx_file.hpp"
#include "support/files.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

/// Two links that turn about upright axes. The actuators are not in the order of the joints.
std::string two_links(const std::string& actuator) {
  return fmt::format(R"(<mujoco><compiler angle="radian"/><worldbody><body name="foot">
  <geom size="0.05" pos="0 0 0.1"/>
  <site name="tilted_imu" euler="1.5707963267948966 0 0"/>
  <body name="upper" pos="0 0 0.5"><joint name="shoulder" damping="0.5" armature="0.05"/>
    <geom size="0.05" pos="0.2 0 0" mass="1"/><site name="hand" pos="0.4 0 0"/>
    <body pos="0.4 0 0.2"><joint name="elbow" damping="0.5" armature="0.05"/>
      <geom size="0.05" mass="1"/></body></body></body></worldbody>
  <actuator><{0} joint="elbow"/><{0} joint="shoulder"/></actuator>
  <sensor><jointpos name="encoder" joint="shoulder"/></sensor></mujoco>)",
                     actuator);
}

/// Gives `action` whatever its `size` inputs are.
std::string constant_network(int size, const std::vector<float>& action = {0, 0}) {
  using namespace onnx;
  const auto count = static_cast<int>(action.size());
  const std::vector<float> zeros(static_cast<std::size_t>(size) * action.size());
  return model(node("Gemm", {"obs", "w", "b"}, "action") + weights("w", {size, count}, zeros) +
               weights("b", {count}, action) + input("obs", {1, size}) +
               output("action", {1, count}));
}

/// A step is one run of the network. The keys of the policy are on line 9.
struct PolicyBench {
  TempDir folder;
  std::string actuator = R"(position kp="50" kv="4")";

  std::string world(const std::string& network, const std::string& keys,
                    const std::string& object_keys = "kinematics: omni_angular") const {
    return fmt::format(R"(world: {{collision_mode: mujoco3d, step_time: 0.02}}
robot:
  name: arm
  model_file: {}
  home: [0.3, -0.2]
  sensors: [joint_states]
  controllers:
    - {{name: policy, file: {},
       {}}}
  {}
  base: fixed)",
                       folder.write("arm.xml", two_links(actuator)),
                       folder.write("net.onnx", network), keys, object_keys);
  }
  WorldPtr start(const std::string& network, const std::string& keys) const {
    return load(world(network, keys));
  }
};

std::vector<double> policy_channel(const World& world, std::string_view name) {
  const std::span<const float> values =
      world.service<ObjectChannels>()->find(index_of(world, "arm"), name).values<float>();
  return {values.begin(), values.end()};
}

void check_all_near(const std::vector<double>& values, const std::vector<double>& expected,
                    double tolerance = 1e-6) {
  REQUIRE(values.size() == expected.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    CAPTURE(k);
    CHECK(values[k] == near(expected[k], tolerance));
  }
}

void write_input(World& world, const std::vector<double>& values) {
  world.write(world.bodies().id[index_of(world, "arm")], "policy_input", values);
}

TEST_CASE("a policy's action moves the joints from their default pose") {
  PolicyBench bench;
  const auto settled = [&](const std::string& keys) {
    const WorldPtr world = bench.start(constant_network(2, {1, -0.4F}), "observe: [q], " + keys);
    world->step(150);
    return reading(*world, "arm", "positions");
  };
  // The first action is the elbow's, as that has the first actuator.
  check_all_near(settled(""), {0.3 - 0.2, -0.2 + 0.5}, 1e-4);
  check_all_near(settled("joints: [shoulder, elbow], action_scale: [0.1, 2], default_pose: [1, 0]"),
                 {1.1, -0.8}, 1e-4);
  check_all_near(settled("clip_action: 0.5, action_scale: 1"), {0.3 - 0.4, -0.2 + 0.5}, 1e-4);
  bench.actuator = "motor";
  check_all_near(settled("kp: 40, kd: [2, 4]"), {0.3 - 0.2, -0.2 + 0.5}, 1e-4);
}

TEST_CASE("a URDF with motors is driven with a policy's own gains") {
  const TempDir folder;
  const std::string urdf = folder.write("lever.urdf", R"(<robot name="lever"><link name="post"/>
  <link name="lever"><inertial><origin xyz="0.1 0 0"/><mass value="1"/>
    <inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial></link>
  <joint name="hinge" type="revolute"><parent link="post"/><child link="lever"/>
    <origin xyz="0 0 1"/><axis xyz="0 1 0"/><limit lower="-2" upper="2" effort="30" velocity="9"/>
  </joint></robot>)");
  const auto text = [&](bool motors) {
    return fmt::format(R"(world: {{collision_mode: mujoco3d}}
robot: {{name: arm, model_file: {}, motors: {}, sensors: [joint_states],
        controllers: [{{name: policy, file: {}, observe: q, kp: 5, kd: 0.5}}]}})",
                       urdf, motors, folder.write("net.onnx", constant_network(1, {0})));
  };
  const WorldPtr world = load(text(true));
  world->step(30);
  const double sag = reading(*world, "arm", "positions")[0];
  CHECK(5 * sag == near(9.81 * 0.1 * std::cos(sag), 1e-4));
  CHECK_THAT(warnings_of(text(false)), has("w.yaml:3:") && has("'motors: true'"));
}

TEST_CASE("each term of an observation is what its name says") {
  const PolicyBench bench;
  const WorldPtr world = bench.start(
      constant_network(32, {1, -0.4F}),
      "observe: [gravity, {name: gyro, site: hand, scale: 0.25}, {name: linvel, site: hand}, q, "
      "{name: q_absolute, joints: [shoulder]}, qd, action, {name: command, scale: [2, 2, 0.25]}, "
      "cos_phase, sin_phase, encoder, {name: input, value: [7, 0.5]}, {name: height, site: hand}, "
      "{name: orientation, site: upper}, {name: input, size: 1}], "
      "gait_frequency: 2, gait_phases: [0, 1], clip_observation: 5");
  world->step(3);
  const std::vector<double> q = reading(*world, "arm", "positions"),
                            qd = reading(*world, "arm", "velocities");
  REQUIRE(std::abs(qd[0]) > 0.1);
  drive(*world, "arm", {0.1, -0.2, 0.8});
  write_input(*world, {std::nan(""), -3, 4});
  world->step();

  const double phase = 2 * pi * 2 * 0.06;
  const std::vector<std::vector<double>> terms{{0, -1, 0},
                                               {0, 0, 0.25 * qd[0]},
                                               {0, 0.4 * qd[0], 0},
                                               {q[1] + 0.2, q[0] - 0.3},
                                               {q[0]},
                                               {qd[1], qd[0]},
                                               {1, -0.4},
                                               {0.2, -0.4, 0.2},
                                               {std::cos(phase), std::cos(phase + 1)},
                                               {std::sin(phase), std::sin(phase + 1)},
                                               {q[0]},
                                               {5, -3},
                                               {0.5},
                                               {std::cos(q[0] / 2), 0, 0, std::sin(q[0] / 2)},
                                               {4}};
  std::vector<double> expected;
  for (const std::vector<double>& term : terms)
    expected.insert(expected.end(), term.begin(), term.end());
  check_all_near(policy_channel(*world, "policy_observation"), expected);
}

TEST_CASE("a policy's history is laid out in any of the usual ways") {
  const PolicyBench bench;
  const auto after_two_runs = [&](const std::string& keys) {
    const WorldPtr world = bench.start(
        constant_network(9),
        "observe: [{name: input, size: 1}, {name: input, size: 2}], history: 3, " + keys);
    for (const std::vector<double>& values : {std::vector<double>{1, 2, 3}, {4, 5, 6}}) {
      write_input(*world, values);
      world->step();
    }
    return policy_channel(*world, "policy_observation");
  };
  using Values = std::vector<double>;
  CHECK(after_two_runs("") == Values{4, 5, 6, 1, 2, 3, 1, 2, 3});
  CHECK(after_two_runs("history_order: oldest_first") == Values{1, 2, 3, 1, 2, 3, 4, 5, 6});
  CHECK(after_two_runs("history_order: by_term") == Values{1, 1, 4, 2, 3, 2, 3, 5, 6});
  CHECK(after_two_runs("history_start: zeros") == Values{4, 5, 6, 1, 2, 3, 0, 0, 0});
}

TEST_CASE("a network may have any layers, and an open batch size") {
  using namespace onnx;
  const std::string network =
      model(node("LayerNormalization", {"obs", "gain"}, "normal") +
            node("MatMul", {"normal", "w"}, "mixed") + node("Softplus", {"mixed"}, "soft") +
            node("Sin", {"soft"}, "action") + weights("gain", {3}, {1, 1, 1}) +
            weights("w", {3, 2}, {1, 0, 5, 5, 0, 2}) + input("obs", {open_length, 3}) +
            output("action", {open_length, 2}));
  const PolicyBench bench;
  const WorldPtr world = bench.start(network, "observe: {name: input, value: [1, 2, 3]}");
  world->step();
  const double normal = std::sqrt(1.5);  // 1 over the standard deviation of 1, 2 and 3
  const auto last_layers = [](double x) { return std::sin(std::log1p(std::exp(x))); };
  check_all_near(policy_channel(*world, "policy_action"),
                 {last_layers(-normal), last_layers(2 * normal)}, 1e-4);
}

TEST_CASE("a recurrent network keeps its memory until a reset or a teleport") {
  using namespace onnx;
  const std::string adder =
      model(node("Add", {"obs", "h_in"}, "h_out") + node("Neg", {"h_out"}, "action") +
            input("obs", {1, 2}) + input("h_in", {1, 2}) + output("action", {1, 2}) +
            output("h_out", {1, 2}));
  const PolicyBench bench;
  const WorldPtr world =
      bench.start(adder, "observe: {name: input, value: [0.01, 0.02]}, rate: 25");
  const auto runs_of = [](Simulation& run) {
    return policy_channel(run, "policy_action")[1] / -0.02;
  };
  world->step(10);
  CHECK(runs_of(*world) == near(5, 1e-5));
  const WorldPtr clone = world->clone();
  clone->step(4);
  CHECK(runs_of(*clone) == near(7, 1e-5));
  clone->post({.kind = Request::Kind::spawn, .text = "obstacle: {state: [8, 8, 0]}"});
  clone->step(2);
  CHECK(runs_of(*clone) == near(8, 1e-5));
  clone->set_pose(ObjectId{0}, {3, 3, 1});
  clone->step(4);
  CHECK(runs_of(*clone) == near(2, 1e-5));
  world->reset();
  world->step();
  CHECK(runs_of(*world) == near(1, 1e-5));
}

TEST_CASE("a world that is loaded again sees a network's new weights") {
  using namespace onnx;
  const std::string network =
      model(node("Add", {"obs", "b"}, "action") + weights_in_file("b", {2}, "net.onnx.data") +
            input("obs", {2}) + output("action", {2}));
  const PolicyBench bench;
  bench.folder.write("net.onnx.data", raw({1, 2}));
  const WorldPtr earlier = bench.start(network, "observe: {name: input, size: 2}");
  const std::uint64_t fingerprint = earlier->fingerprint();
  bench.folder.write("net.onnx.data", raw({3, 4}));
  const WorldPtr later = bench.start(network, "observe: {name: input, size: 2}");
  earlier->step();
  later->step();
  check_all_near(policy_channel(*earlier, "policy_action"), {1, 2});
  check_all_near(policy_channel(*later, "policy_action"), {3, 4});
  CHECK(later->fingerprint() != fingerprint);
}

TEST_CASE("a network that doesn't fit is an error that names its file") {
  using namespace onnx;
  const PolicyBench bench;
  const auto error = [&](const std::string& network, const std::string& keys = "observe: [q]") {
    return error_of(bench.world(network, keys));
  };
  CHECK_THAT(error(constant_network(11), "observe: [gyro, q], history: 2"),
             has("w.yaml:9:") && has("net.onnx takes 11 numbers") &&
                 has("gives 10: a history of 2 × (gyro 3 + q 2)"));
  CHECK_THAT(error(constant_network(2, {0, 0, 0})),
             has("net.onnx gives 3 actions") && has("2 joints of") && has("arm.xml"));
  const std::string whole = constant_network(2);
  for (const std::string& bytes :
       {std::string(), std::string("not a network"), whole.substr(0, 60)})
    CHECK_THAT(error(bytes), has("w.yaml:8:") && has("ONNX Runtime can't run") && has("net.onnx"));
  CHECK_THAT(error("version https://git-lfs.github.com/spec/v1\n"),
             has("w.yaml:8:") && has("git lfs pull"));
  CHECK_THAT(error("PK\x03\x04"), has("w.yaml:8:") && has("PyTorch"));
  CHECK_THAT(error(model(node("Neg", {"obs"}, "action") + input("obs", {2}, float64) +
                         output("action", {2}, float64))),
             has("net.onnx") && has("'obs'") && has("float32"));
  CHECK_THAT(error(model(node("Add", {"obs", "goal"}, "action") + input("obs", {2}) +
                         input("goal", {2}) + output("action", {2}))),
             has("net.onnx") && has("'goal'"));
  CHECK_THAT(error(model(node("Neg", {"obs"}, "action") + input("obs", {100000, 100000}) +
                         output("action", {100000, 100000}))),
             has("net.onnx") && has("limit"));
}

TEST_CASE("a policy's wrong keys are errors at their line") {
  PolicyBench bench;
  const std::string network = constant_network(2);
  for (const auto& [keys, words] : std::vector<std::pair<std::string, std::string>>{
           {"observe: [gyros]", "'gyros' is neither a term (linvel, gyro,"},
           {"observe: []", "a list of 1 to 256 terms"},
           {"observe: [[q]]", "a term is a name"},
           {"observe: [{name: q, scal: 2}]", "no key 'scal'"},
           {"observe: [{name: q, scale: [1, 2, 3]}]", "a list of 2, not a list of 3"},
           {"observe: [{name: q, scale: big}]", "'scale' takes one number"},
           {"observe: [{name: gyro, site: head}]", "arm.xml has no site or link 'head'"},
           {"observe: [input]", "needs a 'size'"},
           {"observe: [q], joints: [elbow, knee]", "arm.xml has no joint 'knee'"},
           {"observe: [q], joints: [elbow, elbow]", "'elbow' is listed twice"},
           {"observe: [q], default_pose: [1]", "not a list of 1"},
           {"observe: [q], kp: '5.5'", "remove the quotes"},
           {"observe: [q], kp: '5,5'", "decimal point"},
           {"observe: [q], kp: -1", "must not be negative"},
           {"observe: [q], rate: 1000", "only 500 steps a second"}}) {
    CAPTURE(keys);
    CHECK_THAT(error_of(bench.world(network, keys)), has("w.yaml:9:") && has(words));
  }
  CHECK_THAT(error_of(bench.world(constant_network(3), "observe: [command]", "kinematics: acker")),
             has("use omni_angular, omni or diff"));
  CHECK_THAT(error_of(bench.world(network, "observe: [q]", "  - joints")),
             has("policy") && has("joints") && has("actuator"));
  bench.actuator = "motor";
  CHECK_THAT(error_of(bench.world(network, "observe: [q]")),
             has("'elbow'") && has("'kp' and 'kd'"));
}

TEST_CASE("an action that is not a number fails the step") {
  using namespace onnx;
  const std::string root =
      model(node("Sqrt", {"obs"}, "action") + input("obs", {2}) + output("action", {2}));
  const PolicyBench bench;
  const WorldPtr world = bench.start(root, "observe: {name: input, size: 2}");
  world->step(5);
  write_input(*world, {1, -1});
  CHECK_THROWS_WITH(world->step(), has("net.onnx gave the action NaN for the joint 'shoulder' of "
                                       "'arm' at 0.100 s"));
  world->reset();
  CHECK_NOTHROW(world->step());
}

}  // namespace
}  // namespace test
