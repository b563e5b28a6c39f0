#include <paddock/outputs.hpp>

#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

WorldPtr load_map(const std::string& keys) { return load("world: {obstacle_map: {" + keys + "}}"); }

std::vector<std::uint8_t> cells_of(const World& world) {
  return {world.geometry().grid().cells.begin(), world.geometry().grid().cells.end()};
}

bool is_free_at(const World& world, Vec2 place) {
  return world.geometry().is_free(point_shape, {place.x, place.y});
}

std::string ros_keys(const std::string& origin, int negate) {
  return fmt::format(
      "image: m.pgm\nresolution: 0.5\norigin: {}\nnegate: {}\noccupied_thresh: 0.65\n"
      "free_thresh: 0.2\n",
      origin, negate);
}

TEST_CASE("a ROS map follows its thresholds, negate and origin") {
  const TempDir dir;
  dir.write("m.pgm", "P2 3 2 255  0 128 255  255 255 255");
  const auto with = [&](const std::string& origin, int negate, const std::string& more = "") {
    return load_map("name: ros, path: " + dir.write("m.yaml", ros_keys(origin, negate)) + more);
  };
  using Row = std::vector<std::uint8_t>;
  CHECK(cells_of(*with("[-1, 2, 0]", 0)) == Row{0, 0, 0, 1, 2, 0});
  CHECK(cells_of(*with("[-1, 2, 0]", 1)) == Row{1, 1, 1, 0, 2, 1});
  CHECK(cells_of(*with("[-1, 2, 0]", 0, ", unknown: free")) == Row{0, 0, 0, 1, 0, 0});
  CHECK(with("[-1, 2, 0]", 0)->extent().low == Vec2{-1, 2});
  CHECK(with("[-1, 2, 0]", 0)->extent().high == Vec2{0.5, 3});

  // A quarter turn takes the dark cell's middle from (0.25, 0.75) to (-0.75, 0.25).
  const WorldPtr turned = with("[0, 0, 1.5707963267949]", 0, ", unknown: free");
  CHECK_FALSE(is_free_at(*turned, {-0.75, 0.25}));
  CHECK(is_free_at(*turned, {-0.25, 0.25}));
  CHECK(is_free_at(*turned, {-0.75, 1.25}));

  CHECK_THAT(error_of("world: {obstacle_map: {name: ros, path: " +
                      dir.write("m.yaml", ros_keys("[0, zero, 0]", 0)) + "}}"),
             has("m.yaml:3: 'origin'"));
}

TEST_CASE("a ROS map's modes and thresholds are Nav2's") {
  const TempDir dir;
  const auto cells = [&](const std::vector<int>& levels, const std::string& keys) {
    dir.write("m.pgm", fmt::format("P2 {} 1 255 {}", levels.size(), fmt::join(levels, " ")));
    const std::string file =
        dir.write("m.yaml", "{image: m.pgm, resolution: 1, origin: [0, 0, 0], " + keys + "}");
    return fmt::format("{}", fmt::join(cells_of(*load_map("name: ros, path: " + file)), ""));
  };
  const std::string widest = "occupied_thresh: 1, free_thresh: 0",
                    usual = "occupied_thresh: 0.65, free_thresh: 0.25";
  CHECK(cells({0, 1, 2, 253, 254, 255}, widest) == "122220");
  // In scale mode, 1 in 255 rounds to 0%.
  CHECK(cells({0, 1, 2, 253, 254, 255}, widest + ", mode: scale") == "112200");
  CHECK(cells({51, 52, 152, 153}, "occupied_thresh: 0.6, free_thresh: 0.2, negate: true") ==
        "0221");
  for (const std::string negate : {"0", "1"})
    CHECK(cells({0, 25, 26, 64, 65, 100, 101, 255}, usual + ", mode: raw, negate: " + negate) ==
          "00221122");
  // The grey with which a map saver writes unknown cells, in its own image and in another.
  CHECK(cells({0, 205, 254}, usual) == "120");
  CHECK(cells({0, 205, 230}, usual) == "100");
}

TEST_CASE(
    "a ROS map's image lies beside it, even if its path leads there from the working folder") {
  const TempDir dir;
  fs::create_directories(dir / "maps/maps");
  dir.write("maps/m.yaml", ros_keys("[0, 0, 0]", 0) + "image: maps/m.pgm");
  dir.write("maps/m.pgm", "P2 2 1 255 0 255");
  CHECK(sim_json({"map", "info", "maps/m.yaml"}, {dir.path()})["columns"] == 2);
  dir.write("maps/maps/m.pgm", "P2 3 1 255 0 255 0");
  CHECK(sim_json({"map", "info", "maps/m.yaml"}, {dir.path()})["columns"] == 3);
}

