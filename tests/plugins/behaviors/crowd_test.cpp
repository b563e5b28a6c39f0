#include "support/extremes.hpp"
#include "support/files.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

const std::array behaviors{
    "behavior: {name: rvo, brakes: true, unstick: true}",
    "behavior: {name: rvo, mode: hrvo, brakes: true, unstick: true}",
    "behavior: {name: rvo, mode: vo, brakes: true, unstick: true}",
    "behavior: {name: sfm, brakes: true, unstick: true}",
    "group_behavior: {name: sfm, brakes: true, unstick: true}",
    "group_behavior: {name: orca, timeHorizon: 3, brakes: true, unstick: true}"};

void require_all_arrive(const std::string& text, int most_steps, LoadOptions options = {}) {
  options.on_warning = discard;
  const WorldPtr world = load(text, options);
  for (int step = 0;
       step < most_steps && world->robot_counts().arrived < world->robot_counts().robots; ++step)
    world->step();
  CAPTURE(text);
  CHECK(world->robot_counts().arrived == world->robot_counts().robots);
  CHECK(world->robot_counts().collided == 0);
}

TEST_CASE("with the safeguards, exact symmetry freezes nobody", "[slow]") {
  for (const char* kinematics : {"diff", "omni"}) {
    for (const char* behavior : behaviors) {
      const std::string robot =
          fmt::format("kinematics: {}, shape: {{radius: 0.2}}, {}", kinematics, behavior);
      require_all_arrive(
          "{obstacle: {state: [5, 5]}, robot: {state: [1, 5, 0], goal: [9, 5], " + robot + "}}",
          400);
      for (const auto& [number, radius] : {std::pair(2, 4), {8, 4}, {100, 20}}) {
        require_all_arrive(
            fmt::format("robot: {{number: {}, distribution: {{name: circle, radius: {}}}, {}}}",
                        number, radius, robot),
            number < 100 ? 600 : 3000);
      }
    }
  }
}

std::string head_on(const std::string& behavior) {
  return "robot: {number: 2, name: [a, b], kinematics: omni, shape: {radius: 0.2}, state: [[1, 5], "
         "[9, 5]], goal: [[9, 5], [1, 5]], vel_min: [-2, -2], vel_max: [2, 2], behavior: " +
         behavior + "}";
}

TEST_CASE("bare orca freezes head-on, as the published method does, and navigate's doesn't") {
  const WorldPtr world = load(head_on("orca"));
  // The two half-planes allow each to cover half of the gap between their discs within 20 s.
  double gap = 8 - 2 * (0.2 + 0.1);
  for (int step = 0; step < 10; ++step) {
    world->step();
    gap -= gap / 20 * 0.1;
    CHECK(pose_of(*world, "b").x - pose_of(*world, "a").x == near(gap + 0.6, 1e-4));
  }
  const WorldPtr slow = load(head_on("{name: orca, timeHorizon: 1}"));
  slow->step(300);
  CHECK(pose_of(*slow, "a").y == 5);
  CHECK(slow->robot_counts().arrived == 0);
  require_all_arrive(head_on("{name: navigate, avoid: orca}"), 600);
}

TEST_CASE("bare sfm follows its formula into a collision, and its brakes prevent that") {
  const WorldPtr world = load(head_on("sfm"));
  double distance = 8, speed = 0;
  while (distance > 0.4) {
    const double range = 0.35 * std::abs(2 * 2 * speed + 1);
    speed = std::min(speed + 0.1 * ((1.5 - speed) / 0.5 - 2.1 * std::exp(-distance / range)), 1.5);
    distance -= 2 * speed * 0.1;
    world->step();
    REQUIRE(pose_of(*world, "b").x - pose_of(*world, "a").x == near(distance, 1e-6));
  }
  CHECK(world->robot_counts().collided == 2);
  for (const char* behavior : {"{name: sfm, brakes: true}", "{name: navigate, avoid: sfm}"}) {
    const WorldPtr braked = load(head_on(behavior));
    braked->step(300);
    CHECK(braked->robot_counts().collided == 0);
  }
}

