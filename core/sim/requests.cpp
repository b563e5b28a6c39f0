// The post queue: checking a request when it is posted, and carrying it out at a step boundary.
#include "sim/live_world.hpp"

namespace paddock::core {

void LiveWorld::check(const Request& request) const {
  const Index i = index_of(request.object);
  if (i == nobody) throw Error(fmt::format("there is no object with the id {}", request.object));
  const Object& object = model_->objects[i];
  const std::size_t count = request.values.size();
  const auto refuse = [&](std::string_view why) {
    throw Error(fmt::format("{} {}", shown(object.name), why));
  };
  if ((object.blueprint->flags & flag::map) != 0) refuse("is the map, which takes no requests");

  switch (request.kind) {
    case Request::Kind::drive:
      if (model_->world.step_mode == WorldKeys::StepMode::external)
        refuse("takes no command, as step_mode is external");
      if (count != object.blueprint->command_size)
        refuse(fmt::format("takes a command of {} numbers, not {}", object.blueprint->command_size,
                           count));
      if (std::ranges::any_of(request.values, [](double value) { return !std::isfinite(value); }))
        refuse("was given a command that is not finite");
      return;
    case Request::Kind::teleport:
      if (count < 3 || count > object.blueprint->state_size)
        refuse(fmt::format("takes a state of 3 to {} numbers, not {}", object.blueprint->state_size,
                           count));
      break;
    case Request::Kind::set_goals:
      if (count % 3 != 0)
        refuse(fmt::format("takes 3 numbers for each goal, not {} in all", count));
      break;
    default: refuse("was sent a kind of request that this Paddock lacks");
  }
  for (std::size_t k = 0; k < count; ++k) {
    const bool no_heading =
        request.kind == Request::Kind::set_goals && k % 3 == 2 && std::isnan(request.values[k]);
    if (!no_heading && !(std::abs(request.values[k]) <= limit::coordinate))
      refuse("was given a pose that is not finite or is too far away");
  }
}

void LiveWorld::try_post(const Request& request, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    const std::scoped_lock lock(queue_.mutex);
    check(request);
    queue_.waiting.add(request);
    queue_.any_waiting.store(true, std::memory_order_release);
  });
}

void LiveWorld::apply_requests() {
  has_requests_ = queue_.any_waiting.load(std::memory_order_acquire);
  if (!has_requests_) return;
  {
    const std::scoped_lock lock(queue_.mutex);
    requests_.clear();
    std::swap(requests_, queue_.waiting);
    queue_.any_waiting.store(false, std::memory_order_relaxed);
  }
  bool moved_any = false, moved_fixed = false;
  requests_.for_each([&](const Request& request) {
    const Index i = index_of(request.object);
    const std::span<const double> values = request.values;
    if (request.kind == Request::Kind::teleport) {
      state_.set_pose(i, {values[0], values[1], values[2]});
      for (std::size_t k = 3; k < values.size(); ++k)
        state_.extra(state_.all())[k - 3][i] = values[k];
      state_.flags[i] &= static_cast<Flags>(~flag::stopped);
      moved_any = true;
      moved_fixed = moved_fixed || i >= bodies_.moving;
    } else if (request.kind == Request::Kind::set_goals) {
      const ScratchScope scope;
      const std::span<Pose> goals = scratch<Pose>(values.size() / 3);
      for (std::size_t k = 0; k < goals.size(); ++k)
        goals[k] = {values[3 * k], values[3 * k + 1], values[3 * k + 2]};
      state_.set_goals(i, goals);
      state_.flags[i] &= static_cast<Flags>(~flag::arrived);
      fixed_flags_are_stale_ = fixed_flags_are_stale_ || i >= bodies_.moving;
    }
  });
  if (!moved_any) return;
  if (moved_fixed) make_scene(nullptr);
  else scene_->update();
  update_velocities();
}

void LiveWorld::apply_commands() {
  const Table<double> command = state_(CommandField::command, state_.all());
  if (has_requests_) {
    requests_.for_each([&](const Request& request) {
      if (request.kind != Request::Kind::drive) return;
      const Index i = index_of(request.object);
      for (std::size_t k = 0; k < request.values.size(); ++k) command[k][i] = request.values[k];
    });
  }
  if (keyboard_robot_ == nobody) return;
  const KeyboardKeys& keys = model_->gui.keyboard;
  const std::array held{keys.key_lv, keys.key_ang, keys.key_rot};
  for (std::size_t k = 0; k < model_->objects[keyboard_robot_].blueprint->command_size; ++k) {
    command[k][keyboard_robot_] = k < held.size() ? held[k] : 0;
  }
}

}  // namespace paddock::core
