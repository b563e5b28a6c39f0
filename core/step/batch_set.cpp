#include "step/batch_set.hpp"

#include "base/limits.hpp"

#include <numeric>
#include <set>

namespace paddock::core {
namespace {

std::unordered_map<const PluginSpec*, std::vector<Index>> members_by_spec(const Model& model) {
  std::unordered_map<const PluginSpec*, std::vector<Index>> members;
  for (Index i = 0; i < model.objects.size(); ++i) {
    model.objects[i].blueprint->for_each_spec(
        [&](const PluginSpecPtr& spec) { members[spec.get()].push_back(i); });
  }
  return members;
}

std::vector<Index> every_index(const Model& model) {
  std::vector<Index> all(model.objects.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

void shut_down(const Batch& batch, World& world) {
  batch.plugin().call(&Descriptor::shutdown, world, "shutdown");
  for (const std::unique_ptr<Batch>& helper : batch.helpers()) shut_down(*helper, world);
}

}  // namespace

void BatchSet::retire(const Model& next) {
  std::set<std::string_view, KeyOrder> staying;
  for (const PluginSpecPtr& spec : next.specs) staying.insert(spec->key);
  for (const PluginSpecPtr& spec : on_demand_) staying.insert(spec->key);
  clear_lists();
  for (auto place = by_key_.begin(); place != by_key_.end();) {
    if (place->second->built && staying.contains(place->first)) {
      ++place;
      continue;
    }
    const std::unique_ptr<Batch> leaving = std::move(place->second);
    place = by_key_.erase(place);
    if (leaving->built) shut_down(*leaving, context.world);
  }
}

std::vector<Batch*> BatchSet::assign(const Model& model, FindProvider provider_of) {
  auto members = members_by_spec(model);
  clear_lists();
  context.channel_bytes = 0;
  std::vector<Batch*> ordered, fresh;
  const auto enter = [&](const PluginSpecPtr& spec) {
    auto place = by_key_.find(spec->key);
    if (place == by_key_.end())
      place =
          by_key_
              .emplace(spec->key, std::make_unique<Batch>(context, spec, (*this)[spec->kinematics]))
              .first;
    Batch& batch = *place->second;
    by_spec_[spec.get()] = &batch;
    batch.set_members(
        is_world_wide(batch.kind()) ? every_index(model) : std::move(members[spec.get()]),
        context.state.random_keys);
    ordered.push_back(&batch);
  };
  for (const PluginSpecPtr& spec : model.specs) {
    const bool is_renderer = spec->descriptor().kind == Kind::renderer;
    const bool is_wanted = is_renderer ? externals_.renderers : externals_.systems;
    if (is_wanted || !is_external(spec->descriptor())) enter(spec);
  }
  for (const PluginSpecPtr& spec : on_demand_) {
    const auto is_same = [&](const Batch* batch) { return batch->spec().key == spec->key; };
    if (std::ranges::none_of(ordered, is_same)) enter(spec);
  }
  sort_by_turn(ordered, model);

  const auto start = [&](Batch* batch) {
    try {
      const bool is_new = !batch->built;
      if (is_new) batch->build();
      else resize_channels(*batch);
      const auto first = static_cast<std::ptrdiff_t>(all.size());
      list(*batch);
      if (is_new) fresh.insert(fresh.end(), all.begin() + first, all.end());
    } catch (const LocatedError& error) {
      context.diagnostics.error(error.location(), error.message);
    }
  };
  std::ranges::for_each(ordered, start);
  context.diagnostics.throw_if_failed();
  for (std::size_t k = 0; k < all.size(); ++k) {  // the list grows
    for (const std::string& service : all[k]->required_services) {
      if (context.services[service] != nullptr) continue;
      const PluginSpecPtr provider = provider_of(service);
      if (!provider || find(*provider) != nullptr) continue;
      on_demand_.push_back(provider);
      enter(provider);
      start(ordered.back());
    }
  }
  // A sensor that a plugin has asked for may use the readings of those that the object lists.
  std::stable_partition(sensors.begin(), sensors.end(),
                        [](const Batch* sensor) { return !sensor->is_asked_for(); });
  for (Batch* batch : all) meet_needs(*batch, model);
  context.diagnostics.throw_if_failed();
  return fresh;
}

Batch& BatchSet::add_on_demand(const PluginSpecPtr& spec, const Model& model) {
  auto batch = std::make_unique<Batch>(context, spec, nullptr);
  batch->set_members(every_index(model), context.state.random_keys);
  context.diagnostics = Diagnostics();
  batch->build();
  meet_needs(*batch, model);
  context.diagnostics.throw_if_failed();
  batch->plugin().call(&Descriptor::reset, context.world, "reset");

  Batch& added = *batch;
  by_key_.emplace(spec->key, std::move(batch));
  on_demand_.push_back(spec);
  list(added);
  return added;
}

void BatchSet::keep_for_good(const Batch& batch) {
  if (std::ranges::find(on_demand_, batch.shared_spec()) == on_demand_.end())
    on_demand_.push_back(batch.shared_spec());
}

Batch* BatchSet::find(const PluginSpec& spec) const {
  const auto found = by_key_.find(spec.key);
  return found == by_key_.end() ? nullptr : found->second.get();
}

void BatchSet::clear() {
  clear_lists();
  by_key_.clear();
}

/// A sensor or a controller may read an earlier one of its object's, so they run by their place in
/// the list. Recorders and bridges come after the other systems, and so see the finished step.
void BatchSet::sort_by_turn(std::vector<Batch*>& batches, const Model& model) const {
  const auto turn_of = [&](const Batch* batch) {
    const Kind kind = batch->kind();
    std::size_t place = kind == Kind::system && batch->plugin().descriptor().external ? 1 : 0;
    if (kind == Kind::sensor || kind == Kind::controller) {
      const Blueprint& blueprint = *model.objects[batch->members()[0]].blueprint;
      const std::vector<PluginSpecPtr>& own =
          kind == Kind::sensor ? blueprint.sensors : blueprint.controllers;
      while ((*this)[own[place]] != batch) ++place;
    }
    return std::tuple(kind != Kind::physics, kind, place);
  };
  std::ranges::stable_sort(batches, {}, turn_of);
}

void BatchSet::meet_needs(Batch& batch, const Model& model) {
  for (InputStore& input : batch.inputs) connect(model, batch, input);
  for (const std::string& service : batch.required_services) {
    if (context.services[service] != nullptr) continue;
    report_need(batch, fmt::format("the service {}; list the plugin that offers it under 'plugins'",
                                   shown(service)));
  }
}

void BatchSet::for_each_provider(const Blueprint& blueprint,
                                 FunctionRef<void(Batch&)> visit) const {
  for (const PluginSpecPtr& sensor : blueprint.sensors) visit(*(*this)[sensor]);
  for (const PluginSpecPtr& controller : blueprint.controllers) visit(*(*this)[controller]);
  if (blueprint.moves()) visit(*(*this)[blueprint.kinematics]);
  if (blueprint.behavior) visit(*(*this)[blueprint.behavior]);
  for (Batch* batch : world_wide_) visit(*batch);
}

void BatchSet::resize_channels(Batch& batch) {
  for (ChannelStore& channel : batch.channels) {
    const bool shared = channel.view.role == ChannelData::Role::shared;
    context.channel_bytes += channel.row_bytes() * (shared ? 1 : batch.members().size());
    if (context.channel_bytes > limit::channel_bytes) {
      throw LocatedError(batch.plugin().choice().settings->location,
                         fmt::format("{} objects exceed the limit of {} GiB of plugin data",
                                     batch.members().size(), limit::channel_bytes >> 30));
    }
    if (!shared) channel.restart(batch.members().size());
  }
}

void BatchSet::clear_lists() {
  by_spec_.clear();
  for (std::vector<Batch*>* batches :
       {&all, &kinematics, &behaviors, &sensors, &renderers, &with_update, &with_control,
        &with_assign_goals, &with_command, &with_pre_step, &with_limit, &with_post_step,
        &with_judge, &with_report_status, &live_systems, &world_wide_}) {
    batches->clear();
  }
}

void BatchSet::list(Batch& batch) {
  for (const std::unique_ptr<Batch>& helper : batch.helpers()) list(*helper);
  const Descriptor& plugin = batch.plugin().descriptor();
  all.push_back(&batch);
  if (plugin.kind == Kind::physics) physics = &batch;
  if (plugin.kind == Kind::kinematics) kinematics.push_back(&batch);
  if (plugin.kind == Kind::behavior && !batch.is_delegate()) behaviors.push_back(&batch);
  if (plugin.kind == Kind::sensor) sensors.push_back(&batch);
  if (plugin.kind == Kind::renderer) renderers.push_back(&batch);
  if (is_world_wide(plugin.kind) && !plugin.external) world_wide_.push_back(&batch);
  if (plugin.update != nullptr) with_update.push_back(&batch);
  if (plugin.control != nullptr) with_control.push_back(&batch);
  if (plugin.assign_goals != nullptr) with_assign_goals.push_back(&batch);
  if (plugin.command != nullptr) with_command.push_back(&batch);
  if (plugin.pre_step != nullptr) with_pre_step.push_back(&batch);
  if (plugin.limit != nullptr) with_limit.push_back(&batch);
  if (plugin.post_step != nullptr) with_post_step.push_back(&batch);
  if (plugin.judge != nullptr) with_judge.push_back(&batch);
  if (plugin.report_status != nullptr && is_world_wide(plugin.kind))
    with_report_status.push_back(&batch);
  if (plugin.live && plugin.kind == Kind::system) live_systems.push_back(&batch);
}

Batch* BatchSet::operator[](const PluginSpecPtr& spec) const {
  const auto found = by_spec_.find(spec.get());
  return found == by_spec_.end() ? nullptr : found->second;
}

std::size_t BatchSet::row_of(std::span<const Index> members, Index object) {
  return static_cast<std::size_t>(std::ranges::lower_bound(members, object) - members.begin());
}

void BatchSet::report_need(const Batch& batch, const std::string& need) {
  const Choice& choice = batch.plugin().choice();
  context.diagnostics.error(choice.settings->location,
                            fmt::format("{} needs {}", choice.plugin->title(), need));
}

void BatchSet::connect(const Model& model, const Batch& reader, InputStore& input) {
  input.rows.assign(reader.members().size(), {});
  input.view.rows = input.rows;
  const auto report = [&](const std::string& problem) {
    report_need(reader, fmt::format("the channel {}{}", shown(input.name), problem));
  };
  const bool required = input.need == Setup::Need::required;
  bool any_has_it = false;
  for (std::size_t row = 0; row < input.rows.size(); ++row) {
    const Index i = reader.members()[row];
    const Batch* provider = nullptr;
    for_each_provider(*model.objects[i].blueprint, [&](const Batch& batch) {
      if (provider == nullptr && &batch != &reader && batch.find_channel(input.name) != nullptr)
        provider = &batch;
    });
    if (provider == nullptr && !reader.helpers().empty() && reader.find_channel(input.name))
      provider = &reader;  // for a sensor that it has asked for
    if (provider == nullptr) {
      if (!required || is_world_wide(reader.kind())) continue;
      report(fmt::format(", which no sensor or other plugin provides for {}",
                         shown(model.objects[i].name)));
      return;
    }
    const ChannelData& channel = *provider->find_channel(input.name);
    if (channel.scalar != input.scalar) {
      constexpr std::array names{"uint8_t", "int32_t", "int64_t", "float", "double", "uint16_t"};
      report(fmt::format(" as {}, but {} gives it as {}",
                         names.at(static_cast<std::size_t>(input.scalar)),
                         provider->plugin().choice().plugin->title(),
                         names.at(static_cast<std::size_t>(channel.scalar))));
      return;
    }
    any_has_it = true;
    channel.visit_row(
        channel.role == ChannelData::Role::shared ? 0 : row_of(provider->members(), i),
        [&](auto values) {
          input.rows[row] = {values.data(), values.size()};
        });
  }
  if (required && !any_has_it && is_loading)
    report(", which no sensor or other plugin provides for any object");
}

}  // namespace paddock::core
