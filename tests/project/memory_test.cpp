#include <malloc.h>

#include "support/process.hpp"
#include "support/worlds.hpp"

// A sanitizer brings its own allocator, and needs terabytes of addresses.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

namespace test {
namespace {

std::string repeated(std::string_view text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST_CASE("input past each limit is refused within 1 GB") {
  const TempDir folder;
  fs::resize_file(folder.write("huge.yaml", "robot: {}"), (256 << 20) + 1);
  fs::resize_file(folder.write("huge.pgm", "P5"), (1 << 30) + 1);
  folder.write("wide.pgm", "P5 20000 20000 255\n");
  for (int k = 0; k < 300; ++k)
    folder.write(fmt::format("{}.yaml", k), fmt::format("extends: {}.yaml", k + 1));
  std::string bomb = "a0: &a0 [1, 1]\n", ring = "[";
  for (int k = 1; k < 30; ++k) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", k, k - 1);
  for (int k = 0; k <= 50'000; ++k) ring += fmt::format("[{},{}],", k, k % 2);
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"extends: huge.yaml", "256 MiB"},
           {"a: " + repeated("[", 65) + repeated("]", 65), "limit of 64"},
           {bomb, "50000000 values"},
           {"extends: 0.yaml", "256 files"},
           {"robot: [{number: 4000000}, {}]", "4000000 objects"},
           {"robot: {state: [2e8, 0]}", "100000000"},
           {"robot: {shape: {name: linestring, vertices: " + ring + "]}}", "50000"},
           {"robot: {number: 4000000, shape: {name: polygon, random_shape: true, "
            "num_vertices_range: [40, 50]}}",
            "edges"},
           {"robot: {number: 4000000, goal: [[" + repeated("[1, 1], ", 20) + "]]}", "waypoints"},
           {"robot: {state: [" + repeated("0, ", 65) + "]}", "64"},
           {"robot: {sensors: [" + repeated("fov, ", 65) + "]}", "64"},
           {"robot: {sensors: [{number: 65537}]}", "65536"},
           {"world: {obstacle_map: wide.pgm}", "cells"},
           {"world: {obstacle_map: huge.pgm}", "1024 MiB"},
           {"world: {obstacle_map: {name: perlin, resolution: 0.0005}}", "cells"},
           {"world: {fog_map: true, fog_map_resolution: 0.0005}", "cells"},
           {"robot: {number: 40000, sensors: [{number: 65536}]}", "8 GiB"},
           {"robot: {number: 4000000, sensors: [{number: 1000}]}", "8 GiB"},
           {"robot: [" + repeated("{number: 40000, sensors: [{number: 1000}]}, ", 100) + "]",
            "8 GiB"},
           {"robot: {number: 4000000}\nplugins: [{name: radio, size: 4096}]", "8 GiB"},
           {"world: {collision_mode: mujoco}\nobstacle: {number: 100000, mass: 1}",
            "5000 objects"}}) {
    CAPTURE(text.substr(0, 100));
    const Outcome outcome = run({"prlimit", "--as=1000000000", sim_path, "run",
                                 folder.write("w.yaml", text), "--threads", "1"});
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has(cause));
  }
}

TEST_CASE("a million steps with resets, spawns and removals leave memory flat") {
  const WorldPtr world = load(R"(
world: {collision_mode: contact}
robot: {kinematics: diff, behavior: {name: dash, wander: true}, sensors: [{name: lidar2d, number: 8}], plot: {show_trajectory: true}}
plugins: [radio])");
  const auto in_use_after = [&](int rounds) {
    for (int round = 1; round <= rounds; ++round) {
      const ObjectId guest =
          world->post({.kind = Request::Kind::spawn,
                       .text = fmt::format("robot: {{name: guest{0}, kinematics: omni, state: [5, "
                                           "5], sensors: [{{number: 4, range_max: {0}}}]}}",
                                           world->clock().step + 1)});
      world->step(50);
      world->post({Request::Kind::remove, guest});
      world->step(50);
      if (round % 2500 == 0 || round == 100) world->reset();
    }
    world->reset();
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  const std::size_t warm = in_use_after(2500);
  CHECK(in_use_after(7500) < warm + 20'000);
}

}  // namespace
}  // namespace test

#endif
