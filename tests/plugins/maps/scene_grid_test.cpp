// A scene's ground, and the 2D grid that is cut from its solids.
#include "plugins/maps/scene_files.hpp"

namespace test::scene_files {
namespace {

TEST_CASE("the grid has just the cells that a solid reaches into") {
  const TempDir dir;
  const auto load_model = [&](const std::string& pose, const std::string& geometry,
                              const std::string& keys = "ground: 0") {
    return load(scene_world(dir.write("m.sdf", sdf(model("m", pose, geometry))), keys));
  };
  CHECK(occupied_cells(*load_model("3 4 0 0 0 0", box("1 0.5 2"))) == 20 * 10);
  CHECK(occupied_cells(*load_model("3.01 4.01 0 0 0 0", box("1 0.5 2"))) == 21 * 11);
  CHECK(occupied_cells(*load_model("0.02 0 0.3 0 0 0", box("0.001 1 0.001"))) == 20);
  CHECK(occupied_cells(*load_model("0 0 1 0 0 0", box("1 1 1"))) == 0);  // it rests on the band
  CHECK(occupied_cells(*load_model("0 0 1 0 0 0", box("1 1 1"), "z_max: 0.6")) == 20 * 20);
  CHECK(occupied_cells(*load_model("0 0 1 0 0 0", box("1 1 1"), "ground: 0.1")) == 20 * 20);

  // The band's top cuts a ball of radius 1, 0.6 below its centre, in a circle of radius 0.8.
  const WorldPtr world =
      load_model("0.013 0.007 1.1 0.3 0.4 0", "<sphere><radius>1</radius></sphere>");
  for (int i = -22; i < 22; ++i) {
    for (int j = -22; j < 22; ++j) {
      const Vec2 middle{0.05 * i + 0.025, 0.05 * j + 0.025};
      const double gap = std::hypot(std::max(0.0, std::abs(middle.x - 0.013) - 0.025),
                                    std::max(0.0, std::abs(middle.y - 0.007) - 0.025));
      if (std::abs(gap - 0.8) > 0.003) CHECK(is_occupied(*world, middle) == (gap < 0.8));
    }
  }
}

TEST_CASE("a closed mesh is filled, and a room is not") {
  const TempDir dir;
  const auto cells_of = [&](const std::string& obj, const std::string& scale = "1 1 1") {
    dir.write("m.obj", obj);
    const std::string geometry = mesh("m.obj", "<scale>" + scale + "</scale>");
    const std::string file = dir.write("m.sdf", sdf(model("m", "", geometry)));
    return occupied_cells(*load(scene_world(file, "ground: 0")));
  };
  CHECK(cells_of(cube_obj) == 40 * 40);
  CHECK(cells_of(cube_obj, "-1 1 1") == 40 * 40);
  CHECK(cells_of(cube_obj.substr(0, cube_obj.rfind('f'))) == 40 * 40 - 38 * 38);
  const std::string cavity =
      "v -0.5 -0.5 -0.9\nv 0.5 -0.5 -0.9\nv 0.5 0.5 -0.9\nv -0.5 0.5 -0.9\nv -0.5 -0.5 0.9\nv 0.5 "
      "-0.5 0.9\n"
      "v 0.5 0.5 0.9\nv -0.5 0.5 0.9\nf 9 10 11 12\nf 13 14 10 9\nf 14 15 11 10\nf 15 16 12 11\n"
      "f 16 13 9 12\nf 16 15 14 13\n";
  CHECK(cells_of(cube_obj + cavity) == 40 * 40 - 20 * 20);

  const std::string fence =
      "<polyline><point>0 0</point><point>2 0</point><point>2 1</point><point>0 1</point>"
      "<height>1</height></polyline>";
  const std::string file = dir.write("p.sdf", sdf(model("m", "", fence)));
  CHECK(occupied_cells(*load(scene_world(file))) == 40 * 20 - 38 * 18);
}

TEST_CASE("the ground is a floor's top, and a ceiling leaves out what lies wholly above it") {
  const TempDir dir;
  const std::string room = include("model://ground_plane") + include("model://sun") +
                           model("wall", "0 0 1.5 0 0 0", box("8 0.2 3")) +
                           model("pallet", "0 2 0.1 0 0 0", box("1 1 0.2")) +
                           model("roof", "0 0 3 0 0 0", box("8 8 0.2"));
  const std::string bare = dir.write("bare.sdf", sdf_world(room));
  CHECK(load(scene_world(bare))->geometry().scenery().ground == 0);
  CHECK(solids_of(*load(scene_world(bare))).size() == 3);
  CHECK(solids_of(*load(scene_world(bare, "ceiling: 2.5"))).size() == 2);
  const std::string slab = model("slab", "0 0 -0.4 0 0 0", box("8 8 1"));
  const WorldPtr world = load(scene_world(dir.write("slab.sdf", sdf_world(room + slab))));
  CHECK(world->geometry().scenery().ground == near(0.1, 1e-6));
  CHECK(occupied_cells(*world) == 160 * 4 + 20 * 20);
}

}  // namespace
}  // namespace test::scene_files
