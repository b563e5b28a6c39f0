// Reynolds's three rules, on nothing but what the others say of themselves by radio.
#include <paddock/radio.hpp>

#include "cruise.hpp"

namespace steering {
namespace {

/// What each robot sends.
enum MessageSlot : std::uint8_t { sent_x, sent_y, sent_vx, sent_vy, message_size };

/// The strength of a push that sets in at `range`, and grows as the gap closes.
double repulsion(double gap, double range) {
  constexpr double least_gap = 0.01;  // m; keeps it finite
  return std::max(range / std::max(gap, least_gap) - 1, 0.0);
}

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
    if (radio->capacity() < message_size)
      throw Error("it needs a radio whose 'size' is 4 or more", "name");
  }

  Vec2 push_of_walls(const Agents& agents, std::size_t i) const {
    const Vec2 at{agents.x[i], agents.y[i]};
    const auto strength = [&](double distance) {
      return repulsion(distance - agents.radius[i], wall_distance);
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
    constexpr double wall_weight = 2;          // beside the weights of the three rules
    constexpr double response_rate = 2;        // 1/s at which the forces turn its course
    constexpr double least_speed_share = 0.2;  // of the top speed, so that a flock never stops
    cruise.drive(agents, [&](std::size_t i) {
      const Index self = agents.first_index + static_cast<Index>(i);
      const Vec2 at{agents.x[i], agents.y[i]}, own{agents.vx[i], agents.vy[i]};
      radio->send(self, std::array{at.x, at.y, own.x, own.y});
      if (agents.world.bodies().is(self, flag::stopped)) return Vec2{};  // it can't act on them
      Vec2 apart, along, together;
      double count = 0;
      radio->receive(self, [&](const Message& message) {
        if (message.values.size() != message_size) return;
        const Vec2 position{message.values[sent_x], message.values[sent_y]};
        const Vec2 velocity{message.values[sent_vx], message.values[sent_vy]};
        const Vec2 way = position + message.age * velocity - at;
        apart = apart - repulsion(length(way) - 2 * agents.radius[i], spacing) * unit(way);
        along = along + unit(velocity);
        together = together + way;
        ++count;
      });
      const Vec2 course = own == Vec2{} ? Vec2{agents.cos[i], agents.sin[i]} : unit(own);
      const Vec2 pull = 1 / std::max(count, 1.0) * (alignment * along + cohesion * together) +
                        goal_gain * unit(Cruise::way_to_goal(agents, i));
      const Vec2 force = pull + separation * apart + wall_weight * push_of_walls(agents, i);
      const Vec2 turned = course + std::min(response_rate * agents.dt, 1.0) * force;
      // It slows when it is pushed from ahead.
      return cruise.top_speed(agents, i) * std::clamp(length(turned), least_speed_share, 1.0) *
             unit(turned);
    });
  }
};

}  // namespace
}  // namespace steering

PADDOCK_EXPORT(paddock::behavior<steering::Flock>("flock",
                                                  "Flocks with the robots that it hears by radio"))
