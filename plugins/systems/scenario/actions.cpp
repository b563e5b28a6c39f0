#include "actions.hpp"

#include <paddock/tree.hpp>

#include "last_step.hpp"

namespace scenario {
namespace {

using RequestKind = Request::Kind;

/// Whether the keys of a `set`, as JSON, are the world's. It can't have both kinds.
bool is_world_wide(std::string_view json) {
  const std::size_t begin = json.find('"') + 1;
  const std::string key = lower_case(json.substr(begin, json.find_first_of(".\"", begin) - begin));
  return key == "world" || key == "gui" || key == "plugins";
}

/// NaN stands for no wish.
double target_value(const Node& node, const std::string& key) {
  const std::optional<double> number = node.number();
  if (!number || std::isinf(*number))
    throw Error("a target is a finite number, or nan for none", key);
  return *number;
}

std::vector<double> target_values(const Node& given, const std::string& key) {
  if (!given.is_list()) return {target_value(given, key)};
  std::vector<double> values;
  for (const Node* item : given.items)
    values.push_back(target_value(*item, fmt::format("{}.{}", key, values.size())));
  return values;
}

std::vector<double> goal_values(std::span<const std::vector<double>> goals,
                                const std::string& key) {
  std::vector<double> values;
  for (const std::vector<double>& goal : goals) {
    if (goal.size() != 2 && goal.size() != 3)
      throw Error("a goal is x, y and optionally theta", key);
    values.insert(values.end(), {goal[0], goal[1], goal.size() == 3 ? goal[2] : std::nan("")});
  }
  return values;
}

/// The `set` that goes with a teleport in 3D.
std::string placement_change(const Action& action) {
  std::string changes;
  if (action.z) changes += fmt::format("z: {}, ", *action.z);
  if (const std::optional<std::array<double, 3>>& rpy = action.rpy)
    changes += fmt::format("rpy: [{}, {}, {}], ", (*rpy)[0], (*rpy)[1], (*rpy)[2]);
  return "{" + changes + "}";
}

/// Adds a copy of `blank`, for the action's key `name`.
PlannedRequest& add_request(std::vector<PlannedRequest>& requests, const PlannedRequest& blank,
                            RequestKind kind, std::string_view name) {
  PlannedRequest& added = requests.emplace_back(blank);
  added.kind = kind;
  added.key += fmt::format(".{}", name);
  return added;
}

}  // namespace

Actions::Actions(Setup& setup) : physics_(setup.service<Physics3d>(Setup::Need::optional)) {}

void Actions::note_spawn(std::string_view text) {
  constexpr std::string_view separators = " \n,[]{}\"";
  spawn_texts_.push_back(text);
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
    spawn_words_.insert(text.substr(begin, end - begin));
    begin = end + 1;
  }
}

void Actions::plan_targets(const Action& action, const PlannedRequest& blank, Setup& setup,
                           std::vector<PlannedRequest>& requests) {
  const auto add = [&](std::string_view name, std::string_view channel,
                       std::string_view holder) -> PlannedRequest& {
    PlannedRequest& added = add_request(requests, blank, RequestKind::write, name);
    added.text = channel;
    added.holder = holder;
    return added;
  };
  if (const Node* const joints = node_of(action.joints)) {
    PlannedRequest& added = add("joints", target::joints, "a robot with a joints controller");
    if (!joints->is_mapping()) added.values = target_values(*joints, added.key);
    for (std::size_t k = 0; joints->is_mapping() && k < joints->size(); ++k) {
      const std::string name(joints->key(k).text);
      added.joints.push_back({name, target_value(joints->value(k), added.key + "." + name)});
    }
    if (added.values.empty() && added.joints.empty()) throw Error("it names no joint", added.key);
  }
  if (const std::optional<ToolTarget>& tool = action.tool) {
    PlannedRequest& added = add("tool", target::tool, "a robot with a cartesian controller");
    added.tool = &*tool;
    if (tool->relative_to.empty() && (tool->follow || tool->lead > 0))
      throw Error("'follow' and 'lead' go with 'relative_to'", added.key);
    if (tool->follow) followed_.push_back(&*tool);
    if (tool->follow && !following_) following_ = setup.state<std::int32_t>("following", 1, -1);
  }
  if (const Node* const gripper = node_of(action.gripper)) {
    PlannedRequest& added = add("gripper", target::gripper, "a robot with a gripper controller");
    if (equal_ignoring_case(gripper->text, "open")) added.finger_end = FingerEnd::open;
    else if (equal_ignoring_case(gripper->text, "closed")) added.finger_end = FingerEnd::closed;
    else if (gripper->number()) added.values = target_values(*gripper, added.key);
    else throw Error("'gripper' takes open, closed or a position of the finger", added.key);
  }
  if (action.belt) add("belt", target::belt, "a conveyor in a 3D world").values = {*action.belt};
  if (action.door) add("door", target::door, "a door in a 3D world").values = {*action.door};
  if (action.write) {
    PlannedRequest& added = add("write", action.write->channel, "");
    added.values = target_values(*node_of(action.write->values), added.key + ".values");
  }
}

