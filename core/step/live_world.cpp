#include "step/live_world.hpp"

#include "model/loader.hpp"
#include "model/placement.hpp"
#include "model/plugin_reader.hpp"

namespace paddock::core {

LiveWorld::LiveWorld(std::shared_ptr<const Model> model, const LoadOptions& options)
    : first_model_(model),
      model_(std::move(model)),
      workers_(options.threads),
      studio_(model_->settings->gui),
      batches_(*this, files_, *model_->origin, options.strict,
               {.systems = !options.headless,
                .renderers = !options.headless || !options.renderers.empty()}) {
  files_.hold();
  files_.add_inputs(inputs_of(*model_));
  queue_.restart(model_, 0);
  state_.start(*model_);
  index_objects();
  make_scene(nullptr);
  first_static_scene_ = scene_->static_scene();
  batches_.is_loading = true;
  batches_.assign(*model_, state_.random_keys);
  batches_.is_loading = false;
  first_plugin_inputs_ = batches_.context.plugin_inputs;
  const ChannelData* const passing = LiveWorld::channel(passing_channel);
  warn_of_heaps(*model_, passing ? static_cast<Flags>(Channel<std::int32_t>(passing)[0][0]) : 0,
                batches_.context.diagnostics);
  batches_.context.diagnostics.throw_if_failed();
  batches_.context.diagnostics.flush(options.on_warning);
  begin_episode();
  if (!options.state.empty()) restore_from(options.state);
  show_change();
  files_.stop_holding();
}

LiveWorld::LiveWorld(const LiveWorld& original)
    : first_model_(original.first_model_),
      model_(original.model_),
      workers_(original.threads()),
      state_(original.state_),
      first_static_scene_(original.first_static_scene_),
      first_plugin_inputs_(original.first_plugin_inputs_),
      studio_(model_->settings->gui),
      batches_(*this, files_, *model_->origin, false, {}) {
  files_.add_inputs(original.files_.inputs());
  queue_.restart(model_, state_.episode);
  index_objects();
  make_scene(original.scene_->static_scene());
  batches_.assign(*model_, state_.random_keys);
  BatchSet::call(batches_.all, &Descriptor::reset, *this, "reset");
  for (const PluginSpecPtr& use : model_->uses) {
    if (Batch* const batch = batches_[use]) batch->copy_state(*original.batches_[use]);
  }
  events_ = original.events_;
  has_early_events_ = original.has_early_events_;
  step_key_ = original.step_key_;
  fixed_flags_are_stale_ = original.fixed_flags_are_stale_;
  queue_.restart(model_, state_.episode);  // the original has had what `reset` hooks post
  original.queue_.waiting().for_each([&](const Request& request) { queue_.post(request); });
}

LiveWorld::~LiveWorld() {
  failed_ = failed_ || std::uncaught_exceptions() > 0;
  detail::Fault unheard;
  LiveWorld::try_shutdown(unheard);
}

void LiveWorld::check_usable() const {
  if (failed_) throw Error("error: an earlier step failed part way, so the world needs a reset");
}

bool LiveWorld::keeps_static_scene(const Model& next, Arrays& state) {
  if (state.size() != state_.size() || state.moving() != state_.moving()) return false;
  for (auto i = static_cast<Index>(state.moving()); i < state.size(); ++i) {
    const Object &now = model_->objects[i], &then = next.objects[i];
    if (now.figure != then.figure || now.blueprint->flags != then.blueprint->flags) return false;
    for (const Field field : {Field::x, Field::y, Field::theta}) {
      if (state.at(field, i) != state_.at(field, i)) return false;
    }
  }
  return true;
}

std::vector<Batch*> LiveWorld::adopt(std::shared_ptr<const Model> model, Arrays state) {
  batches_.retire(*model);
  std::shared_ptr<const StaticScene> static_scene =
      keeps_static_scene(*model, state) ? scene_->static_scene() : nullptr;
  model_ = std::move(model);
  files_.add_inputs(inputs_of(*model_));
  state_ = std::move(state);
  index_objects();
  make_scene(std::move(static_scene));
  batches_.context.diagnostics = Diagnostics();  // nobody listens for warnings once it runs
  return batches_.assign(*model_, state_.random_keys);
}

void LiveWorld::index_objects() {
  bodies_ = state_.bodies();
  const auto of = [&](Field field) { return state_(field, state_.movers()); };
  motion_ = {of(Field::x),
             of(Field::y),
             of(Field::theta),
             of(Field::previous_x),
             of(Field::previous_y),
             of(Field::previous_theta),
             state_(CommandField::last_command, state_.movers())};
  in_name_order_.clear();
  studio_.history.follow(*model_);
  robots_.clear();
  renewing_.clear();
  for (Index i = 0; i < bodies_.size; ++i) {
    const BehaviorKeys& goals = model_->objects[i].blueprint->goals;
    if (bodies_.is(i, flag::robot)) robots_.push_back(i);
    if (i < bodies_.moving && (goals.wander || goals.loop)) renewing_.push_back(i);
  }
  const Index driven = index_of(static_cast<ObjectId>(model_->settings->gui.keyboard.key_id));
  const bool by_hand = model_->settings->world.control_mode == WorldKeys::ControlMode::keyboard;
  keyboard_robot_ =
      by_hand && driven < bodies_.moving && bodies_.is(driven, flag::robot) ? driven : nobody;
}

void LiveWorld::make_scene(std::shared_ptr<const StaticScene> static_scene) {
  std::vector<const Figure*> figures;
  figures.reserve(model_->objects.size());
  for (const Object& object : model_->objects) figures.push_back(object.figure.get());
  scene_.emplace(bodies_, std::move(figures), std::move(static_scene));
  scene_is_stale_ = false;
  fixed_flags_are_stale_ = true;
}

void LiveWorld::set_step_key(std::uint64_t step) {
  step_key_ = derive_key(derive_key(state_.clock.seed, state_.episode), step);
}

void LiveWorld::begin_episode() {
  set_step_key(0);
  BatchSet::call(batches_.all, &Descriptor::reset, *this, "reset");
  update_velocities();
  sense();
}

void LiveWorld::try_reset(const ResetOptions& options, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    const bool was_failed = std::exchange(failed_, true);
    const std::uint64_t episode = options.episode.value_or(state_.episode + 1);
    const std::shared_ptr<const Model> model = options.keep_edits ? model_ : first_model_;
    queue_.restart(model, episode);
    events_.clear();
    if (model != first_model_ || model_ != first_model_ || was_failed) {
      Arrays first;
      first.start(*model);
      adopt(model, std::move(first));
    } else {
      state_.start(*model_);
      if (scene_->static_scene() == first_static_scene_) scene_->update();
      else make_scene(first_static_scene_);
    }
    if (model == first_model_) first_static_scene_ = scene_->static_scene();
    state_.episode = episode;
    fixed_flags_are_stale_ = true;
    for (Batch* batch : batches_.all) batch->restart_channels();
    begin_episode();
    resolve();
    update_flags(state_.size());
    studio_.history.clear();
    show_change();
    failed_ = false;
  });
}

