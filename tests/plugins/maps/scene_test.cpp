#include <paddock/outputs.hpp>
#include <paddock/rotation.hpp>
#include <thread>

#include "support/json.hpp"
#include "support/rays3d.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

const fs::path scenes = shared_dir / "corpus/robots/sdf";
const fs::path warehouse = scenes / "aws-warehouse/worlds/no_roof_small_warehouse.world";
constexpr std::array<Vec3, 4> compass{{{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}}};

std::string scene_world(const std::string& path, const std::string& keys = "") {
  return fmt::format("world: {{obstacle_map: {{name: scene, path: '{}', {}}}}}\n", path, keys);
}

WorldPtr load_scene(const std::string& path, const std::string& keys = "",
                    const std::string& rest = "") {
  return load(scene_world(path, keys) + rest);
}

std::span<const Solid> solids_of(const World& world) { return world.geometry().scenery().solids; }

const Solid& solid_named(const World& world, std::string_view name) {
  const auto solid = std::ranges::find(solids_of(world), name, &Solid::name);
  CAPTURE(name);
  REQUIRE(solid != solids_of(world).end());
  return *solid;
}

void check_at(const Solid& solid, Vec3 place) {
  CAPTURE(solid.name, solid.pose.position.x, solid.pose.position.y, solid.pose.position.z);
  CHECK(length3(solid.pose.position - place) < 1e-6);
}

bool is_occupied(const World& world, Vec2 place) {
  const Grid& grid = world.geometry().grid();
  const Vec2 from = place - grid.extent.low;
  if (std::min(from.x, from.y) < 0) return false;
  const auto column = static_cast<std::size_t>(from.x / grid.cell_size().x);
  const auto row = static_cast<std::size_t>(from.y / grid.cell_size().y);
  return column < grid.columns && row < grid.rows && grid.cells[row * grid.columns + column] != 0;
}

std::ptrdiff_t occupied_cells(const World& world) {
  return std::ranges::count(world.geometry().grid().cells, Grid::occupied);
}

std::string sdf(const std::string& inside, const std::string& version = "1.9") {
  return fmt::format("<sdf version='{}'>{}</sdf>", version, inside);
}
std::string sdf_world(const std::string& inside, const std::string& version = "1.9") {
  return sdf("<world name='w'>" + inside + "</world>", version);
}
std::string box(const std::string& size) { return "<box><size>" + size + "</size></box>"; }
std::string mesh(const std::string& uri, const std::string& more = "") {
  return "<mesh><uri>" + uri + "</uri>" + more + "</mesh>";
}
/// Its solid is NAME::l::c.
std::string model(const std::string& name, const std::string& pose, const std::string& geometry) {
  return fmt::format(
      "<model name='{}'><pose>{}</pose><link name='l'><collision name='c'><geometry>{}</geometry>"
      "</collision></link></model>",
      name, pose, geometry);
}
std::string include(const std::string& uri, const std::string& more = "") {
  return "<include><uri>" + uri + "</uri>" + more + "</include>";
}

std::string write_under(const TempDir& dir, const fs::path& name, const std::string& text) {
  fs::create_directories(dir.path() / name.parent_path());
  return dir.write(name.string(), text);
}

/// A cube from -1 to 1, whose last face is its top.
const std::string cube_obj =
    "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"
    "f 4 3 2 1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 5 6 7 8\n";

