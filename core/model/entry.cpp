#include "model/entry.hpp"

#include "paddock/number_hints.hpp"

namespace paddock::core {
namespace {

const Pose default_goal{1, 9, 0};

/// A value's items if it has one for each object, and otherwise the value alone.
std::span<const Node* const> per_object(const Node* const& value, bool takes_numbers) {
  // One number makes it a vector, so that an error falls on the item that is no number.
  const auto is_number = [](const Node* item) { return item->number().has_value(); };
  const bool is_vector = takes_numbers && std::ranges::any_of(value->items, is_number) &&
                         std::ranges::none_of(value->items, &Node::is_list);
  const bool whole = !value->is_list() || value->size() == 0 || is_vector;
  return whole ? std::span(&value, 1) : value->items;
}

std::span<const Node* const> per_object(const Node* const& value, const Param* param) {
  if (param == nullptr) return {&value, 1};
  const std::string_view key = param->name;
  using Form = ParamType::Form;
  const ParamType* type = param->type;
  if (type == nullptr) return {&value, 1};  // a retired key
  if (type->form == Form::optional) type = type->item;
  // A list of plugins or of mappings is one object's; it takes a list of such lists to differ
  // between objects.
  const bool lists_parts = key == "sensors" || key == "controllers" ||
                           (type->form == Form::list && type->item->form == Form::table);
  if (lists_parts && (!value->is_list() || std::ranges::none_of(value->items, &Node::is_list)))
    return {&value, 1};
  return per_object(
      value, type->form == Form::list || type->form == Form::color || type->form == Form::setting);
}

template <class T, class Read>
Spread<T> spread(Setting setting, bool takes_numbers, std::size_t number, const T& fallback,
                 const Read& read) {
  const Node* const node = node_of(setting);
  if (node == nullptr) return {{fallback}};
  const std::span<const Node* const> items = per_object(node, takes_numbers);
  Spread<T> values;
  for (const Node* item : items.first(std::clamp<std::size_t>(number, 1, items.size()))) {
    values.items.push_back(item->is_null() ? fallback : read(*item));
  }
  return values;
}

}  // namespace

const Param* EntryReader::find_object_key(std::string_view key) const {
  const Param* const own = find_param(ObjectKeys::params, key);
  return own != nullptr ? own : reading_.keys.find(Section::object, key);
}

EntryKeys EntryReader::read_own_keys(const Node& mapping) {
  EntryKeys keys;
  // The message for an unknown key suggests the nearest of all that an entry can have.
  ObjectKeys object_keys;
  const SectionKeys added_keys(reading_.keys, Section::object, &mapping, mapping.location);
  binder_.bind(mapping, added_keys.targets({keys, object_keys}), "this entry");
  return keys;
}

std::vector<Entry> EntryReader::read_sections(const Node& root, int& next_group) {
  std::vector<Entry> entries;
  for (const auto& [section, role] :
       {std::pair(root.find("robot"), flag::robot), {root.find("obstacle"), flag::obstacle}}) {
    for (int group = next_group; const Node* node : as_list(section)) {
      entries.push_back(read(*node, role, group));
      ++group;
      for (const auto& blueprint : entries.back().blueprints.items)
        next_group = std::max(next_group, blueprint->group + 1);
    }
  }
  return entries;
}

Entry EntryReader::read(const Node& node, Flags role, int default_group) {
  Diagnostics& diagnostics = binder_.diagnostics();
  Entry entry{.location = node.location,
              .distribution_location = node.locate("distribution"),
              .role = role};
  if (!node.is_mapping()) {
    diagnostics.error(node.location, "an entry must be a mapping of keys, not " + describe(node));
    return entry;
  }
  std::vector<const Node*> entry_items, object_items;
  for (std::size_t i = 0; i < node.size(); ++i) {
    std::vector<const Node*>& items =
        find_object_key(node.key(i).text) != nullptr ? object_items : entry_items;
    items.insert(items.end(), {&node.key(i), &node.value(i)});
  }
  const EntryKeys keys =
      read_own_keys({.form = Node::Form::mapping, .location = node.location, .items = entry_items});
  entry.number = static_cast<std::size_t>(keys.number);
  entry.distribution = keys.distribution;
  if (const Node* const distribution = node.find("distribution"))
    complete_distribution(*distribution, entry);

  read_blueprints({.form = Node::Form::mapping, .location = node.location, .items = object_items},
                  default_group, entry);
  static const ShapeRecipe default_shape;
  entry.shapes = spread(keys.shape, true, entry.number, default_shape,
                        [&](const Node& item) { return ShapeRecipe(item, reading_); });
  entry.starts = spread(keys.state, true, entry.number, Start{},
                        [&](const Node& item) { return read_start(item); });
  const bool has_no_goal =
      keys.goal && node_of(keys.goal)->is_list() && node_of(keys.goal)->items.empty();
  entry.goals = spread(has_no_goal ? Setting() : keys.goal, true, entry.number,
                       std::vector(has_no_goal ? 0 : 1, default_goal),
                       [&](const Node& item) { return read_goals(item); });
  entry.names = spread<const Node*>(keys.name, false, entry.number, nullptr, [&](const Node& item) {
    if (!item.is_scalar() || item.text.empty())
      diagnostics.error(item.location, "'name' takes text, not " + describe(item));
    return &item;
  });
  if (diagnostics.error_count() == 0) report_surplus(node, entry);
  return entry;
}

void EntryReader::report_surplus(const Node& node, const Entry& entry) {
  Diagnostics& diagnostics = binder_.diagnostics();
  for (std::size_t i = 0; i < node.size() && entry.number > 0; ++i) {
    const std::string key = lower_case(node.key(i).text);
    const Node* const& value = node.items[2 * i + 1];
    const bool is_pose = key == "state" || key == "goal";
    const std::span<const Node* const> items = is_pose || key == "shape" || key == "name"
                                                   ? per_object(value, is_pose)
                                                   : per_object(value, find_object_key(key));
    if (items.size() > entry.number) {
      diagnostics.notice(
          value->location,
          fmt::format("only the first {} of these {} used, because each object takes one{}",
                      entry.number, entry.number == 1 ? "is" : "are",
                      key == "goal" ? "; waypoints need one more pair of brackets" : ""));
    }
    for (std::size_t k = 0; is_pose && k < std::min(items.size(), entry.number); ++k)
      report_long_pose(*items[k], key, entry.blueprints[k]->state_size);
  }
}

void EntryReader::report_long_pose(const Node& pose, std::string_view key, std::size_t size) {
  if (!pose.is_list_of_numbers()) {
    for (const Node* waypoint : pose.items) report_long_pose(*waypoint, key, size);
    return;
  }
  if (pose.size() <= size) return;
  const std::string problem =
      fmt::format("'{}' has {} numbers, but this object uses only {}", key, pose.size(), size);
  const auto is_zero = [](const Node* item) { return item->number() == 0; };
  if (const std::optional<DecimalCommas> commas = find_decimal_commas(pose))
    binder_.diagnostics().error(pose.location, problem + "; " + commas->advice);
  else if (pose.size() > size + 1 || !std::ranges::all_of(pose.items.subspan(size), is_zero))
    binder_.diagnostics().warning(pose.location,
                                  problem + "; check for a comma in place of a decimal point");
}

void EntryReader::read_blueprints(const Node& mapping, int default_group, Entry& entry) {
  std::vector<std::span<const Node* const>> values;
  std::size_t distinct = 1;
  for (std::size_t i = 0; i < mapping.size(); ++i) {
    values.push_back(per_object(mapping.items[2 * i + 1], find_object_key(mapping.key(i).text)));
    distinct = std::max(distinct, std::min(values.back().size(), entry.number));
  }
  std::vector<const Node*> items(mapping.items.begin(), mapping.items.end());
  for (std::size_t object = 0; object < distinct; ++object) {
    for (std::size_t i = 0; i < values.size(); ++i)
      items[2 * i + 1] = values[i][std::min(object, values[i].size() - 1)];
    const Node own{.form = Node::Form::mapping, .location = mapping.location, .items = items};
    entry.blueprints.items.push_back(
        std::make_shared<Blueprint>(blueprints_.read(own, entry.role, default_group)));
  }
}

void EntryReader::complete_distribution(const Node& node, Entry& entry) {
  constexpr double margin = 0.5;  // m
  DistributionKeys& keys = entry.distribution;
  Diagnostics& diagnostics = binder_.diagnostics();
  const Vec2 size = extent_.size();
  if (keys.center.empty()) keys.center = {extent_.low.x + size.x / 2, extent_.low.y + size.y / 2};
  if (!keys.radius) keys.radius = std::min(size.x, size.y) / 2 - margin;
  if (keys.range_low.empty())
    keys.range_low = {extent_.low.x + margin, extent_.low.y + margin, -pi};
  if (keys.range_high.empty())
    keys.range_high = {extent_.high.x - margin, extent_.high.y - margin, pi};

  if (keys.three_d) diagnostics.error(node.locate("3d"), "worlds are flat, so '3d' must be false");
  if (keys.name == DistributionKeys::Name::random) {
    const std::string_view key = node.find("range_low") != nullptr ? "range_low" : "range_high";
    for (std::size_t k = 0; k < 3; ++k)
      check_order(keys.range_low[k], keys.range_high[k], node, key, diagnostics);
  } else if (keys.non_overlapping) {
    keys.non_overlapping = false;
    diagnostics.warning(node.locate("non_overlapping"),
                        "'non_overlapping' only affects a random distribution");
  }
}

Start EntryReader::read_start(const Node& node) {
  std::vector<double> state;
  if (!binder_.read(node, as_coordinates(Param{.name = "state"}.items(2, limit::state_size)),
                    state))
    return {};
  state.resize(std::max<std::size_t>(state.size(), 3));
  return {{state[0], state[1], state[2]}, {state.begin() + 3, state.end()}};
}

std::vector<Pose> EntryReader::read_goals(const Node& node) {
  const Node* const whole = &node;
  const bool waypoints = node.is_list() && std::ranges::any_of(node.items, &Node::is_list);
  std::vector<Pose> goals;
  std::vector<double> goal;
  for (const Node* item : waypoints ? node.items : std::span(&whole, 1)) {
    if (!binder_.read(*item, as_coordinates(Param{.name = "goal"}.items(2, limit::state_size)),
                      goal))
      continue;
    goals.push_back({goal[0], goal[1], goal.size() > 2 ? goal[2] : std::nan("")});
  }
  return goals;
}

}  // namespace paddock::core
