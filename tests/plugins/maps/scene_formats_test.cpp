// Reading the solids of SDF, URDF, MJCF and mesh files.
#include <paddock/outputs.hpp>
#include <paddock/rotation.hpp>

#include "plugins/maps/scene_files.hpp"
#include "support/rays3d.hpp"

namespace test::scene_files {
namespace {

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

std::string write_under(const TempDir& dir, const fs::path& name, const std::string& text) {
  fs::create_directories(dir.path() / name.parent_path());
  return dir.write(name.string(), text);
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

TEST_CASE("an SDF pose may have commas and comments between its numbers") {
  const TempDir dir;
  const std::string text = sdf(model("m", "1, 2, <!-- z -->3 <!-- rpy -->0 0 0", box("1 1 1")));
  const WorldPtr world = load(scene_world(dir.write("m.sdf", text)));
  check_at(solid_named(*world, "m::l::c"), {1, 2, 3});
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
           "near\\c.obj", "package://kit\\meshes\\a.obj",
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

}  // namespace
}  // namespace test::scene_files
