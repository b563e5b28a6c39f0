

#include "support/extremes.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

const std::string square = "shape: {name: rectangle, length: 0.8, width: 0.8}";
const std::string long_wall =
    "{shape: {name: rectangle, length: 0.4, width: 40}, state: [8, 5, 0]}";

/// A diff disc `r` at x = 1 that is commanded (1, 0).
struct Push {
  WorldPtr world;

  explicit Push(const std::string& obstacles, const std::string& robot = "kinematics: diff",
                const std::string& keys = "")
      : world(load(
            "world: {collision_mode: contact, " + keys +
            "}\nrobot: {name: r, shape: {radius: 0.3}, state: [1, 5, 0], sensors: [contact2d], " +
            robot + "}\nobstacle: [" + obstacles + "]")) {}

  Push& step(int count = 1) {
    for (int k = 0; k < count; ++k) {
      drive(*world, "r", {1, 0});
      world->step();
    }
    return *this;
  }
  double x(std::string_view name) const { return pose_of(*world, name).x; }
  double speed(std::string_view name) const {
    return world->bodies().last_command[0][index_of(*world, name)];
  }
  double read(std::string_view channel) const { return reading(*world, "r", channel)[0]; }
};

auto about(double value) { return near(value, 1e-5); }
std::string box(double mass, const std::string& place = "[3, 5, 0]") {
  return fmt::format("{{name: box, {}, mass: {}, state: {}}}", square, mass, place);
}

TEST_CASE("a drive takes up speed by its grip and its lag") {
  Push push("");
  for (const double speed : {0.4905, 0.981, 1.0}) CHECK(push.step().speed("r") == about(speed));
  CHECK(push.x("r") == about(1.3 - 0.05285));
  CHECK(Push("", "kinematics: diff, friction: 0").step(5).x("r") == 1);
  CHECK(Push("", "kinematics: {name: diff, tau: 0.5}").step().speed("r") == about(0.2));
  CHECK(Push("", "kinematics: diff", "drive_tau: 0.5, gravity: 1").step().speed("r") ==
        about(0.05));
}

TEST_CASE("a robot pushes a box of its own weight, and its sensor says so") {
  Push push(box(1));
  CHECK((push.step(13).read("count") == 0 && push.read("air_time") == about(1.3) &&
         push.read("partners") == -1));
  CHECK((push.step().read("started") == 1 && push.read("partners") == 1 &&
         push.read("depths") == about(0.04715)));
  push.step(39);
  CHECK(push.x("r") == about(6.24715));
  CHECK(push.x("box") == about(6.94715));
  CHECK(push.read("forces") == about(4.905));
  CHECK((push.read("force") == about(-4.905) && push.read("normals") == about(-1) &&
         push.read("points") == about(6.54715)));
  CHECK((push.read("contact_time") == about(4) && push.read("air_time") == 0 &&
         push.read("started") == 0));
  CHECK(push.world->robot_counts().collided == 0);
  push.world->post({Request::Kind::remove, ObjectId{1}});
  CHECK((push.step().read("ended") == 1 && push.read("contact_time") == 0));
}

TEST_CASE("a robot stalls on a heavier load") {
  for (const char* step_time : {"step_time: 0.1", "step_time: 0.05"}) {
    for (const std::string& load :
         {box(1.5), box(0.3) + ", {" + square + ", mass: 2, state: [3.8, 5, 0]}"}) {
      Push push(load, "kinematics: diff", step_time);
      push.step(60);
      CHECK((push.x("box") == about(3) && push.x("r") == about(2.3) &&
             push.speed("r") == about(0) && push.read("forces") == about(4.905)));
    }
  }
  Push chain(box(0.3) + ", {name: far, " + square + ", mass: 0.6, state: [4, 5, 0]}");
  CHECK(chain.step(53).x("far") == about(7.74715));
}

