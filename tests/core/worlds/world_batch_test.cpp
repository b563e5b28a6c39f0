#include <paddock/object_channels.hpp>
#include <paddock/world_batch.hpp>

#include "support/files.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

constexpr std::array<std::string_view, 1> ranges_channel{"ranges"};

/// Reads another sensor's channel, and keeps a sum in one of its own.
struct Tally {
  Input<float> ranges;
  Channel<double> sum;

  void build(Setup& setup) {
    ranges = setup.input<float>("ranges");
    sum = setup.reading<double>("sum", 1);
  }
  void sense(const Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i)
      sum.of(sensors)[i][0] += ranges.of(sensors, i).back();
  }
};

/// Fails for a robot that has gone too far.
struct Fuse {
  void sense(const Sensors& sensors) const {
    if (sensors.bodies.x[sensors.carrier[0]] > 1.05) throw Error("it has blown");
  }
};

std::string arena(std::string_view robots, std::string_view rest) {
  return fmt::format(R"(
robot:
  distribution: {{name: random}}
  shape: {{radius: 0.4}}
  kinematics: {{name: diff, noise: true}}
  sensors: [{{number: 20, noise: true}}, tally, {{name: odometry, rate: 3}}]
{}
obstacle:
  - {{number: 8, distribution: {{name: random}}, shape: {{name: rectangle, length: 2, width: 1}}}}
{})",
                     robots, rest);
}

/// The same worlds, each on its own, to which a test does what it does to the batch.
struct Twins {
  Twins(Host& host, const std::string& yaml, std::size_t agent_count, int threads) {
    std::vector<const Simulation*> pointers;
    for (std::uint64_t seed = 0; seed < 3; ++seed)
      pointers.push_back(layouts.emplace_back(load(host, yaml, {.seed = seed})).get());
    layouts[1]->step(3);
    for (std::uint32_t id = 0; id < agent_count; ++id) agents.push_back(ObjectId{id});
    batch = WorldBatch::make({.layouts = pointers,
                              .count = count,
                              .agents = agents,
                              .channels = ranges_channel,
                              .threads = threads});
    for (std::size_t k = 0; k < count; ++k) alone.push_back(layouts[k % layouts.size()]->clone());
  }

  void step(Random& random, WorldMask mask) {
    std::vector<double> commands(random.bits() % 4 == 0 ? 0 : count * agents.size() * 2);
    for (double& number : commands) number = random.uniform(-0.5, 1);
    batch->step({commands, mask});
    for (std::size_t k = 0; k < count; ++k) {
      if (mask[k] == 0) continue;
      for (std::size_t a = 0; a < agents.size() && !commands.empty(); ++a)
        alone[k]->post({Request::Kind::drive, agents[a],
                        std::span(commands).subspan((k * agents.size() + a) * 2, 2)});
      alone[k]->step();
    }
  }

  void reset(Random& random, WorldMask mask) {
    std::vector<std::uint64_t> episodes(count);
    std::vector<std::uint32_t> chosen(count);
    for (std::size_t k = 0; k < count; ++k) {
      episodes[k] = random.bits();
      chosen[k] = static_cast<std::uint32_t>(random.bits() % layouts.size());
      if (mask[k] == 0) continue;
      alone[k] = layouts[chosen[k]]->clone();
      alone[k]->reset({.episode = episodes[k]});
    }
    batch->reset({mask, episodes, chosen});
  }

  void edit(Random& random, WorldMask mask) {
    const std::uint64_t kind = random.bits();
    const auto change = [&](std::size_t k, Simulation& world) {
      const ObjectId fixed = world.bodies().id.back();
      const Pose here = world.bodies().pose(world.index_of(agents[0]));
      switch ((kind + k) % 8) {
        case 0: return world.set_pose(fixed, {5, 5, 1});
        case 1: return world.set_goals(fixed, std::array{Pose{1, 2, 3}});
        case 2:
          return static_cast<void>(world.post(
              {Request::Kind::spawn, nobody, {}, "robot: {state: [2, 2, 0], kinematics: omni}"}));
        case 3:
          return world.set_limits(agents[0], std::array{-0.1, -0.1}, std::array{0.1, 0.1},
                                  std::array{1.0, 1.0});
        case 4: return world.set_pose(agents[0], {3, 4, 0});
        default: return world.set_goals(agents[0], std::array{here, here, here, Pose{1, 1, 0}});
      }
    };
    batch->edit(mask, change);
    for (std::size_t k = 0; k < count; ++k) {
      if (mask[k] == 0) continue;
      change(k, *alone[k]);
      alone[k]->refresh();
    }
  }