void LiveWorld::try_reload(std::uint64_t seed, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    const auto model = std::make_shared<const Model>(reload_model(*model_->origin, seed));
    const LiveWorld trial(
        model, {.headless = true, .on_warning = discard});  // throws before anything is lost
    failed_ = true;
    // Plugins are built again, as their files may have changed. Renderers go on, as do recorders
    // and bridges that can follow a reset.
    const auto stays = [](const PluginSpecPtr& use) {
      const Descriptor& plugin = use->descriptor();
      return plugin.kind == Kind::renderer || (is_external(plugin) && plugin.reset != nullptr);
    };
    Model staying;
    std::ranges::copy_if(model->uses, std::back_inserter(staying.uses), stays);
    batches_.retire(staying);
    batches_.context.plugin_inputs.clear();
    first_model_ = model;
    first_plugin_inputs_ = trial.first_plugin_inputs_;
    files_.add_inputs(first_plugin_inputs_);
    reset({.episode = 0});
  });
}

Simulation* LiveWorld::try_clone(Faults& faults) const noexcept {
  return detail::guard(faults, [&] {
    check_usable();
    return new LiveWorld(*this);
  });
}

Simulation* LiveWorld::try_with_seed(std::uint64_t seed, Faults& faults) const noexcept {
  return detail::guard(faults, [&] {
    return new LiveWorld(std::make_shared<const Model>(reseed_model(*model_->origin, seed)),
                         {.threads = threads(), .headless = true, .on_warning = discard});
  });
}

void LiveWorld::try_shutdown(Faults& faults) noexcept {
  if (std::exchange(shut_down_, true)) return;
  files_.hold();
  detail::Fault fault;
  if (!failed_) detail::guard(fault, [&] { draw(Audience::all); });
  while (!batches_.guests.empty()) try_close(std::string(batches_.guests.begin()->first), fault);
  // One plugin's failure must not keep the others from closing their files.
  for (auto batch = batches_.all.rbegin(); batch != batches_.all.rend(); ++batch) {
    if (failed_ && (*batch)->kind() == Kind::renderer) continue;
    detail::guard(fault,
                  [&] { (*batch)->plugin().call(&Descriptor::shutdown, *this, "shutdown"); });
  }
  detail::guard(faults, [&] {
    files_.end(failed_ || fault.failed);
    fault.rethrow();
  });
}

PluginSpecPtr LiveWorld::read_use(Kind kind, std::string_view setting) {
  const auto document = std::make_shared<Document>();
  Diagnostics diagnostics(true);
  Binder binder(diagnostics, model_->origin->path);
  PluginReader reader(*model_->origin->registry, binder, document);
  const auto checked = reader.read(kind, document->parse(setting, name_of(kind), false));
  diagnostics.throw_if_failed();
  return checked ? reader.use(*checked, "") : nullptr;
}

const Planner* LiveWorld::try_planner(std::string_view setting, Faults& faults) noexcept {
  return detail::guard(faults, [&] {
    Batch& batch =
        planners_.emplace_back(batches_.context, read_use(Kind::planner, setting), nullptr);
    batch.build();
    batch.plugin().call(&Descriptor::reset, *this, "reset");
    return &batch.as_planner();
  });
}

const Fan* LiveWorld::try_fan(std::size_t count, double angle, double range,
                              Faults& faults) noexcept {
  return detail::guard(faults, [&] { return &add_fan(fans_, count, angle, range); });
}

std::uint64_t LiveWorld::random_key(Index index) const noexcept {
  return derive_key(step_key_, index == nobody ? 0 : state_.random_keys[index]);
}

void LiveWorld::run_parallel(std::size_t count, std::size_t grain,
                             FunctionRef<void(std::size_t, std::size_t)> body) const noexcept {
  workers_.run(count, grain, [&](std::size_t begin, std::size_t end) {
    const ScratchScope scratch;
    body(begin, end);
  });
}

void* LiveWorld::find_service(std::string_view name) const noexcept {
  if (name == Outputs::service_name) return static_cast<Outputs*>(&files_);
  if (name == Approaches::service_name) return static_cast<Approaches*>(&*scene_);
  const auto found = batches_.context.services.find(name);
  return found == batches_.context.services.end() ? nullptr : found->second;
}

}  // namespace paddock::core
