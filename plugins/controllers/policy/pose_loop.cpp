#include "pose_loop.hpp"

#include <algorithm>

namespace policy {
namespace {

using namespace paddock;

enum LoopItem : std::uint8_t {
  reference_x,
  reference_y,
  reference_theta,
  was_standing,
  held_x,
  held_y
};

/// m/s and rad/s. Most networks are trained up to this, so a correction doesn't ask for more.
constexpr double usual_top_speed = 1;

void put_reference(std::span<double> state, Vec2 position, double theta) {
  state[reference_x] = position.x;
  state[reference_y] = position.y;
  state[reference_theta] = theta;
}

}  // namespace

void PoseLoop::restart(std::span<double> state, Pose pose) {
  put_reference(state, pose.position(), pose.theta);
  state[was_standing] = 0;
  state[held_x] = std::nan("");
}

Command PoseLoop::near_goal(std::span<double> state, Pose pose, Vec2 true_velocity, Vec2 goal,
                            bool has_arrived, const Command& wanted) const {
  const Vec2 way = goal - pose.position();
  const Vec2 velocity = rotate({wanted[0], wanted[1]}, direction(pose.theta));
  const bool stands = velocity == Vec2{};
  const bool approaches = dot(way, velocity) > 0;

  // A behavior stops at the rim of the goal, out of which a robot that sways slips again. It would
  // then turn the robot round at full speed, so the reference brings it back instead.
  constexpr double farthest_slip = 1;  // m
  const bool has_slipped =
      goal == Vec2{state[held_x], state[held_y]} && length(way) < farthest_slip;
  if (stands ? has_arrived || has_slipped : approaches && has_slipped) {
    state[held_x] = goal.x;
    state[held_y] = goal.y;
    state[was_standing] = 1;
    put_reference(state, goal, state[reference_theta]);
    return {0, 0, has_arrived || stands ? wanted[2] : 0};
  }
  state[held_x] = std::nan("");

  // Behaviors count on stopping at once, but a biped takes several steps to do so.
  if (!approaches) return wanted;
  constexpr double lag = 0.5;              // s, until it follows a new command
  constexpr double least_distance = 0.01;  // m, so that it never stops short
  const double distance_left = length(way) - lag * dot(true_velocity, way) / length(way);
  const double top_speed = std::sqrt(2 * deceleration * std::max(distance_left, least_distance));
  const double share = top_speed * length(way) / dot(way, velocity);
  if (!(share < 1)) return wanted;
  return {share * wanted[0], share * wanted[1], share * wanted[2]};
}

Command PoseLoop::correct(std::span<double> state, Pose pose, const Command& wanted,
                          double dt) const {
  // A robot that is told to stop does so, and doesn't first make up for what it lagged behind.
  const bool stands = wanted[0] == 0 && wanted[1] == 0;
  if (stands && state[was_standing] == 0)
    put_reference(state, pose.position(), state[reference_theta]);
  state[was_standing] = stands ? 1 : 0;

  const Vec2 heading = direction(pose.theta);
  Vec2 lead = Vec2{state[reference_x], state[reference_y]} - pose.position();
  if (length(lead) > leash) lead = leash / length(lead) * lead;
  const double lead_angle =
      std::clamp(wrap_angle(state[reference_theta] - pose.theta), -leash, leash);
  const Vec2 shift = dt * rotate({wanted[0], wanted[1]}, heading);
  put_reference(state, pose.position() + lead + shift, pose.theta + lead_angle + dt * wanted[2]);

  const Vec2 own_lead = unrotate(lead, heading);
  const Command error{own_lead.x, own_lead.y, lead_angle};
  Command corrected{};
  for (std::size_t k = 0; k < corrected.size(); ++k) {
    const double most = std::max(std::abs(wanted[k]), usual_top_speed);
    corrected[k] = std::clamp(wanted[k] + gain * error[k], -most, most);
  }
  return corrected;
}

}  // namespace policy
