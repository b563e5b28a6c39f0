#include <bit>
#include <numeric>
#include <paddock/text.hpp>

#include "plan.hpp"

namespace vacuum {
namespace {

constexpr double greatest_seed = 0x1p53;  // up to here a double holds every whole number

struct Tiles {
  enum class Chances { weighted, equal };
  Chances chances = Chances::weighted;
  std::optional<std::array<double, pattern_count>> weights;
  std::optional<std::int64_t> seed;
  std::vector<std::string> walls;

  static constexpr std::array params{
      param<&Tiles::chances>(
          "chances", "Whether the 16 patterns of walls round a tile are weighted or equally likely")
          .one_of("weighted equal"),
      param<&Tiles::weights>("weights",
                             "Weight of each of the 16 wall patterns; by default each wall makes a "
                             "pattern a third as likely")
          .at_least(0),
      param<&Tiles::seed>("seed", "Random seed of the map; by default the run's seed")
          .between(0, greatest_seed),
      param<&Tiles::walls>("walls",
                           "Fixed walls: rows from the top, with one hex digit per tile that sums "
                           "east 1, north 2, west 4, south 8")};

  void generate(MapCanvas& canvas) const {
    Plan plan(canvas.extent());
    Random random(derive_key(seed ? static_cast<std::uint64_t>(*seed) : canvas.seed(), "tiles"));
    if (walls.empty()) {
      draw_patterns(plan, random);
      connect(plan, random);
    } else {
      read_walls(plan);
    }
    for (Tile tile = 0; tile < plan.size(); ++tile) {
      for (unsigned side = 0; side < side_count; ++side) {
        const bool is_neighbors = (side == west || side == south) && !plan.is_border(tile, side);
        if (plan.is_open(tile, side) || is_neighbors) continue;
        const Vec2 middle = plan.center_of(tile) + 0.5 * ways[side],
                   half = 0.5 * ways[left_of(side)];
        canvas.add_wall(std::array{middle - half, middle + half});
      }
    }
  }

  double weight_of(unsigned pattern) const {
    constexpr double rarity_of_a_wall = 3;
    if (chances == Chances::equal) return 1;
    return weights ? (*weights)[pattern] : std::pow(rarity_of_a_wall, -std::popcount(pattern));
  }

  /// Only every other tile draws, so that each wall is drawn once.
  void draw_patterns(Plan& plan, Random& random) const {
    std::array<double, pattern_count> sums{};
    for (unsigned pattern = 0; pattern < pattern_count; ++pattern)
      sums[pattern] = weight_of(pattern);
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    if (sums.back() == 0) throw Error("at least one weight must be above 0", "weights");
    for (Tile tile = 0; tile < plan.size(); ++tile) {
      if ((tile % plan.columns + tile / plan.columns) % 2 != 0) continue;
      const auto pattern =
          std::ranges::upper_bound(sums, random.uniform(0, sums.back())) - sums.begin();
      plan.set_pattern(tile, static_cast<unsigned>(pattern));
    }
  }

  /// Kruskal's method takes away the fewest walls that will do.
  static void connect(Plan& plan, Random& random) {
    std::vector<Tile> parent(plan.size());
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](Tile tile) {
      while (parent[tile] != tile) {
        parent[tile] = parent[parent[tile]];
        tile = parent[tile];
      }
      return tile;
    };
    // The open edges come first, and then the walls in a random order.
    std::vector<std::tuple<std::uint64_t, Tile, unsigned>> edges;
    for (Tile tile = 0; tile < plan.size(); ++tile) {
      for (const unsigned side : {east, north}) {
        if (plan.is_border(tile, side)) continue;
        const std::uint64_t rank = plan.is_open(tile, side) ? 0 : random.bits() | 1;
        edges.emplace_back(rank, tile, side);
      }
    }
    std::ranges::sort(edges);
    for (const auto& [rank, tile, side] : edges) {
      const Tile a = root(tile), b = root(plan.beside(tile, side));
      if (a != b) plan.set_wall(tile, side, false);
      parent[a] = b;
    }
  }

  void read_walls(Plan& plan) const {
    if (walls.size() != plan.rows)
      throw Error("'walls' needs a row for each metre of height", "walls");
    for (Tile tile = 0; tile < plan.size(); ++tile) {
      const std::size_t line = plan.rows - 1 - tile / plan.columns;
      const std::size_t pattern = walls[line].size() == plan.columns
                                      ? pattern_digits.find(lower(walls[line][tile % plan.columns]))
                                      : std::string_view::npos;
      if (pattern == std::string_view::npos)
        throw Error("a row needs a hex digit for each metre of width",
                    "walls." + std::to_string(line));
      plan.set_pattern(tile, plan.patterns[tile] | static_cast<unsigned>(pattern));
    }
    if (!is_connected(plan)) throw Error("these walls shut some tiles off", "walls");
  }
};

}  // namespace
}  // namespace vacuum

PADDOCK_EXPORT(paddock::map<vacuum::Tiles>(
    "tiles", "A grid of 1 m tiles with walls between them, in which every tile can be reached"))