TEST_CASE("a box comes to rest against a wall of any make") {
  for (const std::string& stop :
       {long_wall,
        std::string("{shape: {name: linestring, vertices: [[7.8, 0], [7.8, 5.1], [7.8, 9]]}, "
                    "state: [0, 0]}"),
        std::string("{shape: {name: polygon, vertices: [[5, 1], [9, 1], [9, 9], [5, 9], [5, 8], "
                    "[7.8, 8], [7.8, 2], [5, 2]]}, state: [0, 0]}")}) {
    Push push(box(1) + ", " + stop);
    push.step(100);
    CAPTURE(stop, push.x("box"), push.x("r"), pose_of(*push.world, "box").theta);
    CHECK((push.x("box") == about(7.4) && push.x("r") == about(6.7) &&
           push.world->robot_counts().collided == 0));
  }
}

TEST_CASE("a released box coasts to a stop") {
  Push push("{name: box, " + square + ", mass: 1, state: [3, 8, 0], velocity: [1, 0, 0]}");
  for (const double speed : {0.5095, 0.019, 0.0}) CHECK(push.step().speed("box") == about(speed));
  CHECK(push.x("box") == about(3.05285));
}

TEST_CASE("frictionless discs share or swap their velocities") {
  const auto discs = [](double mass, double restitution) {
    return fmt::format(
        "{{name: [a, b], number: 2, shape: {{radius: 0.3}}, friction: 0, restitution: {}, mass: "
        "[1, {}], state: [[2, 8], [3.03, 8]], velocity: [[1, 0, 0], [0, 0, 0]]}}",
        restitution, mass);
  };
  Push dull(discs(3, 0)), lively(discs(1, 1));
  CHECK((dull.step(20).speed("a") == about(0.25) && dull.speed("b") == about(0.25)));
  CHECK((lively.step(20).speed("a") == about(0) && lively.speed("b") == about(1)));
}

TEST_CASE("a ball leaves a robot at 1 + e, and a wall at e times that") {
  for (const double e : {0.5, 1.0}) {
    Push push(
        "{name: ball, shape: {radius: 0.3}, mass: 1, friction: 0, state: [3, 5]}, " + long_wall,
        "kinematics: diff", fmt::format("restitution: {}", e));
    CHECK(push.step(20).speed("ball") == about(1 + e));
    while (push.speed("ball") > 0) push.step();
    CHECK(push.speed("ball") == about(-e * (1 + e)));
  }
}

TEST_CASE("a disc pressed on a wall sticks within the friction cone") {
  for (const double degrees : {20.0, 26.0, 27.5, 40.0}) {
    const Vec2 way = direction(degrees * pi / 180), start = Vec2{7.5, 5} - 0.6 * way;
    Push push("{name: ball, shape: {radius: 0.3}, mass: 0.5, state: [7.5, 5]}, " + long_wall,
              "kinematics: diff", "step_time: 0.01");
    push.world->post(
        {Request::Kind::teleport, ObjectId{0}, std::array{start.x, start.y, degrees * pi / 180}});
    CAPTURE(degrees);
    CHECK((pose_of(*push.step(30).world, "ball").y - 5 > 1e-4) == (degrees > 26.57));
  }
}

TEST_CASE("a push off centre turns a body, a concave or compound one too") {
  CHECK(pose_of(*Push(box(1, "[3, 5.2, 0]")).step(20).world, "box").theta > 0.1);
  CHECK(pose_of(*Push(box(1, "[3, 4.8, 0]")).step(20).world, "box").theta < -0.1);
  // The robot drives into the mouth of a U, and pushes on its floor at x = 0.
  for (const char* shape : {"{name: polygon, vertices: [[-1, -0.7], [0.2, -0.7], [0.2, 0.7], [-1, "
                            "0.7], [-1, 0.5], [0, 0.5], [0, -0.5], [-1, -0.5]]}",
                            "{name: compound, parts: [{name: rectangle, length: 0.2, width: 1.4, "
                            "pose: [0.1, 0, 0]}, {name: circle, radius: 0.1, pose: [-0.9, 0.6, "
                            "0]}, {name: circle, radius: 0.1, pose: [-0.9, -0.6, 0]}]}"}) {
    Push push(fmt::format("{{name: u, shape: {}, mass: 1, state: [3, 5, 0]}}", shape));
    push.step(25);
    CHECK(push.x("u") == near(push.x("r") + 0.3, 1e-4));
  }
}

