#include "driving.hpp"

#include "../../kinematics/command_limits.hpp"

namespace traffic {
namespace {

/// The greatest speed for this step from which later steps can stop just at `distance`.
double landing_speed(double distance, double deceleration, double dt) {
  if (distance <= 0) return 0;
  const double change = deceleration * dt;
  if (distance <= change * dt || change <= 0) return distance / dt;
  const double steps = std::floor((std::sqrt(1 + 8 * distance / (change * dt)) - 1) / 2);
  return distance / ((steps + 1) * dt) + steps * change / 2;
}

/// The last steps are short even if it could stop at once, so that noise can't carry it far past.
double speed_to_cover(double distance, const Pace& pace, double gap, double dt) {
  constexpr double share_in_a_step = 0.6;
  const double longest_step = std::max(share_in_a_step * distance, gap / 2);
  return std::min({landing_speed(distance, pace.deceleration, dt), pace.speed, longest_step / dt});
}

/// Component k of the command, to turn by `angle` and stop there.
double turn_rate_for(const Agents& agents, std::size_t i, std::size_t k, double angle) {
  constexpr double usable_share = 0.9;  // of its acceleration
  return std::copysign(landing_speed(std::abs(angle), usable_share * agents.acce[k][i], agents.dt),
                       angle);
}

double angle_to_goal(const Agents& agents, std::size_t i, const Robot& robot) {
  return wrap_angle(robot.goal.theta - agents.theta[i]);
}

}  // namespace

Abilities measure_abilities(const planning::Base& base, double reach, double dt) {
  const Mobility mobility = planning::measure_mobility(base, reach);
  const bool wheeled = is_wheeled(base.layout);
  if (mobility.stride > 0 || (!wheeled && !mobility.slides && mobility.speed > 0))
    throw Error(
        "its robots must turn on the spot or move sideways; use the behavior 'navigate' for other "
        "robots");

  // The measurement misses its own first step, and too short a lag would carry it past its stops.
  constexpr double missed = 0.08;  // s
  const double lag = mobility.lag > 0 ? mobility.lag + missed : 0;
  // Some of its braking is kept in hand, and more if several components share the work.
  const double deceleration = (wheeled ? 0.9 : 0.7) * mobility.deceleration;
  constexpr double least = 1e-3;  // so that a robot which can't move still gets a route
  Pace pace{std::max(mobility.speed, least), std::max(deceleration, least), lag + dt / 2};
  pace.turn_time = pace.speed / pace.deceleration + 3 * lag + dt;
  if (wheeled)
    pace.turn_time += pi / 2 / std::max(mobility.turn_rate, least) + mobility.turning_time;
  pace.turns = wheeled || mobility.turning == Mobility::Turning::with_its_way ? 1 : 0;
  return {pace, lag};
}

void drive_wheeled(const Agents& agents, std::size_t i, const Robot& robot, double lag,
                   double gap) {
  const Leg& leg = robot.leg;
  constexpr double probing_turn = 0.05;  // rad
  if (leg.kind == Leg::Kind::turn)
    agents.command[1][i] = turn_rate_for(agents, i, 1, angle_to_goal(agents, i, robot));
  if (leg.kind == Leg::Kind::probe)
    agents.command[1][i] = turn_rate_for(agents, i, 1, probing_turn);
  if ((leg.kind != Leg::Kind::drive && leg.kind != Leg::Kind::face) || leg.to == leg.from) return;

  // It aims at a point on the line, a little ahead.
  const Vec2 position{agents.x[i], agents.y[i]}, heading{agents.cos[i], agents.sin[i]};
  const Vec2 along = 1 / length(leg.to - leg.from) * (leg.to - leg.from);
  const double speed_now = dot({agents.vx[i], agents.vy[i]}, heading);
  const double look_ahead = std::max(
      {2 * robot.reach, 4 * gap, speed_now * (4 * agents.dt + 2 / std::sqrt(agents.acce[1][i]))});
  const Vec2 aim = rotate({look_ahead, -cross(along, position - leg.from)}, along);
  const Vec2 bearing = unrotate(aim, heading);
  constexpr double small_angle = 1e-4;  // rad; below it, an angle is as good as its tangent
  const bool is_dead_ahead = std::abs(bearing.y) < small_angle * bearing.x;
  const double angle = is_dead_ahead ? bearing.y / bearing.x : std::atan2(bearing.y, bearing.x);
  // A robot whose speed lags would swerve if it turned before it has stopped.
  constexpr double widest_while_driving = 0.2;  // rad
  const bool must_stop = std::abs(angle) > widest_while_driving;
  if (!must_stop || length({agents.vx[i], agents.vy[i]}) * lag < gap / 8)
    agents.command[1][i] = turn_rate_for(agents, i, 1, angle);
  if (must_stop || leg.kind == Leg::Kind::face) return;

  const double left = dot(leg.to - position, along) - speed_now * lag;
  double speed = speed_to_cover(left, robot.pace, gap, agents.dt);
  if (!is_dead_ahead) {
    // It drifts off its line for as long as the turn takes, and that must stay well within the gap.
    const double turn_rate = angle > 0 ? agents.vel_max[1][i] : -agents.vel_min[1][i];
    const double turn_time = std::max({agents.dt, std::abs(angle) / turn_rate,
                                       std::sqrt(2 * std::abs(angle) / agents.acce[1][i])});
    speed = std::min(speed, gap / 8 / (std::abs(angle) * turn_time));
  }
  agents.command[0][i] = speed;
}

Vec2 sliding_velocity(const Agents& agents, std::size_t i, const Robot& robot, double lag,
                      double gap) {
  const Leg& leg = robot.leg;
  const Vec2 velocity{agents.vx[i], agents.vy[i]};
  const Vec2 rest = Vec2{agents.x[i], agents.y[i]} + lag * velocity;  // where it would coast to
  const auto closing = [&](Vec2 way) {
    const double distance = length(way);
    if (distance < gap * 1e-3) return Vec2{};
    return speed_to_cover(distance, robot.pace, gap, agents.dt) / distance * way;
  };
  if (leg.kind == Leg::Kind::probe) return closing(leg.from + Vec2{gap / 4, 0} - rest);
  if (leg.kind != Leg::Kind::drive || leg.to == leg.from) {
    // It holds its place against noise, but one that is adrift only brakes.
    const bool is_in_place = length(leg.from - rest) < gap / 8;
    return is_in_place || robot.is_intruder != 0 ? Vec2{} : closing(leg.from - rest);
  }
  const Vec2 along = 1 / length(leg.to - leg.from) * (leg.to - leg.from);
  const double left = dot(leg.to - rest, along);
  double speed = speed_to_cover(left, robot.pace, gap, agents.dt);
  // If the limits on acceleration clipped the command, they would change its direction.
  if (lag == 0)
    speed =
        std::min(speed, std::max(dot(velocity, along), 0.0) + robot.pace.deceleration * agents.dt);
  return speed * along + closing(leg.to - left * along - rest);
}

void finish_sliding(const Agents& agents, std::size_t i, const Robot& robot, const Layout& layout) {
  scale_into_limits(agents, i, layout.command_size());
  for (std::size_t k = 0; k < layout.command_size(); ++k) {
    if (layout.axis(k) == Axis::turn_rate)
      agents.command[k][i] = robot.leg.kind == Leg::Kind::turn
                                 ? turn_rate_for(agents, i, k, angle_to_goal(agents, i, robot))
                                 : 0;
  }
}

}  // namespace traffic
