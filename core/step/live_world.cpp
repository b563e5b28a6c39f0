#include "step/live_world.hpp"

#include "model/plugin_reader.hpp"

namespace paddock::core {

LiveWorld::LiveWorld(World& own_view, std::shared_ptr<const Model> first, int thread_count,
                     bool strict, BatchSet::Externals externals)
    : view(own_view),
      loaded_model(std::move(first)),
      threads(thread_count),
      batches({view, files, state, loaded_model->origin, Diagnostics(strict)}, externals) {
  scene.emplace(bodies, std::vector<const Figure*>(), nullptr);  // so that the view can point to it
}

std::vector<Batch*> LiveWorld::adopt(std::shared_ptr<const Model> next, State next_state,
                                     std::shared_ptr<const StaticScene> static_scene) {
  if (model) {
    batches.retire(*next);
    batches.context.diagnostics = Diagnostics();  // nobody listens for warnings once it runs
    if (keeps_static_scene(*next, next_state)) static_scene = scene->static_scene();
  }
  model = std::move(next);
  ++revision;
  extent = model->settings->extent;
  files.add_inputs(inputs_of(*model));
  state = std::move(next_state);
  index_objects();
  make_scene(std::move(static_scene));
  std::vector<Batch*> fresh =
      batches.assign(*model, [&](std::string_view service) { return provider_of(service); });
  queue.know_targets(list_targets());
  return fresh;
}

bool LiveWorld::keeps_static_scene(const Model& next, State& next_state) {
  if (next_state.size() != state.size() || next_state.moving() != state.moving()) return false;
  for (auto i = static_cast<Index>(state.moving()); i < state.size(); ++i) {
    const Object &now = model->objects[i], &then = next.objects[i];
    if (now.figure != then.figure || now.blueprint->flags != then.blueprint->flags) return false;
    for (const Field field : {Field::x, Field::y, Field::theta}) {
      if (next_state.at(field, i) != state.at(field, i)) return false;
    }
  }
  return true;
}

void LiveWorld::index_objects() {
  bodies = state.bodies();
  robots.clear();
  looping.clear();
  for (Index i = 0; i < bodies.size; ++i) {
    if (bodies.is(i, flag::robot)) robots.push_back(i);
    if (i < bodies.moving && model->objects[i].blueprint->renewal == GoalRenewal::loop)
      looping.push_back(i);
  }
}

TargetChannels LiveWorld::list_targets() const {
  TargetChannels targets;
  for (const PluginSpecPtr& spec : model->specs) {
    const Batch* const batch = batches[spec];
    if (batch == nullptr || is_external(spec->descriptor())) continue;
    for (const ChannelStore& channel : batch->channels) {
      if (channel.view.role == ChannelData::Role::target)
        targets[spec].push_back({channel.name, channel.view.scalar, channel.view.width});
    }
  }
  return targets;
}

void LiveWorld::make_scene(std::shared_ptr<const StaticScene> static_scene) {
  std::vector<const Figure*> figures;
  figures.reserve(model->objects.size());
  for (const Object& object : model->objects) figures.push_back(object.figure.get());
  scene.emplace(bodies, std::move(figures), std::move(static_scene));
  state.fixed_flags_are_stale = true;
}

void LiveWorld::key_random_streams(std::uint64_t step) {
  const std::pair episode(state.clock.seed, state.episode);
  if (episode != keyed_episode_) {
    keyed_episode_ = episode;
    episode_key_ = derive_key(state.clock.seed, state.episode);
  }
  state.clock.random_key = derive_key(episode_key_, step);
}

void LiveWorld::check_whole() const {
  if (is_half_changed)
    throw Error("error: an earlier step failed before it was complete, so the world needs a reset");
}

PluginSpecPtr LiveWorld::provider_of(std::string_view service) const {
  const std::string_view name = model->origin->registry->find_name(Kind::system, service);
  return name.empty() ? nullptr : read_spec(Kind::system, name);
}

PluginSpecPtr LiveWorld::read_spec(Kind kind, std::string_view setting) const {
  const auto document = std::make_shared<Document>();
  Diagnostics diagnostics(true);
  Binder binder(diagnostics, model->origin->context);
  PluginReader reader(*model->origin->registry, binder, document);
  const auto checked = reader.read(kind, document->parse(setting, name_of(kind), false));
  diagnostics.throw_if_failed();
  return checked ? reader.share(*checked, "") : nullptr;
}

}  // namespace paddock::core