TEST_CASE("rays in public Gazebo worlds have their reference lengths, in 3D and on the grid") {
  if (!has_shared()) return;
  struct Case {
    fs::path file;
    Vec3 start;
    std::array<double, 4> ranges;
    double ground;
  };
  const fs::path turtlebot = scenes / "turtlebot3/worlds";
  const Case scene = GENERATE_COPY(
      Case{warehouse, {0, 0, 0.5}, {6.851, 8.116, 6.861, 10.321}, 0.034},
      Case{turtlebot / "turtlebot3_world.world", {-2, -0.5, 0.2}, {4.615, 2.116, 0.644, 1.116}, 0},
      Case{turtlebot / "turtlebot3_house.world", {-2, 1, 0.2}, {1.875, 4.2, 3.075, 1.1}, 0});
  CAPTURE(scene.file);
  const double height = scene.start.z - scene.ground;
  const WorldPtr world = load_scene(
      scene.file, fmt::format("resolution: 0.01, z_min: {}, z_max: {}", height, height + 0.001),
      fmt::format("robot: {{name: r, state: [{}, {}, {}], sensors: {{name: lidar2d, number: 4, "
                  "angle_range: {}, range_max: 20}}}}",
                  scene.start.x, scene.start.y, 0.75 * pi, 1.5 * pi));
  CHECK(world->geometry().scenery().ground == near(scene.ground, 0.0005));
  const std::vector<double> scan = reading(*world, "r");
  for (std::size_t k = 0; k < compass.size(); ++k) {
    CHECK(cast_ray(solids_of(*world), scene.start, compass[k]) == near(scene.ranges[k], 0.0006));
    // On the grid, a ray also ends at the cell of what passes within a cell of it.
    const Vec3 aside = 0.01 * compass[(k + 1) % compass.size()];
    const double nearest = std::min(cast_ray(solids_of(*world), scene.start + aside, compass[k]),
                                    cast_ray(solids_of(*world), scene.start - aside, compass[k]));
    CHECK(scan[k] < scene.ranges[k] + 0.0006);
    CHECK(scan[k] > nearest - 0.0101);
  }
}

TEST_CASE("in 3D, a public world's walls stop a TurtleBot where they stand") {
  if (!has_shared()) return;
  const fs::path worlds = scenes / "turtlebot3/worlds";
  // Each wall is square to the robot's way, and lies as far from its start as the reference rays
  // go.
  const auto [file, wall, heading] = GENERATE_COPY(table<fs::path, Vec2, double>({
      {warehouse, {6.851, 0}, 0},
      {worlds / "turtlebot3_world.world", {0.5, 2.55}, pi / 2},
      {worlds / "turtlebot3_house.world", {-2, 1 - 1.1}, -pi / 2},
  }));
  CAPTURE(file);
  const Vec2 start = wall - 0.5 * direction(heading), goal = wall + 5 * direction(heading);
  const fs::path robot = shared_dir / "corpus/robots/roqsim/models/turtlebot4/turtlebot4.xml";
  const WorldPtr world = load(fmt::format(
      "world: {{collision_mode: mujoco3d, obstacle_map: {{name: scene, path: '{}'}}}}\n"
      "robot: {{name: r, model_file: '{}', state: [{}, {}, {}], goal: [{}, {}], behavior: dash}}",
      file.string(), robot.string(), start.x, start.y, heading, goal.x, goal.y));
  while (world->clock().time < 4) world->step();
  constexpr double radius = 0.164;  // m, of its bumper
  const Pose end = pose_of(*world, "r");
  CHECK(dot(wall - Vec2{end.x, end.y}, direction(heading)) == near(radius, 0.01));
  CHECK(has_flag(*world, "r", flag::ever_collided));
}

