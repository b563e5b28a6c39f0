#include "triggers.hpp"

#include <fmt/core.h>

#include <functional>
#include <paddock/text.hpp>
#include <unordered_map>

namespace scenario {
namespace {

template <class T>
void push(std::vector<T>& heap, T item) {
  heap.push_back(item);
  std::ranges::push_heap(heap, std::greater());
}

template <class T>
T pop_least(std::vector<T>& heap) {
  std::ranges::pop_heap(heap, std::greater());
  const T least = heap.back();
  heap.pop_back();
  return least;
}

/// Whether the keys of a `set`, as JSON, are the world's. It can't have both kinds.
bool is_world_wide(std::string_view json) {
  const std::size_t begin = json.find('"') + 1;
  const std::string key = lower_case(json.substr(begin, json.find_first_of(".\"", begin) - begin));
  return key == "world" || key == "gui" || key == "plugins";
}

}  // namespace

Triggers::Triggers(const std::vector<Trigger>& triggers, Setup& setup) {
  std::unordered_map<std::string_view, std::size_t> latest_named;
  for (const Trigger& trigger : triggers) {
    const std::string key = fmt::format("triggers.{}", triggers_.size());
    TriggerState state{trigger,
                       ConditionMonitor(trigger.when, trigger.repeat, setup, key + ".when")};
    if (!trigger.after.empty()) {
      const auto earlier = latest_named.find(trigger.after);
      if (earlier == latest_named.end())
        throw Error("no earlier trigger is named " + quote(trigger.after), key + ".after");
      state.after = earlier->second;
      triggers_[earlier->second].followers.push_back(triggers_.size());
    }
    latest_named[trigger.name] = triggers_.size();
    watches_objects_ = watches_objects_ || trigger.when.is_about_objects();
    for (std::size_t k = 0; k < trigger.actions.size(); ++k)
      add_requests(state, trigger.actions[k], fmt::format("{}.do.{}", key, k), setup);
    triggers_.push_back(std::move(state));
  }
  const std::vector never(triggers.size(), std::nan(""));
  first_fired_ = setup.shared<double>("first_fired", never);
  last_fired_ = setup.shared<double>("last_fired", never);

  // Later, as after a change of its own parameters, objects that it names may be gone.
  for (std::size_t k = 0; k < triggers_.size() && setup.world().clock().step == 0; ++k) {
    check_name(setup.world(), triggers[k].when.object, fmt::format("triggers.{}.when.object", k));
    check_requests(triggers_[k], setup.world());
  }
}

void Triggers::note_spawn(std::string_view text) {
  constexpr std::string_view separators = " \n,[]{}\"";
  spawn_texts_.push_back(text);
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
    spawn_words_.insert(text.substr(begin, end - begin));
    begin = end + 1;
  }
}

void Triggers::add_requests(TriggerState& state, const Action& action, const std::string& key,
                            Setup& setup) {
  using Kind = Request::Kind;
  const std::size_t before = state.requests.size();
  const auto add = [&](Kind kind, std::string_view name, std::vector<double> values,
                       Setting text = {}) {
    state.requests.push_back({kind, std::move(values), setup.text_of(text), action.object,
                              fmt::format("{}.{}", key, name)});
  };
  const auto add_goals = [&](std::string_view name, std::span<const std::vector<double>> goals) {
    std::vector<double> values;
    for (const std::vector<double>& goal : goals) {
      if (goal.size() != 2 && goal.size() != 3)
        throw Error("a goal is x, y and perhaps theta", fmt::format("{}.{}", key, name));
      values.insert(values.end(), {goal[0], goal[1], goal.size() == 3 ? goal[2] : std::nan("")});
    }
    add(Kind::set_goals, name, values);
  };
  if (action.spawn) {
    add(Kind::spawn, "spawn", {}, action.spawn);
    note_spawn(state.requests.back().text);
  }
  if (action.set) add(Kind::set, "set", {}, action.set);
  if (!action.teleport.empty()) add(Kind::teleport, "teleport", action.teleport);
  if (!action.set_goal.empty()) add_goals("set_goal", {&action.set_goal, 1});
  if (!action.set_waypoints.empty()) add_goals("set_waypoints", action.set_waypoints);
  if (action.remove) add(Kind::remove, "remove", {});
  if (state.requests.size() == before)
    throw Error("an action needs one of spawn, teleport, set_goal, set_waypoints, set and remove",
                key);
  const auto takes_object = [&](const PlannedRequest& request) {
    return request.kind != Kind::spawn &&
           (request.kind != Kind::set || !is_world_wide(setup.json_of(action.set)));
  };
  if (!action.object.empty() &&
      std::ranges::none_of(std::span(state.requests).subspan(before), takes_object))
    setup.warn("'object' has no effect on a spawn, or on the world's keys", key + ".object");
  if (!action.set_goal.empty() && !action.set_waypoints.empty())
    setup.warn("'set_goal' has no effect, as 'set_waypoints' replaces it", key + ".set_goal");
}

void Triggers::check_name(const World& world, const std::string& name,
                          const std::string& key) const {
  if (name.empty() || world.find(name) != nobody) return;
  const bool is_default = name.starts_with("robot_") || name.starts_with("obstacle_");
  const auto gives_it = [&](std::string_view text) {
    return text.find(name) != std::string_view::npos ||
           text.find(quote(name)) != std::string_view::npos;
  };
  if ((is_default && !spawn_texts_.empty()) || spawn_words_.contains(name) ||
      std::ranges::any_of(spawn_texts_, gives_it))
    return;
  std::vector<std::string_view> names;
  for (const Index i : world.in_id_order()) names.push_back(world.object(i).name);
  const std::string_view nearest = nearest_word(name, names);
  throw Error(fmt::format("no object is named {}{}", quote(name),
                          nearest.empty() ? "" : fmt::format("; did you mean {}?", quote(nearest))),
              key);
}

