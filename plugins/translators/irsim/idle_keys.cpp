#include "idle_keys.hpp"

namespace irsim {
namespace {

using namespace paddock;

std::string no_effect(std::string_view key, std::string_view why) {
  return std::string("'").append(key).append("' has no effect, because ").append(why);
}

/// For a key that changes nothing that its writer would miss.
void mention(const Node* owner, std::initializer_list<std::string_view> keys, std::string_view why,
             Messages& messages) {
  for (const std::string_view key : keys) {
    const Node* const value = owner != nullptr ? owner->find(key) : nullptr;
    if (value != nullptr) messages.notice(value->location, no_effect(key, why));
  }
}

std::string distribution_of(const Node& entry) {
  const Node* const distribution = entry.find("distribution");
  const Node* const name = distribution != nullptr ? distribution->find("name") : nullptr;
  return name != nullptr ? lower_case(name->text) : "manual";
}

void check_placement(const Node& entry, Messages& messages) {
  const Node* const distribution = entry.find("distribution");
  const std::string name = distribution_of(entry);
  if (name != "manual" && name != "circle" && name != "random") return;  // the engine refuses it
  if (name != "circle")
    mention(distribution, {"center", "radius"}, "the distribution is not 'circle'", messages);
  if (name != "random") {
    mention(distribution, {"range_low", "range_high", "min_distance"},
            "the distribution is not 'random'", messages);
  }
  if (name == "manual") return;
  for (const std::string_view key : {"state", "goal"}) {
    const Node* const value = entry.find(key);
    if (value == nullptr || (value->is_list() && value->items.empty())) continue;
    messages.warning(value->location,
                     no_effect(key, "the distribution chooses the start poses and the goals"));
  }
}

bool wanders(const Node* behavior) {
  const Node* const wander = behavior->find("wander");
  return wander != nullptr && wander->boolean() == true;
}

void check_motion(const Node& entry, Messages& messages) {
  const Node* const behavior = entry.find("behavior");
  // 3D physics may yet give a person, or a model with a manifest, its kinematics.
  const bool may_get_kinematics =
      entry.find("model_file") != nullptr || entry.find("person") != nullptr;
  if (behavior != nullptr && entry.find("kinematics") == nullptr && !may_get_kinematics)
    messages.warning(behavior->location, no_effect("behavior", "there is no 'kinematics'"));
  const Node* const with_goals = behavior != nullptr ? behavior : entry.find("group_behavior");
  const std::span<const Node* const> each = as_list(with_goals);
  if (!each.empty() && std::ranges::all_of(each, wanders)) {
    mention(behavior, {"loop"}, "'wander' chooses random goals", messages);
    if (distribution_of(entry) == "manual")
      mention(&entry, {"goal"}, "'wander' chooses random goals", messages);
  }
  if (std::ranges::none_of(each, wanders))
    mention(behavior, {"range_low", "range_high"}, "there is no 'wander'", messages);
  if (entry.find("fov") == nullptr) mention(&entry, {"fov_radius"}, "there is no 'fov'", messages);
}

void check_shape(const Node& shape, Messages& messages) {
  if (shape.find("random_shape") != nullptr) return;
  mention(&shape,
          {"radius_range", "center_range", "avg_radius_range", "irregularity_range",
           "spikeyness_range", "num_vertices_range"},
          "there is no 'random_shape'", messages);
}

}  // namespace

void report_idle_keys(const Node& entry, Messages& messages) {
  check_placement(entry, messages);
  check_motion(entry, messages);
  for (const Node* const shapes = entry.find("shape"); const Node* shape : as_list(shapes))
    check_shape(*shape, messages);
}

}  // namespace irsim