TEST_CASE("the brakes hold between batches, and for any kinematics") {
  const std::array models{"diff", "omni", "acker", "holonomic", "diff_lag", "omni, acce: [1, 1]"};
  for (const char* one : models) {
    for (const char* other : models) {
      const auto collided = [&](bool brakes) {
        const WorldPtr world = load(fmt::format(
            "robot:\n  - {{kinematics: {1}, shape: {{radius: 0.2}}, state: [1, 5, 0], goal: [9, "
            "5], "
            "behavior: {{name: sfm, force_factor_social: 0, brakes: {0}}}}}\n"
            "  - {{kinematics: {2}, shape: {{radius: 0.2}}, state: [9, 5, 3.14159], goal: [1, 5], "
            "behavior: {{name: orca, maxNeighbors: 0, brakes: {0}}}}}",
            brakes, one, other));
        world->step(80);
        return world->robot_counts().collided;
      };
      CAPTURE(one, other);
      CHECK(collided(false) == 2);
      CHECK(collided(true) == 0);
    }
  }
}

/// The push on a walker at the origin, which wants nothing else, from lines with these vertices.
Vec2 push_of_lines(const std::vector<std::string>& lines) {
  std::string text =
      "robot: {kinematics: omni, shape: {radius: 0.2}, state: [0, 0, 0], goal: [9, 0], behavior: "
      "{name: sfm, force_factor_desired: 0, force_factor_obstacle: 1}}\nobstacle:\n";
  for (const std::string& line : lines)
    text += "  - {state: [0, 0, 0], shape: {name: linestring, vertices: [" + line + "]}}\n";
  const WorldPtr world = load(text);
  world->step();
  return 10 * Vec2{world->bodies().vx[0], world->bodies().vy[0]};
}

TEST_CASE("in sfm a wall pushes from its nearest point in sight, and a hidden one not at all") {
  const auto from = [](Vec2 point) {
    return -std::exp(-(length(point) - 0.3) / 0.8) / length(point) * point;
  };
  const std::string front = "[-1, 1], [2, 1]";
  CHECK(length(push_of_lines({front, "[-1, 1.5], [2, 1.5]"}) - from({0, 1})) < 1e-9);
  CHECK(length(push_of_lines({front, "[-3, 2], [3, 2]"}) - from({0, 1}) - from({-2, 2})) < 1e-6);
  CHECK(length(push_of_lines({front, "[-1, -2], [1, -2]"}) - from({0, 1}) - from({0, -2})) < 1e-9);

  std::vector<std::string> ring;  // of enough segments for the search to sort them by direction
  for (int k = 0; k <= 90; ++k) {
    const Vec2 point = Vec2{0.2, 0} + direction(k % 90 * pi / 45);
    ring.push_back(fmt::format("[{}, {}]", point.x, point.y));
  }
  const std::string inner = fmt::format("{}", fmt::join(ring, ", "));
  const Vec2 alone = push_of_lines({inner});
  CHECK(length(alone) > 0.1);
  CHECK(length(push_of_lines({inner, "[-2, 3], [-1.5, -3], [3, -1], [0, 2]"}) - alone) < 1e-9);
}

TEST_CASE("a fast robot reaches each of its waypoints") {
  for (const char* behavior :
       {"waypoints", "potential_field", "vortex_field", "navigate", "orca"}) {
    const WorldPtr world = load(fmt::format(
        "world: {{width: 50}}\nrobot: {{kinematics: omni, shape: {{radius: 0.2}}, state: [1, 5], "
        "goal: [[[10.5, 5], [21, 5], [33.3, 5]]], vel_min: [-30, -30], vel_max: [30, 30], "
        "sensors: lidar2d, behavior: {}}}",
        behavior));
    double furthest = 0;
    for (int step = 0; step < 300 && world->robot_counts().arrived == 0; ++step) {
      const double goal = world->bodies().goal_x[0];
      world->step();
      furthest = max_or_nan({furthest, world->bodies().x[0] - goal});
    }
    CAPTURE(behavior);
    CHECK(world->robot_counts().arrived == 1);
    CHECK(furthest < 0.1);
  }
}