  void copy(Random& random, WorldMask mask) {
    const std::size_t source = random.bits() % count;
    batch->copy_from(source, mask);
    for (std::size_t k = 0; k < count; ++k) {
      if (mask[k] != 0) alone[k] = alone[source]->clone();
    }
  }

  bool rows_match(std::size_t k) const {
    const BatchArrays& arrays = batch->arrays();
    const Bodies& b = alone[k]->bodies();
    bool match = arrays.steps[k] == alone[k]->clock().step;
    for (std::size_t row = k * agents.size(); const ObjectId id : agents) {
      const Index i = alone[k]->index_of(id);
      const auto is = [&](const auto& table, const auto& values) {
        return std::ranges::equal(table[row], values);
      };
      match = match && arrays.flags[row] == b.flags[i] && arrays.goals[row][1] == b.goal_y[i] &&
              is(arrays.states, std::array{b.x[i], b.y[i], b.theta[i]}) &&
              is(arrays.velocities, std::array{b.vx[i], b.vy[i]}) &&
              is(arrays.last_commands, std::array{b.last_command[0][i], b.last_command[1][i]}) &&
              is(batch->channel<float>("ranges"), alone[k]->sensor(i, 0).values<float>("ranges"));
      ++row;
    }
    return match;
  }

  static constexpr std::size_t count = 7;
  std::vector<WorldPtr> layouts, alone;
  std::vector<ObjectId> agents;
  std::unique_ptr<WorldBatch> batch;
};

TEST_CASE("each world of a batch goes on as it would alone") {
  const auto [robots, rest, agents] = GENERATE(table<std::string, std::string, std::size_t>(
      {{"  behavior: dash", "", 1},
       {"  behavior: dash\n  number: 4", "", 4},
       {"  behavior: {name: dash, wander: true}\n  number: 4", "", 2},
       {"  behavior: orca\n  number: 4", "", 2},
       {"  behavior: navigate", "world: {collision_mode: contact}", 1}}));
  const int threads = GENERATE(1, 3);
  CAPTURE(robots, threads);
  const auto host = host_with({sensor<Tally>("tally", "")});
  Twins twins(*host, arena(robots, rest), agents, threads);
  Random random(agents + robots.size());
  for (int round = 0; round < 200; ++round) {
    CAPTURE(round);
    const std::uint64_t job = random.bits() % 16;
    std::array<std::uint8_t, Twins::count> mask{};
    for (std::uint8_t& flag : mask) flag = random.bits() % 4 < (job < 3 ? 1U : 3U) ? 1 : 0;
    if (job == 0) twins.reset(random, mask);
    else if (job == 1) twins.edit(random, mask);
    else if (job == 2) twins.copy(random, mask);
    else twins.step(random, mask);
    for (std::size_t k = 0; k < Twins::count; ++k) REQUIRE(twins.rows_match(k));
    const std::size_t k = random.bits() % Twins::count;
    const WorldPtr copy = twins.batch->clone(k);
    REQUIRE(copy->hash() == twins.alone[k]->hash());
    REQUIRE(copy->events().size() == twins.alone[k]->events().size());
    REQUIRE(std::ranges::equal(copy->collisions(), twins.alone[k]->collisions()));
  }
}

struct CountedLidar {
  static inline int built = 0;

  void build(Setup&) { ++built; }
  void sense(const Sensors&) const {}
};

struct CountedTracker : CountedLidar {
  void reset(World&) {}
};

TEST_CASE("worlds share the plugins that keep no state, and a copy builds none again") {
  const auto host =
      host_with({sensor<CountedLidar>("stateless", ""), sensor<CountedTracker>("stateful", "")});
  for (const std::string name : {"stateless", "stateful"}) {
    const WorldPtr world = load(*host, "robot: {kinematics: diff, sensors: [" + name + "]}");
    CountedLidar::built = 0;
    const auto batch =
        WorldBatch::make({.layouts = std::array<const Simulation*, 1>{world.get()}, .count = 100});
    const int built = CountedLidar::built;
    CHECK((built < 5) == (name == "stateless"));
    batch->step({});
    batch->copy_from(3);
    batch->reset({});
    CHECK(CountedLidar::built == built);
  }
}

