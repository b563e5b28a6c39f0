#include "step/world_services.hpp"

namespace paddock::core {

Index ObjectService::find(std::string_view name) const noexcept {
  const auto name_at = [&](Index i) -> std::string_view { return live_.model->objects[i].name; };
  const std::scoped_lock lock(mutex_);
  if (sorted_revision_ != live_.revision) {
    in_name_order_ = live_.model->in_id_order;
    std::ranges::sort(in_name_order_, {}, name_at);
    sorted_revision_ = live_.revision;
  }
  const auto found = std::ranges::lower_bound(in_name_order_, name, {}, name_at);
  return found != in_name_order_.end() && name_at(*found) == name ? *found : nobody;
}

ObjectInfo ObjectService::object(Index index) const noexcept {
  const Object& object = live_.model->objects[index];
  const Blueprint& blueprint = *object.blueprint;
  const Descriptor* const model =
      blueprint.kinematics ? &blueprint.kinematics->descriptor() : nullptr;
  const auto& overrides = live_.state.overrides;
  const auto changed = overrides.find(object.id);
  return {.name = object.name,
          .kinematics = model != nullptr ? model->name : "",
          .group = blueprint.group,
          .state_size = blueprint.state_size,
          .command_size = blueprint.command_size,
          .sensor_count = blueprint.sensors.size(),
          .layout = model != nullptr ? &model->layout : nullptr,
          .color = changed != overrides.end() ? changed->second.color.value_or(object.color)
                                              : object.color,
          .has_last_goal = blueprint.renewal == GoalRenewal::none};
}

std::pair<const Node*, const Document*> KeyService::find(Section section, Index index) const {
  const Settings& settings = *live_.model->settings;
  if (section == Section::file) return {settings.source, settings.document.get()};
  if (section == Section::world) return {settings.source->find("world"), settings.document.get()};
  if (index >= live_.model->objects.size() || live_.model->objects[index].is_map()) return {};
  const Object& object = live_.model->objects[index];
  const Blueprint& blueprint = *object.blueprint;
  const Document* const document = blueprint.document.get();
  if (section == Section::object) return {blueprint.source, document};
  if (section == Section::kinematics) return {blueprint.source->find("kinematics"), document};
  if (section == Section::behavior) return {blueprint.behavior_source(), document};
  if (!object.shape_extras) return {};
  return {object.shape_extras->source, object.shape_extras->document.get()};
}

std::span<const Param> KeyService::claimed_keys(Section section, Index index) const {
  if (section != Section::kinematics && section != Section::behavior) return {};
  const Blueprint& blueprint = *live_.model->objects[index].blueprint;
  if (section == Section::behavior) return blueprint.behavior_params;
  return blueprint.kinematics ? blueprint.kinematics->descriptor().params
                              : std::span<const Param>();
}

void KeyService::read(Section section, Index index, std::span<const Param> params, void* keys,
                      Faults& faults) const noexcept {
  detail::guard(faults, [&] {
    const auto [node, document] = find(section, index);
    if (node == nullptr || !node->is_mapping()) return;
    // As at the load, a plugin's own key wins over an added one of the same name.
    const std::span<const Param> claimed = claimed_keys(section, index);
    std::vector<const Node*> items;
    items.reserve(node->items.size());
    for (std::size_t k = 0; k < node->size(); ++k) {
      if (find_param(claimed, node->key(k).text) == nullptr)
        items.insert(items.end(), {&node->key(k), &node->value(k)});
    }
    Binder::fill({params, keys},
                 {.form = Node::Form::mapping, .location = node->location, .items = items},
                 document, live_.model->origin->context);
  });
}

SensorInfo ChannelService::sensor(Index index, std::size_t slot) const noexcept {
  const PluginSpecPtr& spec = live_.model->objects[index].blueprint->sensors[slot];
  const Batch* const batch = live_.batches[spec];
  if (batch == nullptr) return {spec->descriptor().name, spec->listed};  // after a failed step
  return {spec->descriptor().name, spec->listed, batch->channel_views,
          BatchSet::row_of(batch->members(), index)};
}

const ChannelData* ChannelService::channel(std::string_view name) const noexcept {
  for (const Batch* batch : live_.batches.all) {
    if (!is_world_wide(batch->kind())) continue;
    if (const ChannelData* const found = batch->find_channel(name)) return found;
  }
  return nullptr;
}

void ObjectChannelService::visit_owners(
    Index object, FunctionRef<void(const ChannelOwner&)> visit) const noexcept {
  const Blueprint& blueprint = *live_.model->objects[object].blueprint;
  bool has_batches = true;  // some are missing after a failed step
  blueprint.for_each_spec([&](const PluginSpecPtr& spec) {
    has_batches = has_batches && live_.batches[spec] != nullptr;
  });
  if (!has_batches) return;
  live_.batches.for_each_provider(blueprint, [&](const Batch& batch) {
    visit({batch.kind(), batch.plugin().descriptor().name, batch.channel_views,
           BatchSet::row_of(batch.members(), object)});
  });
}

void PluginService::visit_all(FunctionRef<void(const PluginInUse&)> visit,
                              Faults& faults) const noexcept {
  detail::guard(faults, [&] {
    Registry& registry = *live_.model->origin->registry;
    const auto tell = [&](const Plugin& plugin, std::span<const std::string_view> inputs = {}) {
      visit({plugin.descriptor, plugin.library, registry.is_shipped(plugin), inputs});
    };
    for (const Kind kind : {Kind::translator, Kind::keys}) {
      for (const Plugin* plugin : registry.get_all(kind)) tell(*plugin);
    }
    if (live_.model->settings->map) tell(*live_.model->settings->map->plugin);
    for (const Batch* batch : live_.batches.all) {
      std::vector<std::string_view> inputs;
      for (const InputStore& input : batch->inputs) inputs.push_back(input.name);
      tell(*batch->plugin().choice().plugin, inputs);
    }
  });
}

void RouteService::path(Index index, FunctionRef<void(Pose)> add, Faults& faults) const noexcept {
  detail::guard(faults, [&] {
    const Batch* const behavior = live_.batches[live_.model->objects.at(index).blueprint->behavior];
    if (behavior != nullptr)
      behavior->plugin().call(&Descriptor::path, {live_.view, index, add}, "path");
  });
}

void ThreadService::run(std::size_t count, std::size_t grain,
                        ThreadPool::Body body) const noexcept {
  pool_.run(count, grain, [&](std::size_t begin, std::size_t end) {
    const ScratchScope scratch;
    body(begin, end);
  });
}

void* ServiceDirectory::find(std::string_view name) const noexcept {
  if (name == Outputs::service_name) return static_cast<Outputs*>(&live_.files);
  if (name == ObjectChannels::service_name) return static_cast<ObjectChannels*>(&object_channels_);
  if (name == Statuses::service_name) return static_cast<Statuses*>(&statuses_);
  if (name == PluginsInUse::service_name) return static_cast<PluginsInUse*>(&plugins_);
  if (name == BatchMaker::service_name) return later_.batch_maker;
  if (name == Timeline::service_name) return later_.timeline;
  if (name == WorldWriter::service_name) return later_.world_writer;
  if (name == Approaches::service_name && live_.scene)
    return static_cast<Approaches*>(&*live_.scene);
  const auto& offered = live_.batches.context.services;
  const auto found = offered.find(name);
  return found == offered.end() ? nullptr : found->second;
}

}  // namespace paddock::core
