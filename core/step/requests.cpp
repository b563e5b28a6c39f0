// Carrying out posted requests at a step boundary.
#include "step/goals.hpp"
#include "step/handover.hpp"
#include "step/live_world.hpp"

namespace paddock::core {

ObjectId LiveWorld::try_post(const Request& request, Faults& faults) noexcept {
  return detail::guard(faults, [&] { return queue_.post(request); });
}

void LiveWorld::try_check(const Request& request, Faults& faults) const noexcept {
  detail::guard(faults, [&] {
    const Editor::Findings findings = queue_.check(request);
    if (!batches_.is_loading) return;
    // A plugin means to post this later, so it is a part of the world as loaded.
    BatchContext& context = batches_.context;
    files_.add_inputs(findings.files);
    context.plugin_inputs.insert(findings.files.begin(), findings.files.end());
    for (const std::string& warning : findings.warnings)
      context.diagnostics.warning({context.world_path.c_str()}, "in a later change, " + warning);
  });
}

std::vector<Index> LiveWorld::carry_objects(const Model& next, Arrays& state) {
  state.start(next);
  state.clock = state_.clock;
  state.episode = state_.episode;
  state.removed = state_.removed;
  for (const Index i : model_->in_id_order) {
    if (next.index_of(state_.ids[i]) != nobody) continue;
    events_.push_back({"removal", state_.ids[i]});
    count_robot(state.removed, state_.flags[i]);
  }
  std::vector<Index> old_index(state.size());
  for (const Index i : next.in_id_order) {
    old_index[i] = model_->index_of(state.ids[i]);
    if (old_index[i] == nobody) events_.push_back({"spawn", state.ids[i]});
    else state.carry(i, *next.objects[i].blueprint, state_, old_index[i]);
  }
  for (const CollisionPair& touch : state_.touches) {
    const Index a = next.index_of(state_.ids[touch.a]), b = next.index_of(state_.ids[touch.b]);
    if (std::max(a, b) != nobody && std::min(a, b) < state.moving())
      state.touches.push_back({std::min(a, b), std::max(a, b)});
  }
  std::ranges::sort(state.touches);

  return old_index;
}

void LiveWorld::apply_edits(std::shared_ptr<const Model> next) {
  const std::shared_ptr<const Model> old = model_;
  const Handover handover(batches_, *old, *next);
  Arrays state;
  const std::vector<Index> old_index = carry_objects(*next, state);
  const std::vector<Batch*> fresh = adopt(std::move(next), std::move(state));

  BatchSet::call(fresh, &Descriptor::reset, *this, "reset");
  const std::vector<Handover::Row> blank = handover.give_rows(batches_, old_index);
  for (Batch* batch : fresh) handover.give_rest(*batch);
  BatchSet::call(batches_.all, &Descriptor::objects_changed, *this, "objects_changed");
  update_velocities();
  for (const auto& [batch, row] : blank) sense(*batch, chunk_of(*batch, row, 1));
}

void LiveWorld::apply_requests() {
  has_requests_ = queue_.any_waiting();
  if (!has_requests_) return;
  if (std::shared_ptr<const Model> next = queue_.take(requests_, bodies_); next != model_)
    apply_edits(std::move(next));

  bool moved_any = false, moved_fixed = false;
  requests_.for_each([&](const Request& request) {
    const Index i = index_of(request.object);
    if (i == nobody) return;  // a later request has removed it
    const std::span<const double> values = request.values;
    if (request.kind == Request::Kind::teleport) {
      state_.set_pose(i, {values[0], values[1], values[2]});
      events_.push_back({"teleport", request.object});
      for (std::size_t k = 3; k < std::min(values.size(), model_->objects[i].blueprint->state_size);
           ++k)
        state_.extra(state_.all())[k - 3][i] = values[k];
      state_.flags[i] &= static_cast<Flags>(~(flag::stopped | trip_end_flags));
      moved_any = true;
      moved_fixed = moved_fixed || i >= bodies_.moving;
    } else if (request.kind == Request::Kind::set_last_command) {
      for (std::size_t k = 0; k < std::min(values.size(), bodies_.last_command.count); ++k)
        state_(CommandField::last_command, state_.all())[k][i] = values[k];
      moved_any = true;
    } else if (request.kind == Request::Kind::set_goals) {
      const ScratchScope scope;
      const std::span<Pose> goals = scratch<Pose>(values.size() / 3);
      for (std::size_t k = 0; k < goals.size(); ++k)
        goals[k] = {values[3 * k], values[3 * k + 1], values[3 * k + 2]};
      // With the same last goal, this is a detour, as to a charger, and no new trip.
      const bool is_detour = !goals.empty() && goals.back().position() == state_.last_goal(i);
      state_.set_goals(i, goals);
      state_.flags[i] &= static_cast<Flags>(~flag::arrived);
      if (!is_detour) state_.flags[i] &= static_cast<Flags>(~trip_end_flags);
      fixed_flags_are_stale_ = fixed_flags_are_stale_ || i >= bodies_.moving;
    }
  });
  if (!moved_any) return;
  if (moved_fixed) make_scene(nullptr);
  else scene_->update();
  update_velocities();
}

void LiveWorld::apply_requests_early() {
  if (!queue_.any_waiting()) return;
  failed_ = true;
  if (!std::exchange(has_early_events_, true)) events_.clear();
  set_step_key(state_.clock.step + 1);
  apply_requests();
  requests_.for_each([&](const Request& request) {
    const Index i = index_of(request.object);
    if (request.kind == Request::Kind::drive && i != nobody &&
        request.values.size() == model_->objects[i].blueprint->command_size)
      queue_.post(request);
  });
  failed_ = false;
}

void LiveWorld::try_refresh(bool with_readings, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    check_usable();
    apply_requests_early();
    if (!with_readings) return;
    failed_ = true;
    // No body is on its way now.
    for (const auto& [now, before] : {std::pair(Field::x, Field::previous_x),
                                      {Field::y, Field::previous_y},
                                      {Field::theta, Field::previous_theta}})
      std::ranges::copy(state_(now, state_.movers()), state_(before, state_.movers()).begin());
    set_step_key(state_.clock.step);
    resolve();
    sense();
    update_flags(state_.size());
    failed_ = false;
  });
}

void LiveWorld::apply_commands() {
  const Table<double> command = state_(CommandField::command, state_.all());
  if (has_requests_) {
    requests_.for_each([&](const Request& request) {
      if (request.kind != Request::Kind::drive) return;
      const Index i = index_of(request.object);
      if (i == nobody || request.values.size() != model_->objects[i].blueprint->command_size)
        return;  // edited since
      for (std::size_t k = 0; k < request.values.size(); ++k) command[k][i] = request.values[k];
    });
  }
  if (keyboard_robot_ == nobody) return;
  const KeyboardKeys& keys = model_->settings->gui.keyboard;
  const std::array held{keys.key_lv, keys.key_ang, keys.key_rot};
  for (std::size_t k = 0; k < model_->objects[keyboard_robot_].blueprint->command_size; ++k) {
    command[k][keyboard_robot_] = k < held.size() ? held[k] : 0;
  }
}

}  // namespace paddock::core
