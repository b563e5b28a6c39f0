#include "floor_plan.hpp"

namespace {

using namespace paddock;

struct Rooms {
  double room = 3, door = 1;
  PlanKeys keys;

  static constexpr std::array params{
      param<&Rooms::room>("room", "Minimum side length of a room").in("m").above(0),
      param<&Rooms::door>("door", "Width of a door").in("m").above(0), include<&Rooms::keys>()};

  void generate(MapCanvas& canvas) const {
    if (door > room || door < 2 * keys.resolution)
      throw Error("a door must be at least two cells wide, and no wider than 'room'", "door");
    FloorPlan plan(canvas, keys);
    std::vector<Box> open{{{plan.wall, plan.wall}, plan.size - Vec2{plan.wall, plan.wall}}};
    while (!open.empty()) {
      const Box whole = open.back();
      open.pop_back();
      // All is worked out as if the longer side lay along x.
      const bool upright = whole.high.y - whole.low.y > whole.high.x - whole.low.x;
      const auto turned = [&](Box box) {
        return upright ? Box{{box.low.y, box.low.x}, {box.high.y, box.high.x}} : box;
      };
      const auto [low, high] = turned(whole);
      if (high.x - low.x < 2 * room + plan.wall) continue;
      const double left = plan.random.uniform(low.x + room, high.x - room - plan.wall);
      const double right = left + plan.wall;
      // A door at the wall's end can't be blocked by a later wall, which keeps `room` away from
      // there.
      const double slack = std::max(std::min(room, high.y - low.y) - door, 0.0);
      const double inset = plan.random.uniform(0, slack);
      const double gap = plan.random_below(2) == 0 ? low.y + inset : high.y - inset - door;
      plan.paint(turned({{left, low.y}, {right, std::max(gap, low.y)}}), true);
      plan.paint(turned({{left, gap + door}, {right, high.y}}), true);
      open.insert(open.end(), {turned({low, {left, high.y}}), turned({{right, low.y}, high})});
    }
  }
};

}  // namespace

PADDOCK_EXPORT(map<Rooms>("rooms", "Rooms of many sizes, joined by doors"))
