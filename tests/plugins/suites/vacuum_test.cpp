#include <map>
#include <paddock/status.hpp>
#include <set>

#include "support/json.hpp"
#include "support/navigation.hpp"

namespace test {
namespace {

using Cell = std::pair<int, int>;

std::string room(int size, const std::string& behavior, const std::string& keys = "",
                 const std::string& map = "{name: tiles}") {
  return fmt::format(
      "world: {{width: {0}, height: {0}, obstacle_map: {1}}}\n"
      "robot: {{name: v, kinematics: tile_step, shape: {{radius: 0.3}}, state: [0.5, 0.5, 0], "
      "goal: [], behavior: {2}}}\n"
      "plugins: [{{name: vacuum, {3}}}]",
      size, map, behavior, keys);
}

Vec2 center_of(Cell cell) { return {cell.first + 0.5, cell.second + 0.5}; }
Cell cell_of(const World& world) {
  return {static_cast<int>(pose_of(world, "v").x), static_cast<int>(pose_of(world, "v").y)};
}

/// The neighbours that the robot's body fits between.
std::vector<Cell> exits(const World& world, Cell cell) {
  std::vector<Cell> open;
  for (const auto& [dx, dy] : {Cell{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
    const Vec2 door = center_of(cell) + Vec2{dx / 2.0, dy / 2.0};
    if (world.geometry().is_free(world.geometry().shape(0), {door.x, door.y}, {.ignore = 0}))
      open.emplace_back(cell.first + dx, cell.second + dy);
  }
  return open;
}

std::set<Cell> piles(const World& world) {
  const ChannelData& trash = *world.channel("trash");
  const auto columns = static_cast<std::size_t>(world.extent().high.x);
  std::set<Cell> cells;
  for (std::size_t k = 0; k < trash.width; ++k) {
    if (static_cast<const std::uint8_t*>(trash.data)[k] != 0)
      cells.emplace(k % columns, k / columns);
  }
  return cells;
}

/// Breadth first over every place and set of piles taken. Without piles, it counts the places.
std::size_t brute_force(const World& world, const std::set<Cell>& wanted) {
  std::map<Cell, std::vector<Cell>> doors;
  std::map<Cell, unsigned> bits;
  for (const Cell& pile : wanted) bits.emplace(pile, 1U << bits.size());
  using State = std::pair<Cell, unsigned>;
  std::set<State> seen{{cell_of(world), 0}};
  std::vector<State> front(seen.begin(), seen.end());
  for (std::size_t moves = 1; !front.empty() && seen.size() < 5'000'000; ++moves) {
    std::vector<State> last_front;
    last_front.swap(front);
    for (const auto& [cell, taken] : last_front) {
      if (!doors.contains(cell)) doors[cell] = exits(world, cell);
      for (const Cell& next : doors[cell]) {
        const State state{next, taken | bits[next]};
        if (!wanted.empty() && state.second + 1 == 1U << wanted.size()) return moves;
        if (seen.contains(state)) continue;
        seen.insert(state);
        front.push_back(state);
      }
    }
  }
  return seen.size();
}

void finish(Simulation& world, int limit = 100'000) {
  for (int step = 0; step < limit && !world.done(); ++step) world.step();
  REQUIRE(world.done());
}

void press(Simulation& world, std::string_view button) {
  world.apply_input({InputEvent::Kind::button, button});
}

TEST_CASE("every tile can be reached and none outside, and weighted chances give fewer walls") {
  std::map<std::string, std::size_t> doors;
  for (const std::string chances : {"equal", "weighted"}) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      const auto world =
          load(room(10, "bump", "", "{name: tiles, chances: " + chances + "}"), {.seed = seed});
      CHECK(brute_force(*world, {}) == 100);
      CHECK(piles(*world).size() == 10);
      for (int k = 0; k < 100; ++k) doors[chances] += exits(*world, {k % 10, k / 10}).size();
    }
  }
  // A wall has the chance 1/2 or 1/4, and a few go to join the room up.
  CHECK(static_cast<double>(doors["equal"]) / (20 * 360) == near(0.55, 0.05));
  CHECK(static_cast<double>(doors["weighted"]) / (20 * 360) == near(0.75, 0.03));
}

TEST_CASE("the tour is as short as brute force finds, and full drives it") {
  for (const auto& [size, share] :
       {std::pair(8, 0.05), {8, 0.1}, {7, 0.15}, {6, 0.3}, {4, 0.9375}}) {
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
      const auto world = load(room(size, "full", fmt::format("trash: {}", share)), {.seed = seed});
      const auto shortest = static_cast<double>(brute_force(*world, piles(*world)));
      finish(*world);
      CHECK(metric_of(*world, "tour_length") == shortest);
      CHECK(metric_of(*world, "moves") == shortest);
      CHECK(world->robot_counts().collided == 0);
    }
  }
}

TEST_CASE("local search comes near the shortest tour and the lower bound") {
  const Json small = sim_json({"vacuum", "tours", "--tiles", "13", "--rooms", "10"});
  CHECK(small["bound"].get<double>() <= small["exact"].get<double>());
  CHECK(small["exact"].get<double>() <= small["searched"].get<double>());
  CHECK(small["searched"].get<double>() <= 1.005 * small["exact"].get<double>());
  const Json large = sim_json({"vacuum", "tours", "--tiles", "40", "--rooms", "2"});
  CHECK(large["searched"].get<double>() <= 1.03 * large["bound"].get<double>());
}

TEST_CASE("a new plan is never worse than the rest of the old one") {
  const auto world = load(room(30, "full"));
  const double planned = metric_of(*world, "tour_length");
  for (int step = 0; step < 40; ++step) {
    const Vec2 pile = center_of(*piles(*world).rbegin());
    for (int k = 0; k < 2; ++k) world->apply_input({InputEvent::Kind::click, "middle", pile});
    world->step();
  }
  finish(*world);
  CHECK(static_cast<double>(world->clock().step) <= planned);
}

TEST_CASE("bump goes straight on, turns at a wall, and goes back only from a dead end") {
  const auto world = load(room(10, "bump", "", "{name: tiles, chances: equal}"));
  Cell way{1, 0};
  int turns = 0, reversals = 0;
  for (int step = 0; step < 2000; ++step) {
    const Cell from = cell_of(*world);
    const std::vector<Cell> open = exits(*world, from);
    world->step();
    const Cell to = cell_of(*world), ahead{from.first + way.first, from.second + way.second},
               behind{from.first - way.first, from.second - way.second};
    REQUIRE(std::ranges::count(open, to) == 1);
    REQUIRE((to == ahead) == (std::ranges::count(open, ahead) == 1));
    REQUIRE((to != behind || open.size() == 1));
    turns += to != ahead ? 1 : 0;
    reversals += to == behind ? 1 : 0;
    way = {to.first - from.first, to.second - from.second};
  }
  CHECK(turns > reversals);
  CHECK(reversals > 0);
}

TEST_CASE("a state that 1.0.0 wrote of an exploring vacuum goes on as it did there") {
  const fs::path folder = source_dir / "tests/plugins/suites";
  const WorldPtr world = make_host()->load({.path = (folder / "v1_explore.yaml").string()});
  world->restore(read(folder / "v1_explore.state"));
  while (!world->done() && world->clock().step < 1000) world->step();
  CHECK(world->clock().step == 72);
}

TEST_CASE("explore always finishes, and beats bump and vision") {
  const Json modes = sim_json({"vacuum", "compare", "--rooms", "20"});
  for (const char* mode : {"explore 0", "explore 4", "full"}) CHECK(modes[mode]["finished"] == 1);
  for (const char* mode : {"bump", "vision 2", "vision 4"})
    CHECK(modes["explore 4"]["moves"].get<double>() < modes[mode]["moves"].get<double>());
  CHECK(modes["vision 2"]["moves"].get<double>() < modes["bump"]["moves"].get<double>());
  CHECK(modes["full"]["over_tour"] == 1);
}

TEST_CASE("failure mode leaves trash on a tenth of the tiles left, and the example gets clean") {
  const auto world = load(room(10, "bump", "failures: true"));
  std::ptrdiff_t drops = 0;
  for (int step = 0; step < 10'000; ++step) {
    world->step();
    drops += std::ranges::count(world->events(), "trash_dropped", &Event::kind);
  }
  CHECK(static_cast<double>(drops) == near(1000, 100));
  for (const char* failures : {"true", "false"}) {
    const Json run = sim_json({"run", source_dir / "worlds/vacuum.yaml", "--set",
                               fmt::format("plugins=[{{name: vacuum, failures: {}}}]", failures)});
    CHECK(run["metrics"]["trash_left"] == 0);
  }
}

TEST_CASE("the vacuum's status tells when the room is clean") {
  const auto world = load(room(6, "full"));
  world->step();
  CHECK(world->service<Statuses>()->of(0).text == "driving");
  run_until_done(*world, 100);
  CHECK(world->service<Statuses>()->of(0).text == "finished cleaning");
}

TEST_CASE("keys, clicks and buttons change the room") {
  const auto world =
      load(room(3, "full", "trash: 0", "{name: tiles, walls: ['000', '000', '100']}"));
  for (const auto& [key, cell] : {std::pair("right", Cell{0, 0}), {"w", {0, 1}}, {"d", {1, 1}}}) {
    world->apply_input({InputEvent::Kind::key_down, key});
    world->step(2);
    CHECK(cell_of(*world) == cell);
  }
  CHECK(metric_of(*world, "moves") == 2);

  std::set<std::vector<Cell>> patterns;
  for (int k = 0; k < 15; ++k) {
    world->apply_input({InputEvent::Kind::click, "left", {1.5, 1.5}});
    patterns.insert(exits(*world, {1, 1}));
    CHECK(brute_force(*world, {}) == 9);
  }
  CHECK(patterns.size() == 15);
  world->apply_input({InputEvent::Kind::click, "right", {1.5, 1.5}});
  CHECK(exits(*world, {1, 1}) == std::vector<Cell>{{2, 1}});
  world->apply_input({InputEvent::Kind::click, "middle", {1.5, 1.95}});
  CHECK(exits(*world, {1, 1}).size() == 4);

  world->apply_input({InputEvent::Kind::click, "middle", {2.5, 2.5}});
  CHECK(metric_of(*world, "tour_length") == 2);
  for (const char* button : {"equal", "mode", "mode", "ai"}) press(*world, button);
  CHECK_THAT(world->keys_of(0), has("vision"));
  const auto copy = world->clone();
  finish(*world);
  finish(*copy);
  CHECK(copy->hash() == world->hash());
}

TEST_CASE("a bad room is refused at its line") {
  CHECK_THAT(error_of(room(2, "full", "", "{name: tiles, walls: ['f0', '00']}")),
             has("w.yaml:1:") && has("shut some tiles off"));
  CHECK_THAT(error_of(room(2, "full", "", "{name: tiles, walls: ['0g', '00']}")), has("hex digit"));
  CHECK_THAT(error_of(room(300, "full")), has("w.yaml:1:") && has("65535"));
  CHECK_THAT(error_of("robot: {kinematics: diff}\nplugins: [vacuum]"),
             has("w.yaml:2:") && has("tile_step"));
}

TEST_CASE("a reset keeps the room that a person has made, and x gives the robot back to the AI") {
  const auto world = load(room(10, "full"));
  const auto first_piles = piles(*world);
  const auto first_exits = exits(*world, {4, 4});
  world->apply_input({InputEvent::Kind::click, "left", {4.5, 4.5}});
  press(*world, "brush");
  world->apply_input({InputEvent::Kind::click, "left", {7.5, 7.5}});
  const auto drawn_piles = piles(*world);
  const auto drawn_exits = exits(*world, {4, 4});
  CHECK((drawn_piles != first_piles && drawn_exits != first_exits));

  for (const char* key : {"w", "x"}) world->apply_input({InputEvent::Kind::key_down, key});
  world->step(60);
  CHECK(piles(*world).size() + 1 < drawn_piles.size());
  press(*world, "reset");
  CHECK(cell_of(*world) == Cell{0, 0});
  CHECK((piles(*world) == drawn_piles && exits(*world, {4, 4}) == drawn_exits));
}

}  // namespace
}  // namespace test
