#include "step/batch_set.hpp"

#include <numeric>
#include <set>

namespace paddock::core {
namespace {

std::unordered_map<const PluginSpec*, std::vector<Index>> members_by_use(const Model& model) {
  std::unordered_map<const PluginSpec*, std::vector<Index>> members;
  for (Index i = 0; i < model.objects.size(); ++i) {
    model.objects[i].blueprint->for_each_use(
        [&](const PluginSpecPtr& use) { members[use.get()].push_back(i); });
  }
  for (const PluginSpecPtr& use : model.uses) {
    if (!is_world_wide(use->descriptor().kind)) continue;
    std::vector<Index>& all = members[use.get()];
    all.resize(model.objects.size());
    std::iota(all.begin(), all.end(), 0);
  }
  return members;
}

void shut_down(const Batch& batch, World& world) {
  batch.plugin().call(&Descriptor::shutdown, world, "shutdown");
  for (const std::unique_ptr<Batch>& helper : batch.helpers()) shut_down(*helper, world);
}

}  // namespace

BatchSet::BatchSet(World& world, WorldFiles& files, const Origin& origin, bool strict,
                   Externals externals)
    : context{world, files, origin.registry, origin.path, Diagnostics(strict)},
      externals_(externals) {}

void BatchSet::retire(const Model& next) {
  std::set<std::string_view, KeyOrder> staying;
  for (const PluginSpecPtr& use : next.uses) staying.insert(use->key);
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

std::vector<Batch*> BatchSet::assign(const Model& model,
                                     std::span<const std::uint64_t> random_keys) {
  auto members = members_by_use(model);
  clear_lists();
  context.channel_bytes = 0;
  std::vector<Batch*> ordered, fresh;
  for (const PluginSpecPtr& use : model.uses) {
    const bool is_renderer = use->descriptor().kind == Kind::renderer;
    const bool is_wanted = is_renderer ? externals_.renderers : externals_.systems;
    if (is_external(use->descriptor()) && !is_wanted) continue;
    auto place = by_key_.find(use->key);
    if (place == by_key_.end())
      place =
          by_key_.emplace(use->key, std::make_unique<Batch>(context, use, (*this)[use->kinematics]))
              .first;
    Batch& batch = *(by_use_[use.get()] = place->second.get());
    batch.set_members(std::move(members[use.get()]), random_keys);
    ordered.push_back(&batch);
  }

  // A sensor may read an earlier one of its object's, so sensors run by their place in the list.
  // Recorders and bridges come after the other systems, and so see the finished step.
  const auto rank = [&](const Batch* batch) {
    std::size_t place =
        batch->kind() == Kind::system && batch->plugin().descriptor().external ? 1 : 0;
    if (batch->kind() == Kind::sensor) {
      const std::vector<PluginSpecPtr>& own = model.objects[batch->members()[0]].blueprint->sensors;
      while ((*this)[own[place]] != batch) ++place;
    }
    return std::tuple(batch->kind() != Kind::physics, batch->kind(), place);
  };
  std::ranges::stable_sort(ordered, {}, rank);

  for (Batch* batch : ordered) {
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
  }
  context.diagnostics.throw_if_failed();

  for (auto& [setting, guest] : guests) {
    if (guest.plugin().descriptor().live) renderers.push_back(&guest);
  }
  for (Batch* batch : all) {
    for (InputStore& input : batch->inputs) connect(model, *batch, input);
    for (const std::string& service : batch->required_services) {
      if (context.services[service] == nullptr)
        report_need(*batch,
                    fmt::format("the service {}; list the plugin that offers it under 'plugins'",
                                shown(service)));
    }
  }
  context.diagnostics.throw_if_failed();
  return fresh;
}

void BatchSet::resize_channels(Batch& batch) {
  for (ChannelStore& channel : batch.channels) {
    const bool shared = channel.view.role == ChannelData::Role::shared;
    context.channel_bytes += channel.row_bytes() * (shared ? 1 : batch.members().size());
    if (context.channel_bytes > limit::channel_bytes) {
      throw LocatedError(
          batch.plugin().choice().settings->location,
          fmt::format("{} objects take the world past the limit of {} GiB of plugin data",
                      batch.members().size(), limit::channel_bytes >> 30));
    }
    if (!shared) channel.restart(batch.members().size());
  }
}

void BatchSet::clear_lists() {
  by_use_.clear();
  for (std::vector<Batch*>* batches :
       {&all, &kinematics, &behaviors, &sensors, &renderers, &with_pre_step, &with_limit,
        &with_post_step, &with_judge, &live_systems, &world_wide_}) {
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
  if (plugin.pre_step != nullptr) with_pre_step.push_back(&batch);
  if (plugin.limit != nullptr) with_limit.push_back(&batch);
  if (plugin.post_step != nullptr) with_post_step.push_back(&batch);
  if (plugin.judge != nullptr) with_judge.push_back(&batch);
  if (plugin.live && plugin.kind == Kind::system) live_systems.push_back(&batch);
}

Batch* BatchSet::operator[](const PluginSpecPtr& use) const {
  const auto found = by_use_.find(use.get());
  return found == by_use_.end() ? nullptr : found->second;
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
  std::vector<const Batch*> providers;
  for (std::size_t row = 0; row < input.rows.size(); ++row) {
    const Index i = reader.members()[row];
    const Blueprint& blueprint = *model.objects[i].blueprint;
    providers.clear();
    for (const PluginSpecPtr& sensor : blueprint.sensors) providers.push_back((*this)[sensor]);
    if (blueprint.moves()) providers.push_back((*this)[blueprint.kinematics]);
    if (blueprint.behavior) providers.push_back((*this)[blueprint.behavior]);
    providers.insert(providers.end(), world_wide_.begin(), world_wide_.end());
    const auto provider = std::ranges::find_if(providers, [&](const Batch* b) {
      return b != &reader && b->find_channel(input.name) != nullptr;
    });
    if (provider == providers.end()) {
      if (!required || is_world_wide(reader.kind())) continue;
      return report(
          fmt::format(", which no sensor or other plugin gives {}", shown(model.objects[i].name)));
    }
    const ChannelData& channel = *(*provider)->find_channel(input.name);
    if (channel.scalar != input.scalar) {
      constexpr std::array names{"uint8_t", "int32_t", "int64_t", "float", "double"};
      return report(fmt::format(" as {}, but {} gives it as {}",
                                names.at(static_cast<std::size_t>(input.scalar)),
                                (*provider)->plugin().choice().plugin->title(),
                                names.at(static_cast<std::size_t>(channel.scalar))));
    }
    any_has_it = true;
    channel.visit_row(
        channel.role == ChannelData::Role::shared ? 0 : row_of((*provider)->members(), i),
        [&](auto values) {
          input.rows[row] = {values.data(), values.size()};
        });
  }
  if (required && !any_has_it && is_loading)
    report(", which no sensor or other plugin gives any object");
}

}  // namespace paddock::core
