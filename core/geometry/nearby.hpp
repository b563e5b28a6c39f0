// Searches of a layer for what is near a point.
#pragma once

#include "geometry/layer.hpp"

namespace paddock::core {

struct NearQuery {
  Vec2 point;
  double reach = 0;
  std::uint32_t wanted = 0;  // a piece needs one of these tags
  Filter filter;
};

/// Gets a piece and, if walls are wanted, a bit for each of its edges that is within reach.
/// Returns false to end the search.
using PieceVisitor = FunctionRef<bool(const Layer::Source& piece, std::uint32_t near_edges)>;

/// Visits the pieces within reach, and perhaps some that are a hair further. Returns false if the
/// visitor did.
bool find_near(const Layer& layer, const NearQuery& query, PieceVisitor visit);

/// For `Geometry::gather`: appends to the `count` that are there, and returns the new count.
std::size_t gather_near(const Layer& layer, const NearQuery& query, std::span<Index> found,
                        std::span<float> squares, std::size_t count);

}  // namespace paddock::core
