// Moving bodies by their kinematics, and the calls that a physics plugin makes.
#include "step/kernels.hpp"
#include "step/live_world.hpp"

namespace paddock::core {
namespace {

bool any_stopped(std::span<const Flags> flags) {
  Flags all = 0;
  for (const Flags own : flags) all |= own;
  return (all & flag::stopped) != 0;
}

}  // namespace

void LiveWorld::move() {
  if (fixed_flags_are_stale_) hold_still();
  scene_is_stale_ = true;
  const Instance& physics = batches_.physics->plugin();
  const bool by_physics = physics.descriptor().integrate != nullptr;
  for (Batch* batch : batches_.kinematics) {
    for_chunks(*batch, [&](const Chunk& chunk, Range range) {
      clip(range);
      if (!by_physics) drive(*batch, chunk, range);
    });
  }
  if (!by_physics) return;
  physics.call(&Descriptor::integrate, *this, "integrate");
  if (deferred_error_) std::rethrow_exception(std::exchange(deferred_error_, nullptr));
}

void LiveWorld::resolve() {
  batches_.physics->plugin().call(&Descriptor::resolve, *this, "resolve");
  if (deferred_error_) [[unlikely]]
    std::rethrow_exception(std::exchange(deferred_error_, nullptr));
  if (std::exchange(scene_is_stale_, false)) scene_->update();
}

/// An object that can't move shows the file's `velocity` only until the first step.
void LiveWorld::hold_still() {
  const Table<double> velocity =
      state_(CommandField::last_command, {state_.moving(), state_.size() - state_.moving()});
  for (std::size_t k = 0; k < velocity.count; ++k) std::ranges::fill(velocity[k], 0.0);
}

void LiveWorld::clip(Range range) {
  if (!begin_motion(state_, range)) [[unlikely]] {
    const Table<double> command = state_(CommandField::command, state_.all());
    for (std::size_t i = range.first; i < range.first + range.size; ++i) {
      for (std::size_t k = 0; k < command.count; ++k) {
        if (!std::isnan(command[k][i])) continue;
        const Object& object = model_->objects[i];
        const std::string problem =
            fmt::format("gave {} a command that is NaN", shown(object.name));
        if (batches_.with_limit.empty() && object.blueprint->behavior)
          batches_[object.blueprint->behavior]->plugin().fail(problem);
        throw Error("error: a behavior, or a system's limit hook, " + problem);
      }
    }
  }
  const std::span<const Flags> flags = bodies_.flags.subspan(range.first, range.size);
  if (!any_stopped(flags)) return;
  const Table<double> velocity = state_(CommandField::last_command, range);
  for (std::size_t i = 0; i < range.size; ++i) {
    for (std::size_t k = 0; k < velocity.count && (flags[i] & flag::stopped) != 0; ++k)
      velocity[k][i] = 0;
  }
}

Drive LiveWorld::drive_of(const Chunk& chunk, Range range) {
  const auto of = [&](auto field) { return state_(field, range); };
  return {chunk,
          of(Field::x),
          of(Field::y),
          of(Field::theta),
          state_.extra(range),
          of(Field::cos),
          of(Field::sin),
          of(Field::wheelbase),
          of(CommandField::last_command),
          of(Field::vx),
          of(Field::vy)};
}

void LiveWorld::drive(const Batch& batch, const Chunk& chunk, Range range) {
  const Drive drive = drive_of(chunk, range);
  const std::span<const Flags> flags = bodies_.flags.subspan(range.first, range.size);
  const std::span<const double> old_x = state_(Field::previous_x, range),
                                old_y = state_(Field::previous_y, range);
  if (any_stopped(flags)) {
    // Noise or momentum would move a stopped body, so its whole state is put back.
    const ScratchScope scope;
    const Table<double> kept{scratch<double>(drive.extra.count * range.size).data(),
                             drive.extra.count, range.size, range.size};
    for (std::size_t k = 0; k < kept.count; ++k) std::ranges::copy(drive.extra[k], kept[k].begin());
    batch.plugin().call(&Descriptor::move, drive, "move");
    for (std::size_t i = 0; i < range.size; ++i) {
      if ((flags[i] & flag::stopped) == 0) continue;
      drive.x[i] = old_x[i];
      drive.y[i] = old_y[i];
      drive.theta[i] = state_(Field::previous_theta, range)[i];
      for (std::size_t k = 0; k < kept.count; ++k) drive.extra[k][i] = kept[k][i];
    }
  } else {
    batch.plugin().call(&Descriptor::move, drive, "move");
  }
  settle(batch, range);

  if (batch.plugin().descriptor().velocity != nullptr)
    return batch.plugin().call(&Descriptor::velocity, drive, "velocity");
  for (std::size_t i = 0; i < range.size; ++i) {
    drive.vx[i] = (drive.x[i] - old_x[i]) / drive.dt;
    drive.vy[i] = (drive.y[i] - old_y[i]) / drive.dt;
  }
}

void LiveWorld::settle(const Batch& mover, Range range) {
  if (end_motion(state_, range)) return;
  auto i = static_cast<Index>(range.first);
  while (i + 1 < range.first + range.size &&
         std::abs(bodies_.x[i]) + std::abs(bodies_.y[i]) + std::abs(bodies_.theta[i]) <=
             limit::travel)
    ++i;
  mover.plugin().fail(fmt::format(
      "moved {} to ({}, {}, {}), which is not finite or is too far away; check its limits",
      shown(model_->objects[i].name), bodies_.x[i], bodies_.y[i], bodies_.theta[i]));
}

void LiveWorld::update_velocities() {
  for (Batch* batch : batches_.kinematics) {
    for_chunks(*batch, [&](const Chunk& chunk, Range range) {
      batch->plugin().call(&Descriptor::velocity, drive_of(chunk, range), "velocity");
    });
  }
}

void LiveWorld::find_collisions(Flags halting, Flags passing, std::span<const CollisionPair> also) {
  if (std::exchange(scene_is_stale_, false)) scene_->update();
  std::swap(old_touches_, state_.touches);
  const std::span<const Collider::Halt> halts =
      collider_.find(*scene_, {motion_.previous_x, motion_.previous_y, motion_.previous_theta},
                     halting, passing, workers_, state_.touches);
  for (const auto& [i, pose] : halts) {
    motion_.x[i] = pose.x;
    motion_.y[i] = pose.y;
    motion_.theta[i] = pose.theta;
    end_motion(state_, {i, 1});
  }
  if (!halts.empty()) {
    scene_->update();
    update_velocities();
  }
  if (!also.empty()) add_touches(also);
  flag_touches(halting, passing);
}

void LiveWorld::add_touches(std::span<const CollisionPair> pairs) {
  std::vector<CollisionPair>& touches = state_.touches;
  for (const auto& [a, b] : pairs) {
    if (std::min(a, b) >= bodies_.moving || std::max(a, b) >= bodies_.size)
      batches_.physics->plugin().fail(
          "reported a collision that is not a moving object's with another");
    touches.push_back({std::min(a, b), std::max(a, b)});
  }
  std::sort(touches.begin(), touches.end());
  touches.erase(std::unique(touches.begin(), touches.end()), touches.end());
}

void LiveWorld::flag_touches(Flags halting, Flags passing) {
  const auto mark = [&](Index i, bool passes = false) {
    state_.flags[i] |= flag::collided | flag::ever_collided;
    if (!passes && bodies_.is(i, halting)) state_.flags[i] |= flag::stopped;
  };
  const auto unmark = [&](Index i) {
    state_.flags[i] &= static_cast<Flags>(~(flag::collided | flag::stopped));
  };
  const std::vector<Index>& overlapping = scene_->static_scene()->overlapping;
  if (fixed_flags_are_stale_) {
    for (Index i = 0; i < bodies_.size; ++i) unmark(i);
    for (const Index i : overlapping) mark(i);
  }
  for (const CollisionPair& touch : old_touches_) {
    unmark(touch.a);
    if (!std::ranges::binary_search(overlapping, touch.b)) unmark(touch.b);
  }
  auto old = old_touches_.begin();
  for (const CollisionPair& touch : state_.touches) {
    const bool passes = bodies_.is(touch.a, passing) && bodies_.is(touch.b, passing);
    mark(touch.a, passes);
    mark(touch.b, passes);
    while (old != old_touches_.end() && *old < touch) ++old;
    if (old == old_touches_.end() || *old != touch)
      events_.push_back({"collision", bodies_.id[touch.a], bodies_.id[touch.b]});
  }
}

template <class Body>
void LiveWorld::deferring_errors(const Body& body) noexcept {
  try {
    if (!deferred_error_) body();
  } catch (...) {
    deferred_error_ = std::current_exception();
  }
}

void LiveWorld::moved() noexcept {
  deferring_errors([&] {
    settle(*batches_.physics, state_.movers());
    update_velocities();
    scene_->update();
    scene_is_stale_ = false;
  });
}

void LiveWorld::collide(Flags halting, Flags passing,
                        std::span<const CollisionPair> also) noexcept {
  deferring_errors(
      [&] { find_collisions(halting, passing & (flag::robot | flag::obstacle), also); });
}

void LiveWorld::report(std::span<const CollisionPair> pairs) noexcept {
  deferring_errors([&] {
    std::swap(old_touches_, state_.touches);
    state_.touches.clear();
    add_touches(pairs);
    flag_touches(0, 0);
  });
}

void LiveWorld::drive() noexcept {
  deferring_errors([&] {
    scene_is_stale_ = true;
    for (Batch* batch : batches_.kinematics) {
      for_chunks(*batch, [&](const Chunk& chunk, Range range) { drive(*batch, chunk, range); });
    }
  });
}

}  // namespace paddock::core