TEST_CASE("a world that fails leaves the others of its batch whole") {
  const auto host = host_with({sensor<Fuse>("fuse", "")});
  const WorldPtr world =
      load(*host, "robot: {kinematics: omni, state: [1, 1, 0], sensors: [fuse]}");
  const auto batch = WorldBatch::make({.layouts = std::array<const Simulation*, 1>{world.get()},
                                       .count = 3,
                                       .agents = std::array{ObjectId{0}}});
  const std::array<double, 6> commands{0, 1, 1, 0, 0, 1};
  CHECK_THROWS_WITH(batch->step({commands}), has("it has blown") && has("(in world 1)"));
  CHECK_THROWS_WITH(batch->step({commands}), has("needs a reset (in world 1)"));
  CHECK(batch->arrays().states[2][1] == near(1.2, 1e-12));
  batch->reset({.mask = std::array<std::uint8_t, 3>{0, 1, 0}});
  batch->step({});
  CHECK(std::ranges::equal(batch->arrays().steps, std::array{3U, 1U, 3U}));
}

TEST_CASE("a batch refuses what doesn't suit it") {
  const WorldPtr world = load(R"(
robot:
  - {kinematics: diff, sensors: [{number: 65536}]}
  - {kinematics: diff, state: [5, 5, 0], sensors: [{number: 2}]}
obstacle: {state: [8, 8, 0]})");
  const auto make = [&](std::size_t count, const std::vector<ObjectId>& agents,
                        std::string_view channel) {
    return WorldBatch::make({.layouts = std::array<const Simulation*, 1>{world.get()},
                             .count = count,
                             .agents = agents,
                             .channels = {&channel, 1}});
  };
  constexpr ObjectId first{0}, second{1};
  CHECK_THROWS_WITH(make(0, {first}, "ranges"), has("1 to 4000000 worlds"));
  CHECK_THROWS_WITH(make(1'000'000, {first}, "ranges"), has("limit of 8 GiB"));
  CHECK_THROWS_WITH(make(1'000'000, {second}, "ranges"), has("limit of 8 GiB"));
  CHECK_THROWS_WITH(make(2, {first, first}, "ranges"), has("named twice"));
  CHECK_THROWS_WITH(make(2, {first, second}, "ranges"), has("differs in size"));
  CHECK_THROWS_WITH(make(2, {ObjectId{2}}, "ranges"), has("never moves"));
  CHECK_THROWS_WITH(make(2, {first}, "range"), has("has no channel 'range'") && has("'ranges'"));
  const auto batch = make(2, {second}, "ranges");
  CHECK_THROWS_WITH(batch->step({std::array{1.0, 0.0}}), has("a command of 2 numbers"));
  CHECK_THROWS_WITH(batch->step({std::array{1.0, 0.0, infinity, 0.0}}), has("not finite"));
  CHECK_THROWS_WITH(batch->reset({.layouts = std::array{0U, 1U}}), has("no layout 1"));
  CHECK_THROWS_WITH(batch->copy_from(2), has("no world 2"));
  CHECK_THROWS_WITH(batch->channel<double>("ranges"), has("of this type"));
}

TEST_CASE("example worlds run in a batch as they do alone") {
  const auto host = make_host();
  for (const char* name : {"first", "learning", "plaza", "pushing", "vacuum", "rover", "flock",
                           "fog", "patrol", "race", "scenario", "fleet", "explore"}) {
    CAPTURE(name);
    const WorldPtr world =
        host->load({.path = (source_dir / "worlds" / name).string() + ".yaml", .headless = true});
    const auto batch = WorldBatch::make(
        {.layouts = std::array<const Simulation*, 1>{world.get()}, .count = 3, .threads = 2});
    for (int step = 0; step < 6; ++step) {
      batch->step({.mask = std::array<std::uint8_t, 3>{1, static_cast<std::uint8_t>(step % 2), 1}});
      if (step == 3) batch->copy_from(0);
      world->step();
    }
    CHECK(batch->clone(2)->hash() == world->hash());
  }
}

}  // namespace
}  // namespace test
