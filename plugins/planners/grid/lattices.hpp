// Keeps what planners have worked out from a world's walls, until those change.
#pragma once

#include "lattice.hpp"

namespace planning {

/// Any thread may use it.
class Lattices {
 public:
  std::shared_ptr<const Lattice> get(const PlanQuery& query, double radius,
                                     std::optional<double> resolution) const;

 private:
  class Store;

  std::shared_ptr<Store> store_for(const World& world) const;

  mutable std::shared_ptr<Store> store_;
};

}  // namespace planning
