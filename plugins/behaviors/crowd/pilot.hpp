// What the avoidance behaviors share before and after their choice of a velocity: the way to the
// goal, a way out of a standstill, and the command for the kinematics model.
#pragma once

#include "brakes.hpp"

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
  /// The safeguards, which are no part of the published methods.
  std::optional<bool> brakes, unstick;

  static constexpr std::array params{
      param<&Pilot::brakes>("brakes",
                            "Shorten a step that would hit what moves; by default only as another "
                            "behavior's 'avoid'"),
      param<&Pilot::unstick>("unstick",
                             "Get out of a standstill, or an orbit round the goal; by default only "
                             "as another behavior's 'avoid'")};

  /// With `needs_goal`, the behavior leaves an agent that has no goal where it is.
  void build(Setup& setup, bool needs_goal);
  /// Call it first in each step.
  void begin(const Agents& agents);

  const Parked& parked() const { return brakes_.parked(); }
  /// A crashed agent's command has no effect, so none need be worked out.
  bool has_crashed(const Agents& agents, std::size_t i) const {
    return parked().has_agent(i) &&
           agents.world.bodies().is(agents.first_index + static_cast<Index>(i), flag::stopped);
  }
  int group() const { return group_; }
  bool slides() const { return slides_; }
  bool turns_in_place() const { return turns_in_place_; }

  /// The unit vector toward the goal; zero for an agent that has none, or is there.
  static Vec2 heading_to_goal(const Agents& agents, std::size_t i);
  /// IR-SIM's wanted velocity: that vector, scaled on each axis by `vel_max`.
  Vec2 scaled_by_limits(const Agents& agents, std::size_t i) const;

  /// Gives `wanted`, turned aside while the agent passes what is parked or works its way out of a
  /// standstill. `pace` is the speed that it would make in the open. Call it once a step.
  Vec2 aim(const Agents& agents, std::size_t i, Vec2 wanted, double pace) const;

  /// Sets the command for a world velocity. Other models than diff and omni get theirs in `finish`.
  void command(const Agents& agents, std::size_t i, Vec2 velocity, const Turning& turning) const;
  static double turn_rate(const Agents& agents, std::size_t i, Vec2 velocity,
                          const Turning& turning);
  /// Applies the brakes; `room` is as in `Hazards`.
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

  enum BlockedSlot : std::uint8_t { passing_side, blocked_until, blocked_slots };

  bool is_stalled(const Agents& agents, std::size_t i, Vec2 wanted, double pace) const;
  double orbit_pace(const Agents& agents, std::size_t i) const;
  Vec2 keep_right(const Agents& agents, std::size_t i, Vec2 wanted, double pace) const;
  void note_blocked(std::size_t i) const;

  int group_ = -1;
  bool slides_ = false, turns_in_place_ = false;
  bool is_guided_ = false;
  double now_ = 0;  // s
  Brakes brakes_;
  Channel<double> stall_, planned_, blocked_;
};

}  // namespace crowd
