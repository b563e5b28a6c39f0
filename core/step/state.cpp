#include "step/state.hpp"

namespace paddock::core {

void State::start(const Model& model) {
  const std::size_t count = model.objects.size();
  moving_ = extra_size_ = command_size_ = 0;
  for (const Object& object : model.objects) {
    moving_ += object.blueprint->moves() ? 1U : 0U;
    extra_size_ = std::max(extra_size_, object.blueprint->state_size - 3);
    command_size_ = std::max(command_size_, object.blueprint->command_size);
  }
  // An odd number of cache lines between fields keeps them from evicting each other.
  stride_ = ((count + 7) / 8 | 1) * 8;
  numbers_.assign(stride_ * (fixed_fields + extra_size_ +
                             static_cast<std::size_t>(CommandField::count) * command_size_),
                  0);
  ids.resize(count);
  flags.resize(count);
  random_keys.resize(count);
  waypoints.resize(count);
  touches.clear();
  removed = {};
  clock = {.dt = model.settings->world.step_time, .seed = model.origin->seed};
  for (Index i = 0; i < count; ++i) start(i, model.objects[i]);
}

void State::start(Index i, const Object& object) {
  const ObjectKeys& keys = object.blueprint->keys;
  ids[i] = object.id;
  flags[i] = object.blueprint->flags;
  random_keys[i] = object.random_key;
  set_pose(i, object.start);
  set_goals(i, object.goals);
  at(Field::goal_threshold, i) = keys.goal_threshold;
  at(Field::radius, i) = object.figure->shape().radius;
  at(Field::wheelbase, i) = object.wheelbase;
  at(Field::lowest_theta, i) = keys.angle_range[0];

  const auto put = [&](Table<double> table, std::span<const double> values) {
    for (std::size_t k = 0; k < values.size(); ++k) table[k][i] = values[k];
  };
  put(extra(all()), object.extra_start);
  put((*this)(CommandField::last_command, all()), keys.velocity);
  put((*this)(CommandField::vel_min, all()), keys.vel_min);
  put((*this)(CommandField::vel_max, all()), keys.vel_max);
  put((*this)(CommandField::acce, all()), keys.acce);
}

void State::carry(Index i, const Blueprint& blueprint, State& old, Index from) {
  for (std::uint8_t field = 0; Field{field} < Field::goal_threshold; ++field)
    at(Field{field}, i) = old.at(Field{field}, from);
  for (std::size_t k = 0; k < std::min(blueprint.state_size - 3, old.extra_size_); ++k)
    extra(all())[k][i] = old.extra(old.all())[k][from];
  // What has just been fixed in place stands still.
  const bool halts = from < old.moving() && !blueprint.moves();
  if (halts) at(Field::vx, i) = at(Field::vy, i) = 0;
  for (std::size_t k = 0; k < std::min(blueprint.command_size, old.command_size_); ++k) {
    (*this)(CommandField::last_command, all())[k][i] =
        halts ? 0 : old(CommandField::last_command, old.all())[k][from];
  }
  flags[i] |= static_cast<Flags>(old.flags[from] & changing_flags);
  waypoints[i] = std::move(old.waypoints[from]);
}

void State::set_pose(Index i, Pose pose) {
  at(Field::x, i) = at(Field::previous_x, i) = pose.x;
  at(Field::y, i) = at(Field::previous_y, i) = pose.y;
  at(Field::theta, i) = at(Field::previous_theta, i) = pose.theta;
  at(Field::cos, i) = std::cos(pose.theta);
  at(Field::sin, i) = std::sin(pose.theta);
}

void State::set_goals(Index i, std::span<const Pose> goals) {
  const double none = std::nan("");
  set_goal(i, goals.empty() ? Pose{none, none, none} : goals.front());
  waypoints[i].assign(goals.rbegin(), goals.rend() - (goals.empty() ? 0 : 1));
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
          of(Field::goal_threshold)};
}

}  // namespace paddock::core
