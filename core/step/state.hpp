// All of a world's changing state but the plugins' channels. Copying it copies the world.
#pragma once

#include <map>

#include "model/model.hpp"
#include "paddock/simulation.hpp"

namespace paddock::core {

inline constexpr Flags trip_end_flags = flag::finished | flag::crashed;
/// The flags that only keep the score. Nothing in a step depends on them, so no hash has them.
inline constexpr Flags scoring_flags =
    trip_end_flags | flag::trip_arrived | flag::trip_collided | flag::outside;
/// The flags that say what has happened to an object, and not what it is.
inline constexpr Flags changing_flags = flag::arrived | flag::collided | flag::stopped |
                                        flag::ever_arrived | flag::ever_collided | scoring_flags;

inline void count_robot(RobotCounts& counts, Flags flags) {
  if ((flags & flag::robot) == 0) return;
  ++counts.robots;
  counts.arrived += (flags & flag::trip_arrived) != 0 ? 1 : 0;
  counts.collided += (flags & flag::trip_collided) != 0 ? 1 : 0;
}

/// Fields with one number for each object. Those before `goal_threshold` change as it runs.
enum class Field : std::uint8_t {
  x,
  y,
  theta,
  cos,
  sin,
  vx,
  vy,
  goal_x,
  goal_y,
  goal_theta,
  previous_x,
  previous_y,
  previous_theta,  // when the step began
  goal_threshold,
  radius,
  lowest_theta,
  count
};

/// Fields with a number for each component of the command.
enum class CommandField : std::uint8_t { last_command, command, vel_min, vel_max, acce, count };

/// Writes the first components of object `i`.
inline void put_column(Table<double> table, Index i, std::span<const double> values) {
  for (std::size_t k = 0; k < values.size(); ++k) table[k][i] = values[k];
}

/// Consecutive objects.
struct Range {
  std::size_t first = 0, size = 0;
};

/// What typed requests have changed about an object. The model still has what its keys say.
struct Override {
  std::optional<CommandLimits> limits;
  std::optional<Color> color;
};

class State {
 public:
  /// Sizes the arrays for the model, and puts every object at its start.
  void start(const Model& model);
  /// Sizes the arrays, and fills them with zeros.
  void resize(std::size_t count, std::size_t extra_size, std::size_t command_size);
  /// Makes every object a copy of object `from` of `other`.
  void fill_with(State& other, Index from);
  /// Puts one object at its start.
  void start(Index i, const Object& object);
  /// Gives an object that was just started all that has happened to object `from` of `old`.
  void carry(Index i, const Blueprint& blueprint, State& old, Index from);

  std::size_t size() const { return ids.size(); }
  std::size_t moving() const { return moving_; }
  Range all() const { return {0, size()}; }
  Range movers() const { return {0, moving_}; }

  double& at(Field field, Index i) {
    return numbers_[static_cast<std::size_t>(field) * stride_ + i];
  }
  std::span<double> operator()(Field field, Range range) {
    return columns(static_cast<std::size_t>(field), 1, range)[0];
  }
  Table<double> operator()(CommandField field, Range range) {
    return columns(fixed_fields + extra_size_ + static_cast<std::size_t>(field) * command_size_,
                   command_size_, range);
  }
  Table<double> extra(Range range) { return columns(fixed_fields, extra_size_, range); }

  void set_limits(Index i, const CommandLimits& limits);
  /// Takes on those that still suit an object of the model.
  void keep_overrides(const std::map<ObjectId, Override>& earlier, const Model& model);
  void set_pose(Index i, Pose pose);
  /// The first becomes the goal, and the others wait their turn.
  void set_goals(Index i, std::span<const Pose> goals);
  /// The same in mid-run, which begins a new trip.
  void assign_goals(Index i, std::span<const Pose> goals);
  void set_goal(Index i, Pose goal);
  /// NaN if it has no goal.
  Vec2 last_goal(Index i);

  /// A view that holds until the arrays are sized again.
  Bodies bodies();

  Clock clock;
  std::uint64_t episode = 0;  // resets so far; it keeps their noise apart
  std::vector<ObjectId> ids;
  std::vector<Flags> flags;
  std::vector<std::uint64_t> random_keys;
  std::vector<std::vector<Pose>> waypoints;  // those after the goal, the next one last
  std::vector<CollisionPair> collisions;
  std::map<ObjectId, Override> overrides;
  RobotCounts removed;
  /// The flags of objects that never move are left alone in a step, unless this is set.
  bool fixed_flags_are_stale = true;
  /// Whether what never moves may have other goals or commands than the model gives it.
  bool fixed_were_edited = false;

 private:
  static constexpr auto fixed_fields = static_cast<std::size_t>(Field::count);

  Table<double> columns(std::size_t first, std::size_t count, Range range) {
    return {numbers_.data() + first * stride_ + range.first, count, range.size, stride_};
  }

  std::vector<double> numbers_;
  std::size_t stride_ = 0, moving_ = 0, extra_size_ = 0, command_size_ = 0;
};

}  // namespace paddock::core