TEST_CASE("a Mid-360's rays in the warehouse have their reference count and mean") {
  if (!has_shared()) return;
  const WorldPtr world = load_scene(warehouse);
  CHECK(cast_ray(solids_of(*world), {0, 0, 0.5}, {0, 0, -1}) == near(0.466, 0.0006));
  int hits = 0;
  double sum = 0;
  for (int row = 0; row < 56; ++row) {
    const double elevation = (-7 + 59.0 * row / 55) * pi / 180;
    for (int degrees = 0; degrees < 360; ++degrees) {
      const Vec2 level = std::cos(elevation) * direction(degrees * pi / 180);
      const double range =
          cast_ray(solids_of(*world), {0, 0, 0.5}, {level.x, level.y, std::sin(elevation)});
      if (std::isinf(range)) continue;
      ++hits;
      sum += range;
    }
  }
  CHECK(hits == 17'083);
  CHECK(sum / hits == near(7.0704, 0.0001));
}

TEST_CASE("the warehouse's grid agrees with the map that its makers scanned") {
  if (!has_shared()) return;
  const WorldPtr ours = load_scene(warehouse);
  const WorldPtr theirs = load(fmt::format("world: {{obstacle_map: {{name: ros, path: '{}'}}}}",
                                           (scenes / "aws-warehouse/maps/005/map.yaml").string()));
  const Grid& scanned = theirs->geometry().grid();
  double walls = 0, walls_found = 0, floor = 0, floor_found = 0;
  for (std::size_t cell = 0; cell < scanned.cells.size(); ++cell) {
    const std::size_t row = cell / scanned.columns, column = cell % scanned.columns;
    const Vec2 place = scanned.extent.low + 0.05 * Vec2{static_cast<double>(column) + 0.5,
                                                        static_cast<double>(row) + 0.5};
    if (scanned.cells[cell] == 0) {
      ++floor;
      if (!is_occupied(*ours, place)) ++floor_found;
    } else if (scanned.cells[cell] == Grid::occupied) {
      ++walls;
      bool is_near = false;  // a scanned map is blurred, and a little askew
      for (int dx = -3; dx <= 3; ++dx) {
        for (int dy = -3; dy <= 3; ++dy)
          is_near = is_near || is_occupied(*ours, place + Vec2{0.05 * dx, 0.05 * dy});
      }
      if (is_near) ++walls_found;
    }
  }
  CHECK(walls_found / walls > 0.9);
  CHECK(floor_found / floor > 0.9);
}

TEST_CASE("SDF poses compose from the world through include, model and link") {
  const TempDir dir;
  const std::string config = write_under(dir, "models/post/model.config", R"(<model>
    <sdf version="1.4">old.sdf</sdf><sdf version="1.10">post.sdf</sdf></model>)");
  const std::string post = write_under(dir, "models/post/post.sdf",
                                       sdf(R"(
    <model name="post"><pose>100 0 0 0 0 0</pose>
      <link name="l"><pose degrees="true">1 0 0 90 0 0</pose>
        <collision name="c"><pose>0 2 0 0 0 0</pose>
          <geometry><cylinder><radius>0.1</radius><length>1</length></cylinder></geometry>
        </collision>
        <visual name="v"><transparency>0.25</transparency>
          <geometry><sphere><radius>0.3</radius></sphere></geometry>
          <material><diffuse>1 0.5 0 1</diffuse></material>
        </visual>
      </link>
    </model>)",
                                           "1.10"));
  const std::string file = write_under(dir, "worlds/w.sdf",
                                       sdf_world(R"(
    <frame name="mark"><pose>0 0 7 0 0 0</pose></frame>
    <include><uri>model://post</uri></include>
    <include><uri>model://post</uri><pose relative_to="mark"/></include>
    <include><uri>model://post</uri><name>placed</name><pose>5 5 5 0 0 0</pose>
      <placement_frame>l</placement_frame></include>
    <model name="outer"><pose degrees="true">10 0 0 0 0 90</pose>
      <include merge="true"><uri>../models/post</uri><name>in</name><pose>0 3 0 0 0 0</pose></include>
      <link name="tip"><pose relative_to="l">0 0 1 0 0 0</pose>
        <collision name="c"><geometry><box><size>1 2 3</size></box></geometry></collision>
      </link>
    </model>)",
                                                 "1.11"));
  const WorldPtr world = load(scene_world(file));
  check_at(solid_named(*world, "post::l::c"), {101, 0, 2});
  check_at(solid_named(*world, "post#2::l::c"), {1, 0, 9});
  check_at(solid_named(*world, "placed::l::c"), {5, 7, 5});
  check_at(solid_named(*world, "outer::tip::c"), {8, 1, 0});
  const Solid& inner = solid_named(*world, "outer::in::l::c");
  check_at(inner, {7, 1, 2});
  CHECK(length3(inner.pose.rotation.turn({0, 0, 1}) - Vec3{1, 0, 0}) < 1e-9);
  CHECK((inner.collides && !inner.is_visible && inner.half_size == Vec3{0.1, 0.1, 0.5}));
  const Solid& ball = solid_named(*world, "post::l::v");
  CHECK((ball.is_visible && !ball.collides && ball.color.g == 0.5F && ball.color.a == 0.75F));
  for (const std::string& input : {config, post})
    CHECK(world->service<Outputs>()->has_input(input));
}

