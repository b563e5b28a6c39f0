#include "step/state.hpp"

namespace paddock::core {

void State::resize(std::size_t count, std::size_t extra_size, std::size_t command_size) {
  constexpr std::size_t per_line = 8;  // doubles in a cache line
  extra_size_ = extra_size;
  command_size_ = command_size;
  // An odd number of cache lines between fields keeps them from evicting each other.
  const std::size_t lines = (count + per_line - 1) / per_line;
  stride_ = (lines | 1) * per_line;
  const std::size_t command_fields = static_cast<std::size_t>(CommandField::count) * command_size;
  numbers_.assign(stride_ * (fixed_fields + extra_size + command_fields), 0);
  ids.resize(count);
  flags.resize(count);
  random_keys.resize(count);
}

void State::start(const Model& model) {
  std::size_t extra_size = 0, command_size = 0;
  moving_ = 0;
  for (const Object& object : model.objects) {
    moving_ += object.blueprint->moves() ? 1U : 0U;
    extra_size = std::max(extra_size, object.blueprint->state_size - 3);
    command_size = std::max(command_size, object.blueprint->command_size);
  }
  resize(model.objects.size(), extra_size, command_size);
  waypoints.resize(size());
  collisions.clear();
  overrides.clear();
  removed = {};
  fixed_were_edited = false;
  fixed_flags_are_stale = true;
  clock = {.dt = model.settings->step_time, .seed = model.origin->seed};
  for (Index i = 0; i < size(); ++i) start(i, model.objects[i]);
}

void State::start(Index i, const Object& object) {
  const Blueprint& blueprint = *object.blueprint;
  ids[i] = object.id;
  flags[i] = blueprint.flags;
  random_keys[i] = object.random_key;
  set_pose(i, object.start);
  set_goals(i, object.goals);
  at(Field::goal_threshold, i) = blueprint.goal_threshold;
  at(Field::radius, i) = object.figure->shape().radius;
  at(Field::lowest_theta, i) = blueprint.lowest_theta;
  put_column(extra(all()), i, object.extra_start);
  put_column((*this)(CommandField::last_command, all()), i, blueprint.first_command);
  set_limits(i, blueprint.limits);
}

void State::fill_with(State& other, Index from) {
  const auto fill = [&](Table<double> to, Table<double> source) {
    for (std::size_t k = 0; k < to.count; ++k) std::ranges::fill(to[k], source[k][from]);
  };
  fill(columns(0, fixed_fields, all()), other.columns(0, fixed_fields, other.all()));
  fill(extra(all()), other.extra(other.all()));
  for (const CommandField field : {CommandField::last_command, CommandField::vel_min,
                                   CommandField::vel_max, CommandField::acce})
    fill((*this)(field, all()), other(field, other.all()));
  std::ranges::fill(random_keys, other.random_keys[from]);
  clock = other.clock;
}

void State::set_limits(Index i, const CommandLimits& limits) {
  put_column((*this)(CommandField::vel_min, all()), i, limits.vel_min);
  put_column((*this)(CommandField::vel_max, all()), i, limits.vel_max);
  put_column((*this)(CommandField::acce, all()), i, limits.acce);
}

void State::keep_overrides(const std::map<ObjectId, Override>& earlier, const Model& model) {
  for (const auto& [id, changes] : earlier) {
    const Index i = model.index_of(id);
    if (i == nobody) continue;
    Override& kept = overrides[id];
    kept.color = changes.color;
    if (!changes.limits || changes.limits->acce.size() != model.objects[i].blueprint->command_size)
      continue;
    kept.limits = changes.limits;
    set_limits(i, *changes.limits);
  }
}

void State::carry(Index i, const Blueprint& blueprint, State& old, Index from) {
  for (std::uint8_t field = 0; Field{field} < Field::goal_threshold; ++field)
    at(Field{field}, i) = old.at(Field{field}, from);
  for (std::size_t k = 0; k < std::min(blueprint.state_size - 3, old.extra_size_); ++k)
    extra(all())[k][i] = old.extra(old.all())[k][from];
  // What has just been fixed in place stands still.
  const bool halts = from < old.moving() && !blueprint.moves();
  if (halts) {
    at(Field::vx, i) = 0;
    at(Field::vy, i) = 0;
  }
  for (std::size_t k = 0; k < std::min(blueprint.command_size, old.command_size_); ++k) {
    (*this)(CommandField::last_command, all())[k][i] =
        halts ? 0 : old(CommandField::last_command, old.all())[k][from];
  }
  flags[i] |= static_cast<Flags>(old.flags[from] & changing_flags);
  waypoints[i] = std::move(old.waypoints[from]);
}

void State::set_pose(Index i, Pose pose) {
  for (const Field field : {Field::x, Field::previous_x}) at(field, i) = pose.x;
  for (const Field field : {Field::y, Field::previous_y}) at(field, i) = pose.y;
  for (const Field field : {Field::theta, Field::previous_theta}) at(field, i) = pose.theta;
  at(Field::cos, i) = std::cos(pose.theta);
  at(Field::sin, i) = std::sin(pose.theta);
}

void State::set_goals(Index i, std::span<const Pose> goals) {
  const double none = std::nan("");
  set_goal(i, goals.empty() ? Pose{none, none, none} : goals.front());
  waypoints[i].assign(goals.rbegin(), goals.rend() - (goals.empty() ? 0 : 1));
}

void State::assign_goals(Index i, std::span<const Pose> goals) {
  // With the same last goal, this is a detour, as to a charger, and no new trip.
  const bool is_detour = !goals.empty() && goals.back().position() == last_goal(i);
  set_goals(i, goals);
  flags[i] &= static_cast<Flags>(~flag::arrived);
  if (!is_detour) flags[i] &= static_cast<Flags>(~trip_end_flags);
  if (i < moving_) return;
  fixed_flags_are_stale = true;
  fixed_were_edited = true;
}

void State::set_goal(Index i, Pose goal) {
  at(Field::goal_x, i) = goal.x;
  at(Field::goal_y, i) = goal.y;
  at(Field::goal_theta, i) = goal.theta;
}

Vec2 State::last_goal(Index i) {
  if (!waypoints[i].empty()) return waypoints[i].front().position();
  return {at(Field::goal_x, i), at(Field::goal_y, i)};
}

Bodies State::bodies() {
  const auto of = [&](Field field) { return (*this)(field, all()); };
  return {size(),
          moving_,
          ids,
          flags,
          of(Field::x),
          of(Field::y),
          of(Field::theta),
          of(Field::cos),
          of(Field::sin),
          of(Field::vx),
          of(Field::vy),
          of(Field::radius),
          of(Field::goal_x),
          of(Field::goal_y),
          of(Field::goal_theta),
          extra(all()),
          (*this)(CommandField::last_command, all()),
          (*this)(CommandField::vel_min, all()),
          (*this)(CommandField::vel_max, all()),
          (*this)(CommandField::acce, all()),
          of(Field::goal_threshold),
          random_keys};
}

}  // namespace paddock::core
