#include "model/model.hpp"

#include <numeric>

namespace paddock::core {

void Model::arrange(std::vector<Object> by_id) {
  specs.clear();
  std::unordered_map<const PluginSpec*, std::uint32_t> places{{nullptr, nobody}};
  const auto enter = [&](const PluginSpecPtr& spec) {
    if (places.try_emplace(spec.get(), static_cast<std::uint32_t>(specs.size())).second)
      specs.push_back(spec);
  };
  std::vector<PluginSpecPtr> systems = settings->plugins;
  const auto add_system = [&](const PluginSpecPtr& wanted) {
    const auto is_same = [&](const PluginSpecPtr& other) {
      return other->choice.plugin == wanted->choice.plugin;
    };
    if (std::ranges::none_of(systems, is_same)) systems.push_back(wanted);
  };

  // The places of each object's kinematics and behavior.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> batches;
  batches.reserve(by_id.size());
  const Blueprint* last = nullptr;
  for (const Object& object : by_id) {
    if (object.blueprint.get() == last) {
      batches.push_back(batches.back());
      continue;
    }
    last = object.blueprint.get();
    last->for_each_spec(enter);
    std::ranges::for_each(last->systems, add_system);
    batches.emplace_back(places[last->moves() ? last->kinematics.get() : nullptr],
                         places[last->behavior.get()]);
  }
  std::ranges::for_each(systems, enter);
  std::ranges::for_each(origin->renderers, enter);

  in_id_order.resize(by_id.size());
  std::iota(in_id_order.begin(), in_id_order.end(), 0);
  if (std::ranges::is_sorted(batches)) {
    objects = std::move(by_id);
    return;
  }
  std::vector<Index> order = in_id_order;
  std::ranges::stable_sort(order, {}, [&](Index k) { return batches[k]; });
  objects.clear();
  objects.reserve(order.size());
  for (const Index k : order) {
    in_id_order[k] = static_cast<Index>(objects.size());
    objects.push_back(std::move(by_id[k]));
  }
}

Index Model::index_of(ObjectId id) const {
  const std::uint32_t number = to_number(id);
  if (number < in_id_order.size() && objects[in_id_order[number]].id == id)
    return in_id_order[number];
  const auto found =
      std::ranges::lower_bound(in_id_order, id, {}, [&](Index i) { return objects[i].id; });
  return found != in_id_order.end() && objects[*found].id == id ? *found : nobody;
}

std::string default_name(const Object& object) {
  return fmt::format("{}_{}", object.blueprint->role() == flag::robot ? "robot" : "obstacle",
                     object.id);
}

}  // namespace paddock::core
