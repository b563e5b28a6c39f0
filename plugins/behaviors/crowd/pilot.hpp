// What the avoidance behaviors share before and after their choice of a velocity: the way to the
// goal, a way out of a standstill, and the command for the kinematics model.
#pragma once

#include "surroundings.hpp"

namespace crowd {

/// The lines among a world's objects.
inline void list_lines(const World& world, std::vector<Index>& lines) {
  lines.clear();
  for (Index i = 0; i < world.bodies().size; ++i) {
    const std::span<const Part> parts = world.geometry().shape(i).parts;
    if (!parts.empty() && parts[0].form == Part::Form::polyline) lines.push_back(i);
  }
}

/// How a differential drive turns toward a velocity.
struct Turning {
  double top_rate;   // rad/s
  double time;       // s in which to be there
  double tolerance;  // rad
};

/// Its user's `decide` must not be const, as this takes the whole batch at once.
class Pilot {
 public:
  void build(Setup& setup);

  int group() const { return group_; }
  bool slides() const { return slides_; }
  bool turns_in_place() const { return turns_in_place_; }

  /// The unit vector toward the goal; zero for an agent that has none, or is there.
  static Vec2 heading_to_goal(const Agents& agents, std::size_t i);
  /// IR-SIM's wanted velocity: that vector, scaled on each axis by `vel_max`.
  Vec2 scaled_by_limits(const Agents& agents, std::size_t i) const;

  /// Gives `wanted`, or while the agent works its way out of a standstill, `wanted` turned to the
  /// right. `pace` is the speed that it would make in the open. Call it once a step.
  Vec2 aim(const Agents& agents, std::size_t i, Vec2 wanted, double pace) const;

  /// Sets the command for a world velocity. Other models than diff and omni get theirs in `finish`.
  void command(const Agents& agents, std::size_t i, Vec2 velocity, const Turning& turning) const;
  static double turn_rate(const Agents& agents, std::size_t i, Vec2 velocity,
                          const Turning& turning);
  /// With `room`, as `brake` takes it, it applies the brakes.
  void finish(const Agents& agents, std::span<const double> room) const;

 private:
  enum Slot : std::uint8_t {
    detour,
    anchor_x,
    anchor_y,
    waited,
    head_on,
    last_speed,
    orbit,
    goal_sum,
    slots
  };

  bool is_stalled(const Agents& agents, std::size_t i, Vec2 wanted, double pace) const;

  int group_ = -1;
  bool slides_ = false, turns_in_place_ = false;
  Channel<double> stall_, planned_;
};

}  // namespace crowd
