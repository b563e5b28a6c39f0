#include "step/request_queue.hpp"

#include "base/limits.hpp"

namespace paddock::core {
namespace {

// Each of these gives what is wrong with a request's numbers, or nothing.

std::string problem_with_command(std::span<const double> command, std::size_t size) {
  if (command.size() != size)
    return fmt::format("takes a command of {} numbers, not {}", size, command.size());
  const bool is_finite =
      std::ranges::all_of(command, [](double value) { return std::isfinite(value); });
  return is_finite ? "" : "was given a command that is not finite";
}

std::string problem_with_poses(std::span<const double> values, bool may_lack_headings) {
  for (std::size_t k = 0; k < values.size(); ++k) {
    const bool lacks_heading = may_lack_headings && k % 3 == 2 && std::isnan(values[k]);
    if (!lacks_heading && !(std::abs(values[k]) <= limit::coordinate))
      return "was given a pose that is not finite or is too far away";
  }
  return {};
}

std::string problem_with_limits(std::span<const double> values, const Blueprint& blueprint) {
  const std::size_t size = blueprint.command_size;
  if (!blueprint.kinematics || !blueprint.kinematics->descriptor().layout.driven)
    return "is not driven, so it has no limits";
  if (values.size() != 3 * size)
    return fmt::format("takes {} numbers for each of vel_min, vel_max and acce", size);
  for (std::size_t k = 0; k < size; ++k) {
    const double least = values[k], most = values[size + k], acceleration = values[2 * size + k];
    if (!(least <= most) || least == infinity || most == -infinity)
      return fmt::format("was given a vel_min of {} with a vel_max of {}", least, most);
    if (!(acceleration >= 0)) return "was given an acce that is negative or NaN";
  }
  return {};
}

std::string problem_with_row(std::span<const double> values, const TargetChannel& channel) {
  if (values.size() != channel.width)
    return fmt::format("takes {} numbers for {}, not {}", channel.width, shown(channel.name),
                       values.size());
  if (channel.scalar == Scalar::f32 || channel.scalar == Scalar::f64) return {};
  constexpr double largest_exact = 0x1p53;
  std::pair bounds(-largest_exact, largest_exact);
  if (channel.scalar == Scalar::u8) bounds = {0, UINT8_MAX};
  if (channel.scalar == Scalar::u16) bounds = {0, UINT16_MAX};
  if (channel.scalar == Scalar::i32) bounds = {INT32_MIN, INT32_MAX};
  for (const double value : values) {
    if (value >= bounds.first && value <= bounds.second && value == std::floor(value)) continue;
    return fmt::format("takes whole numbers from {} to {} for {}, not {}", bounds.first,
                       bounds.second, shown(channel.name), value);
  }
  return {};
}

std::string problem_with_values(const Request& request, const Blueprint& blueprint) {
  const std::span<const double> values = request.values;
  const auto is_share = [](double value) { return value >= 0 && value <= 1; };
  switch (request.kind) {
    case Request::Kind::drive:
    case Request::Kind::set_last_command:
      return problem_with_command(values, blueprint.command_size);
    case Request::Kind::teleport:
      if (values.size() < 3 || values.size() > blueprint.state_size)
        return fmt::format("takes a state of 3 to {} numbers, not {}", blueprint.state_size,
                           values.size());
      return problem_with_poses(values, false);
    case Request::Kind::set_goals:
      if (values.size() % 3 != 0)
        return fmt::format("takes 3 numbers for each goal, not {} in all", values.size());
      return problem_with_poses(values, true);
    case Request::Kind::set_limits: return problem_with_limits(values, blueprint);
    case Request::Kind::set_color:
      if (values.size() == 4 && std::ranges::all_of(values, is_share)) return {};
      return "takes a colour as red, green, blue and opacity, each from 0 to 1";
    case Request::Kind::remove: return {};
    default: return "was sent a kind of request that this version of Paddock doesn't support";
  }
}

}  // namespace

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

void RequestQueue::know_targets(TargetChannels targets) {
  const std::scoped_lock lock(mutex_);
  targets_ = std::move(targets);
}

const Object& RequestQueue::find_object(ObjectId id) const {
  if (editor_) {
    if (const Object* const object = editor_->find(id)) return *object;
  } else if (const Index i = model_->index_of(id); i != nobody) {
    return model_->objects[i];
  }
  throw Error(fmt::format("there is no object with the id {}", id));
}

std::string RequestQueue::problem_with_write(const Request& request,
                                             const Blueprint& blueprint) const {
  const auto for_each_channel = [&](const auto& visit) {
    const auto visit_plugin = [&](const PluginSpecPtr& plugin) {
      const auto found = targets_.find(plugin);
      if (found != targets_.end()) std::ranges::for_each(found->second, visit);
    };
    std::ranges::for_each(blueprint.sensors, visit_plugin);
    std::ranges::for_each(blueprint.controllers, visit_plugin);
    if (blueprint.moves()) visit_plugin(blueprint.kinematics);
    if (blueprint.behavior) visit_plugin(blueprint.behavior);
    for (const auto& [plugin, channels] : targets_) {
      const Kind kind = plugin->descriptor().kind;
      if (kind == Kind::physics || kind == Kind::system) std::ranges::for_each(channels, visit);
    }
  };
  const TargetChannel* target = nullptr;
  for_each_channel([&](const TargetChannel& channel) {
    if (target == nullptr && channel.name == request.text) target = &channel;
  });
  if (target != nullptr) return problem_with_row(request.values, *target);

  std::vector<std::string_view> names;
  for_each_channel([&](const TargetChannel& channel) { names.push_back(channel.name); });
  return fmt::format(
      "has no target channel {}{}{}", shown(request.text), suggestion(request.text, names),
      editor_ ? "; a new plugin's channels exist once its request has been carried out" : "");
}

void RequestQueue::check_values(const Request& request) const {
  const Object& object = find_object(request.object);
  const Blueprint& blueprint = *object.blueprint;
  std::string problem;
  if (object.is_map()) problem = "is the map, which takes no requests";
  else if (request.kind == Request::Kind::drive && !model_->settings->moves_objects)
    problem = "takes no command, as step_mode is external";
  else if (request.kind == Request::Kind::write) problem = problem_with_write(request, blueprint);
  else problem = problem_with_values(request, blueprint);
  if (!problem.empty()) throw Error(fmt::format("{} {}", shown(object.name), problem));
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
  if (!editor_) return model_;
  Editor editor = std::move(*editor_);
  editor_.reset();
  model_ = editor.finish(bodies);
  return model_;
}

}  // namespace paddock::core
