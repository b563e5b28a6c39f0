// What the avoidance behaviors share before and after their choice of a velocity: the way to the
// goal, a way out of a standstill, and the command for the kinematics model.
#pragma once

#include "brakes.hpp"
#include "stall_recovery.hpp"

namespace crowd {

inline constexpr double unlimited_speed = 1e3;  // m/s, in place of no limit
/// A differential drive stands still for a velocity that is no faster than this, in m/s.
inline constexpr double least_speed = 0.02;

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
  double tolerance;  // rad of heading error for which it doesn't turn
};

/// Its user's `decide` must not be const, as this takes the whole batch at once.
class Avoidance {
 public:
  /// The safeguards, which are no part of the published methods.
  std::optional<bool> brakes, unstick;

  static constexpr std::array params{
      param<&Avoidance::brakes>("brakes",
                                "Shorten a step that would hit a moving object; by default on only "
                                "when used as another behavior's 'avoid'"),
      param<&Avoidance::unstick>("unstick",
                                 "Break out of a standstill or an orbit round the goal; by default "
                                 "on only when used as 'avoid'")};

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
  /// IR-SIM's preferred velocity: that vector, scaled on each axis by `vel_max`.
  Vec2 scaled_by_limits(const Agents& agents, std::size_t i) const;

  /// Gives `preferred`, turned aside while the agent passes what is parked or works its way out of
  /// a standstill. `free_speed` is the speed that it would make in the open. Call it once a step.
  Vec2 adjust_preferred(const Agents& agents, std::size_t i, Vec2 preferred,
                        double free_speed) const;

  /// Sets the command for a world velocity. Other models than diff and omni get theirs in `finish`.
  void command(const Agents& agents, std::size_t i, Vec2 velocity, const Turning& turning) const;
  static double turn_rate(const Agents& agents, std::size_t i, Vec2 velocity,
                          const Turning& turning);
  /// Applies the brakes; `room` is as in `Hazards`.
  void finish(const Agents& agents, std::span<const double> room) const;

  /// The rest of a step after `begin`, for a behavior that takes one agent at a time. It stops
  /// those that have crashed or lack a goal that they need. For each other one, `decide_one(i,
  /// around)` must set the command, and leave the discs within `neighbor_distance` metres in
  /// `around`. `grain` is the number of agents that are worth a thread.
  template <class DecideOne>
  void decide_each(const Agents& agents, std::size_t grain, double neighbor_distance,
                   const DecideOne& decide_one) const {
    const std::span<double> room = agents.world.scratch<double>(agents.size);
    agents.world.parallel_for(agents.size, grain, [&](std::size_t begin, std::size_t end) {
      Surroundings& around = Surroundings::of(agents, group_);
      for (std::size_t i = begin; i < end; ++i) {
        const bool lacks_goal = needs_goal_ && std::isnan(agents.goal_x[i]);
        if (lacks_goal || has_crashed(agents, i)) {
          command(agents, i, {}, {});
          room[i] = 0;
        } else {
          decide_one(i, around);
          room[i] = around.room_among_discs(i, neighbor_distance);
        }
      }
    });
    finish(agents, room);
  }

 private:
  enum BlockedSlot : std::uint8_t {
    passing_side,   // as in `bypass_parked`
    blocked_until,  // s; until then it gets out of a standstill even without `unstick`
    blocked_slots
  };

  void note_blocked(std::size_t i) const;

  int group_ = -1;
  bool needs_goal_ = false, slides_ = false, turns_in_place_ = false;
  bool is_guided_ = false;  // it is another behavior's `avoid`
  double now_ = 0;          // s
  Brakes brakes_;
  StallRecovery recovery_;
  Channel<double> planned_;  // the chosen velocity, for models that get their commands in `finish`
  Channel<double> blocked_;
  Channel<std::uint8_t> paused_;  // of all objects, if any has a `pause`; to pause is not to stall
  std::uint64_t revision_ = 0;
};

}  // namespace crowd
