#include "triggers.hpp"

#include <fmt/core.h>

#include <paddock/text.hpp>

namespace scenario {

Triggers::Triggers(const std::vector<Trigger>& triggers, Setup& setup) {
  for (const Trigger& trigger : triggers) {
    const std::string key = fmt::format("triggers.{}", triggers_.size());
    Live live{trigger, Watch(trigger.when, setup, key + ".when")};
    for (std::size_t k = 0; k < triggers_.size() && !trigger.after.empty(); ++k) {
      if (triggers[k].name == trigger.after) live.after = k;
    }
    if (!trigger.after.empty() && !live.after)
      throw Error("no earlier trigger is named " + quote(trigger.after), key + ".after");
    for (std::size_t k = 0; k < trigger.actions.size(); ++k)
      add_orders(live, trigger.actions[k], fmt::format("{}.do.{}", key, k), setup);
    triggers_.push_back(std::move(live));
  }
  const std::vector never(triggers.size(), std::nan(""));
  first_fired_ = setup.shared<double>("first_fired", never);
  last_fired_ = setup.shared<double>("last_fired", never);

  // Later, as after a change of its own parameters, objects that it names may be gone.
  for (std::size_t k = 0; k < triggers_.size() && setup.world().clock().step == 0; ++k) {
    check_name(setup.world(), triggers[k].when.object, fmt::format("triggers.{}.when.object", k));
    check_orders(triggers_[k], setup.world());
  }
}

void Triggers::add_orders(Live& live, const Action& action, const std::string& key, Setup& setup) {
  using Kind = Request::Kind;
  const std::size_t before = live.orders.size();
  const auto add = [&](Kind kind, std::string_view name, std::vector<double> values,
                       Setting text = {}) {
    live.orders.push_back({kind, std::move(values), setup.text_of(text), action.object,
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
  if (action.spawn) add(Kind::spawn, "spawn", {}, action.spawn);
  if (action.set) add(Kind::set, "set", {}, action.set);
  if (!action.teleport.empty()) add(Kind::teleport, "teleport", action.teleport);
  if (!action.set_goal.empty()) add_goals("set_goal", {&action.set_goal, 1});
  if (!action.set_waypoints.empty()) add_goals("set_waypoints", action.set_waypoints);
  if (action.remove) add(Kind::remove, "remove", {});
  if (live.orders.size() == before)
    throw Error("an action needs one of spawn, teleport, set_goal, set_waypoints, set and remove",
                key);
}

void Triggers::check_name(const World& world, const std::string& name,
                          const std::string& key) const {
  if (name.empty() || world.find(name) != nobody) return;
  const bool is_default = name.starts_with("robot_") || name.starts_with("obstacle_");
  for (const Live& live : triggers_) {
    for (const Order& order : live.orders) {
      const bool gives_it = order.text.find(name) != std::string_view::npos ||
                            order.text.find(quote(name)) != std::string_view::npos;
      if (order.kind == Request::Kind::spawn && (is_default || gives_it)) return;
    }
  }
  std::vector<std::string_view> names;
  for (const Index i : world.in_id_order()) names.push_back(world.object(i).name);
  const std::string_view nearest = nearest_word(name, names);
  throw Error(fmt::format("no object is named {}{}", quote(name),
                          nearest.empty() ? "" : fmt::format("; did you mean {}?", quote(nearest))),
              key);
}

void Triggers::check_orders(const Live& live, const World& world) const {
  const Condition& when = live.keys.when;
  const bool has_subject = !when.all && (when.is_about_objects() || !when.object.empty());
  for (const Order& order : live.orders) {
    check_name(world, order.object, order.key);
    const bool needs_object =
        order.kind != Request::Kind::spawn && order.kind != Request::Kind::set;
    if (order.object.empty() && !has_subject && needs_object)
      throw Error("this action needs an 'object', as its condition is about none", order.key);

    Index target = nobody;
    if (!order.object.empty() || has_subject) {
      for_each_subject(world, order.object.empty() ? when.object : order.object,
                       [&](Index i) { target = target == nobody ? i : target; });
      if (target == nobody && order.kind != Request::Kind::spawn) continue;  // it is yet to come
    }
    try {
      world.check({order.kind, target == nobody ? nobody : world.bodies().id[target], order.values,
                   order.text});
    } catch (const Error& error) {
      throw Error(error.what(), order.key);
    }
  }
}

double Triggers::start_of(std::size_t k) const {
  const Live& live = triggers_[k];
  const double last = last_fired_[0][k];
  if (!std::isnan(last) && !live.keys.when.is_about_objects()) return last;
  return live.after ? first_fired_[0][*live.after] : 0;
}

void Triggers::pre_step(const World& world) const {
  for (const Live& live : triggers_) live.watch.note_poses(world);
}

void Triggers::fire_due(World& world, bool at_start) {
  removed_.clear();
  const double now = world.clock().time;
  for (std::size_t k = 0; k < triggers_.size(); ++k) {
    Live& live = triggers_[k];
    const auto is_spent = [&] { return !live.keys.repeat && !std::isnan(first_fired_[0][k]); };
    const double start = start_of(k);
    // The step that has just ended came before a start that is now.
    if (is_spent() || std::isnan(start) ||
        (live.keys.when.is_about_objects() && (at_start || start == now)))
      continue;
    for (const Index subject : live.watch.look(world, start)) {
      if (is_spent()) break;
      for (const Order& order : live.orders) post(world, order, subject);
      last_fired_[0][k] = now;
      if (std::isnan(first_fired_[0][k])) first_fired_[0][k] = now;
    }
  }
}

void Triggers::post(World& world, const Order& order, Index subject) {
  const Index target = order.object.empty() ? subject : world.find(order.object);
  const ObjectId id = target == nobody ? nobody : world.bodies().id[target];
  if (order.kind != Request::Kind::spawn && std::ranges::find(removed_, id) != removed_.end())
    return;
  if (order.kind == Request::Kind::remove && id == nobody) return;
  try {
    if (id == nobody && !order.object.empty() && order.kind != Request::Kind::spawn)
      throw Error("no object is named " + quote(order.object));
    world.post({order.kind, id, order.values, order.text});
  } catch (const Error& error) {
    throw Error(fmt::format("at {:.15g} s, {}", world.clock().time, error.what()), order.key);
  }
  if (order.kind == Request::Kind::remove) removed_.push_back(id);
}

bool Triggers::any_coming(const Clock& clock) const {
  for (std::size_t k = 0; k < triggers_.size(); ++k) {
    if (last_fired_[0][k] == clock.time) return true;  // its actions wait for the next step
    if (!triggers_[k].keys.when.is_about_objects() && std::isnan(first_fired_[0][k]) &&
        !std::isnan(start_of(k)))
      return true;
  }
  return false;
}

}  // namespace scenario
