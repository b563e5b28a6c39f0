// Reynolds's three rules, on nothing but what the others say of themselves by radio.
#include <paddock/radio.hpp>

#include "cruise.hpp"

namespace steering {
namespace {

struct Flock {
  Cruise cruise;
  double spacing = 1, separation = 4, alignment = 1.5, cohesion = 0.3, goal_gain = 0,
         wall_distance = 2;
  Service<Radio> radio;

  static constexpr std::array params{
      include<&Flock::cruise>(),
      param<&Flock::spacing>("spacing", "Gap that it keeps to the others").in("m").above(0),
      param<&Flock::separation>("separation", "Weight of keeping that gap").at_least(0),
      param<&Flock::alignment>("alignment", "Weight of going the others' way").at_least(0),
      param<&Flock::cohesion>("cohesion", "Weight of heading for their middle").at_least(0),
      param<&Flock::goal_gain>("goal_gain", "Weight of heading for its goal").at_least(0),
      param<&Flock::wall_distance>("wall_distance",
                                   "It turns from walls and the world's edge within this")
          .in("m")
          .above(0)};

  void build(Setup& setup) {
    cruise.build(setup);
    radio = setup.service<Radio>();
  }

  void reset(World&) const {
    if (radio->capacity() < 4) throw Error("it needs a radio whose 'size' is 4 or more", "name");
  }

  Vec2 push_of_walls(const Agents& agents, std::size_t i) const {
    const Vec2 at{agents.x[i], agents.y[i]};
    const auto strength = [&](double distance) {
      return std::max(wall_distance / std::max(distance - agents.radius[i], 0.01) - 1, 0.0);
    };
    const Box box = agents.world.extent();
    Vec2 nearest;
    const Filter filter{.skip = static_cast<Flags>(flag::unobstructed | agents.ignored_roles)};
    agents.world.geometry().walls(
        at, wall_distance + agents.radius[i], filter, [&](const Wall& wall) {
          const Vec2 away = at - wall.nearest_to(at);
          if (const double own = strength(length(away) - wall.radius); own > length(nearest))
            nearest = own * unit(away);
        });
    return nearest + Vec2{strength(at.x - box.low.x) - strength(box.high.x - at.x),
                          strength(at.y - box.low.y) - strength(box.high.y - at.y)};
  }

  void decide(const Agents& agents) const {
    cruise.drive(agents, [&](std::size_t i) {
      const Index self = agents.first_index + static_cast<Index>(i);
      const Vec2 at{agents.x[i], agents.y[i]}, own{agents.vx[i], agents.vy[i]};
      radio->send(self, std::array{at.x, at.y, own.x, own.y});
      if (agents.world.bodies().is(self, flag::stopped)) return Vec2{};  // it can't act on them
      Vec2 apart, along, together;
      double count = 0;
      radio->receive(self, [&](const Message& message) {
        if (message.values.size() != 4) return;
        const Vec2 velocity{message.values[2], message.values[3]};
        const Vec2 way = Vec2{message.values[0], message.values[1]} + message.age * velocity - at;
        apart = apart -
                std::max(spacing / std::max(length(way) - 2 * agents.radius[i], 0.01) - 1, 0.0) *
                    unit(way);
        along = along + unit(velocity);
        together = together + way;
        ++count;
      });
      const Vec2 course = own == Vec2{} ? Vec2{agents.cos[i], agents.sin[i]} : unit(own);
      const Vec2 wish = 1 / std::max(count, 1.0) * (alignment * along + cohesion * together) +
                        goal_gain * unit(Cruise::way_to_goal(agents, i));
      const Vec2 turned = course + std::min(2 * agents.dt, 1.0) *
                                       (wish + separation * apart + 2 * push_of_walls(agents, i));
      // It slows when it is pushed from ahead.
      return cruise.top(agents, i) * std::clamp(length(turned), 0.2, 1.0) * unit(turned);
    });
  }
};

}  // namespace
}  // namespace steering

PADDOCK_EXPORT(paddock::behavior<steering::Flock>("flock",
                                                  "Flocks with the robots that it hears by radio"))