void Triggers::check_requests(const TriggerState& state, const World& world) const {
  const Condition& when = state.keys.when;
  const bool has_subject = !when.all && (when.is_about_objects() || !when.object.empty());
  for (const PlannedRequest& request : state.requests) {
    check_name(world, request.object, request.key);
    const bool needs_object =
        request.kind != Request::Kind::spawn && request.kind != Request::Kind::set;
    if (request.object.empty() && !has_subject && needs_object)
      throw Error("this action needs an 'object', as its condition is about none", request.key);

    Index target = nobody;
    if (request.kind != Request::Kind::spawn && (!request.object.empty() || has_subject)) {
      for_each_subject(world, request.object.empty() ? when.object : request.object, [&](Index i) {
        if (target == nobody) target = i;
      });
      if (target == nobody) continue;  // it is yet to come
    }
    try {
      world.check({request.kind, target == nobody ? nobody : world.bodies().id[target],
                   request.values, request.text});
    } catch (const Error& error) {
      throw Error(error.what(), request.key);
    }
  }
}

double Triggers::start_of(std::size_t k) const {
  const TriggerState& state = triggers_[k];
  const double last = last_fired_[0][k];
  if (!std::isnan(last) && !state.keys.when.is_about_objects()) return last;
  return state.after ? first_fired_[0][*state.after] : 0;
}

bool Triggers::is_spent(std::size_t k) const {
  return !triggers_[k].keys.repeat && !std::isnan(first_fired_[0][k]);
}

void Triggers::schedule(std::size_t k, const Clock& clock) {
  const Condition& when = triggers_[k].keys.when;
  const double start = start_of(k);
  if (is_spent(k) || std::isnan(start)) return;
  const double time =
      when.is_about_objects() ? -infinity : due_time(clock, start, when.time.value_or(0));
  push(timers_, {time, k});
}

void Triggers::make_schedule(const Clock& clock) {
  timers_.clear();
  due_.clear();
  timers_.reserve(triggers_.size());
  due_.reserve(triggers_.size());
  evaluated_.reserve(triggers_.size());
  for (std::size_t k = 0; k < triggers_.size(); ++k) schedule(k, clock);
  has_schedule_ = true;
}

void Triggers::fire_if_due(std::size_t k, World& world, LastStep& step, bool at_start) {
  TriggerState& state = triggers_[k];
  const double now = world.clock().time, start = start_of(k);
  // The step that has just ended came before a start that is now.
  if (state.keys.when.is_about_objects() && (at_start || start == now)) return;
  for (const Index subject : state.monitor.update(world, step, start)) {
    if (is_spent(k)) break;
    for (const PlannedRequest& request : state.requests) post(world, request, subject);
    last_fired_[0][k] = now;
    if (!std::isnan(first_fired_[0][k])) continue;
    first_fired_[0][k] = now;
    for (const std::size_t follower : state.followers) schedule(follower, world.clock());
  }
}

void Triggers::fire_due(World& world, LastStep& step, bool at_start) {
  if (!has_schedule_) make_schedule(world.clock());
  if (!removed_.empty()) removed_ = {};
  const auto take_due = [&] {
    while (!timers_.empty() && timers_.front().first <= world.clock().time) {
      const Timer timer = pop_least(timers_);
      push(due_, timer.second);
    }
  };
  evaluated_.clear();
  // They fire in the file's order. A follower comes later in it, and so may fire in the same step.
  take_due();
  while (!due_.empty()) {
    const std::size_t k = pop_least(due_);
    evaluated_.push_back(k);
    fire_if_due(k, world, step, at_start);
    take_due();
  }
  for (const std::size_t k : evaluated_) schedule(k, world.clock());
}

void Triggers::post(World& world, const PlannedRequest& request, Index subject) {
  const Index target = request.object.empty() ? subject : world.find(request.object);
  const ObjectId id = target == nobody ? nobody : world.bodies().id[target];
  if (request.kind != Request::Kind::spawn && removed_.contains(id)) return;
  if (request.kind == Request::Kind::remove && id == nobody) return;
  try {
    if (id == nobody && !request.object.empty() && request.kind != Request::Kind::spawn)
      throw Error("no object is named " + quote(request.object));
    world.post({request.kind, id, request.values, request.text});
  } catch (const Error& error) {
    throw Error(fmt::format("at {:.15g} s, {}", world.clock().time, error.what()), request.key);
  }
  if (request.kind == Request::Kind::remove) removed_.insert(id);
}

bool Triggers::is_coming(std::size_t k, const Clock& clock) const {
  if (last_fired_[0][k] == clock.time) return true;  // its actions wait for the next step
  return !triggers_[k].keys.when.is_about_objects() && std::isnan(first_fired_[0][k]) &&
         !std::isnan(start_of(k));
}

bool Triggers::any_coming(const Clock& clock) const {
  const auto is_it = [&](std::size_t k) { return is_coming(k, clock); };
  if (has_schedule_) {
    return std::ranges::any_of(evaluated_, is_it) ||
           std::ranges::any_of(timers_, is_it, &Timer::second);
  }
  for (std::size_t k = 0; k < triggers_.size(); ++k) {
    if (is_it(k)) return true;
  }
  return false;
}

bool Triggers::any_spawn_coming(const Clock& clock) const {
  for (std::size_t k = 0; k < triggers_.size(); ++k) {
    const std::vector<PlannedRequest>& requests = triggers_[k].requests;
    if (is_coming(k, clock) &&
        std::ranges::count(requests, Request::Kind::spawn, &PlannedRequest::kind) > 0)
      return true;
  }
  return false;
}

}  // namespace scenario
