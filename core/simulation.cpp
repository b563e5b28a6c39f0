#include "simulation.hpp"

#include "model/loader.hpp"
#include "model/placement.hpp"

namespace paddock::core {
namespace {

State state_at_start(const Model& model) {
  State state;
  state.start(model);
  return state;
}

}  // namespace

LoadedWorld::LoadedWorld(std::shared_ptr<const Model> loaded, int threads, bool strict,
                         BatchSet::Externals externals)
    : live_(*this, std::move(loaded), threads, strict, externals) {
  parts_ = {.clock = &live_.state.clock,
            .extent = &live_.extent,
            .bodies = &live_.bodies,
            .geometry = &*live_.scene,
            .objects = &objects_,
            .keys = &keys_,
            .channels = &channels_,
            .routes = &routes_,
            .events = &events_,
            .edits = &edits_,
            .inbox = &controls_.inbox,
            .threads = &threads_,
            .directory = &directory_};
  own_parts_ = {.stepping = this,
                .results = &results_,
                .storage = &storage_,
                .factory = this,
                .display = &display_,
                .controls = &controls_};
}

LoadedWorld::~LoadedWorld() {
  if (std::uncaught_exceptions() > 0) live_.is_half_changed = true;
  detail::Fault unheard;
  LoadedWorld::shutdown(unheard);
  // Plugins go before the services and the frames that they point to.
  planners_.clear();
  live_.batches.clear();
}

std::unique_ptr<LoadedWorld> LoadedWorld::start(Model model, const LoadOptions& options) {
  const BatchSet::Externals externals{.systems = !options.headless,
                                      .renderers = !options.headless || !options.renderers.empty()};
  std::unique_ptr<LoadedWorld> world(new LoadedWorld(
      std::make_shared<const Model>(std::move(model)), options.threads, options.strict, externals));
  world->load(options);
  return world;
}

void LoadedWorld::load(const LoadOptions& options) {
  const std::shared_ptr<const Model> model = live_.loaded_model;
  BatchSet& batches = live_.batches;
  live_.files.hold();
  live_.queue.restart(model, 0);
  batches.is_loading = true;
  live_.adopt(model, state_at_start(*model));
  batches.is_loading = false;
  loaded_static_scene_ = live_.scene->static_scene();
  live_.loaded_plugin_inputs = batches.context.plugin_inputs;

  const ChannelData* const passing = channel(passing_channel);
  const auto passing_roles =
      static_cast<Flags>(passing != nullptr ? Channel<std::int32_t>(passing)[0][0] : 0);
  warn_of_shared_starts(*model, passing_roles, batches.context.diagnostics);
  batches.context.diagnostics.throw_if_failed();
  batches.context.diagnostics.flush(options.on_warning);

  stepper_.begin_episode();
  if (!options.state.empty()) read_state(live_, options.state, StateUse::file);
  display_.show_change();
  live_.files.stop_holding();
  phase_ = Phase::running;
}

void LoadedWorld::copy(const LoadedWorld& original) {
  const LiveWorld& source = original.live_;
  loaded_static_scene_ = original.loaded_static_scene_;
  live_.loaded_plugin_inputs = source.loaded_plugin_inputs;
  live_.files.add_inputs(source.files.inputs());
  live_.queue.restart(source.model, source.state.episode);
  live_.adopt(source.model, source.state, source.scene->static_scene());
  copy_plugins(original);
}

bool LoadedWorld::can_become(const LoadedWorld& original) const {
  const LiveWorld& source = original.live_;
  return is_running() && !live_.is_half_changed && live_.model == source.model &&
         live_.loaded_model == source.loaded_model &&
         live_.scene->static_scene() == source.scene->static_scene() &&
         std::ranges::equal(live_.batches.on_demand(), source.batches.on_demand());
}

void LoadedWorld::become(const LoadedWorld& original) {
  original.live_.check_whole();
  live_.is_half_changed = true;
  live_.state = original.live_.state;  // the arrays are as long, so they stay where they are
  live_.scene->update();
  copy_plugins(original);
  live_.is_half_changed = false;
}

void LoadedWorld::copy_plugins(const LoadedWorld& original) {
  const LiveWorld& source = original.live_;
  BatchSet::call(live_.batches.all, &Descriptor::reset, *this, "reset");
  for (const PluginSpecPtr& spec : source.model->specs) {
    if (Batch* const batch = live_.batches[spec]) batch->copy_state(*source.batches[spec]);
  }
  // Such as the controls, so that a robot that a person drives goes on with its command.
  for (const PluginSpecPtr& spec : source.batches.on_demand()) {
    const bool has_state =
        spec->descriptor().save != nullptr || !source.batches.find(*spec)->channels.empty();
    if (!has_state || is_external(spec->descriptor())) continue;
    Batch* batch = live_.batches.find(*spec);
    if (batch == nullptr) batch = &live_.batches.add_on_demand(spec, *live_.model);
    live_.batches.keep_for_good(*batch);
    batch->copy_state(*source.batches.find(*spec));
  }
  live_.events = source.events;
  live_.state.fixed_flags_are_stale = source.state.fixed_flags_are_stale;
  edits_.copy_waiting(original.edits_);
  phase_ = Phase::running;
}

void LoadedWorld::check_running() const {
  if (phase_ == Phase::shut_down) throw Error("error: the world has been shut down");
  live_.check_whole();
}

void LoadedWorld::finish_change() {
  timeline_.note_change();
  display_.show_change();
}

void LoadedWorld::finish_step() {
  timeline_.after_step(edits_.step_requests());
  live_.is_half_changed = true;  // a film that lacks a frame must not pass for whole
  display_.show_change();
  live_.files.note_step();
  live_.is_half_changed = false;
}

void LoadedWorld::step(std::uint64_t count, std::span<double> seconds, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    check_running();
    for (; count > 0; --count) {
      timeline_.before_step();
      if (seconds.empty()) stepper_.step();
      else stepper_.step_timed(seconds);
      finish_step();
    }
  });
}

