#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

/// The free cells that a flood from the first one misses. The border must be a wall.
long count_cut_off(const Grid& grid) {
  std::vector<std::uint8_t> cells(grid.cells.begin(), grid.cells.end());
  std::vector open{static_cast<std::size_t>(std::ranges::find(cells, 0) - cells.begin())};
  while (!open.empty()) {
    const std::size_t cell = open.back();
    open.pop_back();
    if (cells.at(cell) != 0) continue;
    cells[cell] = 1;
    open.insert(open.end(), {cell - 1, cell + 1, cell - grid.columns, cell + grid.columns});
  }
  return std::ranges::count(cells, 0);
}

TEST_CASE("every free cell of a generated map can be reached, and the seed decides the map") {
  for (const char* keys : {"maze", "maze, loops: 0.2", "rooms", "rooms, room: 1.5, door: 1.5",
                           "warehouse, missing: 0.4"}) {
    std::vector<std::uint8_t> previous;
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
      CAPTURE(keys, seed);
      const WorldPtr world =
          load(fmt::format("world: {{width: 33, height: 21, obstacle_map: {{name: {}}}}}", keys),
               {.seed = seed});
      const Grid& grid = world->geometry().grid();
      const std::vector cells(grid.cells.begin(), grid.cells.end());
      CHECK(std::ranges::count(cells, 0) > std::ssize(cells) / 2);
      CHECK(count_cut_off(grid) == 0);
      CHECK(cells != previous);
      previous = cells;
    }
  }
}

TEST_CASE("sim map writes each format so that it reads back, and draws a picture") {
  const TempDir dir;
  for (const char* file : {"m.yaml", "m.map", "m.png", "other.pgm"}) {
    const Json made =
        sim_json({"map", "generate", "maze", "-o", dir / file, "--picture", dir / "picture.svg"});
    const Json read_back = sim_json({"map", "info", dir / file});
    for (const char* key : {"columns", "rows", "free", "occupied"})
      CHECK(made[key] == read_back[key]);
  }
  CHECK_THAT(read(dir / "picture.svg"), has("</svg>"));
  CHECK_THAT(sim({"map", "convert", dir / "m.pgm", "-o", dir / "m.yaml"}).err, has("overwrite"));
  CHECK(sim({"map", "generate", "maze", "-o", dir / "x.png", "--set", "corridor=50"}).status == 2);
  CHECK_FALSE(fs::exists(dir / "x.png"));
}

}  // namespace
}  // namespace test
