#include "plan.hpp"

namespace vacuum {
namespace {

struct TileStep {
  static constexpr Layout layout{.command = {Axis::other, Axis::other}};

  static constexpr double least_command = 0.5;  // a shorter one leaves it where it is

  static void move(const Drive& drive) {
    for (std::size_t i = 0; i < drive.size; ++i) {
      const Vec2 wanted{drive.command[0][i], drive.command[1][i]}, at{drive.x[i], drive.y[i]};
      if (length(wanted) < least_command) continue;
      const Vec2 way = ways[side_toward(wanted)];
      drive.theta[i] = std::atan2(way.y, way.x);
      if (!is_clear(drive.world.geometry(), at, at + way)) continue;
      drive.x[i] += way.x;
      drive.y[i] += way.y;
    }
  }
};

}  // namespace
}  // namespace vacuum

PADDOCK_EXPORT(paddock::kinematics<vacuum::TileStep>(
    "tile_step", "Moves one metre along x or y in each step, unless a wall is in the way"))