TEST_CASE("models may be nested deeply, and have any name") {
  const TempDir dir;
  std::string text = model("world", "", box("1 1 1"));
  for (int depth = 0; depth < 6; ++depth)
    text = "<model><pose>1 0 0 0 0 0</pose>" + text + "</model>";
  const WorldPtr world = load(scene_world(dir.write("m.sdf", sdf(text))));
  REQUIRE(solids_of(*world).size() == 1);
  check_at(solids_of(*world)[0], {6, 0, 0});
}

TEST_CASE("a world that Gazebo saved has its models where its state puts them") {
  const TempDir dir;
  const std::string text = sdf_world(R"(
    <model name="a"><pose frame="">1 0 0 0 0 0</pose>
      <link name="part::l"><pose frame="">0 1 0 0 0 0</pose>
        <inertial><mass>-1</mass></inertial>
        <collision name="c"><geometry><box><size>1 1 1</size></box></geometry></collision>
      </link>
    </model>
    <state world_name="w"><model name="a"><pose frame="">4 0 0 0 0 0</pose></model></state>)",
                                     "1.6");
  const WorldPtr world = load(scene_world(dir.write("w.world", text)));
  REQUIRE(solids_of(*world).size() == 1);
  check_at(solids_of(*world)[0], {4, 1, 0});
}

