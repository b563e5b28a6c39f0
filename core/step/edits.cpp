#include "step/edits.hpp"

#include "step/channel_transfer.hpp"
#include "step/sensing.hpp"

namespace paddock::core {

ObjectId Edits::post(const Request& request, Faults& faults) noexcept {
  return detail::guard(faults, [&] { return live_.queue.post(request); });
}

void Edits::check(const Request& request, Faults& faults) const noexcept {
  detail::guard(faults, [&] {
    const Editor::Findings findings = live_.queue.check(request);
    if (!live_.batches.is_loading) return;
    // A plugin means to post this later, so it is a part of the world as loaded.
    BatchContext& context = live_.batches.context;
    live_.files.add_inputs(findings.files);
    context.plugin_inputs.insert(findings.files.begin(), findings.files.end());
    for (const std::string& warning : findings.warnings)
      context.diagnostics.warning({context.origin->path().c_str()},
                                  "in a later change, " + warning);
  });
}

std::vector<Index> Edits::carry_objects(const Model& next, State& state) {
  state.start(next);
  state.clock = live_.state.clock;
  state.episode = live_.state.episode;
  state.removed = live_.state.removed;
  state.keep_overrides(live_.state.overrides, next);
  for (const Index i : live_.model->in_id_order) {
    if (next.index_of(live_.state.ids[i]) != nobody) continue;
    live_.events.push_back({"removal", live_.state.ids[i]});
    count_robot(state.removed, live_.state.flags[i]);
  }
  std::vector<Index> old_index(state.size());
  for (const Index i : next.in_id_order) {
    old_index[i] = live_.model->index_of(state.ids[i]);
    if (old_index[i] == nobody) live_.events.push_back({"spawn", state.ids[i]});
    else state.carry(i, *next.objects[i].blueprint, live_.state, old_index[i]);
  }
  for (const CollisionPair& pair : live_.state.collisions) {
    const Index a = next.index_of(live_.state.ids[pair.a]),
                b = next.index_of(live_.state.ids[pair.b]);
    if (std::max(a, b) != nobody && std::min(a, b) < state.moving())
      state.collisions.push_back({std::min(a, b), std::max(a, b)});
  }
  std::ranges::sort(state.collisions);

  return old_index;
}

void Edits::switch_model(std::shared_ptr<const Model> next) {
  const std::shared_ptr<const Model> old = live_.model;
  const ChannelTransfer transfer(live_.batches, *old, *next);
  State state;
  const std::vector<Index> old_index = carry_objects(*next, state);
  const std::vector<Batch*> fresh = live_.adopt(std::move(next), std::move(state));

  BatchSet::call(fresh, &Descriptor::reset, live_.view, "reset");
  const std::vector<ChannelTransfer::Row> blank = transfer.give_rows(live_.batches, old_index);
  for (Batch* batch : fresh) transfer.give_rest(*batch);
  BatchSet::call(live_.batches.all, &Descriptor::objects_changed, live_.view, "objects_changed");
  mover_.update_velocities();
  for (const auto& [batch, row] : blank) read_sensor(live_, *batch, live_.chunk_of(*batch, row, 1));
}

void Edits::apply_waiting() {
  std::shared_ptr<const Model> next = live_.queue.take(requests_, live_.bodies);
  if (next != live_.model) switch_model(std::move(next));

  State& state = live_.state;
  bool moved_any = false, moved_fixed = false;
  requests_.for_each([&](const Request& request) {
    const Index i = live_.model->index_of(request.object);
    if (i == nobody) return;  // a later request has removed it
    const std::span<const double> values = request.values;
    switch (request.kind) {
      case Request::Kind::teleport:
        teleport(i, values);
        moved_any = true;
        moved_fixed = moved_fixed || i >= state.moving();
        break;
      case Request::Kind::set_last_command:
        state.fixed_were_edited = state.fixed_were_edited || i >= state.moving();
        put_column(state(CommandField::last_command, state.all()), i,
                   values.first(std::min(values.size(), live_.bodies.last_command.count)));
        moved_any = true;
        break;
      case Request::Kind::set_goals: set_goals(i, values); break;
      case Request::Kind::set_limits: set_limits(i, values); break;
      case Request::Kind::set_color:
        state.overrides[request.object].color =
            Color{static_cast<float>(values[0]), static_cast<float>(values[1]),
                  static_cast<float>(values[2]), static_cast<float>(values[3])};
        break;
      case Request::Kind::write: write_target(i, request); break;
      case Request::Kind::set: drop_overrides(i, request.text); break;
      default: break;
    }
  });
  if (!moved_any) return;
  if (moved_fixed) live_.make_scene(nullptr);
  else live_.scene->update();
  mover_.update_velocities();
}

void Edits::teleport(Index i, std::span<const double> values) {
  State& state = live_.state;
  const std::size_t size = std::min(values.size(), live_.model->objects[i].blueprint->state_size);
  state.set_pose(i, {values[0], values[1], values[2]});
  put_column(state.extra(state.all()), i, values.first(size).subspan(3));
  state.flags[i] &= static_cast<Flags>(~(flag::stopped | trip_end_flags));
  live_.events.push_back({"teleport", state.ids[i]});
}

void Edits::set_goals(Index i, std::span<const double> values) {
  const ScratchScope scope;
  const std::span<Pose> goals = live_.view.scratch<Pose>(values.size() / 3);
  for (std::size_t k = 0; k < goals.size(); ++k)
    goals[k] = {values[3 * k], values[3 * k + 1], values[3 * k + 2]};
  live_.state.assign_goals(i, goals);
}

void Edits::set_limits(Index i, std::span<const double> values) {
  const std::size_t size = live_.model->objects[i].blueprint->command_size;
  if (values.size() != 3 * size) return;  // a later request has given it another kinematics model
  std::optional<CommandLimits>& limits = live_.state.overrides[live_.state.ids[i]].limits;
  if (!limits) limits.emplace();
  const auto take = [&](std::vector<double>& into, std::size_t place) {
    const std::span<const double> own = values.subspan(place * size, size);
    into.assign(own.begin(), own.end());
  };
  take(limits->vel_min, 0);
  take(limits->vel_max, 1);
  take(limits->acce, 2);
  live_.state.set_limits(i, *limits);
}

/// Keys that are set take the place of what typed requests have given before.
void Edits::drop_overrides(Index i, std::string_view changes) {
  const auto found = live_.state.overrides.find(live_.state.ids[i]);
  if (found == live_.state.overrides.end()) return;
  Override& earlier = found->second;
  const CommandLimits& from_keys = live_.model->objects[i].blueprint->limits;
  Document document;
  const Node& paths = document.parse(changes, "set", false);
  for (std::size_t k = 0; k < paths.size(); ++k) {
    const std::string key = lower_case(split(paths.key(k).text, '.').front());
    if (key == "color") earlier.color.reset();
    if (!earlier.limits) continue;
    if (key == "vel_min") earlier.limits->vel_min = from_keys.vel_min;
    if (key == "vel_max") earlier.limits->vel_max = from_keys.vel_max;
    if (key == "acce") earlier.limits->acce = from_keys.acce;
  }
  if (!earlier.limits) return;
  // The two bounds may now come from different requests.
  for (std::size_t k = 0; k < from_keys.acce.size(); ++k) {
    if (earlier.limits->vel_min[k] <= earlier.limits->vel_max[k]) continue;
    earlier.limits->vel_min[k] = from_keys.vel_min[k];
    earlier.limits->vel_max[k] = from_keys.vel_max[k];
  }
  live_.state.set_limits(i, *earlier.limits);
}

void Edits::write_target(Index i, const Request& request) {
  bool is_written = false;
  live_.batches.for_each_provider(*live_.model->objects[i].blueprint, [&](const Batch& batch) {
    const ChannelData* const channel = batch.find_channel(request.text);
    if (is_written || channel == nullptr || channel->role != ChannelData::Role::target) return;
    is_written = true;
    if (channel->width != request.values.size()) return;  // a later request has changed the plugin
    const std::size_t row = BatchSet::row_of(batch.members(), i);
    channel->visit_row(row, [&]<class T>(std::span<const T>) {
      std::ranges::transform(request.values, Channel<T>(channel)[row].begin(),
                             [](double value) { return static_cast<T>(value); });
    });
  });
}

Index Edits::driven_by(const Request& request) const {
  if (request.kind != Request::Kind::drive) return nobody;
  const Index i = live_.model->index_of(request.object);
  const bool suits =
      i != nobody && request.values.size() == live_.model->objects[i].blueprint->command_size;
  return suits ? i : nobody;
}

void Edits::write_commands() {
  const Table<double> command = live_.state(CommandField::command, live_.state.all());
  requests_.for_each([&](const Request& request) {
    if (const Index i = driven_by(request); i != nobody) put_column(command, i, request.values);
  });
}

void Edits::apply_early() {
  if (!live_.queue.any_waiting()) return;
  live_.is_half_changed = true;
  begin_step();
  live_.has_begun_early = true;
  requests_.for_each([&](const Request& request) {
    if (driven_by(request) != nobody) live_.queue.post(request);
  });
  live_.is_half_changed = false;
}

void Edits::copy_waiting(const Edits& original) {
  live_.has_begun_early = original.live_.has_begun_early;
  // The original has had what `reset` hooks post.
  live_.queue.restart(live_.model, live_.state.episode);
  original.live_.queue.waiting().for_each(
      [&](const Request& request) { live_.queue.post(request); });
}

}  // namespace paddock::core
