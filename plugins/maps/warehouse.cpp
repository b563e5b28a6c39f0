#include "floor_plan.hpp"

namespace {

using namespace paddock;

struct Warehouse {
  double shelf_length = 6, shelf_depth = 1, aisle = 2, missing = 0;
  PlanKeys keys;

  static constexpr std::array params{
      param<&Warehouse::shelf_length>("shelf_length", "Length of a shelf, along x")
          .in("m")
          .above(0),
      param<&Warehouse::shelf_depth>("shelf_depth", "Depth of a shelf, along y").in("m").above(0),
      param<&Warehouse::aisle>(
          "aisle", "Width of the aisles between shelves, and the minimum gap to the walls")
          .in("m")
          .above(0),
      param<&Warehouse::missing>("missing", "Fraction of the shelves that are left out")
          .between(0, 1),
      include<&Warehouse::keys>()};

  void generate(MapCanvas& canvas) const {
    if (aisle < 2 * keys.resolution)
      throw Error("an aisle must be at least two cells wide", "aisle");
    FloorPlan plan(canvas, keys);
    const Vec2 shelf{shelf_length, shelf_depth}, pitch = shelf + Vec2{aisle, aisle};
    const Vec2 count{std::floor((plan.size.x - 2 * plan.wall - aisle) / pitch.x),
                     std::floor((plan.size.y - 2 * plan.wall - aisle) / pitch.y)};
    if (count.x < 1 || count.y < 1)
      throw Error("the world is too small for a shelf with an aisle round it", "shelf_length");
    const Vec2 first =
        0.5 * (plan.size - Vec2{count.x * pitch.x - aisle, count.y * pitch.y - aisle});
    for (int row = 0; row < count.y; ++row) {
      for (int column = 0; column < count.x; ++column) {
        const Vec2 low = first + Vec2{column * pitch.x, row * pitch.y};
        if (plan.random.uniform() >= missing) plan.paint({low, low + shelf}, true);
      }
    }
  }
};

}  // namespace

PADDOCK_EXPORT(map<Warehouse>("warehouse", "Rows of shelves with aisles between them"))