void Actions::plan(const Action& action, const std::string& object, const std::string& key,
                   Setup& setup, std::vector<PlannedRequest>& requests) {
  const std::size_t before = requests.size();
  const PlannedRequest blank{.object = action.object.empty() ? object : action.object, .key = key};
  const auto add = [&](RequestKind kind, std::string_view name) -> PlannedRequest& {
    return add_request(requests, blank, kind, name);
  };
  if (action.spawn) {
    add(RequestKind::spawn, "spawn").text = setup.text_of(action.spawn);
    note_spawn(requests.back().text);
  }
  if (action.set) add(RequestKind::set, "set").text = setup.text_of(action.set);
  if (action.z || action.rpy) {
    PlannedRequest& added = add(RequestKind::set, action.z ? "z" : "rpy");
    if (action.teleport.empty()) throw Error("'z' and 'rpy' go with 'teleport'", added.key);
    added.text = planned_texts_.emplace_back(placement_change(action));
  }
  if (!action.teleport.empty()) add(RequestKind::teleport, "teleport").values = action.teleport;
  if (!action.set_goal.empty()) {
    PlannedRequest& added = add(RequestKind::set_goals, "set_goal");
    added.values = goal_values({&action.set_goal, 1}, added.key);
  }
  if (!action.set_waypoints.empty()) {
    PlannedRequest& added = add(RequestKind::set_goals, "set_waypoints");
    added.values = goal_values(action.set_waypoints, added.key);
  }
  if (!action.clear_fault.empty()) add(RequestKind::set, "clear_fault").fault = action.clear_fault;
  if (!action.fault.empty()) {
    PlannedRequest& added = add(RequestKind::set, "fault");
    added.fault = action.fault;
    added.activates_fault = true;
  }
  plan_targets(action, blank, setup, requests);
  if (action.remove) add(RequestKind::remove, "remove");

  if (requests.size() == before) {
    throw Error(
        "an action needs one of spawn, teleport, set_goal, set_waypoints, set, joints, tool, "
        "gripper, belt, door, fault, clear_fault, write and remove",
        key);
  }
  const bool sets_world = action.set && is_world_wide(setup.json_of(action.set));
  const std::size_t without_object = (action.spawn ? 1U : 0U) + (sets_world ? 1U : 0U);
  if (!action.object.empty() && requests.size() - before == without_object)
    setup.warn("'object' has no effect on a spawn, or on the world's keys", key + ".object");
  if (!action.set_goal.empty() && !action.set_waypoints.empty())
    setup.warn("'set_goal' has no effect, as 'set_waypoints' replaces it", key + ".set_goal");
}

void Actions::check_name(const World& world, const std::string& name,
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
  throw Error(fmt::format("no object is named {}{}", quote(name), suggestion(name, names)), key);
}

