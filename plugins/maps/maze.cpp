#include "floor_plan.hpp"

namespace {

using namespace paddock;

struct Maze {
  double corridor = 1, loops = 0;
  PlanKeys keys;

  static constexpr std::array params{
      param<&Maze::corridor>("corridor", "Minimum width of a corridor").in("m").above(0),
      param<&Maze::loops>("loops",
                          "Fraction of the maze's inner walls that are removed to make loops")
          .between(0, 1),
      include<&Maze::keys>()};

  void generate(MapCanvas& canvas) const {
    if (corridor < 2 * keys.resolution)
      throw Error("a corridor must be at least two cells wide", "corridor");
    FloorPlan plan(canvas, keys);
    const Vec2 wall{plan.wall, plan.wall}, inside = plan.size - wall;
    const double across = std::floor(inside.x / (corridor + plan.wall)),
                 up = std::floor(inside.y / (corridor + plan.wall));
    if (across < 1 || up < 1) throw Error("the world is too small for one corridor", "corridor");
    const auto columns = static_cast<std::size_t>(across);
    const std::size_t rooms = columns * static_cast<std::size_t>(up);
    const auto corner = [&](std::size_t room, double more) {
      const std::size_t row = room / columns;
      return Vec2{(static_cast<double>(room % columns) + more) * inside.x / across,
                  (static_cast<double>(row) + more) * inside.y / up};
    };
    const auto join = [&](std::size_t a, std::size_t b) {
      plan.paint({corner(std::min(a, b), 0) + wall, corner(std::max(a, b), 1)}, false);
    };

    // A depth-first walk, which gives long corridors and exactly one way between any two places.
    plan.paint({{}, plan.size}, true);
    join(0, 0);
    std::vector<bool> reached(rooms);
    reached[0] = true;
    std::vector<std::size_t> trail{0}, open;
    while (!trail.empty()) {
      const std::size_t room = trail.back();
      // A neighbour beyond the edge gets a number that no room has.
      const std::size_t left = room % columns > 0 ? room - 1 : rooms;
      const std::size_t right = (room + 1) % columns > 0 ? room + 1 : rooms;
      const std::size_t below = room >= columns ? room - columns : rooms;
      open.clear();
      for (const std::size_t next : {left, right, below, room + columns}) {
        if (next < rooms && !reached[next]) open.push_back(next);
      }
      if (open.empty()) {
        trail.pop_back();
        continue;
      }
      const std::size_t next = open[plan.random_below(open.size())];
      join(room, next);
      reached[next] = true;
      trail.push_back(next);
    }
    for (std::size_t room = 0; room < rooms; ++room) {
      if ((room + 1) % columns > 0 && plan.random.uniform() < loops) join(room, room + 1);
      if (room + columns < rooms && plan.random.uniform() < loops) join(room, room + columns);
    }
  }
};

}  // namespace

PADDOCK_EXPORT(map<Maze>("maze", "A maze in which every place can be reached"))