TEST_CASE("a free collision keeps momentum and gains no energy") {
  Random random(3);
  int met = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string text = "world: {collision_mode: contact, friction: 0}\nobstacle:\n";
    std::array<double, 3> mass{}, inertia{};
    for (std::size_t k = 0; k < 3; ++k) {
      const Vec2 out = direction(2.1 * static_cast<double>(k) + random.uniform(-0.3, 0.3)),
                 velocity = -random.uniform(0.5, 4) * out;
      const std::array shapes{"{radius: 0.4}", "{name: rectangle, length: 1, width: 0.5}",
                              "{name: polygon, random_shape: true, avg_radius_range: [0.4, 0.5], "
                              "spikeyness_range: [0, 0.4]}"};
      mass[k] = random.uniform(0.2, 5);
      inertia[k] = mass[k] * random.uniform(0.05, 0.2);
      text += fmt::format(
          "  - {{shape: {}, mass: {}, inertia: {}, restitution: {}, state: [{}, {}, {}], velocity: "
          "[{}, {}, {}]}}\n",
          shapes.at(random.bits() % 3), mass[k], inertia[k], trial % 3 / 2.0, 1.5 * out.x,
          1.5 * out.y, random.uniform(-3, 3), velocity.x, velocity.y, random.uniform(-2, 2));
    }
    CAPTURE(text);
    const WorldPtr world = load(text, {.seed = static_cast<std::uint64_t>(trial)});
    const auto totals = [&] {
      std::array<double, 3> sum{};
      for (Index i = 0; i < 3; ++i) {
        const auto v = [&](std::size_t k) { return world->bodies().last_command[k][i]; };
        sum = {sum[0] + mass[i] * v(0), sum[1] + mass[i] * v(1),
               sum[2] + mass[i] * (v(0) * v(0) + v(1) * v(1)) + inertia[i] * v(2) * v(2)};
      }
      return sum;
    };
    const double first = world->bodies().last_command[0][0];
    for (int step = 0; step < 30; ++step) {
      const auto before = totals();
      world->step();
      REQUIRE((totals()[0] == near(before[0]) && totals()[1] == near(before[1]) &&
               totals()[2] <= before[2] + 1e-9));
    }
    met += world->bodies().last_command[0][0] != first ? 1 : 0;
  }
  CHECK(met > 200);
}

const std::string heap = R"(world: {collision_mode: contact}
robot: {number: 12, kinematics: omni, mass: 200, shape: {radius: 0.4}, behavior: dash, goal: [-3, -3], vel_max: [1.5, 1.5], vel_min: [-1.5, -1.5],
        state: [[1, 7], [2, 7], [3, 7], [4, 7], [5, 7], [6, 7], [7, 1], [7, 2], [7, 3], [7, 4], [7, 5], [7, 6]], sensors: [contact2d]}
obstacle:
  - {number: 40, mass: 1, shape: {name: rectangle, length: 0.4, width: 0.3}, distribution: &d {name: random, range_low: [0.4, 0.4, -3], range_high: [6, 6, 3], min_distance: 0, non_overlapping: true}}
  - {number: 30, mass: 0.3, shape: {radius: 0.15}, distribution: *d}
  - {shape: {name: linestring, vertices: [[0, 0], [9, 0], [9, 9], [0, 9], [0, 0]]}, state: [0, 0]}
)";