void Actions::check(const PlannedRequest& request, const Condition& when, const World& world) {
  const bool has_subject = !when.all && (when.is_about_objects() || !when.object.empty());
  check_name(world, request.object, request.key);
  if (request.tool != nullptr)
    check_name(world, request.tool->relative_to, request.key + ".relative_to");
  const bool needs_object = request.depends_on_plugins() || (request.kind != RequestKind::spawn &&
                                                             request.kind != RequestKind::set);
  if (request.object.empty() && !has_subject && needs_object)
    throw Error("this action needs an 'object', because its condition is not about any object",
                request.key);

  std::vector<Index> targets;
  if (request.kind == RequestKind::spawn || (request.object.empty() && !has_subject)) {
    targets.push_back(nobody);
  } else {
    for_each_subject(world, request.object.empty() ? when.object : request.object,
                     [&](Index i) { targets.push_back(i); });
  }
  // Robots differ in their controllers, and the condition may be met by just those that suit.
  std::string first_problem;
  for (const Index target : targets) {
    try {
      world.check(complete(world, request, target));
      return;
    } catch (const Error& error) {
      if (first_problem.empty()) first_problem = error.what();
      if (!request.depends_on_plugins()) break;
    }
  }
  if (!first_problem.empty()) throw Error(first_problem, request.key);
}

Request Actions::complete(const World& world, const PlannedRequest& request, Index target) {
  Request made{request.kind, nobody, request.values, request.text};
  if (target == nobody) return made;
  made.object = world.bodies().id[target];
  if (!request.holder.empty()) require_target(world, target, request.text, request.holder);
  if (!request.joints.empty()) {
    std::vector<double>& row = joint_rows_[target];
    fill_joint_row(world, target, request.joints, row);
    made.values = row;
  } else if (request.kind == RequestKind::write && request.text == target::joints) {
    joint_rows_[target] = request.values;
  }
  if (const ToolTarget* const tool = request.tool) {
    const Index anchor = tool->relative_to.empty() ? nobody : world.find(tool->relative_to);
    tool_row_ = tool_row(world, physics_, *tool, anchor);
    made.values = tool_row_;
  }
  if (request.finger_end) made.values = finger_position(world, target, *request.finger_end);
  if (!request.fault.empty()) {
    text_ = fault_change(world, target, request.fault, request.activates_fault);
    made.text = text_;
  }
  return made;
}

void Actions::begin() {
  if (!removed_.empty()) removed_ = {};
  if (!joint_rows_.empty()) joint_rows_ = {};
}

void Actions::post(World& world, const PlannedRequest& request, Index subject) {
  const Index target = request.object.empty() ? subject : world.find(request.object);
  const ObjectId id = target == nobody ? nobody : world.bodies().id[target];
  if (request.kind != RequestKind::spawn && removed_.contains(id)) return;
  if (request.kind == RequestKind::remove && id == nobody) return;
  const auto require = [&](const std::string& name) {
    if (!name.empty() && world.find(name) == nobody)
      throw Error("no object is named " + quote(name));
  };
  try {
    if (request.kind != RequestKind::spawn) require(request.object);
    if (request.tool != nullptr) require(request.tool->relative_to);
    world.post(complete(world, request, target));
  } catch (const Error& error) {
    throw Error(fmt::format("at {:.15g} s, {}", world.clock().time, error.what()), request.key);
  }
  if (request.kind == RequestKind::remove) removed_.insert(id);
  if (following_ && request.kind == RequestKind::write) note_follower(request, target);
}

void Actions::note_follower(const PlannedRequest& request, Index i) const {
  if (request.text != target::tool && request.text != target::joints) return;
  const auto found = std::ranges::find(followed_, request.tool);
  following_[i][0] =
      found == followed_.end() ? -1 : static_cast<std::int32_t>(found - followed_.begin());
}

void Actions::move_followers(World& world) {
  if (!following_) return;
  for (const Index i : world.in_id_order()) {
    const auto place = static_cast<Index>(following_[i][0]);
    if (place >= followed_.size() || removed_.contains(world.bodies().id[i])) continue;
    const ToolTarget& tool = *followed_[place];
    const Index anchor = anchors_.get(world, place, [&] { return world.find(tool.relative_to); });
    if (anchor == nobody) following_[i][0] = -1;  // the tool goes on to where it last was
    else world.write(world.bodies().id[i], target::tool, tool_row(world, physics_, tool, anchor));
  }
}

}  // namespace scenario
