#include "model/model.hpp"

#include <numeric>

namespace paddock::core {

void Model::arrange(std::vector<Object> by_id) {
  uses.clear();
  std::unordered_map<const PluginSpec*, std::uint32_t> places{{nullptr, nobody}};
  const auto enter = [&](const PluginSpecPtr& use) {
    if (places.try_emplace(use.get(), static_cast<std::uint32_t>(uses.size())).second)
      uses.push_back(use);
  };
  std::vector<std::pair<std::uint32_t, std::uint32_t>> batches;
  batches.reserve(by_id.size());
  for (const Blueprint* last = nullptr; const Object& object : by_id) {
    if (std::exchange(last, object.blueprint.get()) == object.blueprint.get()) {
      batches.push_back(batches.back());
      continue;
    }
    last->for_each_use(enter);
    batches.emplace_back(places[last->moves() ? last->kinematics.get() : nullptr],
                         places[last->behavior.get()]);
  }
  std::ranges::for_each(settings->plugins, enter);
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
  if (number < in_id_order.size() && objects[in_id_order[number]].id == id) return in_id_order[number];
  const auto found =
      std::ranges::lower_bound(in_id_order, id, {}, [&](Index i) { return objects[i].id; });
  return found != in_id_order.end() && objects[*found].id == id ? *found : nobody;
}

std::string default_name(const Object& object) {
  return fmt::format("{}_{}", object.blueprint->role() == flag::robot ? "robot" : "obstacle",
                     object.id);
}

}  // namespace paddock::core