TEST_CASE("a heap pushed into a corner neither explodes nor leaks") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const WorldPtr world = load(heap, {.seed = seed});
    double fastest = 0, deepest = 0;
    for (int step = 0; step < 250; ++step) {
      world->step();
      const Bodies& bodies = world->bodies();
      for (Index i = 0; i < bodies.moving; ++i) {
        fastest = max_or_nan({fastest, length({bodies.vx[i], bodies.vy[i]})});
        const double to_wall =
            min_or_nan({bodies.x[i], bodies.y[i], 9 - bodies.x[i], 9 - bodies.y[i]});
        deepest = max_or_nan({deepest, 0.15 - to_wall});
      }
    }
    CAPTURE(seed);
    CHECK(fastest < 3 * 1.5);
    CHECK(deepest < 0.01);
  }
}

TEST_CASE("nothing passes through a thin wall or a map, at any speed") {
  for (const double speed : {3.0, 30.0, 3000.0}) {
    const WorldPtr world = load(
        fmt::format("world: {{collision_mode: contact, friction: 0, restitution: 1}}\nobstacle:\n"
                    "  - {{name: ball, shape: {{radius: 0.1}}, mass: 1, state: [5, 5], velocity: "
                    "[{}, {}, 0]}}\n"
                    "  - {{shape: {{name: linestring, vertices: [[0, 0], [9, 0], [9, 9], [0, 9], "
                    "[0, 0]]}}, state: [0, 0]}}",
                    speed, 0.37 * speed));
    for (int step = 0; step < 100; ++step) {
      world->step();
      const Pose ball = pose_of(*world, "ball");
      REQUIRE(min_or_nan({ball.x, ball.y, 9 - ball.x, 9 - ball.y}) > 0);
    }
  }
  const WorldPtr caves = load(
      "world: {collision_mode: contact, obstacle_map: {name: perlin, resolution: 0.1, complexity: "
      "0.05, fill: 0.3}}\n"
      "robot: {number: 15, kinematics: diff, shape: {radius: 0.2}, behavior: dash, distribution: "
      "{name: random, non_overlapping: true}}");
  caves->step(200);
  for (Index i = 0; i < 15; ++i)
    CHECK(caves->geometry().is_free({caves->geometry().shape(i)}, caves->bodies().pose(i),
                                    {.skip = flag::robot}));
}

TEST_CASE("bodies put down overlapping are parted without speed, and a squeeze is a collision") {
  const WorldPtr world = load(
      "world: {collision_mode: contact, friction: 0}\nobstacle: {number: 2, mass: 1, shape: "
      "{radius: 0.5}, state: [5, 5]}");
  world->step(3);
  CHECK(length(world->bodies().position(0) - world->bodies().position(1)) == near(1, 1e-4));
  Push squeeze("{number: 2, " + square + ", state: [[0.35, 5], [1.65, 5]]}");
  CHECK(has_flag(*squeeze.step().world, "r", flag::collided));
}

TEST_CASE("a crowd on one spot is parted, and flagged until then") {
  const WorldPtr world = load(
      "world: {collision_mode: contact}\nrobot: {number: 100, kinematics: diff, shape: {radius: "
      "0.2}}",
      {.on_warning = discard});
  const Bodies& bodies = world->bodies();
  const auto is_buried = [&](Index i) {
    for (Index k = 0; k < bodies.size; ++k) {
      if (k != i && length(bodies.position(k) - bodies.position(i)) < 0.1) return true;
    }
    return false;
  };
  world->step();
  for (Index i = 0; i < bodies.size; ++i) CHECK((!is_buried(i) || bodies.is(i, flag::collided)));
  world->step(50);
  for (Index i = 0; i < bodies.size; ++i) CHECK(!is_buried(i));
  CHECK(world->collisions().empty());
}

/// A polygon of radius 0.5, with every second vertex at `inner` times that.
std::string cog(int vertices, double inner) {
  std::string text;
  for (int k = 0; k < vertices; ++k) {
    const Vec2 point = (k % 2 == 0 ? 0.5 : 0.5 * inner) * direction(2 * pi * k / vertices);
    text += fmt::format("[{}, {}], ", point.x, point.y);
  }
  return "shape: {name: polygon, vertices: [" + text + "]}";
}