void LoadedWorld::take_step(const Takeover& takeover) {
  check_running();
  timeline_.before_step();
  stepper_.step(takeover);
  finish_step();
}

void LoadedWorld::refresh(bool with_readings, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    live_.check_whole();
    if (with_readings || live_.queue.any_waiting()) timeline_.note_change();
    edits_.apply_early();
    if (with_readings) stepper_.refresh();
  });
}

void LoadedWorld::reset(const ResetOptions& options, Faults& faults) noexcept {
  detail::guard(faults, [&] { restart(options); });
}

void LoadedWorld::restart(const ResetOptions& options) {
  const std::shared_ptr<const Model> model = options.keep_edits ? live_.model : live_.loaded_model;
  const std::uint64_t episode = options.episode.value_or(live_.state.episode + 1);
  const bool is_as_loaded = live_.model == live_.loaded_model && !live_.is_half_changed;
  std::map<ObjectId, Override> overrides;
  if (options.keep_edits) overrides = live_.state.overrides;

  live_.is_half_changed = true;
  live_.queue.restart(model, episode);
  live_.events.clear();
  live_.has_begun_early = false;
  if (is_as_loaded) {
    live_.state.start(*model);
    if (live_.scene->static_scene() == loaded_static_scene_) live_.scene->update();
    else live_.make_scene(loaded_static_scene_);
  } else {
    live_.adopt(model, state_at_start(*model));
  }
  if (model == live_.loaded_model) loaded_static_scene_ = live_.scene->static_scene();
  live_.state.episode = episode;
  live_.state.keep_overrides(overrides, *model);
  for (Batch* batch : live_.batches.all) batch->restart_channels();
  stepper_.begin_episode();
  mover_.resolve();
  stepper_.update_flags(live_.state.size());
  finish_change();
  live_.is_half_changed = false;
}

void LoadedWorld::reload(std::uint64_t seed, bool reads_files, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    // The trial throws before anything is lost.
    const Origin& origin = *live_.model->origin;
    std::vector<std::string> warnings;
    const auto keep = [&](std::string_view warning) { warnings.emplace_back(warning); };
    const auto trial =
        start(reads_files ? reload_model(origin, seed, keep) : reseed_model(origin, seed),
              {.headless = true, .on_warning = keep});
    if (reads_files) display_.load_warnings = std::move(warnings);
    const std::shared_ptr<const Model> model = trial->live_.model;
    live_.is_half_changed = true;
    // Plugins are built again, as their files may have changed. Renderers and the controls go on,
    // as do recorders and bridges that can follow a reset.
    const auto stays = [](const PluginSpecPtr& spec) {
      const Descriptor& plugin = spec->descriptor();
      return plugin.kind == Kind::renderer || is_live_controls(plugin) ||
             (is_external(plugin) && plugin.reset != nullptr);
    };
    Model staying;
    std::ranges::copy_if(model->specs, std::back_inserter(staying.specs), stays);
    live_.batches.retire(staying);
    live_.batches.context.plugin_inputs.clear();
    live_.loaded_model = model;
    live_.loaded_plugin_inputs = trial->live_.loaded_plugin_inputs;
    live_.files.add_inputs(live_.loaded_plugin_inputs);
    timeline_.note_reload();
    restart({.episode = 0});
  });
}

