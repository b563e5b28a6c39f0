// Finds the few edges of a detailed shape that matter to a query.
#pragma once

#include "geometry/outline.hpp"
#include "paddock/capsule_tree.hpp"

namespace paddock::core {

using detail::Capsule;

/// A disc counts as one edge of no length.
inline std::size_t edge_count(const Part& part) {
  return part.form == Part::Form::polyline ? part.points.size() - 1 : part.points.size();
}

inline Edge edge_of(const Part& part, std::size_t k) {
  return {part.points[k], part.points[k + 1 < part.points.size() ? k + 1 : 0]};
}

/// A shape's edges, in its body frame.
struct EdgeTree {
  /// Which edge of which part an item of the tree is. Items are in the shape's order.
  struct Place {
    std::uint32_t part, edge;
  };

  detail::CapsuleTree tree;
  std::vector<Place> places;
};

}  // namespace paddock::core
