#include "docking.hpp"

namespace paddock::battery {
namespace {

/// The greatest speed from which steps of `dt` can brake to a stop within `distance`.
double stopping_speed(double distance, double deceleration, double dt) {
  if (deceleration <= 0 || deceleration == infinity) return distance / dt;
  const double change = deceleration * dt;
  return std::min(std::sqrt(change * change + 2 * deceleration * distance) - change, distance / dt);
}

/// The greatest speed that leaves a robot the time to turn toward the charger.
double turning_speed(const World& world, Index i, const Charger& charger) {
  const Bodies& bodies = world.bodies();
  const Vec2 offset = charger.center - bodies.position(i);
  const double leftward = cross(bodies.heading(i), offset);
  const double miss = std::abs(leftward) - dock_radius(world, i, charger) / 2;
  const double rate = leftward > 0 ? bodies.vel_max[1][i] : -bodies.vel_min[1][i];
  const double acceleration = bodies.acce[1][i];
  if (miss <= 0 || rate <= 0 || acceleration <= 0) return infinity;
  const double sine = miss / length(offset);
  const double time = sine / rate + std::sqrt(sine / acceleration);
  // An arc to a point turns through twice the point's bearing.
  return length(offset) / (2 * time);
}

}  // namespace

bool has_room(const World& world, Index i, const Charger& charger, FunctionRef<bool(Index)> stays) {
  constexpr int headings = 16;
  constexpr double inside = 0.95;  // of the radius, as the rim itself doesn't count
  const Geometry& geometry = world.geometry();
  for (const double distance : {0.0, inside * dock_radius(world, i, charger)}) {
    for (int k = 0; k < headings; ++k) {
      const double heading = 2 * pi * k / headings;
      const Vec2 position = charger.center - distance * direction(heading);
      bool is_clear = true;
      geometry.overlaps(geometry.shape(i), {position.x, position.y, heading}, {.ignore = i},
                        [&](Index other) {
                          is_clear = !stays(other);
                          return is_clear;
                        });
      if (is_clear) return true;
    }
  }
  return false;
}

void slow_for_dock(const Commands& commands, Index i, const Charger& charger) {
  const World& world = commands.world;
  const Bodies& bodies = world.bodies();
  const Layout& layout = *world.object(i).layout;
  if (layout.command[0] != Axis::forward) return;
  const bool slides = layout.command[1] == Axis::leftward;
  const auto limited = [&](std::size_t k) {
    return std::clamp(commands.command[k][i], bodies.vel_min[k][i], bodies.vel_max[k][i]);
  };
  const Vec2 velocity{limited(0), slides ? limited(1) : 0};
  const double deceleration = std::min(bodies.acce[0][i], bodies.acce[slides ? 1 : 0][i]);
  double allowed =
      stopping_speed(length(charger.center - bodies.position(i)), deceleration, world.clock().dt);
  if (layout.command[1] == Axis::turn_rate)
    allowed = std::min(allowed, turning_speed(world, i, charger));
  const double speed = length(velocity);
  if (speed <= allowed) return;
  commands.command[0][i] = allowed / speed * velocity.x;
  if (slides) commands.command[1][i] = allowed / speed * velocity.y;
}

}  // namespace paddock::battery
