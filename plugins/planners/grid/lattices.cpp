#include "lattices.hpp"

#include <map>

namespace planning {

/// The fields and the latest few lattices of one revision of a world's walls.
class Lattices::Store {
 public:
  explicit Store(std::uint64_t of_revision) : revision(of_revision) {}

  std::shared_ptr<const ClearanceField> field(const World& world, Filter filter, double radius,
                                              std::optional<double> resolution) {
    const auto [low, high] = world.extent();
    const Key key{filter.skip, filter.ignore, resolution, {low.x, low.y, high.x, high.y}};
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(fields_, key, &KeptField::key);
    if (found != fields_.end() && found->field->largest >= radius) return found->field;
    if (found != fields_.end()) fields_.erase(found);
    if (fields_.size() == most_kept) fields_.erase(fields_.begin());
    constexpr double room_to_grow = 1.5;  // so that a few fields serve any run of sizes
    fields_.push_back(
        {key, std::make_shared<ClearanceField>(world, filter, room_to_grow * radius, resolution)});
    return fields_.back().field;
  }

  std::shared_ptr<const Lattice> lattice(const std::shared_ptr<const ClearanceField>& field,
                                         double radius) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(lattices_, [&](const KeptLattice& kept) {
      return kept.lattice->radius == radius && kept.field.lock() == field;
    });
    if (found != lattices_.end()) {
      std::rotate(found, found + 1, lattices_.end());
    } else {
      if (lattices_.size() == most_kept) lattices_.erase(lattices_.begin());
      lattices_.push_back({field, std::make_shared<Lattice>(*field, radius)});
    }
    return lattices_.back().lattice;
  }

  const std::uint64_t revision;

 private:
  static constexpr std::size_t most_kept = 8;

  using Key = std::tuple<Flags, Index, std::optional<double>, std::array<double, 4>>;
  struct KeptField {
    Key key;
    std::shared_ptr<const ClearanceField> field;
  };
  struct KeptLattice {
    std::weak_ptr<const ClearanceField> field;
    std::shared_ptr<const Lattice> lattice;
  };

  std::mutex mutex_;
  std::vector<KeptField> fields_;
  std::vector<KeptLattice> lattices_;  // the one used last at the end
};

// Robots whose behaviors differ in any parameter have a planner each, and so have a world's clones.
// All that see the same walls find each other's store here; it goes with the last of them.
std::shared_ptr<Lattices::Store> Lattices::store_for(const World& world) const {
  static std::mutex mutex;
  static std::map<std::uint64_t, std::weak_ptr<Store>> stores;
  const std::uint64_t revision = world.geometry().revision();
  const std::scoped_lock lock(mutex);
  if (store_ && store_->revision == revision) return store_;
  std::erase_if(stores, [](const auto& entry) { return entry.second.expired(); });
  store_ = stores[revision].lock();
  if (!store_) store_ = std::make_shared<Store>(revision);
  stores[revision] = store_;
  return store_;
}

std::shared_ptr<const Lattice> Lattices::get(const PlanQuery& query, double radius,
                                             std::optional<double> resolution) const {
  const World& world = query.world;
  const Bodies& bodies = world.bodies();
  const Filter fixed{query.filter.ignore >= bodies.moving ? query.filter.ignore : nobody,
                     static_cast<Flags>(query.filter.skip | flag::mobile)};
  const std::shared_ptr<Store> store = store_for(world);
  const std::shared_ptr<const ClearanceField> field =
      store->field(world, fixed, radius, resolution);
  const std::size_t other_movers = bodies.moving - (query.filter.ignore < bodies.moving ? 1 : 0);
  if ((query.filter.skip & flag::mobile) != 0 || other_movers == 0)
    return store->lattice(field, radius);
  const auto present = std::make_shared<Lattice>(*field, radius);
  present->add_movers(world, query.filter);
  return present;
}

}  // namespace planning
