#include "step/request_queue.hpp"

namespace paddock::core {

void RequestQueue::restart(std::shared_ptr<const Model> model, std::uint64_t episode) {
  const std::scoped_lock lock(mutex_);
  model_ = std::move(model);
  episode_ = episode;
  waiting_.clear();
  editor_.reset();
  blank_.reset();
  any_waiting_ = false;
}

const Editor& RequestQueue::blank_editor() const {
  if (!blank_) blank_.emplace(model_, episode_);
  return *blank_;
}

void RequestQueue::check_values(const Request& request) const {
  const Index i = model_->index_of(request.object);
  const Object* const found = editor_       ? editor_->find(request.object)
                              : i != nobody ? &model_->objects[i]
                                            : nullptr;
  if (found == nullptr)
    throw Error(fmt::format("there is no object with the id {}", request.object));
  const Object& object = *found;
  const std::size_t count = request.values.size();
  const auto refuse = [&](std::string_view why) {
    throw Error(fmt::format("{} {}", shown(object.name), why));
  };
  if (object.is_map()) refuse("is the map, which takes no requests");

  switch (request.kind) {
    case Request::Kind::drive:
      if (model_->settings->world.step_mode == WorldKeys::StepMode::external)
        refuse("takes no command, as step_mode is external");
      [[fallthrough]];
    case Request::Kind::set_last_command:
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
    case Request::Kind::remove: return;
    default: refuse("was sent a kind of request that this Paddock lacks");
  }
  for (std::size_t k = 0; k < count; ++k) {
    const bool no_heading =
        request.kind == Request::Kind::set_goals && k % 3 == 2 && std::isnan(request.values[k]);
    if (!no_heading && !(std::abs(request.values[k]) <= limit::coordinate))
      refuse("was given a pose that is not finite or is too far away");
  }
}

ObjectId RequestQueue::post(const Request& request) {
  const std::scoped_lock lock(mutex_);
  const auto editor = [&]() -> Editor& {
    return editor_ ? *editor_ : editor_.emplace(blank_editor());
  };
  ObjectId id = request.object;
  if (request.kind == Request::Kind::spawn) {
    id = editor().spawn(request.text);
    tell_warnings(editor());
  } else if (request.kind == Request::Kind::set) {
    editor().set(id, request.text);
    tell_warnings(editor());
  } else {
    check_values(request);
    if (request.kind == Request::Kind::remove) editor().remove(id);
  }
  waiting_.add(request);
  any_waiting_.store(true, std::memory_order_release);
  return id;
}

void RequestQueue::tell_warnings(const Editor& editor) {
  for (const std::string& warning : editor.findings().warnings) {
    if (told_.insert(warning).second) fmt::print(stderr, "warning: {}\n", warning);
  }
}

Editor::Findings RequestQueue::check(const Request& request) const {
  const std::scoped_lock lock(mutex_);
  if (request.kind != Request::Kind::spawn && request.kind != Request::Kind::set) {
    check_values(request);
    return {};
  }
  Editor trial = editor_ ? *editor_ : blank_editor();
  if (request.kind == Request::Kind::spawn) trial.spawn(request.text, false);
  else trial.set(request.object, request.text);
  told_.insert(trial.findings().warnings.begin(), trial.findings().warnings.end());
  return trial.findings();
}

RequestList RequestQueue::waiting() const {
  const std::scoped_lock lock(mutex_);
  return waiting_;
}

std::shared_ptr<const Model> RequestQueue::take(RequestList& requests, const Bodies& bodies) {
  const std::scoped_lock lock(mutex_);
  requests.clear();
  std::swap(requests, waiting_);
  any_waiting_.store(false, std::memory_order_relaxed);
  blank_.reset();
  if (std::optional<Editor> editor = std::exchange(editor_, std::nullopt))
    model_ = editor->finish(bodies);
  return model_;
}

}  // namespace paddock::core
