#include "model/blueprint_reader.hpp"

#include "model/looks.hpp"
#include "model/shapes.hpp"
#include "paddock/text.hpp"

namespace paddock::core {

Blueprint BlueprintReader::read(const Node& mapping, Flags role, int default_group) {
  Blueprint blueprint{plugins_.document(),
                      &document_.collection(Node::Form::mapping, mapping.items, mapping.location)};
  const ObjectKeys& keys = blueprint.keys;
  binder_.bind(mapping, {blueprint.keys}, "this entry");
  blueprint.group = keys.group.value_or(default_group);

  const std::optional<Layout> layout = read_kinematics(mapping, blueprint);
  const bool fixed = !layout || keys.is_static;
  blueprint.flags = role | (fixed ? flag::fixed : 0) | (keys.unobstructed ? flag::unobstructed : 0);
  size_commands(mapping,
                layout.value_or(Layout{.command = {Axis::other, Axis::other}, .driven = false}),
                blueprint);
  choose_behavior(blueprint, !fixed && layout->driven);
  read_sensors(mapping, blueprint);
  read_looks(blueprint, plot_, binder_);

  // Files write pi with two decimals.
  if (std::abs(keys.angle_range[1] - keys.angle_range[0] - 2 * pi) > 0.01) {
    binder_.diagnostics().error(mapping.locate("angle_range"),
                                "'angle_range' must span one full turn, as [0, 6.2832] does");
  }
  return blueprint;
}

std::optional<Layout> BlueprintReader::read_kinematics(const Node& mapping, Blueprint& blueprint) {
  const Node* settings = node_of(blueprint.keys.kinematics);
  const Node* const name = settings != nullptr ? plugin_name(*settings) : nullptr;
  if (settings == nullptr ||
      (name == nullptr ? !settings->is_list() : equal_ignoring_case(name->text, "static"))) {
    NameKey name_key;
    if (settings != nullptr)
      binder_.bind(*settings, {name_key, blueprint.drive}, "static kinematics");
    if (blueprint.keys.mass.value_or(infinity) == infinity) return std::nullopt;
    settings = &document_.collection(Node::Form::mapping, {},
                                     mapping.locate("mass"));  // the default model
  }
  const std::optional<PluginReader::Checked> plugin =
      plugins_.read(Kind::kinematics, *settings, blueprint.drive);
  if (!plugin) return std::nullopt;
  blueprint.kinematics = plugins_.use(*plugin, "");
  return plugin->choice.plugin->descriptor.layout;
}

void BlueprintReader::size_commands(const Node& mapping, const Layout& layout,
                                    Blueprint& blueprint) {
  ObjectKeys& keys = blueprint.keys;
  Diagnostics& diagnostics = binder_.diagnostics();
  const auto size = [&](std::optional<int> given, std::size_t needed, std::string_view key) {
    if (!given) return needed;
    if (layout.driven && static_cast<std::size_t>(*given) < needed) {
      diagnostics.error(
          mapping.locate(key),
          fmt::format("'{}' must be {} or more for this kinematics model", key, needed));
    }
    return std::max(static_cast<std::size_t>(*given), needed);
  };
  blueprint.state_size = size(keys.state_dim, layout.state_size, "state_dim");
  blueprint.command_size = size(keys.vel_dim, layout.command_size(), "vel_dim");

  const auto fit = [&](std::vector<double>& values, double fill, std::string_view key) {
    if (layout.driven && !values.empty() && values.size() != blueprint.command_size) {
      diagnostics.error(mapping.locate(key),
                        fmt::format("'{}' takes {} numbers for this kinematics model, not {}", key,
                                    blueprint.command_size, values.size()));
    }
    values.resize(blueprint.command_size, fill);
  };
  fit(keys.velocity, 0, "velocity");
  if (!layout.driven) keys.vel_min = keys.vel_max = keys.acce = {};
  fit(keys.vel_min, layout.driven ? -1 : -infinity, "vel_min");
  fit(keys.vel_max, layout.driven ? 1 : infinity, "vel_max");
  fit(keys.acce, infinity, "acce");
  for (std::size_t k = 0; k < blueprint.command_size; ++k) {
    if (keys.vel_min[k] <= keys.vel_max[k]) continue;
    diagnostics.error(
        mapping.locate(mapping.find("vel_min") != nullptr ? "vel_min" : "vel_max"),
        fmt::format("'vel_min' ({}) is above 'vel_max' ({})", keys.vel_min[k], keys.vel_max[k]));
  }
}

void BlueprintReader::know_group(int group, const Node* behavior) {
  group_behaviors_.try_emplace(group, read_behavior(behavior));
}

BlueprintReader::Behavior BlueprintReader::read_behavior(const Node* settings) {
  Behavior behavior{settings};
  if (settings == nullptr) return behavior;
  const Node* const name = plugin_name(*settings);
  if (name == nullptr &&
      settings->is_mapping()) {  // goals to renew, for an object that a program drives
    NameKey name_key;
    binder_.bind(*settings, {name_key, behavior.keys}, "this behavior");
  } else {
    behavior.plugin = plugins_.read(Kind::behavior, *settings, behavior.keys);
  }
  if (behavior.plugin && equal_ignoring_case(name->text, "wander") &&
      behavior.plugin->choice.plugin->descriptor.name != "wander") {
    binder_.diagnostics().notice(
        name->location, fmt::format("'wander' is an old spelling of {{name: {}, wander: true}}",
                                    behavior.plugin->choice.plugin->descriptor.name));
    behavior.keys.wander = true;
  }
  if (behavior.keys.wander) {
    behavior.keys.loop = false;
    const std::string_view key =
        settings->find("range_low") != nullptr ? "range_low" : "range_high";
    for (std::size_t k = 0; k < 3; ++k)
      check_order(behavior.keys.range_low[k], behavior.keys.range_high[k], *settings, key,
                  binder_.diagnostics());
  }
  return behavior;
}

void BlueprintReader::choose_behavior(Blueprint& blueprint, bool driven) {
  const Behavior own = read_behavior(node_of(blueprint.keys.behavior));
  const Behavior offered = read_behavior(node_of(blueprint.keys.group_behavior));
  const Behavior& group = group_behaviors_.try_emplace(blueprint.group, offered).first->second;
  blueprint.group_behavior = group.source;
  if (offered.plugin && (!group.plugin || group.plugin->values != offered.plugin->values)) {
    binder_.diagnostics().warning(
        offered.plugin->choice.settings->location,
        fmt::format("this is ignored, as the first member of group {} decides its group_behavior",
                    blueprint.group));
  }
  blueprint.goals = blueprint.keys.behavior ? own.keys : offered.keys;

  const Behavior& chosen = group.plugin ? group : own;
  if (!driven || !chosen.plugin) return;
  using Roles = BehaviorKeys::Roles;
  const Roles roles =
      chosen.keys.target_roles.value_or(group.plugin ? Roles::obstacle : Roles::all);
  const Flags ignored = roles == Roles::all     ? 0
                        : roles == Roles::robot ? flag::obstacle
                                                : flag::robot;
  const std::string role = fmt::format("on {} without {} in group {}", blueprint.kinematics->key,
                                       ignored, group.plugin ? blueprint.group : -1);
  blueprint.behavior = plugins_.use(*chosen.plugin, role,
                                    {.kinematics = blueprint.kinematics,
                                     .ignored_roles = ignored,
                                     .group = group.plugin ? blueprint.group : -1});
}

void BlueprintReader::read_sensors(const Node& mapping, Blueprint& blueprint) {
  const auto add = [&](const Node& settings, bool listed) {
    SensorKeys type_key;
    if (const std::optional<PluginReader::Checked> plugin =
            plugins_.read(Kind::sensor, settings, type_key)) {
      const std::string place = fmt::format(" in place {}", blueprint.sensors.size());
      blueprint.sensors.push_back(
          plugins_.use(*plugin, listed ? "listed" : "", {.purpose = place, .listed = listed}));
    }
  };
  const Node* const list = node_of(blueprint.keys.sensors);
  if (as_list(list).size() > limit::sensors_per_object) {
    return binder_.diagnostics().error(
        list->location,
        fmt::format("an object may have up to {} sensors", limit::sensors_per_object));
  }
  for (const Node* settings : as_list(list)) add(*settings, true);

  // The key `fov` asks for the sensor of the same name, which takes it and `fov_radius`.
  if (!blueprint.keys.fov) return;
  const Location location = mapping.locate("fov");
  const Node& key = document_.scalar("fov", location);
  std::vector<const Node*> items{&document_.scalar("name", location), &key, &key,
                                 mapping.find("fov")};
  if (const Node* const radius = mapping.find("fov_radius"))
    items.insert(items.end(), {&document_.scalar("fov_radius", location), radius});
  add(document_.collection(Node::Form::mapping, items, location), false);
}

}  // namespace paddock::core
