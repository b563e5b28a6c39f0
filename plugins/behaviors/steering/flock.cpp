// Reynolds's three rules, on nothing but what the others say of themselves by radio.
#include <paddock/radio.hpp>

#include "../../common/rows_by_place.hpp"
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

/// A robot, and the sums of what it hears.
struct Listener {
  Vec2 at;
  double radius = 0;
  bool is_stopped = false;
  Vec2 apart, along, together;
  double count = 0;
};

struct Flock {
  Cruise cruise;
  double spacing = 1, separation = 4, alignment = 1.5, cohesion = 0.3, goal_gain = 0,
         wall_distance = 2;
  Service<Radio> radio;

  static constexpr std::array params{
      include<&Flock::cruise>(),
      param<&Flock::spacing>("spacing", "Gap that the robot keeps to its neighbours")
          .in("m")
          .above(0),
      param<&Flock::separation>("separation", "Weight of keeping the gap that 'spacing' sets")
          .at_least(0),
      param<&Flock::alignment>("alignment",
                               "Weight of moving in the same direction as the neighbours")
          .at_least(0),
      param<&Flock::cohesion>("cohesion", "Weight of moving toward the centre of the neighbours")
          .at_least(0),
      param<&Flock::goal_gain>("goal_gain", "Weight of moving toward the goal").at_least(0),
      param<&Flock::wall_distance>(
          "wall_distance",
          "The robot turns away from walls and the world's edge within this distance")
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

  void listen(Index self, Listener& own) const {
    radio->receive(self, [&](const Message& message) {
      if (message.values.size() != message_size) return;
      const Vec2 position{message.values[sent_x], message.values[sent_y]};
      const Vec2 velocity{message.values[sent_vx], message.values[sent_vy]};
      const Vec2 way = position + message.age * velocity - own.at;
      own.apart = own.apart - repulsion(length(way) - 2 * own.radius, spacing) * unit(way);
      own.along = own.along + unit(velocity);
      own.together = own.together + way;
      ++own.count;
    });
  }

  /// It is not const, as it takes the whole fleet at once, to listen in an order by place.
  void decide(const Agents& agents) {
    const std::span<Listener> listeners = agents.world.scratch<Listener>(agents.size);
    for (std::size_t i = 0; i < agents.size; ++i) {
      const Index self = agents.first_index + static_cast<Index>(i);
      radio->send(self, std::array{agents.x[i], agents.y[i], agents.vx[i], agents.vy[i]});
      listeners[i] = {{agents.x[i], agents.y[i]},
                      agents.radius[i],
                      agents.world.bodies().is(self, flag::stopped)};
    }
    const std::span<const Index> order = rows_by_place(agents);
    constexpr std::size_t grain = 32, ahead = 2;  // robots
    agents.world.parallel_for(agents.size, grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) {
        const Listener& later = listeners[order[std::min(k + ahead, end - 1)]];
        __builtin_prefetch(&later.at);
        __builtin_prefetch(&later.count);
        Listener& own = listeners[order[k]];
        if (!own.is_stopped) listen(agents.first_index + order[k], own);
      }
    });
    steer(agents, listeners);
  }

  void steer(const Agents& agents, std::span<const Listener> listeners) const {
    constexpr double wall_weight = 2;          // beside the weights of the three rules
    constexpr double response_rate = 2;        // 1/s at which the forces turn its course
    constexpr double least_speed_share = 0.2;  // of the top speed, so that a flock never stops
    cruise.drive(agents, [&](std::size_t i) {
      const auto& [at, radius, is_stopped, apart, along, together, count] = listeners[i];
      if (is_stopped) return Vec2{};
      const Vec2 own{agents.vx[i], agents.vy[i]};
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
