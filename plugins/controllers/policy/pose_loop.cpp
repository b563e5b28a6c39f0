#include "pose_loop.hpp"

#include <algorithm>

namespace policy {
namespace {

using namespace paddock;

enum LoopItem : std::uint8_t { reference_x, reference_y, reference_theta, was_standing };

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
}

Command PoseLoop::correct(std::span<double> state, Pose pose, Vec2 rest, const Command& wanted,
                          double dt) const {
  // A robot that is told to stop does so, and doesn't first make up for what it lagged behind.
  const bool stands = wanted[0] == 0 && wanted[1] == 0;
  if (stands && state[was_standing] == 0) put_reference(state, rest, state[reference_theta]);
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