TEST_CASE("a diff robot crosses a T-junction of lines, of a map or of polygons without a touch") {
  const TempDir folder;
  std::string image = "P2 100 100 255\n";
  for (int row = 99; row >= 0; --row) {
    for (int column = 0; column < 100; ++column)
      image += (row >= 60 && row < 80) || (row < 60 && column >= 40 && column < 60) ? "255 " : "0 ";
  }
  const std::array junctions{
      std::string("obstacle: {number: 3, state: [0, 0], shape: [{name: linestring, vertices: [[4, "
                  "0], [4, 6], [0, 6]]}, {name: linestring, vertices: [[6, 0], [6, 6], [10, 6]]}, "
                  "{name: linestring, vertices: [[0, 8], [10, 8]]}]}"),
      "world: {obstacle_map: " + folder.write("t.pgm", image) + "}",
      std::string("obstacle: {number: 3, state: [[2, 3], [8, 3], [5, 9]], shape: [{name: "
                  "rectangle, length: 4, width: 6}, {name: rectangle, length: 4, width: 6}, {name: "
                  "rectangle, length: 10, width: 2}]}")};
  for (const std::string& junction : junctions) {
    for (const char* behavior :
         {"name: rvo, outlines: true", "name: sfm, outlines: true, sigma_obstacle: 0.2",
          "name: orca, timeHorizonObst: 1"}) {
      for (const char* trip :
           {"state: [5, 1, 1.57], goal: [9, 7]", "state: [1, 7, 0], goal: [9, 7]",
            "state: [1, 7, 0], goal: [5, 1]"}) {
        require_all_arrive(fmt::format("robot: {{kinematics: diff, shape: {{radius: 0.25}}, "
                                       "behavior: {{{}, unstick: true}}, {}}}\n{}",
                                       behavior, trip, junction),
                           900);
      }
    }
  }
}

std::string crowd_of(std::span<const std::size_t> order, const char* behavior) {
  std::string text =
      "world: {collision_mode: unobstructed}\nobstacle: {state: [30, 4], shape: {name: linestring, "
      "vertices: [[0, 0], [-40, 1]]}}\nrobot:\n";
  for (const std::size_t k : order) {
    Random random(k);
    const auto within = [&] { return random.uniform(0, 9); };
    text += fmt::format(
        "  - {{name: r{}, group: 0, kinematics: omni, shape: {{radius: 0.2}}, state: [{}, {}, {}], "
        "goal: [{}, {}], {}}}\n",
        k, 1.5 * static_cast<double>(k % 6) + within() / 20,
        1.5 * std::floor(static_cast<double>(k) / 6) + within() / 20, within(), within(), within(),
        behavior);
  }
  return text;
}

TEST_CASE("the order of the file changes no trajectory") {
  std::vector<std::size_t> order(30), reversed(30);
  for (std::size_t k = 0; k < 30; ++k) order[k] = reversed[29 - k] = k;
  for (const char* behavior : behaviors) {
    const WorldPtr one = load(crowd_of(order, behavior)),
                   other = load(crowd_of(reversed, behavior));
    one->step(30);
    other->step(30);
    CAPTURE(behavior);
    for (const std::size_t k : order) {
      const std::string name = fmt::format("r{}", k);
      CHECK(length(pose_of(*one, name).position() - pose_of(*other, name).position()) < 1e-6);
    }
  }
}

TEST_CASE("a crowd has one hash on any threads and every vector target", "[threads]") {
  for (const auto& [behavior, number] : {std::pair("rvo", 300), {"sfm", 300}, {"orca", 4500}}) {
    const std::string text = fmt::format(
        "world: {{width: {0}, height: {0}}}\nrobot: {{number: {1}, kinematics: diff, shape: "
        "{{radius: 0.2}}, distribution: {{name: random}}, behavior: {2}}}\n"
        "obstacle: {{number: 20, distribution: {{name: random}}, shape: {{name: rectangle}}}}",
        2 * std::sqrt(number), number, behavior);
    const auto hash_with = [&](int threads) {
      const WorldPtr world = load(text, {.threads = threads});
      world->step(15);
      return world->hash();
    };
    const std::uint64_t hash = hash_with(1);
    CHECK(hash_with(5) == hash);
    for_each_target([&] { CHECK(hash_with(1) == hash); });
  }
}

