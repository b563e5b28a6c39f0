#include "storage/world_writer.hpp"

#include <fmt/ranges.h>

#include "config/yaml_writer.hpp"
#include "paddock/text.hpp"

namespace paddock::core {
namespace {

using Items = std::vector<std::string>;

std::string as_yaml_list(const Items& items) { return fmt::format("[{}]", fmt::join(items, ", ")); }

std::string as_yaml_mapping(const Items& keys) {
  return fmt::format("{{{}}}", fmt::join(keys, ", "));
}

/// The keys of a circle, a rectangle, a polygon or a line. The first two are moved by `shift` when
/// they are read.
Items keys_of_part(const Part& part, Vec2 shift) {
  constexpr double rounding = 1e-12;  // m
  if (part.form == Part::Form::disc) {
    Items keys{"name: circle", fmt::format("radius: {}", part.radius)};
    if (const Vec2 center = part.points[0] - shift; length(center) > rounding)
      keys.push_back(fmt::format("center: [{}, {}]", center.x, center.y));
    return keys;
  }
  const Box box = bounding_box(part.points);
  if (part.form == Part::Form::polygon && std::ranges::equal(part.points, box.corners()) &&
      length(0.5 * (box.low + box.high) - shift) < rounding)
    return {"name: rectangle",
            fmt::format("length: {:.14g}, width: {:.14g}", box.size().x, box.size().y)};
  Items vertices;
  for (const Vec2 point : part.points)
    vertices.push_back(fmt::format("[{}, {}]", point.x, point.y));
  return {part.form == Part::Form::polygon ? "name: polygon" : "name: linestring",
          "vertices: " + as_yaml_list(vertices)};
}

/// An entry would spread such a value over its objects.
bool looks_like_one_for_each(const Node& value) {
  return value.is_list() && !value.items.empty() && !value.is_list_of_numbers() &&
         !std::ranges::all_of(value.items, &Node::is_mapping);
}

void add_keys_of(const Node& mapping, const Document* document, Items& keys) {
  for (std::size_t i = 0; i < mapping.size(); ++i)
    keys.push_back(format_node(mapping.key(i)) + ": " + format_node(mapping.value(i), document));
}

class EntryWriter {
 public:
  explicit EntryWriter(const LiveWorld& live) : live_(live), model_(*live.model) {}

  /// The entries of the robots or of the obstacles. The robots' must be asked for first.
  Items section(Flags role) {
    std::vector<std::vector<Index>> runs;  // of objects that differ only in name, state and goals
    for (const Index i : model_.in_id_order) {
      const Object& object = model_.objects[i];
      if (object.is_map() || object.blueprint->role() != role) continue;
      if (runs.empty() || !are_alike(runs.back().back(), i)) runs.emplace_back();
      runs.back().push_back(i);
    }
    Items entries;
    entries.reserve(runs.size());
    const int first_group = groups_.empty() ? 0 : *groups_.rbegin() + 1;
    for (const std::vector<Index>& run : runs)
      entries.push_back(entry(run, first_group + static_cast<int>(entries.size())));
    return entries;
  }

 private:
  bool has_goal(Index i) const { return !std::isnan(live_.bodies.goal_x[i]); }

  bool are_alike(Index i, Index k) const {
    const Object &a = model_.objects[i], &b = model_.objects[k];
    return a.blueprint == b.blueprint && a.figure == b.figure && a.shape_extras == b.shape_extras &&
           has_goal(i) == has_goal(k);
  }

  std::string entry(std::span<const Index> members, int default_group) {
    Items keys, names, states, goals;
    bool has_default_names = true;
    for (const Index i : members) {
      const Object& object = model_.objects[i];
      const Object renumbered{.id = static_cast<ObjectId>(written_), .blueprint = object.blueprint};
      ++written_;
      has_default_names = has_default_names && object.name == default_name(renumbered);
      names.push_back(quote(object.name));
      states.push_back(state_of(i));
      goals.push_back(goals_of(i));
    }
    const bool is_single = members.size() == 1;
    if (!is_single) keys.push_back(fmt::format("number: {}", members.size()));
    if (!has_default_names) keys.push_back("name: " + (is_single ? names[0] : as_yaml_list(names)));
    const Object& first = model_.objects[members[0]];
    keys.push_back("shape: " + shape_of(first));
    keys.push_back("state: " + (is_single ? states[0] : as_yaml_list(states)));
    const bool has_waypoints = goals[0].starts_with("[[");
    if (!has_goal(members[0])) keys.emplace_back("goal: []");
    else keys.push_back("goal: " + (is_single && !has_waypoints ? goals[0] : as_yaml_list(goals)));
    add_shared_keys(*first.blueprint, default_group, keys);
    return as_yaml_mapping(keys);
  }

