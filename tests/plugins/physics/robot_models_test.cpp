// How `mujoco3d` puts robots together from their files.
#include "plugins/physics/worlds_3d.hpp"
#include "support/process.hpp"

namespace test::in_3d {
namespace {

const std::string pendulum = R"(<mujoco><worldbody><body name="post"><geom size="0.05"/>
<body name="bob" pos="0 0 1"><joint name="swing" axis="0 1 0" range="-90 90"/>
<geom name="weight" size="0.05" pos="0.5 0 0" mass="2"/><site name="tip" pos="0.5 0 0" euler="0 0 90"/></body></body></worldbody>
<actuator><position name="servo" joint="swing" kp="1000" kv="30"/></actuator>
<keyframe><key name="up" qpos="-1"/></keyframe></mujoco>)";

std::string robot(const std::string& file, const std::string& keys = "") {
  return head + "robot:\n  {name: r, model_file: " + file + ", state: [0, 0, 0], " + keys + "}";
}

TEST_CASE("the Panda's hand is where the specification has it, from MJCF and from URDF") {
  if (!has_shared()) return;
  const std::string home = "home: [0.3, -0.5, 0.2, -2, 0.1, 1.6, 0.7]";
  for (const auto& [file, hand] :
       {std::pair(roqsim("panda"), "hand"), {corpus("urdf/panda/panda.urdf"), "panda_hand"}}) {
    CAPTURE(file);
    const WorldPtr world = load(robot(file, home));
    const Pose3 pose = frame(body(*world, "r"), hand);
    check_near(pose.position, {0.33572, 0.21969, 0.65634}, 1e-5);
    const Quaternion wanted = normalized({-0.01116, 0.95901, 0.27965, 0.04430});
    CHECK(length3(rotation_vector(pose.rotation * wanted.inverse())) < 1e-4);
    // Servos hold it, the file's own or those that are added.
    world->step(30);
    check_near(frame(body(*world, "r"), hand).position, pose.position, 0.01);
    for (std::size_t joint = 0; joint < 7; ++joint)
      CHECK(body(*world, "r").joint(joint).velocity == near(0, 1e-3));
  }
}

TEST_CASE("the UR5e carries the Robotiq") {
  if (!has_shared()) return;
  const WorldPtr world = load(robot(
      roqsim("ur5e"),
      "home: [0.5, -1.2, 1, -1.4, -1.57, 0.3], attach: [{site: attachment_site, model_file: " +
          roqsim("robotiq_2f85") + "}]"));
  const Multibody& arm = body(*world, "r");
  check_near(frame(arm, "attachment_site").position, {-0.49855, -0.42434, 0.53949}, 1e-5);
  check_near(frame(arm, "base_mount").position, {-0.49855, -0.42434, 0.53949}, 1e-5);
  CHECK(arm.joints().size() == 14);
  CHECK(arm.actuators().size() == 7);
  CHECK(arm.weight(Multibody::base).force.z == near(-9.81 * 22.3475, 1e-3));
}

TEST_CASE("the corpus's robots keep all their pairs, constraints and actuators in a scene") {
  if (!has_shared()) return;
  const TempDir folder;
  const auto count = [](const std::string& text, const std::string& tag) {
    std::size_t found = 0;
    for (std::size_t at = text.find(tag); at != std::string::npos; at = text.find(tag, at + 1))
      ++found;
    return found;
  };
  struct Case {
    std::string file;
    std::size_t pairs, couplings, actuators;
  };
  for (const auto& [file, pairs, couplings, actuators] :
       {Case{roqsim("frankie"), 4, 1, 10},
        Case{corpus("g1/scene_mjx_feetonly_flat_terrain.xml"), 5, 0, 29}}) {
    for (const char* base : {"free", "fixed"}) {
      CAPTURE(file, base);
      const std::string text =
          robot(file, fmt::format("number: 2, name: [a, b], manifest: false, base: {}", base));
      succeeds(sim({"world", "export", folder.write("w.yaml", text), "-o", folder / "scene.xml"}));
      const std::string scene = read(folder / "scene.xml");
      CHECK(count(scene, "<pair ") == 2 * pairs);
      CHECK(count(scene, " joint1=") == 2 * couplings);
      CHECK(count(scene.substr(scene.find("<actuator>")), "<general ") == 2 * actuators);
      CHECK(count(scene, R"(type="plane")") == 1);
    }
  }
}

TEST_CASE("a model stands at its object's pose, height and tilt") {
  const TempDir folder;
  const std::string file = folder.write("p.xml", pendulum);
  const WorldPtr world =
      load(robot(file, "state: [2, 3, 1.5707963267948966], z: 0.5, home: {swing: -0.5}"));
  check_near(frame(body(*world, "r"), "tip").position,
             {2, 3 + 0.5 * std::cos(0.5), 1.5 + 0.5 * std::sin(0.5)}, 1e-12);
  const WorldPtr hanging = load(robot(file, "z: 3, rpy: [3.141592653589793, 0, 0], home: up"));
  check_near(frame(body(*hanging, "r"), "tip").position,
             {0.5 * std::cos(1), 0, 2 - 0.5 * std::sin(1)}, 1e-12);
}

TEST_CASE("a rail comes first, and attachments keep their names unless those clash") {
  const TempDir folder;
  const std::string file = folder.write("p.xml", pendulum);
  const WorldPtr world = load(robot(
      file, "rail: {axis: [0, 1, 0], range: [-2, 2]}, home: [1.5], attach: [{model_file: " + file +
                ", site: tip, pos: [0.2, 0, 0], home: [-0.5]}]"));
  const Multibody& r = body(*world, "r");
  REQUIRE(r.joints().size() == 3);
  CHECK((r.joints()[0].name == "rail" && r.joints()[1].name == "swing" &&
         r.joints()[2].name == "p2/swing"));
  // The site is turned to the left.
  check_near(frame(r, "p2/tip").position, {0.5, 1.7 + 0.5 * std::cos(0.5), 2 + 0.5 * std::sin(0.5)},
             1e-12);
  world->step(10);
  CHECK(body(*world, "r").joint(0).position == near(1.5, 1e-3));
}

TEST_CASE("Jacobians and twists agree with differences of poses") {
  const TempDir folder;
  const std::string file = folder.write("p.xml", pendulum);
  const auto posed = [&](double rail, double first, double second) {
    return load(robot(file, fmt::format("state: [1, 2, 0.7], rail: {{}}, home: [{}, {}, {}], "
                                        "attach: [{{model_file: {}, site: tip}}]",
                                        rail, first, second, file)));
  };
  const WorldPtr world = posed(0.2, 0.3, -0.4);
  const Multibody& r = body(*world, "r");
  const std::size_t tip = named(r.frames(), "p2/tip");
  constexpr double h = 1e-7;
  for (std::size_t joint = 0; joint < 3; ++joint) {
    const auto by = [&](std::size_t k) { return k == joint ? h : 0; };
    const Pose3 moved = body(*posed(0.2 + by(0), 0.3 + by(1), -0.4 + by(2)), "r").pose(tip);
    check_near(r.jacobian(tip, joint).linear, 1 / h * (moved.position - r.pose(tip).position),
               1e-6);
    check_near(r.jacobian(tip, joint).angular,
               1 / h * rotation_vector(moved.rotation * r.pose(tip).rotation.inverse()), 1e-6);
  }
  CHECK(r.jacobian(named(r.frames(), "tip"), 2).linear == Vec3{});

  body(*world, "r").set_control(0, -1);
  world->step();
  Vec3 sum;
  for (std::size_t joint = 0; joint < 3; ++joint)
    sum = sum + r.joint(joint).velocity * r.jacobian(tip, joint).linear;
  CHECK(length3(sum) > 0.1);
  check_near(r.twist(tip).linear, sum, 1e-9);
}

TEST_CASE("without a shape, the footprint is the hull of what collides") {
  const TempDir folder;
  const std::string file = folder.write("crate.xml", R"(<mujoco><worldbody><body>
<geom type="box" size="0.4 0.2 0.1" pos="0.1 0 0" mass="3"/><geom size="2" contype="0" conaffinity="0" mass="0"/></body></worldbody></mujoco>)");
  const WorldPtr world = load(robot(file, "scale: 2, mass: 5"));
  const Shape& shape = world->geometry().shape(0);
  REQUIRE((shape.parts.size() == 1 && shape.parts[0].points.size() == 4));
  CHECK(shape.radius == near(std::hypot(0.8, 0.4), 1e-6));
  CHECK(shape.centroid.x == near(0.2, 1e-6));
  // With a mass it is free, and rests on its lowest point.
  CHECK(place(*world, "r").z == near(0.2, 1e-6));
  CHECK(body(*world, "r").weight(Multibody::base).force.z == near(-5 * 9.81));
  CHECK(load(robot(file, "shape: {radius: 0.3}"))->geometry().shape(0).radius == 0.3);
}

TEST_CASE("a world overrides a manifest key by key") {
  const TempDir folder;
  const std::string file = folder.write("p.xml", pendulum);
  folder.write(
      "p.manifest.yaml",
      "home: [-0.3]\nsensors:\n  - {name: lidar2d, number: 7, range_max: 3}\n  - odometry\n");
  const auto sensors = [&](const std::string& keys) {
    return load(robot(file, keys))->object(0).sensor_count;
  };
  const WorldPtr world = load(robot(file, "sensors: [{name: lidar2d, range_max: 5}]"));
  CHECK(reading(*world, "r") == std::vector<double>(7, 5));
  CHECK(body(*world, "r").joint(0).position == -0.3);
  CHECK(world->object(0).sensor_count == 2);
  CHECK(sensors("sensors: [{name: odometry, enabled: false}]") == 1);
  CHECK(sensors("manifest: false") == 0);
  set(*world, "r", "{color: red}");
  world->step();
  CHECK(world->object(0).sensor_count == 2);

  const std::uint64_t fingerprint = world->fingerprint();
  folder.write("p.manifest.yaml", "sensors:\n  - {name: lidar2d, number: -1}\n");
  CHECK_THAT(error_of(robot(file)), has("p.manifest.yaml:2:"));
  folder.write("p.manifest.yaml", "home: [-0.4]\n");
  CHECK(load(robot(file, "sensors: [{name: lidar2d, range_max: 5}]"))->fingerprint() !=
        fingerprint);
}

TEST_CASE("a file that changes is read again by a load, and not by a clone") {
  const TempDir folder;
  const std::string file = folder.write("p.xml", pendulum);
  const WorldPtr before = load(robot(file));
  std::string longer = pendulum;
  longer.replace(longer.find(R"(pos="0 0 1")"), 11, R"(pos="0 0 1.25")");
  folder.write("p.xml", longer);
  CHECK(frame(body(*before->clone(), "r"), "tip").position.z == 1);
  CHECK(frame(body(*load(robot(file)), "r"), "tip").position.z == 1.25);
  CHECK(frame(body(*before->clone(), "r"), "tip").position.z == 1);
}

TEST_CASE("what is wrong with a model is an error that names the file and the thing") {
  const TempDir folder;
  const std::string file = folder.write("p.xml", pendulum);
  for (const auto& [keys, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"home: {elbow: 1}", "p.xml has no joint 'elbow'; it has swing"},
           {"home: [0, 0]", "p.xml has 1 joints"},
           {"home: [90]", "outside its range"},
           {"home: down", "p.xml has no keyframe 'down'; it has up"},
           {"home: [a]", "'home' takes"},
           {"scale: 2", "p.xml has joints"},
           {"rail: {axis: [0, 0, 0]}", "must not be zero"},
           {"attach: [{site: hand, model_file: " + file + "}]",
            "p.xml has no site or link 'hand'"}}) {
    CAPTURE(keys);
    CHECK_THAT(error_of(robot(file, keys)), has("w.yaml:3:") && has(message));
  }
  const std::string meshed = folder.write("m.xml", R"(<mujoco><asset><mesh file="gone.stl"/></asset>
<worldbody><geom type="mesh" mesh="gone"/></worldbody></mujoco>)");
  CHECK_THAT(error_of(robot(meshed)), has("w.yaml:3:") && has("m.xml") && has("gone.stl"));
  CHECK_THAT(error_of(head + "robot: {home: [1]}"), has("needs a 'model_file'"));
  CHECK_THAT(error_of(robot(file, "faults: [{name: f, part: knee, friction: 0}]")),
             has("p.xml has no") && has("'knee'"));
}

TEST_CASE("a behavior that nothing can carry out is warned of") {
  const TempDir folder;
  const std::string file = folder.write("p.xml", pendulum);
  CHECK_THAT(warnings_of(robot(file, "behavior: dash")), has("there is no 'kinematics'"));
  CHECK_THAT(warnings_of(robot(rover, "behavior: dash, manifest: false, kinematics: diff")),
             has("give it 'controllers'"));
}

TEST_CASE("a blow-up is an error that names the joint, and writes no log") {
  const TempDir folder;
  std::string unstable = pendulum;
  unstable.replace(unstable.find(R"(kp="1000" kv="30")"), 17, R"(kp="1e9")");
  const std::string world = folder.write("w.yaml", robot(folder.write("p.xml", unstable)));
  const Outcome outcome = sim({"run", world, "--steps", "10"}, {.folder = folder.path()});
  CHECK(outcome.status != 0);
  CHECK_THAT(outcome.err, has("p.xml) blew up at its joint 'swing'"));
  CHECK(!fs::exists(folder / "MUJOCO_LOG.TXT"));
}

}  // namespace
}  // namespace test::in_3d