TEST_CASE("degenerate cases give finite commands") {
  for (const char* kinematics : {"diff", "omni", "omni_angular", "acker"}) {
    for (const char* behavior : behaviors) {
      for (const char* scene :
           {"number: 3, state: [5, 5, 0]", "number: 2, state: [[5, 5, 0], [5.1, 5, 3]]",
            "state: [2, 3, 0]", "state: [2, 4, 0]", "state: [1, 3, 0]", "state: [8, 8, 0]",
            "state: [9, 5, 0]", "vel_max: [0, 0], vel_min: [0, 0], vel_dim: 2",
            "velocity: [50, 0], vel_max: [inf, inf], vel_dim: 2"}) {
        if (std::string_view(kinematics) == "omni_angular" &&
            std::string_view(scene).starts_with("vel"))
          continue;
        const WorldPtr world =
            load(fmt::format("world: {{collision_mode: unobstructed}}\nrobot: {{kinematics: {}, "
                             "shape: {{radius: 0.2}}, goal: [9, 5], {}, {}}}\n"
                             "obstacle: [{{shape: {{name: linestring, vertices: [[2, 3], [2, 3], "
                             "[2, 6]]}}, state: [0, 0]}}, {{state: [8, 8]}}]",
                             kinematics, scene, behavior));
        CAPTURE(kinematics, behavior, scene);
        CHECK_NOTHROW(world->step(60));  // the engine refuses a NaN
      }
    }
  }
}

TEST_CASE("ORCA keeps omni robots apart, and off walls, discs and a map") {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const WorldPtr world = load(
        "world: {width: 20, height: 20, obstacle_map: {name: perlin, resolution: 0.2, complexity: "
        "0.06, fill: 0.12}}\n"
        "robot: {number: 25, kinematics: omni, shape: {radius: 0.2}, distribution: {name: random, "
        "non_overlapping: true}, group_behavior: {name: orca, timeHorizon: 2, timeHorizonObst: "
        "1, unstick: true}}\n"
        "obstacle: {number: 9, distribution: {name: random}, shape: [{radius: 0.7}, {radius: 0.2}, "
        "{name: linestring, random_shape: true}, {name: polygon, random_shape: true}]}",
        {.seed = seed});
    world->step(600);
    CHECK(world->robot_counts().collided == 0);
    CHECK(world->robot_counts().arrived >= 18);
  }
}

TEST_CASE("a group heeds its members, and only the outsiders of its target_roles") {
  const auto swerve = [](const std::string& keys, int group) {
    const WorldPtr world =
        load(fmt::format("robot:\n  - {{kinematics: omni, shape: {{radius: 0.2}}, state: [1, 5], "
                         "goal: [9, 5], group_behavior: {{name: orca, {}}}}}\n"
                         "  - {{kinematics: diff, shape: {{radius: 0.2}}, state: [4, 5.1], goal: "
                         "[4, 5.1], group: {}}}",
                         keys, group));
    world->step(10);
    return std::abs(pose_of(*world, "robot_0").y - 5) > 1e-3;
  };
  CHECK(!swerve("", 1));
  CHECK(swerve("target_roles: all", 1));
  CHECK(swerve("", 0));
}

TEST_CASE("a social group's forces are those of the formulas") {
  const auto after_step = [](const std::string& factors) {
    const WorldPtr world = load(
        "robot: {number: 3, kinematics: omni, shape: {radius: 0.1}, state: [[2, 2], [7, 7], [1.7, "
        "2]], velocity: [0.5, 0], group_behavior: {name: sfm, social_groups: [[2, 0]], "
        "force_factor_desired: 0, force_factor_social: 0, force_factor_coherence: 0, "
        "force_factor_group_repulsion: 0, force_factor_gaze: 0, " +
        factors + "}}");
    world->step();
    CHECK(world->bodies().vx[1] == 0.5);
    return (world->bodies().vx[0] - 0.5) / 0.1;
  };
  CHECK(after_step("force_factor_coherence: 2") ==
        near(2 * -0.15 * (1 + std::tanh(0.15 - 0.5)) / 2));
  CHECK(after_step("force_factor_group_repulsion: 1") == near(0.3));
  CHECK(after_step("force_factor_group_repulsion: 1, group_repulsion_threshold: 0.29") == 0);
  CHECK(after_step("force_factor_gaze: 3") == near(-3 * (pi / 2) * 0.5));
  CHECK_THAT(error_of("robot: {number: 2, kinematics: omni,\n  group_behavior: {name: sfm, "
                      "social_groups: [[0, 2]]}}"),
             has("w.yaml:2:") && has("no member 2"));
  CHECK_THAT(error_of("robot: {number: 2, kinematics: omni, group_behavior: {name: sfm, "
                      "social_groups: [[0, 1], [1]]}}"),
             has("listed twice"));
}

}  // namespace
}  // namespace test
