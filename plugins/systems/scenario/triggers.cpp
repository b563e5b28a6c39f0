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

}  // namespace

Triggers::Triggers(const std::vector<Trigger>& triggers, Setup& setup) : actions_(setup) {
  std::unordered_map<std::string_view, std::size_t> latest_named;
  for (std::size_t number = 0; number < triggers.size(); ++number) {
    const Trigger& trigger = triggers[number];
    const std::string key = fmt::format("triggers.{}", number);
    const std::size_t first = stages_.size();
    add_stage(trigger.first, trigger, key, setup);
    if (!trigger.after.empty()) {
      const auto earlier = latest_named.find(trigger.after);
      if (earlier == latest_named.end())
        throw Error("no earlier trigger is named " + quote(trigger.after), key + ".after");
      stages_[first].after = earlier->second;
      stages_[earlier->second].followers.push_back(first);
    }
    for (std::size_t k = 0; k < trigger.then.size(); ++k)
      add_stage(trigger.then[k], trigger, fmt::format("{}.then.{}", key, k), setup);
    for (std::size_t k = first; k < stages_.size(); ++k) latest_named[stages_[k].keys.name] = k;
  }
  const std::vector never(stages_.size(), std::nan(""));
  first_fired_ = setup.shared<double>("first_fired", never);
  last_fired_ = setup.shared<double>("last_fired", never);
  if (stages_.size() > triggers.size())
    turns_ = setup.shared<std::int32_t>("turns", std::vector<std::int32_t>(stages_.size()));

  // Later, as after a change of its own parameters, objects that it names may be gone.
  const World& world = setup.world();
  if (world.clock().step > 0) return;
  for (const StageState& stage : stages_) {
    actions_.check_name(world, stage.trigger.object, stages_[stage.first].key + ".object");
    check_names(world, stage.keys.when, stage.key + ".when");
    for (const PlannedRequest& request : stage.requests) {
      if (!request.depends_on_plugins()) actions_.check(request, stage.keys.when, world);
    }
  }
}

void Triggers::add_stage(const Stage& stage, const Trigger& trigger, const std::string& key,
                         Setup& setup) {
  const std::size_t first = &stage == &trigger.first ? stages_.size() : stages_.back().first;
  // A sequence that repeats starts each stage afresh instead.
  const bool repeats = trigger.repeat && trigger.then.empty();
  StageState state{stage, trigger, key, first,
                   ConditionMonitor(stage.when, repeats, setup, key + ".when")};
  for (std::size_t k = 0; k < stage.actions.size(); ++k) {
    actions_.plan(stage.actions[k], trigger.object, fmt::format("{}.do.{}", key, k), setup,
                  state.requests);
  }
  watches_objects_ = watches_objects_ || stage.when.is_about_objects();
  if (state.monitor.needs_pre_step()) with_pre_step_.push_back(stages_.size());
  stages_.push_back(std::move(state));
}

void Triggers::check_names(const World& world, const Condition& condition,
                           const std::string& key) const {
  actions_.check_name(world, condition.object, key + ".object");
  if (condition.near) actions_.check_name(world, condition.near->object, key + ".near.object");
}

void Triggers::check(const World& world) {
  for (const StageState& stage : stages_) {
    stage.monitor.check(world);
    for (const PlannedRequest& request : stage.requests) {
      if (request.depends_on_plugins()) actions_.check(request, stage.keys.when, world);
    }
  }
}

double Triggers::start_of(std::size_t k) const {
  const StageState& stage = stages_[k];
  const std::span<const double> last_fired = last_fired_[0];
  if (stage.is_in_sequence()) {
    if (std::cmp_not_equal(turns_[0][stage.first], k - stage.first)) return std::nan("");
    if (k > stage.first) return last_fired[k - 1];
    if (!std::isnan(last_fired[stage.last()])) return last_fired[stage.last()];
  } else if (!std::isnan(last_fired[k])) {
    if (!stage.trigger.repeat) return std::nan("");
    if (!stage.keys.when.is_about_objects()) return last_fired[k];
  }
  return stage.after ? first_fired_[0][*stage.after] : 0;
}

void Triggers::schedule(std::size_t k, const Clock& clock) {
  const Condition& when = stages_[k].keys.when;
  const double start = start_of(k);
  if (std::isnan(start)) return;
  const double time = when.is_about_objects() ? -infinity : due_time(clock, start, when.delay());
  push(timers_, {time, k});
}

void Triggers::make_schedule(const Clock& clock) {
  timers_.clear();
  due_.clear();
  timers_.reserve(stages_.size());
  due_.reserve(stages_.size());
  evaluated_.reserve(stages_.size());
  for (std::size_t k = 0; k < stages_.size(); ++k) schedule(k, clock);
  has_schedule_ = true;
}

void Triggers::pre_step(const World& world) {
  for (const std::size_t k : with_pre_step_) {
    if (!std::isnan(start_of(k))) stages_[k].monitor.pre_step(world);
  }
}

void Triggers::fire_if_due(std::size_t k, World& world, LastStep& step, bool at_start) {
  StageState& stage = stages_[k];
  const double now = world.clock().time, start = start_of(k);
  // The step that has just ended came before a start that is now.
  if (stage.keys.when.is_about_objects() && (at_start || start == now)) return;
  for (const Index subject : stage.monitor.update(world, step, start)) {
    if (std::isnan(start_of(k))) break;
    for (const PlannedRequest& request : stage.requests) actions_.post(world, request, subject);
    last_fired_[0][k] = now;
    if (stage.is_in_sequence()) pass_turn(k, world);
    if (!std::isnan(first_fired_[0][k])) continue;
    first_fired_[0][k] = now;
    for (const std::size_t follower : stage.followers) schedule(follower, world.clock());
  }
}

void Triggers::pass_turn(std::size_t k, const World& world) {
  const StageState& stage = stages_[k];
  stage.monitor.restart(world);
  std::int32_t& done = turns_[0][stage.first];
  ++done;
  if (k < stage.last()) {
    schedule(k + 1, world.clock());
  } else if (stage.trigger.repeat) {
    done = 0;
    // It is scheduled with those, after this step, so that a round takes one step at least.
    if (std::ranges::find(evaluated_, stage.first) == evaluated_.end())
      evaluated_.push_back(stage.first);
  }
}

void Triggers::fire_due(World& world, LastStep& step, bool at_start) {
  if (!has_schedule_) make_schedule(world.clock());
  actions_.begin();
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
  actions_.move_followers(world);
}

bool Triggers::is_coming(std::size_t k, const Clock& clock) const {
  if (last_fired_[0][k] == clock.time) return true;  // its actions wait for the next step
  return !stages_[k].keys.when.is_about_objects() && std::isnan(first_fired_[0][k]) &&
         !std::isnan(start_of(k));
}

bool Triggers::any_coming(const Clock& clock) const {
  const auto is_it = [&](std::size_t k) { return is_coming(k, clock); };
  if (has_schedule_) {
    return std::ranges::any_of(evaluated_, is_it) ||
           std::ranges::any_of(timers_, is_it, &Timer::second);
  }
  for (std::size_t k = 0; k < stages_.size(); ++k) {
    if (is_it(k)) return true;
  }
  return false;
}

bool Triggers::any_spawn_coming(const Clock& clock) const {
  for (std::size_t k = 0; k < stages_.size(); ++k) {
    const std::vector<PlannedRequest>& requests = stages_[k].requests;
    if (is_coming(k, clock) &&
        std::ranges::count(requests, Request::Kind::spawn, &PlannedRequest::kind) > 0)
      return true;
  }
  return false;
}

}  // namespace scenario
