// One step, phase by phase.
#include <chrono>

#include "step/goals.hpp"
#include "step/live_world.hpp"
#include "step/trips.hpp"

namespace paddock::core {

/// `lap()` marks the end of each of `phase_names`.
template <class Lap>
void LiveWorld::advance(const Lap& lap) {
  if (!std::exchange(has_early_events_, false)) events_.clear();
  set_step_key(state_.clock.step + 1);
  apply_requests();
  BatchSet::call(batches_.with_pre_step, &Descriptor::pre_step, *this, "pre_step");
  lap();
  const bool internal = model_->settings->world.step_mode == WorldKeys::StepMode::internal;
  failed_ = false;
  if (internal) decide();
  failed_ = true;
  lap();
  if (internal) move();
  lap();
  resolve();
  lap();
  state_.clock.time = static_cast<double>(++state_.clock.step) * state_.clock.dt;
  sense();
  lap();
  finish_step();
  lap();
}

void LiveWorld::try_step(std::uint64_t count, std::span<double> seconds, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    if (shut_down_) throw Error("error: the world has been shut down");
    check_usable();
    failed_ = true;
    for (; count > 0 && seconds.empty(); --count) advance([] {});
    for (auto last = count > 0 ? std::chrono::steady_clock::now()
                               : std::chrono::steady_clock::time_point();
         count > 0; --count) {
      std::size_t phase = 0;
      advance([&] {
        const auto now = std::chrono::steady_clock::now();
        seconds[phase++] += std::chrono::duration<double>(now - std::exchange(last, now)).count();
      });
    }
    failed_ = false;
  });
}

void LiveWorld::decide() {
  if (!renewing_.empty()) renew_goals(state_, *model_, renewing_, step_key_);
  for (const Batch* batch : batches_.kinematics) {
    const Range range{batch->members()[0], batch->members().size()};
    const Table<double> command = state_(CommandField::command, range),
                        last = state_(CommandField::last_command, range);
    for (std::size_t k = 0; k < command.count; ++k) {
      if (batch->plugin().descriptor().layout.driven) std::ranges::fill(command[k], 0.0);
      else std::ranges::copy(last[k], command[k].begin());
    }
  }

  for (Batch* batch : batches_.behaviors) {
    const Instance& model = batch->kinematics()->plugin();
    for_chunks(*batch, [&](const Chunk& chunk, Range range) {
      const auto of = [&](auto field) { return state_(field, range); };
      batch->plugin().call(&Descriptor::decide,
                           {chunk,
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
                            state_.extra(range),
                            of(CommandField::last_command),
                            of(CommandField::vel_min),
                            of(CommandField::vel_max),
                            of(CommandField::acce),
                            of(CommandField::command),
                            batch->use().ignored_roles,
                            model.object(),
                            model.descriptor().command_for},
                           "decide");
    });
  }
  if (has_requests_ || keyboard_robot_ != nobody) apply_commands();
  BatchSet::call(batches_.with_limit, &Descriptor::limit,
                 {*this, state_(CommandField::command, state_.movers())}, "limit");
}

void LiveWorld::sense(const Batch& batch, const Chunk& chunk) {
  batch.plugin().call(
      &Descriptor::sense,
      {chunk, batch.members().subspan(chunk.first_row, chunk.size), bodies_, *scene_}, "sense");
}

void LiveWorld::sense() {
  for (Batch* batch : batches_.sensors)
    for_chunks(*batch, [&](const Chunk& chunk, Range) { sense(*batch, chunk); });
}

void LiveWorld::update_flags(std::size_t count) {
  test_arrivals(state_, *model_, count, events_);
  follow_trips(state_, *model_, robots_);
}

void LiveWorld::finish_step() {
  update_flags(fixed_flags_are_stale_ ? state_.size() : state_.moving());
  follow_extent(state_, extent(), robots_, events_);
  fixed_flags_are_stale_ = false;
  BatchSet::call(batches_.with_post_step, &Descriptor::post_step, *this, "post_step");
  if (!batches_.renderers.empty() || !studio_.history.is_idle()) show_change();
  files_.note_step();
}

}  // namespace paddock::core
