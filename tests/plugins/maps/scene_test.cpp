// The map `scene` as a whole: its messages, loading on several threads, and a run of `sim`.
#include <thread>

#include "plugins/maps/scene_files.hpp"
#include "support/json.hpp"

namespace test::scene_files {
namespace {

TEST_CASE("what a scene leaves out is told") {
  const TempDir dir;
  const std::string text = sdf_world("<plugin name='wind' filename='w.so'/><actor name='walker'/>" +
                                     model("hill", "", "<heightmap><uri>h.png</uri></heightmap>") +
                                     model("m", "", box("1 1 1")));
  CHECK_THAT(warnings_of(scene_world(dir.write("w.sdf", text))),
             has("plugins are skipped: \"wind\"") && has("walker") && has("heightmap"));
}

TEST_CASE("a faulty scene is an error that names the file and the thing") {
  const TempDir dir;
  dir.write("broken.obj", "v 0 0 0\n");
  dir.write("loop.sdf", sdf("<model name='m'>" + include("s.sdf") + "</model>"));
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"", "well-formed"},
      {"<sdf version='1.6'>\n<world>\n</sdf>", "at line"},
      {"<svg/>", "<svg>"},
      {sdf_world(""), "no solid"},
      {sdf_world(include("model://shelf")), "model \"model://shelf\""},
      {sdf_world(include("https://fuel.invalid/1.0/a/models/Desk")), "nothing is downloaded"},
      {sdf_world("<include/>"), "can't be found"},
      {sdf("<model name='m'>" + include("loop.sdf") + "</model>"), "includes itself"},
      {sdf(model("m", "", mesh("model://m/gone.dae"))), "mesh \"model://m/gone.dae\""},
      {sdf(model("m", "", mesh("broken.obj"))), "broken.obj"},
      {sdf(model("crate", "1 2 x 0 0 0", box("1 1 1"))), "\"x\", which is not a number"},
      {sdf(model("crate", "0 0 0 0 0 3.14/2", box("1 1 1"))), "\"3.14/2\""},
      {sdf(model("crate", "", box("1 1 25cm"))), "\"25cm\""},
      {sdf(model("crate", "", box("1 1"))), "crate"},
      {sdf(model("crate", "", box("1 1 0 5"))), "4 numbers"},
      {sdf(model("crate", "", "<sphere><radius>1, 5</radius></sphere>")), "2 numbers"},
      {sdf(model("crate", "", "<box size='1 1 1'/>")), "no <size>"},
      {sdf(model("crate", "", "<sphere><Radius>2</Radius></sphere>")), "no <radius>"},
      {sdf("<model name='m'>\n<origin xyz='1 0 0'/></model>"), "<origin> at line 2"},
      {sdf_world("<xacro:crate/>"), "expand the file"},
      {sdf(model("crate", "", box("1,5 1 1"))), "comma"},
      {sdf(model("crate", "", "<mesh/>")), "no <uri>"},
      {sdf(model("crate", "", box("1 -1 1"))), "crate"},
      {sdf(model("crate", "1e30 0 0 0 0 0", box("1 1 1"))), "crate"},
      {sdf_world("<model name='m'><pose relative_to='gone'/><link name='l'/></model>"), "gone"},
      {"<robot name='r'><link name='a'/><link name='b'/></robot>", "root"},
      {"<robot name='r'><link name='a'><collision><geometry><box size='1'/></geometry></collision>"
       "</link></robot>",
       "[a]"},
      {"<mujoco><worldbody><geom type='mesh' mesh='gone'/></worldbody></mujoco>", "gone"},
  }));
  CAPTURE(text);
  CHECK_THAT(error_of(scene_world(dir.write("s.sdf", text))),
             has("w.yaml:1") && has("s.sdf") && has(cause));
}

TEST_CASE("a Git LFS pointer in place of a mesh is named as one") {
  const TempDir dir;
  dir.write("m.stl", "version https://git-lfs.github.com/spec/v1\n");
  CHECK_THAT(error_of(scene_world(dir.write("s.sdf", sdf(model("m", "", mesh("m.stl")))))),
             has("m.stl") && has("git lfs pull"));
}

TEST_CASE("keys that a scene can't meet are errors") {
  const std::string file = source_dir / "worlds/workshop/workshop.world";
  CHECK_THAT(error_of(scene_world(file, "z_min: 1, z_max: 0.5")), has("above z_min"));
  CHECK_THAT(error_of(scene_world(file, "ceiling: -1")), has("lies above"));
  CHECK_THAT(error_of(scene_world(file, "resolution: 0.0001")), has("cells"));
}

TEST_CASE("several scenes load at once") {
  const std::string text = scene_world(source_dir / "worlds/workshop/workshop.world");
  const auto host = make_host();
  const auto count_cells = [&] { return occupied_cells(*host->load({.path = "w", .text = text})); };
  std::array<std::ptrdiff_t, 3> counts{};
  std::vector<std::thread> threads;
  for (std::ptrdiff_t& count : counts) threads.emplace_back([&] { count = count_cells(); });
  for (std::thread& thread : threads) thread.join();
  for (const std::ptrdiff_t count : counts) CHECK(count == count_cells());
}

TEST_CASE("sim runs a Gazebo world in 2D without MuJoCo, a word, or a file in the home folder") {
  const TempDir home;
  const Launch launch{.environment = {"HOME=" + home.path().string()}};
  const std::string world = source_dir / "worlds/scene.yaml";
  const Outcome outcome = sim({"run", world, "--steps", "300", "--json"}, launch);
  const auto summary = nlohmann::json::parse(succeeds(outcome));
  CHECK(summary["arrived"] == 1);
  CHECK(summary["collided"] == 0);
  CHECK(outcome.err.empty());
  CHECK(fs::is_empty(home.path()));
  const Outcome traced = sim({"run", world, "--steps", "1"}, {.environment = {"LD_DEBUG=files"}});
  CHECK_THAT(traced.err, has("libsdformat") && !has("libmujoco"));

  const std::string scene = source_dir / "worlds/workshop/workshop.world";
  CHECK_THAT(succeeds(sim({"map", "info", scene, "--set", "resolution=0.1"})), has("0.1"));
}

}  // namespace
}  // namespace test::scene_files
