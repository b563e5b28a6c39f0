#include "pilot.hpp"

#include <algorithm>

namespace crowd {

void Pilot::build(Setup& setup) {
  const Layout& layout = setup.layout();
  group_ = setup.group();
  slides_ = layout.command[0] == Axis::forward && layout.command[1] == Axis::leftward;
  turns_in_place_ = layout.command[0] == Axis::forward && layout.command[1] == Axis::turn_rate;
  if (!slides_ && !turns_in_place_ && !setup.can_steer()) {
    throw Error("it can't drive this kinematics model, which has no command_for hook", "name");
  }
  stall_ = setup.state<double>("stall", slots);
  if (!slides_ && !turns_in_place_) planned_ = setup.state<double>("planned", 2);
}

Vec2 Pilot::heading_to_goal(const Agents& agents, std::size_t i) {
  const Vec2 way{agents.goal_x[i] - agents.x[i], agents.goal_y[i] - agents.y[i]};
  const double distance = length(way);
  return distance >= agents.goal_threshold[i] && distance > 0
             ? Vec2{way.x / distance, way.y / distance}
             : Vec2{};
}

Vec2 Pilot::scaled_by_limits(const Agents& agents, std::size_t i) const {
  constexpr double fastest = 1e3;  // m/s, in place of no limit
  const Vec2 way = heading_to_goal(agents, i);
  const double second = agents.vel_max[slides_ || turns_in_place_ ? 1 : 0][i];
  return {std::min(agents.vel_max[0][i], fastest) * way.x, std::min(second, fastest) * way.y};
}

// There are two signs. One is quick: the agent is held back, and exactly in line with its goal,
// which only symmetry brings about. The other is that it has got nowhere for seconds.
bool Pilot::is_stalled(const Agents& agents, std::size_t i, Vec2 wanted, double pace) const {
  const std::span<double> own = stall_[i];
  const Vec2 position{agents.x[i], agents.y[i]}, velocity{agents.vx[i], agents.vy[i]};
  const double ahead = dot(velocity, wanted), aside = cross(velocity, wanted);
  const bool held = std::abs(aside) < 1e-4 * pace && ahead < 0.3 * pace &&
                    ahead < own[last_speed] + 0.05 * pace * agents.dt;
  own[last_speed] = ahead;
  own[head_on] = held ? own[head_on] + agents.dt : 0;
  const bool is_turning = turns_in_place_ && std::abs(agents.velocity[1][i]) > 0.05;
  if (is_turning) own[head_on] = 0;

  constexpr double patience = 4;  // s
  const Vec2 moved = position - Vec2{own[anchor_x], own[anchor_y]};
  if (const double far = 0.1 * pace * patience; own[waited] == 0 || dot(moved, moved) > far * far) {
    own[anchor_x] = position.x;
    own[anchor_y] = position.y;
    own[waited] = 0;
  }
  own[waited] += agents.dt;
  return own[head_on] > 1 || own[waited] > patience;
}

Vec2 Pilot::aim(const Agents& agents, std::size_t i, Vec2 wanted, double pace) const {
  const std::span<double> own = stall_[i];
  if (wanted == Vec2{} || !(pace > 0)) {
    std::ranges::fill(own, 0.0);
    return wanted;
  }
  // A step that is longer than the goal is wide might jump over it for ever.
  if (const double step = pace * agents.dt; step > 2.001 * agents.goal_threshold[i]) {
    const double distance =
        length({agents.goal_x[i] - agents.x[i], agents.goal_y[i] - agents.y[i]});
    if (distance < step) return distance / (agents.dt * length(wanted)) * wanted;
  }
  const Vec2 way = 1 / length(wanted) * wanted;
  if (!is_stalled(agents, i, way, pace) && own[detour] == 0) return wanted;

  // Everyone keeps to the right, more so while that doesn't help, and less so once it does.
  constexpr double rate = 0.6, widest = 1.9;  // rad/s and rad
  const Vec2 velocity{agents.vx[i], agents.vy[i]};
  const bool moves = dot(velocity, unrotate(way, direction(own[detour]))) > 0.3 * pace;
  own[detour] = std::clamp(own[detour] + (moves ? -rate : rate) * agents.dt, 0.0, widest);
  if (own[detour] == 0) own[waited] = 0;
  return unrotate(wanted, direction(own[detour]));
}

double Pilot::turn_rate(const Agents& agents, std::size_t i, Vec2 velocity,
                        const Turning& turning) {
  const double error = wrap_angle(agents.theta[i] - std::atan2(velocity.y, velocity.x));
  return std::abs(error) < turning.tolerance
             ? 0
             : std::max(std::min(-error / turning.time, turning.top_rate), -turning.top_rate);
}

void Pilot::command(const Agents& agents, std::size_t i, Vec2 velocity,
                    const Turning& turning) const {
  const Vec2 own = unrotate(velocity, {agents.cos[i], agents.sin[i]});
  if (slides_) {
    agents.command[0][i] = own.x;
    agents.command[1][i] = own.y;
  } else if (!turns_in_place_) {
    planned_[i][0] = velocity.x;
    planned_[i][1] = velocity.y;
  } else if (length(velocity) > 0.02) {
    agents.command[0][i] = std::max(own.x, 0.0);
    agents.command[1][i] = turn_rate(agents, i, velocity, turning);
  }
}

void Pilot::brake(const Agents& agents, std::size_t i, std::span<const Wall> walls) const {
  if (walls.empty() || (!slides_ && !turns_in_place_)) return;
  constexpr double margin = 0.01;  // m
  const auto limited = [&](std::size_t k) {
    return std::clamp(agents.command[k][i], agents.vel_min[k][i], agents.vel_max[k][i]);
  };
  const Vec2 heading{agents.cos[i], agents.sin[i]},
      before = rotate({limited(0), slides_ ? limited(1) : 0}, heading);
  Vec2 velocity = before;
  // What can slide first gives up just its speed toward a wall; then all slow down.
  for (const bool sliding : {true, false}) {
    for (const Wall& wall : walls) {
      const Vec2 point = wall.nearest_to({});
      const double distance = length(point),
                   room = std::max(distance - wall.radius - agents.radius[i] - margin, 0.0) /
                          agents.dt;
      const double closing = distance > 0 ? dot(velocity, point) / distance : 0;
      if (closing <= room + 1e-12) continue;
      if (!sliding) velocity = room / closing * velocity;
      else if (slides_) velocity = velocity - (closing - room) / distance * point;
    }
  }
  if (velocity == before) return;
  agents.command[0][i] = dot(velocity, heading);
  if (slides_) agents.command[1][i] = cross(heading, velocity);
}

void Pilot::finish(const Agents& agents) const {
  if (slides_ || turns_in_place_) return;
  const std::span<double> vx = agents.world.scratch<double>(agents.size),
                          vy = agents.world.scratch<double>(agents.size);
  for (std::size_t i = 0; i < agents.size; ++i) {
    vx[i] = planned_[i][0];
    vy[i] = planned_[i][1];
  }
  agents.steer(vx, vy);
}

}  // namespace crowd
