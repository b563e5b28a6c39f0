#include "sim/live_world.hpp"

#include <cstring>
#include <numeric>

#include "sim/goals.hpp"
#include "sim/hasher.hpp"

namespace paddock::core {

LiveWorld::LiveWorld(std::shared_ptr<const Model> model, const LoadOptions& options)
    : model_(std::move(model)),
      workers_(options.threads),
      roster_(*this, *model_, options.strict, !options.headless) {
  state_.start(*model_);
  index_objects();
  make_scene(nullptr);
  first_scenery_ = scene_->scenery();
  roster_.assign(*model_, state_.random_keys);
  roster_.connect_inputs(*model_);
  roster_.context.diagnostics.flush(options.on_warning);
  begin_episode();
  draw();
}

LiveWorld::LiveWorld(const LiveWorld& original)
    : model_(original.model_),
      workers_(original.threads()),
      state_(original.state_),
      first_scenery_(original.first_scenery_),
      roster_(*this, *model_, false, false) {
  index_objects();
  make_scene(original.scene_->scenery());
  roster_.assign(*model_, state_.random_keys);
  roster_.connect_inputs(*model_);
  roster_.context.diagnostics = Diagnostics();  // the original has told them
  Roster::call(roster_.all, &Descriptor::reset, *this, "reset");
  for (UseIndex use = 0; use < model_->uses.size(); ++use) {
    if (roster_[use] != nullptr) roster_[use]->copy_state(*original.roster_[use]);
  }
  events_ = original.events_;
  step_key_ = original.step_key_;
  fixed_flags_are_stale_ = original.fixed_flags_are_stale_;
  failed_ = original.failed_;
  const std::scoped_lock lock(original.queue_.mutex);
  queue_.waiting = original.queue_.waiting;
  queue_.any_waiting = original.queue_.any_waiting.load();
}

LiveWorld::~LiveWorld() {
  detail::Fault unheard;
  LiveWorld::try_shutdown(unheard);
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
             state_(CommandField::velocity, state_.movers())};
  in_id_order_.resize(bodies_.size);
  std::iota(in_id_order_.begin(), in_id_order_.end(), 0);
  std::ranges::sort(in_id_order_, {}, [&](Index i) { return bodies_.id[i]; });
  in_name_order_.clear();
  robots_.clear();
  renewing_.clear();
  for (Index i = 0; i < bodies_.size; ++i) {
    const BehaviorKeys& goals = model_->objects[i].blueprint->goals;
    if (bodies_.is(i, flag::robot)) robots_.push_back(i);
    if (i < bodies_.moving && (goals.wander || goals.loop)) renewing_.push_back(i);
  }
  const Index driven = index_of(static_cast<ObjectId>(model_->gui.keyboard.key_id));
  const bool by_hand = model_->world.control_mode == WorldKeys::ControlMode::keyboard;
  keyboard_robot_ =
      by_hand && driven < bodies_.moving && bodies_.is(driven, flag::robot) ? driven : nobody;
}

void LiveWorld::make_scene(std::shared_ptr<const Scenery> scenery) {
  std::vector<const Figure*> figures;
  figures.reserve(model_->objects.size());
  for (const Object& object : model_->objects) figures.push_back(object.figure.get());
  scene_.emplace(bodies_, std::move(figures), std::move(scenery));
  scene_is_stale_ = false;
  fixed_flags_are_stale_ = true;
}

void LiveWorld::set_step_key(std::uint64_t step) {
  step_key_ = derive_key(derive_key(state_.clock.seed, state_.episode), step);
}

void LiveWorld::begin_episode() {
  set_step_key(0);
  Roster::call(roster_.all, &Descriptor::reset, *this, "reset");
  update_velocities();
  sense();
}

void LiveWorld::try_reset(Faults& faults) noexcept {
  detail::guard(faults, [&] {
    failed_ = true;
    {
      const std::scoped_lock lock(queue_.mutex);
      queue_.waiting.clear();
      state_.start(*model_);
    }
    ++state_.episode;
    events_.clear();
    if (scene_->scenery() == first_scenery_) scene_->update();
    else make_scene(first_scenery_);
    fixed_flags_are_stale_ = true;
    for (Batch* batch : roster_.all) batch->restart_channels();
    begin_episode();
    resolve();
    test_arrivals(state_, *model_, state_.size(), events_);
    draw();
    failed_ = false;
  });
}

