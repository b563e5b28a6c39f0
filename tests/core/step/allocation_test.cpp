#include <atomic>
#include <cstdlib>

#include "support/files.hpp"
#include "support/worlds.hpp"

// A sanitizer brings its own allocator.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

namespace {
std::atomic<std::size_t> allocations = 0;
}

// The engine and the plugins allocate through this too.
[[gnu::visibility("default"), gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* const memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
[[gnu::visibility("default"), gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}
[[gnu::visibility("default"), gnu::noinline]] void operator delete(void* memory,
                                                                   std::size_t) noexcept {
  std::free(memory);
}

namespace test {

TEST_CASE("a warmed-up step allocates nothing") {
  // Scans in a map are warm once each tile that they come from has its list of edges. So robots
  // that
  // scan a map stand still here, long enough for that.
  const auto [map, keys, warm_up] = GENERATE(table<bool, std::string, std::uint64_t>(
      {{false, "behavior: dash, sensors: [lidar2d, fmcw_lidar2d]", 0},
       {true, "behavior: dash", 0},
       {true, "vel_max: [0, 0], sensors: [lidar2d, fmcw_lidar2d]", 2000}}));
  CAPTURE(map, keys);
  const WorldPtr world = load(
      fmt::format(R"(
world: {{width: 60, height: 60{}}}
robot: {{number: 200, distribution: {{name: random}}, kinematics: diff, shape: {{radius: 0.2}}, fov: 1, fov_radius: 5, {}}}
obstacle: {{number: 20, distribution: {{name: random}}, shape: rectangle}})",
                  map ? ", obstacle_map: {name: perlin, resolution: 0.5, fill: 0.05}" : "", keys));
  const auto run = [&] {
    const std::size_t before = allocations;
    for (int step = 0; step < 50; ++step) {
      drive(*world, "robot_0", {1, 0});  // the test's own one allocation, for the vector
      world->step();
    }
    return allocations - before - 50;
  };
  CHECK(run() > 0);  // so the count does see the engine
  world->step(warm_up);
  world->reset();
  run();
  world->reset();
  CHECK(run() == 0);
}

TEST_CASE("a scenario whose tool follows an object allocates nothing between its stages") {
  const WorldPtr world =
      make_host()->load({.path = (source_dir / "worlds/pick_and_place.yaml").string()});
  const auto run = [&] {
    world->reset();
    world->step(105);  // the arm has begun to follow the cube
    const std::size_t before = allocations;
    world->step(25);
    return allocations - before;
  };
  run();
  CHECK(run() == 0);
}

}  // namespace test

#endif