void LoadedWorld::shutdown(Faults& faults) noexcept {
  if (phase_ != Phase::running) return;
  phase_ = Phase::shut_down;
  const bool has_failed = live_.is_half_changed;
  live_.files.hold();
  detail::Fault fault;
  if (!has_failed) detail::guard(fault, [&] { display_.draw_last_frame(); });
  display_.close_guests(fault);
  // A service is there for its users until they have shut down.
  std::vector<Batch*> order(live_.batches.all.rbegin(), live_.batches.all.rend());
  std::stable_partition(order.begin(), order.end(),
                        [](const Batch* batch) { return !batch->offers_a_service(); });
  // One plugin's failure must not keep the others from closing their files.
  for (const Batch* const batch : order) {
    if (has_failed && batch->kind() == Kind::renderer) continue;
    detail::guard(fault, [&] { batch->plugin().call(&Descriptor::shutdown, *this, "shutdown"); });
  }
  detail::guard(faults, [&] {
    live_.files.end(has_failed || fault.failed);
    fault.rethrow();
  });
}

std::unique_ptr<LoadedWorld> LoadedWorld::clone_with(int threads) const {
  live_.check_whole();
  std::unique_ptr<LoadedWorld> world(new LoadedWorld(live_.loaded_model, threads, false, {}));
  world->copy(*this);
  return world;
}

WorldCopy LoadedWorld::copy_for_timeline() const {
  std::unique_ptr<LoadedWorld> world = clone_with(threads());
  LiveWorld* const insides = &world->live_;
  return {std::move(world), insides};
}

Simulation* LoadedWorld::clone(Faults& faults) const noexcept {
  return detail::guard(faults, [&] { return clone_with(threads()).release(); });
}

Simulation* LoadedWorld::with_seed(std::uint64_t seed, Faults& faults) const noexcept {
  return detail::guard(faults, [&] {
    return start(reseed_model(*live_.model->origin, seed),
                 {.threads = threads(), .headless = true, .on_warning = discard})
        .release();
  });
}

const Planner* LoadedWorld::planner(std::string_view setting, Faults& faults) noexcept {
  return detail::guard(faults, [&] {
    Batch& batch = planners_.emplace_back(live_.batches.context,
                                          live_.read_spec(Kind::planner, setting), nullptr);
    batch.build();
    batch.plugin().call(&Descriptor::reset, *this, "reset");
    return &batch.as_planner();
  });
}

const Fan* LoadedWorld::fan(std::size_t count, double angle, double range,
                            Faults& faults) noexcept {
  return detail::guard(faults, [&] { return &add_fan(fans_, count, angle, range); });
}

void* LoadedWorld::require(std::string_view name, Faults& faults) noexcept {
  return detail::guard(faults, [&] {
    if (void* const offered = directory_.find(name)) return offered;
    const PluginSpecPtr provider = live_.provider_of(name);
    if (provider && live_.batches.find(*provider) == nullptr)
      live_.batches.add_on_demand(provider, *live_.model);
    if (void* const offered = directory_.find(name)) return offered;
    throw Error(fmt::format("error: no plugin offers the service {}", shown(name)));
  });
}

std::vector<std::size_t> LoadedWorld::channel_bytes() const {
  std::vector<std::size_t> bytes(live_.model->next_id);
  for (const Batch* batch : live_.batches.all) {
    for (const ChannelStore& channel : batch->channels) {
      if (channel.view.role == ChannelData::Role::shared) continue;
      for (const Index i : batch->members())
        bytes[to_number(live_.bodies.id[i])] += channel.row_bytes();
    }
  }
  return bytes;
}

}  // namespace paddock::core
