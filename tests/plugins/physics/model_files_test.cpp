// Reading MJCF and URDF, and `sim model info`.
#include "plugins/physics/worlds_3d.hpp"
#include "support/json.hpp"
#include "support/process.hpp"

namespace test::in_3d {
namespace {

nlohmann::json info_of(const std::string& file) {
  return nlohmann::json::parse(sim({"model", "info", file, "--json"}).out);
}

std::string urdf_link(const std::string& name, double mass, const std::string& geometry = "",
                      const std::string& center = "0 0 0") {
  const std::string collision =
      geometry.empty() ? "" : "<collision><geometry>" + geometry + "</geometry></collision>";
  return fmt::format(R"(<link name="{0}"><inertial><origin xyz="{1}"/><mass value="{2}"/>
<inertia ixx="{3}" iyy="{3}" izz="{3}" ixy="0" ixz="0" iyz="0"/></inertial>{4}</link>)",
                     name, center, mass, mass / 100, collision);
}

std::string urdf_joint(const std::string& name, const std::string& type, const std::string& parent,
                       const std::string& child, const std::string& rest) {
  return fmt::format(
      R"(<joint name="{}" type="{}"><parent link="{}"/><child link="{}"/>{}</joint>)", name, type,
      parent, child, rest);
}

std::string urdf(const std::string& content) {
  return "<robot name=\"r\">\n" + content + "</robot>";
}

std::string with_model(const std::string& file, const std::string& keys = "") {
  return head + "robot: {name: r, model_file: " + file + ", state: [0, 0, 0], " + keys + "}";
}

const std::string tetrahedron =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

TEST_CASE("model info gives the sizes and masses of the corpus's robots") {
  if (!has_shared()) return;
  struct Known {
    std::string file;
    int nq, nu;
    double mass;
  };
  for (const Known& known : std::initializer_list<Known>{
           {roqsim("panda"), 9, 8, 17.452},
           {roqsim("ur5e"), 6, 6, 21.295},
           {roqsim("robotiq_2f85"), 8, 1, 1.053},
           {roqsim("turtlebot4"), 9, 2, 2.7},
           {roqsim("husky_a200"), 11, 4, 44.003},
           {roqsim("clearpath_jackal"), 11, 4, 18.431},
           {roqsim("frankie"), 18, 10, 80.452},
           {roqsim("oli"), 38, 31, 52.925},
           {corpus("go1/go1_mjx_fullcollisions.xml"), 19, 12, 12.743},
           {corpus("g1/scene_mjx_feetonly_flat_terrain.xml"), 36, 29, 33.341}}) {
    CAPTURE(known.file);
    const nlohmann::json info = info_of(known.file);
    CHECK(info["nq"] == known.nq);
    CHECK(info["nu"] == known.nu);
    CHECK(info["mass"].get<double>() == near(known.mass, 5e-4));
  }
  const nlohmann::json panda = info_of(corpus("urdf/panda/panda.urdf"));
  CHECK(panda["nq"] == 9);
  CHECK(panda["nu"] == 0);
  CHECK(panda["joints"].front() == "panda_joint1");
  CHECK(panda["joints"].back() == "panda_finger_joint2");
}

TEST_CASE("a URDF keeps its fixed links and its order, and a mimic joint follows") {
  const TempDir folder;
  const std::string slide = R"(<axis xyz="0 1 0"/><limit lower="-1" upper="1" effort="50"/>)";
  const std::string file = folder.write(
      "r.urdf",
      urdf(urdf_link("base", 2) + urdf_link("hand", 0.5) + urdf_link("b", 0.25) +
           urdf_link("a", 0.125) +
           urdf_joint("mount", "fixed", "base", "hand",
                      R"(<origin xyz="0 0 1" rpy="0 0 1.5707963268"/>)") +
           urdf_joint("second", "prismatic", "hand", "b", slide) +
           urdf_joint("first", "prismatic", "hand", "a",
                      slide + R"(<mimic joint="second" multiplier="-2" offset="0.1"/>)")));
  const nlohmann::json info = info_of(file);
  CHECK(info["joints"] == nlohmann::json{"second", "first"});
  CHECK(info["links"] == nlohmann::json{"base", "hand", "b", "a"});
  CHECK(info["nu"] == 0);
  CHECK(info["mass"] == 2.875);

  const WorldPtr world =
      load(with_model(file, "controllers: [{name: joints, joints: [second], target: [0.2]}]"));
  world->step(20);
  CHECK(body(*world, "r").actuators().size() == 1);
  check_near(frame(body(*world, "r"), "b").position, {-0.2, 0, 1}, 1e-4);
  check_near(frame(body(*world, "r"), "a").position, {0.3, 0, 1}, 1e-4);
}

TEST_CASE("a URDF's servo holds a load within its effort, and no greater one") {
  const TempDir folder;
  // 1 kg at 1 m needs 9.81 N m when level, and 5 N m at this angle below.
  for (const auto& [effort, angle] : {std::pair(20, 0.0), {5, std::acos(5 / 9.81)}}) {
    const std::string file = folder.write(
        "r.urdf",
        urdf(urdf_link("base", 1) + urdf_link("arm", 1, "", "1 0 0") +
             urdf_joint(
                 "j", "revolute", "base", "arm",
                 fmt::format(R"(<origin xyz="0 0 2"/><axis xyz="0 1 0"/><dynamics damping="4"/>
<limit lower="-2" upper="2" effort="{}"/>)",
                             effort))));
    const WorldPtr world = load(with_model(file));
    world->step(80);
    CHECK(body(*world, "r").joint(0).position == near(angle, 0.02));
  }
}