TEST_CASE("real ROS maps have their scale and origin, and survive a round trip") {
  if (!has_shared()) return;
  const TempDir dir;
  struct Known {
    const char* file;
    int columns, rows;
    double x, y;
  };
  for (const Known& known : {Known{"flatland-office/map.yaml", 1310, 505, -16.6, -6.65},
                             Known{"turtlebot3/map.yaml", 384, 384, -10, -10},
                             Known{"nav2-depot/depot.yaml", 604, 307, 0, 0}}) {
    CAPTURE(known.file);
    const std::string file = shared_dir / "corpus/rosmaps" / known.file;
    const Json facts = sim_json({"map", "convert", file, "-o", dir / "copy.yaml"});
    CHECK(facts["columns"] == known.columns);
    CHECK(facts["rows"] == known.rows);
    CHECK(facts["resolution"].get<double>() == near(0.05));
    CHECK(facts["origin"] == Json{known.x, known.y});
    CHECK(sim_json({"map", "info", dir / "copy.yaml"}) == facts);
    CHECK(cells_of(*load_map("name: ros, path: " + file)) ==
          cells_of(*load_map("name: ros, path: " + dir / "copy.yaml")));
  }
}

TEST_CASE("a Moving AI map has y up, and its faults are told by line") {
  const TempDir dir;
  const auto keys = [&](const std::string& rows) {
    return "name: movingai, path: " +
           dir.write("m.map", "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n" + rows);
  };
  CHECK(cells_of(*load_map(keys("@.T\r\n..G\r\n"))) == std::vector<std::uint8_t>{0, 0, 0, 1, 0, 1});
  CHECK_THAT(error_of("world: {obstacle_map: {" + keys("@.T\n..\n") + "}}"), has("m.map:6:"));
  CHECK_THAT(error_of("world: {obstacle_map: {" + keys("@x.\n...\n") + "}}"), has("m.map:5:"));
}

TEST_CASE("a mesh is cut at its height, whichever axis is up") {
  const TempDir dir;
  // A pyramid 2 m high on a base of 4 m: cut at 1 m, it gives a square of 2 m.
  const std::string faces = "f 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n";
  for (const std::string& keys :
       {"path: " + dir.write("z.obj", "v 8 3 0\nv 12 3 0\nv 12 7 0\nv 8 7 0\nv 10 5 2\n" + faces),
        "up: y, path: " +
            dir.write("y.obj", "v 8 0 -3\nv 12 0 -3\nv 12 0 -7\nv 8 0 -7\nv 10 2 -5\n" + faces)}) {
    const WorldPtr world =
        load("world: {obstacle_map: {name: mesh, height: 1, resolution: 0.02, " + keys +
             "}}\nrobot: {name: r, state: [10, 5, 0], sensors: {name: lidar2d, number: 5, "
             "angle_range: 6.2831}}");
    for (const double range : reading(*world, "r")) CHECK(range == near(1, 0.021));
    CHECK_THAT(error_of("world: {obstacle_map: {name: mesh, height: 3, " + keys + "}}"),
               has("nothing is cut"));
  }
}

TEST_CASE("a mesh's side files are inputs of the world if they shape it") {
  const TempDir dir;
  const auto write_triangle = [&](float width) {
    const std::array<float, 9> corners{0, 0, 0, width, 0, 0, 0, 2, 0};
    return dir.write("my wall.bin",
                     {reinterpret_cast<const char*>(corners.data()), sizeof corners});
  };
  const std::string keys =
      "name: mesh, path: " + dir.write("s.gltf", R"({"asset": {"version": "2.0"},
      "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}],
      "buffers": [{"uri": "my wall.bin", "byteLength": 36}]})");
  const std::string buffer = write_triangle(1);
  CHECK(load_map(keys)->service<Outputs>()->has_input(buffer));
  const std::uint64_t narrow = load_map(keys)->fingerprint();
  write_triangle(2);
  CHECK(load_map(keys)->fingerprint() != narrow);

  const std::string painted =
      "name: mesh, path: " +
      dir.write("s.obj", "mtllib s.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 0 2\nf 1 2 3\n");
  dir.write("s.mtl", "newmtl a\nKd 1 0 0\n");
  const std::uint64_t red = load_map(painted)->fingerprint();
  dir.write("s.mtl", "newmtl a\nKd 0 1 0\n");
  CHECK(load_map(painted)->fingerprint() == red);
}

TEST_CASE("a program can pass a grid as an array") {
  const std::vector<std::uint8_t> cells{0, 1, 0, 0};
  const WorldPtr world = load("{}", {.grid = {{{2, 2}, {6, 6}}, 2, 2, cells}});
  CHECK_FALSE(is_free_at(*world, {5, 3}));
  CHECK(is_free_at(*world, {3, 3}));
  CHECK(is_free_at(*world, {5, 5}));
  CHECK_THAT(error_of("{}", {.grid = {{{2, 2}, {6, 6}}, 3, 2, cells}}), has("cells"));
}

TEST_CASE("a world that expects IR-SIM's cave gets ours, with a warning, and starts free") {
  CHECK_THAT(warnings_of("world: {obstacle_map: cave.png}"), has("cave.png") && has("differs"));
  if (!has_shared()) return;
  for (const char* file : {"10grid_map/grid_map.yaml", "24fog_world/fog_grid_map.yaml"}) {
    const std::string path = shared_dir / "corpus/worlds/ir-sim" / file;
    CHECK(sim_json({"run", path, "--steps", "1"})["collided"] == 0);
  }
}

}  // namespace
}  // namespace test
