#include "model/idle_keys.hpp"

namespace paddock::core {
namespace {

std::string no_effect(std::string_view key, std::string_view why) {
  return fmt::format("'{}' has no effect, as {}", key, why);
}

/// For a key that changes nothing that its writer would miss.
void mention(const Node* owner, std::initializer_list<std::string_view> keys, std::string_view why,
             Diagnostics& diagnostics) {
  for (const std::string_view key : keys) {
    const Node* const value = owner != nullptr ? owner->find(key) : nullptr;
    if (value != nullptr) diagnostics.notice(value->location, no_effect(key, why));
  }
}

void check_placement(const Node& node, const Entry& entry, Diagnostics& diagnostics) {
  using Name = DistributionKeys::Name;
  const Node* const distribution = node.find("distribution");
  const Name name = entry.distribution.name;
  if (name != Name::circle)
    mention(distribution, {"center", "radius"}, "the distribution is no circle", diagnostics);
  if (name != Name::random) {
    mention(distribution, {"range_low", "range_high", "min_distance"},
            "the distribution is not random", diagnostics);
  }
  if (name == Name::manual) return;
  for (const std::string_view key : {"state", "goal"}) {
    const Node* const value = node.find(key);
    if (value == nullptr || (value->is_list() && value->items.empty())) continue;
    diagnostics.warning(value->location,
                        no_effect(key, "the distribution gives the starts and the goals"));
  }
}

void check_motion(const Node& node, const Entry& entry, Diagnostics& diagnostics) {
  const auto all = [&](const auto& holds) {
    return std::ranges::all_of(entry.blueprints.items,
                               [&](const auto& blueprint) { return holds(*blueprint); });
  };
  const Node* const behavior = node.find("behavior");
  if (behavior != nullptr && node.find("kinematics") == nullptr)
    diagnostics.warning(behavior->location, no_effect("behavior", "there is no 'kinematics'"));
  if (all([](const Blueprint& own) { return own.goals.wander; })) {
    mention(behavior, {"loop"}, "'wander' draws the goals", diagnostics);
    if (entry.distribution.name == DistributionKeys::Name::manual)
      mention(&node, {"goal"}, "'wander' draws the goals", diagnostics);
  }
  if (all([](const Blueprint& own) { return !own.goals.wander; }))
    mention(behavior, {"range_low", "range_high"}, "there is no 'wander'", diagnostics);
  if (node.find("fov") == nullptr) mention(&node, {"fov_radius"}, "there is no 'fov'", diagnostics);
}

void check_shape(const Node* shape, Diagnostics& diagnostics) {
  const Node* const random = shape != nullptr ? shape->find("random_shape") : nullptr;
  if (random != nullptr) return;
  mention(shape,
          {"radius_range", "center_range", "avg_radius_range", "irregularity_range",
           "spikeyness_range", "num_vertices_range"},
          "there is no 'random_shape'", diagnostics);
}

}  // namespace

void report_idle_keys(const Node& node, const Entry& entry, Diagnostics& diagnostics) {
  check_placement(node, entry, diagnostics);
  check_motion(node, entry, diagnostics);
  for (const Node* const shapes = node.find("shape"); const Node* shape : as_list(shapes))
    check_shape(shape, diagnostics);
}

}  // namespace paddock::core
