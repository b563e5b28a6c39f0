#include "step/stepper.hpp"

#include <chrono>

#include "step/goals.hpp"
#include "step/sensing.hpp"
#include "step/trips.hpp"

namespace paddock::core {

template <class EndPhase>
void Stepper::advance(const Takeover& takeover, const EndPhase& end_phase) {
  live_.is_half_changed = true;
  edits_.begin_step();
  BatchSet::call(live_.batches.with_pre_step, &Descriptor::pre_step, live_.view, "pre_step");
  end_phase();

  const bool moves_objects = live_.model->settings->moves_objects;
  live_.is_half_changed = false;  // nothing has moved if a behavior fails
  if (moves_objects) decide(takeover);
  live_.is_half_changed = true;
  end_phase();

  if (moves_objects) mover_.move();
  end_phase();

  mover_.resolve();
  end_phase();

  Clock& clock = live_.state.clock;
  ++clock.step;
  clock.time = static_cast<double>(clock.step) * clock.dt;
  read_due_sensors(live_);
  end_phase();

  finish();
  live_.is_half_changed = false;
  end_phase();
}

void Stepper::step(const Takeover& takeover) {
  advance(takeover, [] {});
}

void Stepper::step_timed(std::span<double> seconds) {
  auto phase = seconds.begin();
  auto began = std::chrono::steady_clock::now();
  advance({}, [&] {
    const auto now = std::chrono::steady_clock::now();
    *phase += std::chrono::duration<double>(now - began).count();
    ++phase;
    began = now;
  });
}

void Stepper::decide(const Takeover& takeover) {
  const BatchSet& batches = live_.batches;
  if (!live_.looping.empty()) renew_laps(live_.state, *live_.model, live_.looping);
  if (!batches.with_assign_goals.empty()) assign_goals();
  clear_commands();
  run_behaviors(takeover);
  edits_.apply_commands();
  take_over(takeover);
  if (!batches.with_update.empty())
    run_controllers(live_, batches.with_update, &Descriptor::update, "update", 0,
                    live_.state.clock.dt);
  if (batches.with_command.empty() && batches.with_limit.empty()) return;
  const Commands commands{live_.view, live_.state(CommandField::command, live_.state.movers())};
  BatchSet::call(batches.with_command, &Descriptor::command, commands, "command");
  BatchSet::call(batches.with_limit, &Descriptor::limit, commands, "limit");
}

void Stepper::assign_goals() {
  const auto set_goals = [&](Index i, std::span<const Pose> goals) {
    if (i < live_.state.size()) live_.state.assign_goals(i, goals);
  };
  BatchSet::call(live_.batches.with_assign_goals, &Descriptor::assign_goals,
                 {live_.view, set_goals}, "assign_goals");
}

/// A body that is not driven keeps its last command.
void Stepper::clear_commands() {
  for (const Batch* batch : live_.batches.kinematics) {
    const Range range{batch->members()[0], batch->members().size()};
    const Table<double> command = live_.state(CommandField::command, range),
                        last = live_.state(CommandField::last_command, range);
    for (std::size_t k = 0; k < command.count; ++k) {
      if (batch->plugin().descriptor().layout.driven) std::ranges::fill(command[k], 0.0);
      else std::ranges::copy(last[k], command[k].begin());
    }
  }
}

void Stepper::take_over(const Takeover& takeover) {
  for (std::size_t row = 0; row < takeover.objects.size(); ++row) {
    const Index i = live_.model->index_of(takeover.objects[row]);
    if (i == nobody) continue;
    const std::size_t size =
        std::min(live_.model->objects[i].blueprint->command_size, takeover.commands.length);
    put_column(live_.state(CommandField::command, live_.state.all()), i,
               takeover.commands[row].first(size));
  }
}

void Stepper::run_behaviors(const Takeover& takeover) {
  State& state = live_.state;
  for (Batch* batch : live_.batches.behaviors) {
    if (takeover.revision == live_.revision && std::ranges::count(takeover.overruled, batch) > 0)
      continue;
    const Instance& model = batch->kinematics()->plugin();
    live_.for_chunks(*batch, [&](const Chunk& chunk, Range range) {
      const auto of = [&](auto field) { return state(field, range); };
      const Agents agents{chunk,
                          static_cast<Index>(range.first),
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
                          of(Field::goal_threshold),
                          state.extra(range),
                          of(CommandField::last_command),
                          of(CommandField::vel_min),
                          of(CommandField::vel_max),
                          of(CommandField::acce),
                          of(CommandField::command),
                          batch->spec().ignored_roles,
                          model.object(),
                          model.descriptor().command_for};
      batch->plugin().call(&Descriptor::decide, agents, "decide");
    });
  }
}

void Stepper::update_flags(std::size_t count) {
  test_arrivals(live_.state, *live_.model, count, live_.events);
  follow_trips(live_.state, *live_.model, live_.robots);
}

void Stepper::finish() {
  State& state = live_.state;
  update_flags(state.fixed_flags_are_stale ? state.size() : state.moving());
  follow_extent(state, live_.extent, live_.robots, live_.events);
  state.fixed_flags_are_stale = false;
  BatchSet::call(live_.batches.with_post_step, &Descriptor::post_step, live_.view, "post_step");
}

void Stepper::begin_episode() {
  live_.key_random_streams(0);
  BatchSet::call(live_.batches.all, &Descriptor::reset, live_.view, "reset");
  mover_.update_velocities();
  read_all_sensors(live_);
}

void Stepper::refresh() {
  State& state = live_.state;
  live_.is_half_changed = true;
  // No body is on its way now.
  for (const auto& [now, before] : {std::pair(Field::x, Field::previous_x),
                                    {Field::y, Field::previous_y},
                                    {Field::theta, Field::previous_theta}})
    std::ranges::copy(state(now, state.movers()), state(before, state.movers()).begin());
  live_.key_random_streams(state.clock.step);
  mover_.resolve();
  read_all_sensors(live_);
  update_flags(state.size());
  live_.is_half_changed = false;
}

}  // namespace paddock::core