Simulation* LiveWorld::try_clone(Faults& faults) const noexcept {
  Simulation* copy = nullptr;
  detail::guard(faults, [&] { copy = new LiveWorld(*this); });
  return copy;
}

void LiveWorld::try_shutdown(Faults& faults) noexcept {
  if (std::exchange(shut_down_, true)) return;
  // One plugin's failure must not keep the others from closing their files.
  for (auto batch = roster_.all.rbegin(); batch != roster_.all.rend(); ++batch) {
    detail::guard(faults,
                  [&] { (*batch)->plugin().call(&Descriptor::shutdown, *this, "shutdown"); });
  }
}

std::uint64_t LiveWorld::try_hash(Faults& faults) const noexcept {
  Hasher hasher;
  detail::guard(faults, [&] {
    const Bodies& b = bodies_;
    hasher.add(std::span(&state_.clock.step, 1));
    hasher.add(b.id);
    hasher.add(b.flags);
    for (const std::span<const double> field :
         {b.x, b.y, b.theta, b.vx, b.vy, b.goal_x, b.goal_y, b.goal_theta})
      hasher.add(field);
    for (const Table<const double>& table : {b.extra, b.velocity}) {
      for (std::size_t k = 0; k < table.count; ++k) hasher.add(table[k]);
    }
    for (const std::vector<Pose>& waypoints : state_.waypoints) hasher.add(std::span(waypoints));
    for (const Batch* batch : roster_.all) {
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
  const bool has_model = blueprint.kinematics != no_use;
  return {object.name,
          has_model ? model_->uses[blueprint.kinematics].descriptor().name : "",
          blueprint.group,
          blueprint.state_size,
          blueprint.command_size,
          blueprint.sensors.size(),
          keys.mass.value_or(has_model ? 1 : infinity),
          keys.friction.value_or(model_->world.friction),
          keys.restitution.value_or(model_->world.restitution),
          object.color};
}

SensorInfo LiveWorld::sensor(Index index, std::size_t slot) const noexcept {
  const Batch& batch = *roster_[model_->objects[index].blueprint->sensors[slot]];
  return {batch.plugin().descriptor().name, batch.listed, batch.channel_views,
          Roster::row_of(batch, index)};
}

Index LiveWorld::index_of(ObjectId id) const noexcept {
  if (id < in_id_order_.size() && bodies_.id[in_id_order_[id]] == id) return in_id_order_[id];
  const auto found =
      std::ranges::lower_bound(in_id_order_, id, {}, [&](Index i) { return bodies_.id[i]; });
  return found != in_id_order_.end() && bodies_.id[*found] == id ? *found : nobody;
}

Index LiveWorld::find(std::string_view name) const noexcept {
  const auto name_at = [&](Index i) -> std::string_view { return model_->objects[i].name; };
  const std::scoped_lock lock(name_order_mutex_);
  if (in_name_order_.empty()) {
    in_name_order_ = in_id_order_;
    std::ranges::sort(in_name_order_, {}, name_at);
  }
  const auto found = std::ranges::lower_bound(in_name_order_, name, {}, name_at);
  return found != in_name_order_.end() && name_at(*found) == name ? *found : nobody;
}

bool LiveWorld::done() const noexcept {
  return !robots_.empty() && std::ranges::all_of(robots_, [&](Index i) {
    return bodies_.is(i, flag::stopped) ||
           (bodies_.is(i, flag::arrived) && !model_->objects[i].blueprint->goals.loop);
  });
}

std::string_view LiveWorld::status() const noexcept {
  if (state_.clock.step == 0) return model_->world.status;
  if (!robots_.empty() &&
      std::ranges::all_of(robots_, [&](Index i) { return bodies_.is(i, flag::arrived); }))
    return "Arrived";
  return std::ranges::any_of(robots_, [&](Index i) { return bodies_.is(i, flag::collided); })
             ? "Collision"
             : "Running";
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
  const auto found = roster_.context.services.find(name);
  return found == roster_.context.services.end() ? nullptr : found->second;
}

}  // namespace paddock::core