TEST_CASE("a URDF with wheels drives with a bare diff_drive") {
  const TempDir folder;
  std::string content = urdf_link("base", 10, R"(<box size="0.5 0.3 0.1"/>)");
  for (const int x : {-1, 1}) {
    for (const int y : {-1, 1}) {
      const std::string name = fmt::format("wheel{}{}", x, y);
      content +=
          urdf_link(name, 1, R"(<cylinder radius="0.1" length="0.04"/>)") +
          urdf_joint(
              name, "continuous", "base", name,
              fmt::format(R"(<origin xyz="{} {} 0" rpy="-1.5707963268 0 0"/><axis xyz="0 0 1"/>)",
                          0.15 * x, 0.2 * y));
    }
  }
  const WorldPtr world = load(with_model(folder.write("r.urdf", urdf(content)),
                                         "kinematics: diff, controllers: [diff_drive]"));
  drive_for(*world, "r", {0.45, 0}, 40);
  check_near(place(*world, "r"), {0.45 * (4 - 0.25), 0, 0.1}, 0.02);  // its ramp takes 0.5 s
}

TEST_CASE("a URDF's package:// meshes are found above it and on the model path") {
  const TempDir folder;
  const std::string text = urdf(
      urdf_link("base", 1, R"(<mesh filename="package://parts/meshes/m.obj" scale="2 1 1"/>)"));
  folder.write("src/parts/meshes/m.obj", tetrahedron);
  const WorldPtr world = load(with_model(folder.write("src/parts/urdf/r.urdf", text)));
  CHECK(!world->geometry().is_free(point_shape, {1.7, 0.1}));
  CHECK(world->geometry().is_free(point_shape, {1.7, 0.3}));

  const std::string apart = folder.write("elsewhere/r.urdf", text);
  CHECK_THAT(error_of(with_model(apart)), has("r.urdf:3:") && has("package://parts/meshes/m.obj"));
  succeeds(sim({"model", "info", apart, "--model-path", folder / "src"}));
  load("world: {collision_mode: mujoco3d, model_path: [" + folder / "src" +
       "]}\nrobot: {model_file: " + apart + "}");
}

TEST_CASE("a model file that can't be read is an error that names it and the cause") {
  const TempDir folder;
  const std::string two_links = urdf_link("a", 1) + urdf_link("b", 1);
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"<robot>\n<link name='a'>\n</robot>", "line 2"},
           {urdf(two_links + urdf_joint("j", "fixed", "a", "c", "")), "[c]"},
           {urdf(two_links), "root"},
           {urdf(urdf_link("a", -1)), "negative mass"},
           {urdf(two_links + urdf_joint("j", "continuous", "a", "b", R"(<axis xyz="0 0 0"/>)")),
            "axis of no length"},
           {urdf(two_links + urdf_joint("j", "fixed", "a", "b", "<origin>0 1 0</origin>")),
            "as attributes"},
           {std::string("\xFF\xFE<\0m\0u\0j\0o\0c\0o\0/\0>\0", 20), "UTF-16"},
           {urdf(R"(<xacro:arm name="${side}"/>)"), "xacro"},
           {"<mujoco><worldbody><geom tipe='box'/></worldbody></mujoco>", "tipe"},
           {"<mujoco><actuator><motor joint='knee'/></actuator></mujoco>", "knee"},
           {"<sdf/>", "MJCF"}}) {
    CAPTURE(text);
    const Outcome outcome = sim({"model", "info", folder.write("m.xml", text)});
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has("m.xml") && has(cause));
  }
}

TEST_CASE("MJCF's paths may have backslashes, and a faulty OBJ file is refused") {
  const TempDir folder;
  folder.write("parts/body.xml",
               "<mujoco><worldbody><body><geom type='mesh' mesh='m'/></body></worldbody></mujoco>");
  const std::string file = folder.write("m.xml", R"(<mujoco><compiler meshdir="parts\meshes"/>
<asset><mesh file="m.obj"/></asset><include file="parts\body.xml"/></mujoco>)");
  const auto info_with = [&](const std::string& mesh) {
    folder.write("parts/meshes/m.obj", mesh);
    return sim({"model", "info", file});
  };
  succeeds(info_with("# v 1,5\n" + tetrahedron));
  CHECK_THAT(info_with("\nv 1,5 0 0\n" + tetrahedron).err, has("m.obj:2") && has("decimal comma"));
  CHECK_THAT(info_with("version https://git-lfs.github.com/spec/v1\n").err,
             has("m.obj") && has("git lfs pull"));
}

TEST_CASE("without MuJoCo's library, a world that needs it says what to install") {
  const TempDir folder;
  const Outcome outcome = sim({"run", folder.write("w.yaml", with_model(rover))},
                              {.environment = {"PADDOCK_LIBRARY_PATH=" + folder.path().string()}});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has("w.yaml:") && has("libmujoco=3.12.0"));
}

}  // namespace
}  // namespace test::in_3d