  void add_shared_keys(const Blueprint& blueprint, int default_group, Items& keys) {
    const Node& source = *blueprint.source;
    const Document* const document = blueprint.document.get();
    for (std::size_t i = 0; i < source.size(); ++i) {
      const std::string value = format_node(source.value(i), document);
      keys.push_back(format_node(source.key(i)) + ": " +
                     (looks_like_one_for_each(source.value(i)) ? "[" + value + "]" : value));
    }
    if (blueprint.group != default_group && source.find("group") == nullptr)
      keys.push_back(fmt::format("group: {}", blueprint.group));
    // The member that gave the group its behavior may have been deleted.
    const bool is_first_of_group = groups_.insert(blueprint.group).second;
    if (is_first_of_group && blueprint.group_behavior != nullptr &&
        source.find("group_behavior") == nullptr)
      keys.push_back("group_behavior: " + format_node(*blueprint.group_behavior, document));
  }

  std::string state_of(Index i) const {
    const Bodies& bodies = live_.bodies;
    std::vector<double> state{bodies.x[i], bodies.y[i], bodies.theta[i]};
    for (std::size_t k = 0; state.size() < model_.objects[i].blueprint->state_size; ++k)
      state.push_back(bodies.extra[k][i]);
    return fmt::format("[{}]", fmt::join(state, ", "));
  }

  std::string goals_of(Index i) const {
    // A loop starts again with the goals that it was loaded with, so none of them is left out.
    const Object& object = model_.objects[i];
    const std::vector<Pose> left = live_.view.goals(i);
    const auto is_same = [](Pose a, Pose b) { return a.position() == b.position(); };
    const bool is_in_lap = object.blueprint->renewal == GoalRenewal::loop &&
                           left.size() <= object.goals.size() &&
                           std::equal(left.rbegin(), left.rend(), object.goals.rbegin(), is_same);
    Items goals;
    for (const auto [x, y, theta] : is_in_lap ? object.goals : left)
      goals.push_back(std::isnan(theta) ? fmt::format("[{}, {}]", x, y)
                                        : fmt::format("[{}, {}, {}]", x, y, theta));
    return goals.size() == 1 ? goals[0] : as_yaml_list(goals);
  }

  std::string shape_of(const Object& object) const {
    const std::span<const Part> parts = object.figure->shape().parts;
    Items extras;
    if (object.shape_extras)
      add_keys_of(*object.shape_extras->source, object.shape_extras->document.get(), extras);
    Items keys{"name: compound"};
    if (parts.size() == 1) {
      keys = keys_of_part(parts[0], shift_by(extras, object.id));
    } else {
      Items own;
      for (const Part& part : parts) own.push_back(as_yaml_mapping(keys_of_part(part, {})));
      keys.push_back("parts: " + as_yaml_list(own));
    }
    keys.insert(keys.end(), extras.begin(), extras.end());
    return as_yaml_mapping(keys);
  }

  /// How far the keys that plugins have added move a shape, as a car's wheelbase does.
  Vec2 shift_by(const Items& extras, ObjectId id) const {
    if (extras.empty()) return {};
    Editor trial(live_.model, 0);
    trial.set(id, fmt::format("{{shape: {{name: circle, {}}}}}", fmt::join(extras, ", ")));
    return trial.find(id)->figure->shape().parts[0].points[0];
  }

  const LiveWorld& live_;
  const Model& model_;
  std::uint32_t written_ = 0;
  std::set<int> groups_;
};

}  // namespace

void WorldWriterService::write(TextSink sink, Faults& faults) const noexcept {
  detail::guard(faults, [&] {
    const Settings& settings = *live_.model->settings;
    Items sections;
    add_keys_of(*settings.source, settings.document.get(), sections);
    EntryWriter writer(live_);
    for (const auto& [name, role] :
         {std::pair("robot: ", flag::robot), {"obstacle: ", flag::obstacle}}) {
      if (const Items entries = writer.section(role); !entries.empty())
        sections.push_back(name + as_yaml_list(entries));
    }
    Document document;
    sink(fmt::format("# Saved at {:.6g} s of a run with --seed {}.\n", live_.state.clock.time,
                     live_.state.clock.seed));
    sink(format_file(document.parse(as_yaml_mapping(sections), "the saved world"), document));
  });
}

}  // namespace paddock::core