TEST_CASE("detailed bodies are pushed by their outlines") {
  // Each cog is within a millimetre of a disc, so they stay as far apart as discs would.
  for (const auto& [vertices, inner] : {std::pair(400, 1.0), {140, 0.999}}) {
    CAPTURE(vertices);
    Push push(fmt::format("{{number: 2, mass: 0.2, inertia: .inf, state: [[3, 5], [4.3, 5]], {}}}",
                          cog(vertices, inner)));
    push.step(20);
    const auto apart = [&](const char* a, const char* b) {
      return length(pose_of(*push.world, a).position() - pose_of(*push.world, b).position());
    };
    CHECK(push.x("r") == about(3 - 0.05285));
    CHECK(apart("r", "obstacle_1") == near(0.8, 1e-3));
    CHECK(apart("obstacle_1", "obstacle_2") == near(1, 1e-3));
  }
}

TEST_CASE("a polygon of no area is pushed as the line that it is") {
  std::vector<double> ends;
  for (const char* form : {"polygon", "linestring"}) {
    const WorldPtr world =
        load(fmt::format(
                 "world: {{collision_mode: contact}}\nrobot: {{kinematics: diff, shape: {{radius: "
                 "0.2}}, goal: [9, 1], behavior: dash}}\nobstacle: {{name: rod, mass: 1, state: "
                 "[2, 0, 0], shape: {{name: {}, vertices: [[0, 0], [0, 1], [0, 2]]}}}}",
                 form),
             {.on_warning = discard});
    world->step(30);
    ends.push_back(pose_of(*world, "rod").x);
  }
  CHECK(ends[0] == near(1.2 + 3 - 0.05285, 1e-4));
  CHECK(ends[1] == near(ends[0], 1e-4));
}

TEST_CASE("degenerate shapes and masses run under contact, and can be saved") {
  const std::string shape = GENERATE("{name: polygon, vertices: [[0, 0], [1, 0], [2, 0]]}",
                                     "{name: polygon, vertices: [[0, 0], [0, 0], [0, 0]]}",
                                     "{name: linestring, vertices: [[0, 0], [0, 0]]}",
                                     "{radius: 1e-300}", "{name: rectangle, width: 1e-300}",
                                     "{name: compound, parts: [{radius: 0.1}, {name: polygon, "
                                     "vertices: [[0, 0], [0, 1], [0, 2]]}]}");
  const std::string keys = GENERATE("mass: 1", "mass: 1e-320", "mass: 1e308", "mass: .inf",
                                    "mass: 1, inertia: 1e-320", "kinematics: diff, behavior: dash");
  CAPTURE(shape, keys);
  const WorldPtr world = load(
      "world: {collision_mode: contact}\nrobot: {kinematics: diff, shape: {radius: 0.2}, goal: "
      "[9, 1], behavior: dash}");
  const std::string spawn =
      fmt::format("obstacle: {{shape: {}, state: [2, 0.9], {}}}", shape, keys);
  world->post({.kind = Request::Kind::spawn, .text = spawn});
  world->step(40);
  world->restore(world->save());
  for (Index i = 0; i < 2; ++i) CHECK(length(world->bodies().position(i)) < 20);
}

TEST_CASE("contact gives one hash on any threads, and after a clone or a restore", "[threads]") {
  const WorldPtr world = load(heap), threaded = load(heap, {.threads = 3}), restored = load(heap);
  world->step(40);
  const WorldPtr copy = world->clone();
  restored->restore(world->save());
  threaded->step(80);
  for (Simulation* run : {world.get(), copy.get(), restored.get()}) {
    run->step(40);
    CHECK(run->hash() == threaded->hash());
  }
}

}  // namespace
}  // namespace test
