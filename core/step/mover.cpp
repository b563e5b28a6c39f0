#include "step/mover.hpp"

#include "base/limits.hpp"
#include "step/kernels.hpp"

namespace paddock::core {
namespace {

bool any_stopped(std::span<const Flags> flags) {
  Flags all = 0;
  for (const Flags own : flags) all |= own;
  return (all & flag::stopped) != 0;
}

bool is_marked(std::span<const std::uint8_t> marks, Index i) {
  return !marks.empty() && marks[i] != 0;
}

}  // namespace

void run_controllers(LiveWorld& live, std::span<Batch* const> controllers,
                     Hook<const Control> Descriptor::*hook, const char* hook_name,
                     std::size_t substep, double dt) {
  // The two hooks, and each sub-step, draw other noise.
  const bool is_substep = hook == &Descriptor::control;
  const Table<double> command =
      live.state(is_substep ? CommandField::last_command : CommandField::command, live.state.all());
  for (Batch* batch : controllers) {
    live.for_chunks(*batch, [&](Chunk chunk, Range) {
      chunk.dt = dt;
      if (is_substep) chunk.step_key = derive_key(chunk.step_key, substep);
      const std::span<const Index> objects = batch->members().subspan(chunk.first_row, chunk.size);
      batch->plugin().call(hook, {chunk, objects, live.bodies, command, substep}, hook_name);
    });
  }
}

void Mover::move() {
  const BatchSet& batches = live_.batches;
  if (live_.state.fixed_flags_are_stale) hold_still();
  has_moved_ = true;
  const Descriptor& physics = batches.physics->plugin().descriptor();
  // Where nothing comes between the two, a chunk is moved while it is still in the cache.
  const bool drives_at_once = physics.integrate == nullptr && batches.with_control.empty();
  for (Batch* batch : batches.kinematics) {
    live_.for_chunks(*batch, [&](const Chunk& chunk, Range range) {
      clip(range);
      if (drives_at_once) drive(*batch, chunk, range);
    });
  }
  if (drives_at_once) return;
  if (!physics.has_substeps)
    run_controllers(live_, batches.with_control, &Descriptor::control, "control", 0,
                    live_.state.clock.dt);
  if (physics.integrate != nullptr) call_physics(&Descriptor::integrate, "integrate");
  else drive_all();
}

void Mover::resolve() {
  call_physics(&Descriptor::resolve, "resolve");
  update_scene();
}

void Mover::call_physics(Hook<Motion> Descriptor::*hook, const char* hook_name) {
  deferred_error_ = nullptr;
  live_.batches.physics->plugin().call(hook, *this, hook_name);
  if (deferred_error_) [[unlikely]]
    std::rethrow_exception(deferred_error_);
}

void Mover::update_scene() {
  if (has_moved_) live_.scene->update();
  has_moved_ = false;
}

const Motion::State& Mover::state() noexcept {
  if (movers_revision_ == live_.revision) return movers_;
  const auto of = [&](auto field) { return live_.state(field, live_.state.movers()); };
  movers_ = {of(Field::x),
             of(Field::y),
             of(Field::theta),
             of(Field::previous_x),
             of(Field::previous_y),
             of(Field::previous_theta),
             of(CommandField::last_command),
             of(Field::vx),
             of(Field::vy)};
  movers_revision_ = live_.revision;
  return movers_;
}

/// An object that can't move shows the command that its file gives only until the first step.
void Mover::hold_still() {
  const Range fixed{live_.state.moving(), live_.state.size() - live_.state.moving()};
  const Table<double> command = live_.state(CommandField::last_command, fixed);
  for (std::size_t k = 0; k < command.count; ++k) std::ranges::fill(command[k], 0.0);
}

void Mover::clip(Range range) {
  if (!begin_motion(live_.state, range, live_.state(CommandField::command, range))) [[unlikely]]
    fail_at_nan_command(range);
  const std::span<const Flags> flags = live_.bodies.flags.subspan(range.first, range.size);
  if (!any_stopped(flags)) return;
  const Table<double> command = live_.state(CommandField::last_command, range);
  for (std::size_t i = 0; i < range.size; ++i) {
    if ((flags[i] & flag::stopped) == 0) continue;
    for (std::size_t k = 0; k < command.count; ++k) command[k][i] = 0;
  }
}

void Mover::fail_at_nan_command(Range range) {
  const Table<double> command = live_.state(CommandField::command, live_.state.all());
  const auto has_nan = [&](std::size_t i) {
    for (std::size_t k = 0; k < command.count; ++k) {
      if (std::isnan(command[k][i])) return true;
    }
    return false;
  };
  std::size_t i = range.first;
  while (!has_nan(i)) ++i;

  const BatchSet& batches = live_.batches;
  const Object& object = live_.model->objects[i];
  const std::string problem = fmt::format("gave {} a command that is NaN", shown(object.name));
  const bool has_one_author =
      batches.with_update.empty() && batches.with_command.empty() && batches.with_limit.empty();
  if (has_one_author && object.blueprint->behavior)
    batches[object.blueprint->behavior]->plugin().fail(problem);
  throw Error("error: a behavior, a controller, or a system's limit hook, " + problem);
}

void Mover::drive(const Batch& batch, const Chunk& chunk, Range range) {
  const Drive drive = drive_of(chunk, live_.state, range);
  const std::span<const Flags> flags = live_.bodies.flags.subspan(range.first, range.size);
  if (any_stopped(flags)) {
    // Noise or momentum would move a stopped body, so its whole state is put back.
    const ScratchScope scope;
    const Table<double> kept{live_.view.scratch<double>(drive.extra.count * range.size).data(),
                             drive.extra.count, range.size, range.size};
    for (std::size_t k = 0; k < kept.count; ++k) std::ranges::copy(drive.extra[k], kept[k].begin());
    batch.plugin().call(&Descriptor::move, drive, "move");
    for (std::size_t i = 0; i < range.size; ++i) {
      if ((flags[i] & flag::stopped) == 0) continue;
      drive.x[i] = live_.state(Field::previous_x, range)[i];
      drive.y[i] = live_.state(Field::previous_y, range)[i];
      drive.theta[i] = live_.state(Field::previous_theta, range)[i];
      for (std::size_t k = 0; k < kept.count; ++k) drive.extra[k][i] = kept[k][i];
    }
  } else {
    batch.plugin().call(&Descriptor::move, drive, "move");
  }
  settle(batch, range);
  set_velocities(batch.plugin(), drive, live_.state, range);
}

void Mover::drive_all() {
  has_moved_ = true;
  for (Batch* batch : live_.batches.kinematics)
    live_.for_chunks(*batch, [&](const Chunk& chunk, Range range) { drive(*batch, chunk, range); });
}

void Mover::settle(const Batch& mover, Range range) {
  if (end_motion(live_.state, range)) return;
  const auto is_within_limit = [&](Index i) {
    const Bodies& b = live_.bodies;
    return std::abs(b.x[i]) + std::abs(b.y[i]) + std::abs(b.theta[i]) <= limit::travel;
  };
  auto i = static_cast<Index>(range.first);
  while (i + 1 < range.first + range.size && is_within_limit(i)) ++i;
  mover.plugin().fail(fmt::format(
      "moved {} to ({}, {}, {}), which is not finite or is too far away; check its limits",
      shown(live_.model->objects[i].name), live_.bodies.x[i], live_.bodies.y[i],
      live_.bodies.theta[i]));
}

void Mover::update_velocities() {
  for (Batch* batch : live_.batches.kinematics) {
    live_.for_chunks(*batch, [&](const Chunk& chunk, Range range) {
      batch->plugin().call(&Descriptor::velocity, drive_of(chunk, live_.state, range), "velocity");
    });
  }
}

void Mover::find_collisions(Flags halting, Flags passing, std::span<const CollisionPair> also,
                            std::span<const std::uint8_t> is_own) {
  update_scene();
  const Motion::State& movers = state();
  std::swap(old_collisions_, live_.state.collisions);
  const std::span<const Collider::Halt> halts =
      collider_.find(*live_.scene, {movers.previous_x, movers.previous_y, movers.previous_theta},
                     halting, passing, live_.threads, live_.state.collisions);
  for (const auto& [i, pose] : halts) {
    if (is_marked(is_own, i)) continue;
    movers.x[i] = pose.x;
    movers.y[i] = pose.y;
    movers.theta[i] = pose.theta;
    end_motion(live_.state, {i, 1});
  }
  if (!halts.empty()) {
    live_.scene->update();
    update_velocities();
  }
  if (!is_own.empty()) {
    std::erase_if(live_.state.collisions, [&](CollisionPair pair) {
      return is_own[pair.a] != 0 || (is_own[pair.b] != 0 && pair.b < live_.bodies.moving);
    });
  }
  if (!also.empty()) add_collisions(also);
  flag_collisions(halting, passing, is_own);
}

void Mover::add_collisions(std::span<const CollisionPair> pairs) {
  std::vector<CollisionPair>& collisions = live_.state.collisions;
  for (const auto& [a, b] : pairs) {
    if (std::min(a, b) >= live_.bodies.moving || std::max(a, b) >= live_.bodies.size)
      live_.batches.physics->plugin().fail(
          "reported an invalid collision; both objects must exist, and one must be a moving "
          "object");
    collisions.push_back({std::min(a, b), std::max(a, b)});
  }
  std::sort(collisions.begin(), collisions.end());
  collisions.erase(std::unique(collisions.begin(), collisions.end()), collisions.end());
}

void Mover::flag_collisions(Flags halting, Flags passing, std::span<const std::uint8_t> is_own) {
  const auto mark = [&](Index i, bool passes = false) {
    live_.state.flags[i] |= flag::collided | flag::ever_collided;
    if (!passes && !is_marked(is_own, i) && live_.bodies.is(i, halting))
      live_.state.flags[i] |= flag::stopped;
  };
  const auto unmark = [&](Index i) {
    live_.state.flags[i] &= static_cast<Flags>(~(flag::collided | flag::stopped));
  };
  const std::vector<Index>& overlapping = live_.scene->static_scene()->overlapping;
  if (live_.state.fixed_flags_are_stale) {
    for (Index i = 0; i < live_.bodies.size; ++i) unmark(i);
    for (const Index i : overlapping) {
      if (!is_marked(is_own, i)) mark(i);
    }
  }
  for (const CollisionPair& pair : old_collisions_) {
    unmark(pair.a);
    if (is_marked(is_own, pair.b) || !std::ranges::binary_search(overlapping, pair.b))
      unmark(pair.b);
  }
  auto old = old_collisions_.begin();
  for (const CollisionPair& pair : live_.state.collisions) {
    const bool passes = live_.bodies.is(pair.a, passing) && live_.bodies.is(pair.b, passing);
    mark(pair.a, passes);
    mark(pair.b, passes);
    while (old != old_collisions_.end() && *old < pair) ++old;
    if (old == old_collisions_.end() || *old != pair)
      live_.events.push_back({"collision", live_.bodies.id[pair.a], live_.bodies.id[pair.b]});
  }
}

template <class Body>
void Mover::deferring_errors(const Body& body) noexcept {
  try {
    if (!deferred_error_) body();
  } catch (...) {
    deferred_error_ = std::current_exception();
  }
}

void Mover::moved() noexcept {
  deferring_errors([&] {
    settle(*live_.batches.physics, live_.state.movers());
    update_velocities();
    live_.scene->update();
    has_moved_ = false;
  });
}

void Mover::collide(Flags halting, Flags passing, std::span<const CollisionPair> also) noexcept {
  deferring_errors(
      [&] { find_collisions(halting, passing & (flag::robot | flag::obstacle), also, {}); });
}

void Mover::collide_others(std::span<const std::uint8_t> is_own, Flags halting,
                           std::span<const CollisionPair> also) noexcept {
  deferring_errors([&] {
    if (is_own.size() != live_.bodies.size)
      live_.batches.physics->plugin().fail(
          "must give collide_others one entry in is_own for every object");
    find_collisions(halting, 0, also, is_own);
  });
}

void Mover::report(std::span<const CollisionPair> pairs) noexcept {
  deferring_errors([&] {
    std::swap(old_collisions_, live_.state.collisions);
    live_.state.collisions.clear();
    add_collisions(pairs);
    flag_collisions(0, 0);
  });
}

void Mover::drive() noexcept {
  deferring_errors([&] { drive_all(); });
}

void Mover::control(std::size_t substep, double dt) noexcept {
  deferring_errors([&] {
    run_controllers(live_, live_.batches.with_control, &Descriptor::control, "control", substep,
                    dt);
  });
}

}  // namespace paddock::core
