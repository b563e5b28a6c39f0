// What a running world says of itself.
#include "config/yaml_writer.hpp"
#include "step/hasher.hpp"
#include "step/live_world.hpp"
#include "step/trips.hpp"

namespace paddock::core {

std::uint64_t LiveWorld::try_hash(Faults& faults) const noexcept {
  Hasher hasher;
  detail::guard(faults, [&] {
    const Bodies& b = bodies_;
    hasher.add(std::span(&state_.clock.step, 1));
    hasher.add(b.id);
    std::vector<Flags> flags = state_.flags;
    for (Flags& own : flags) own &= static_cast<Flags>(~scoring_flags);
    hasher.add(std::span<const Flags>(flags));
    for (const std::span<const double> field :
         {b.x, b.y, b.theta, b.vx, b.vy, b.goal_x, b.goal_y, b.goal_theta})
      hasher.add(field);
    for (const Table<const double>& table : {b.extra, b.last_command}) {
      for (std::size_t k = 0; k < table.count; ++k) hasher.add(table[k]);
    }
    for (const std::vector<Pose>& waypoints : state_.waypoints) hasher.add(std::span(waypoints));
    for (const Batch* batch : batches_.all) {
      if (batch->plugin().descriptor().external) continue;
      for (const ChannelStore& channel : batch->channels) hasher.add(std::span(channel.bytes));
      if (const std::vector<std::byte> saved = batch->save(); !saved.empty())
        hasher.add(std::span(saved));
    }
  });
  return hasher.value();
}

ObjectInfo LiveWorld::object(Index index) const noexcept {
  const Object& object = model_->objects[index];
  const Blueprint& blueprint = *object.blueprint;
  const ObjectKeys& keys = blueprint.keys;
  const bool has_model = blueprint.kinematics != nullptr;
  return {object.name,
          has_model ? blueprint.kinematics->descriptor().name : "",
          blueprint.group,
          blueprint.state_size,
          blueprint.command_size,
          blueprint.sensors.size(),
          keys.mass.value_or(has_model ? 1 : infinity),
          keys.friction.value_or(model_->settings->world.friction),
          keys.restitution.value_or(model_->settings->world.restitution),
          keys.inertia,
          object.wheelbase,
          blueprint.drive.tau.value_or(model_->settings->world.drive_tau),
          has_model ? &blueprint.kinematics->descriptor().layout : nullptr,
          object.color,
          keys.model_file};
}

SensorInfo LiveWorld::sensor(Index index, std::size_t slot) const noexcept {
  const PluginSpecPtr& use = model_->objects[index].blueprint->sensors[slot];
  const Batch* const batch = batches_[use];
  if (batch == nullptr) return {use->descriptor().name, use->listed};  // after a failed step
  return {use->descriptor().name, use->listed, batch->channel_views,
          BatchSet::row_of(batch->members(), index)};
}

Index LiveWorld::find(std::string_view name) const noexcept {
  const auto name_at = [&](Index i) -> std::string_view { return model_->objects[i].name; };
  const std::scoped_lock lock(name_order_mutex_);
  if (in_name_order_.empty()) {
    in_name_order_ = model_->in_id_order;
    std::ranges::sort(in_name_order_, {}, name_at);
  }
  const auto found = std::ranges::lower_bound(in_name_order_, name, {}, name_at);
  return found != in_name_order_.end() && name_at(*found) == name ? *found : nobody;
}

bool LiveWorld::try_judge(FunctionRef<void(const Check&)> visit, Faults& faults) const noexcept {
  Verdict::Decision wish = Verdict::Decision::none;
  for (const Batch* batch : batches_.with_judge) {
    Verdict verdict{*this, visit};
    detail::guard(faults, [&] { batch->plugin().call(&Descriptor::judge, verdict, "judge"); });
    wish = std::max(wish, verdict.decision);
  }
  if (wish != Verdict::Decision::none) return wish == Verdict::Decision::end;
  return robots_.size() + state_.removed.robots > 0 && std::ranges::all_of(robots_, [&](Index i) {
           return bodies_.is(i, flag::stopped) ||
                  (bodies_.is(i, flag::arrived) && !model_->objects[i].blueprint->goals.loop);
         });
}

void LiveWorld::try_measure(Metrics visit, Faults& faults) const noexcept {
  detail::guard(faults,
                [&] { BatchSet::call(batches_.all, &Descriptor::measure, visit, "measure"); });
}

const ChannelData* LiveWorld::channel(std::string_view name) const noexcept {
  for (const Batch* batch : batches_.all) {
    if (const ChannelData* const found = batch->find_channel(name);
        found != nullptr && is_world_wide(batch->kind()))
      return found;
  }
  return nullptr;
}

RobotCounts LiveWorld::robot_counts() const noexcept {
  RobotCounts tally = state_.removed;
  for (const Index i : robots_) count_robot(tally, bodies_.flags[i]);
  return tally;
}

void LiveWorld::try_resolved(TextSink sink, Faults& faults) const noexcept {
  detail::guard(faults,
                [&] { sink(format_file(*model_->origin->root, *model_->origin->document)); });
}

void LiveWorld::try_keys_of(Index index, TextSink sink, Faults& faults) const noexcept {
  detail::guard(faults, [&] {
    const Node* const keys =
        index == nobody ? model_->settings->source : model_->objects.at(index).blueprint->source;
    sink(keys != nullptr ? format_json(*keys) : "{}");
  });
}

std::string_view LiveWorld::status() const noexcept {
  if (state_.clock.step == 0) return model_->settings->world.status;
  return status_of(state_.flags, robots_);
}

std::vector<std::size_t> LiveWorld::channel_bytes() const {
  std::vector<std::size_t> bytes(model_->next_id);
  for (const Batch* batch : batches_.all) {
    for (const ChannelStore& channel : batch->channels) {
      if (channel.view.role == ChannelData::Role::shared) continue;
      for (const Index i : batch->members()) bytes[to_number(bodies_.id[i])] += channel.row_bytes();
    }
  }
  return bytes;
}

}  // namespace paddock::core
