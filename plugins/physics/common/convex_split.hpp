// Cuts a concave polygon into convex ones.
#pragma once

#include <paddock/sdk.hpp>

namespace contact {

using namespace paddock;

/// Anticlockwise.
using Polygon = std::vector<Vec2>;

bool is_convex(std::span<const Vec2> polygon);

/// The polygon must be simple. The pieces have no corners but its own.
std::vector<Polygon> split_into_convex(std::span<const Vec2> whole);

}  // namespace contact