TEST_CASE("a Collada file keeps its unit, and not its up axis") {
  const TempDir dir;
  dir.write("m.dae", R"(<COLLADA version="1.4.1">
    <asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset>
    <library_geometries><geometry id="g"><mesh>
      <source id="s"><float_array id="f" count="9">100 -50 0 100 50 0 100 0 300</float_array>
        <technique_common><accessor source="#f" count="3" stride="3"><param name="X" type="float"/>
          <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common>
      </source>
      <vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
      <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
    </mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="all">
      <node id="n1" name="near"><instance_geometry url="#g"/></node>
      <node id="n2" name="far"><translate>100 0 0</translate><instance_geometry url="#g"/></node>
    </visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#all"/></scene></COLLADA>)");
  const auto range_with = [&](const std::string& more) {
    const std::string file = dir.write("m.sdf", sdf(model("m", "", mesh("m.dae", more))));
    return cast_ray(solids_of(*load(scene_world(file))), {-1, 0, 1}, {1, 0, 0}) - 1;
  };
  CHECK(range_with("") == near(1, 1e-6));
  CHECK(range_with("<scale>3 1 1</scale>") == near(3, 1e-6));
  CHECK(range_with("<submesh><name>far</name></submesh>") == near(2, 1e-6));
  CHECK(range_with("<submesh><name>far</name><center>true</center></submesh>") == near(0, 1e-6));
  CHECK_THROWS_WITH(range_with("<submesh><name>x</name></submesh>"), has("no submesh \"x\""));
}

TEST_CASE("meshes are found through the model path and the folders above the file") {
  const TempDir dir;
  write_under(dir, "elsewhere/kit/meshes/a.obj", cube_obj);
  write_under(dir, "repo/pkg-main/meshes/b.obj", cube_obj);
  write_under(dir, "repo/pkg-main/urdf/near/c.obj", cube_obj);
  write_under(dir, "repo/models/Big Box/d.obj", cube_obj);
  const auto world_with = [&](const std::string& uri) {
    const std::string urdf = fmt::format(
        "<robot name='r'><link name='l'><collision><geometry><mesh filename='{}'/></geometry>"
        "</collision></link></robot>",
        uri);
    return scene_world(write_under(dir, "repo/pkg-main/urdf/r.urdf", urdf),
                       "model_path: ['" + dir / "elsewhere" + "']");
  };
  for (const std::string& uri : std::vector<std::string>{
           "package://kit/meshes/a.obj", "model://kit/meshes/a.obj", "package://pkg/meshes/b.obj",
           "package://meshes/b.obj", "../meshes/b.obj", "package://near/c.obj", "file://near/c.obj",
           "file://" + dir / "elsewhere/kit/meshes/a.obj",
           "https://fuel.invalid/1.0/someone/models/Big%20Box/2/files/d.obj"}) {
    CAPTURE(uri);
    CHECK(occupied_cells(*load(world_with(uri))) == 40 * 40);
  }
  // The package is there, so another's file doesn't stand in for its own.
  CHECK_THAT(error_of(world_with("package://kit/meshes/b.obj")),
             has("r.urdf") && has("package://kit/meshes/b.obj") && has("model_path"));
}

TEST_CASE("a URDF scene has its joints at zero, and its meshes' colours") {
  const TempDir dir;
  const std::string paint = dir.write("m.mtl", "newmtl a\nKd 0 1 0\n");
  const std::string shape = dir.write("m.obj", "mtllib m.mtl\nusemtl a\n" + cube_obj);
  const WorldPtr world = load(scene_world(dir.write("r.urdf", R"(<robot name="r">
    <link name="base"><visual><geometry><mesh filename="m.obj"/></geometry></visual></link>
    <link name="leaf"><collision><origin xyz="1 0 0"/><geometry><box size="2 1 1"/></geometry>
      </collision></link>
    <joint name="j" type="continuous"><parent link="base"/><child link="leaf"/>
      <origin xyz="0 2 0.5" rpy="0 0 1.5707963267949"/></joint></robot>)")));
  check_at(solid_named(*world, "leaf"), {0, 3, 0.5});
  CHECK(occupied_cells(*world) == 20 * 40);
  const Color color = solid_named(*world, "base").color;
  CHECK((color.r == 0 && color.g == 1));
  for (const std::string& input : {paint, shape})
    CHECK(world->service<Outputs>()->has_input(input));
}

TEST_CASE("an MJCF scene gives its geoms") {
  const TempDir dir;
  dir.write("m.obj", cube_obj);
  const WorldPtr world = load(scene_world(dir.write("s.xml", R"(<mujoco>
    <asset><mesh name="m" file="m.obj" scale="0.5 1 2"/><material name="red" rgba="1 0 0 1"/></asset>
    <worldbody>
      <geom type="plane" size="0 0 1" pos="0 0 -1"/>
      <geom type="plane" size="2 2 1" pos="0 -6 0" zaxis="0 1 0"/>
      <body pos="4 0 0" euler="0 0 90"><geom type="mesh" mesh="m" pos="0 1 0"/></body>
      <geom name="rod" type="capsule" size="0.25" fromto="-3 -1 0 -3 1 0" material="red" group="3"/>
      <geom name="ghost" size="1" pos="0 3 0" contype="0" conaffinity="0"/>
    </worldbody></mujoco>)")));
  CHECK(world->geometry().scenery().ground == -1);
  const auto range = [&](Vec3 way) { return cast_ray(solids_of(*world), {0, 0, 0}, way); };
  CHECK(range({1, 0, 0}) == near(2, 1e-6));
  CHECK(range({-1, 0, 0}) == near(2.75, 1e-3));
  CHECK(range({0, -1, 0}) == near(6, 1e-6));
  CHECK(std::isinf(range({0, 1, 0})));
  CHECK(is_occupied(*world, {3, 0}));
  CHECK(solid_named(*world, "ghost").is_visible);
  const Solid& rod = solid_named(*world, "rod");
  CHECK((!rod.is_visible && rod.color.r == 1 && rod.color.g == 0));
}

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
      {sdf(model("crate", "1 2 x 0 0 0", box("1 1 1"))), "crate"},
      {sdf(model("crate", "", box("1 wide 1"))), "crate"},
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
}  // namespace test
