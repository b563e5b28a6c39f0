// What physics needs to know of a body's shape and kind.
#pragma once

#include <paddock/capsule_tree.hpp>
#include <paddock/sdk.hpp>

namespace contact {

using namespace paddock;
using detail::Capsule;

/// A shape as convex pieces, about its centroid. A polygon of no area becomes segments or a point.
struct Hull {
  struct Span {
    std::size_t first, count;
    double radius;
  };

  explicit Hull(const Shape& shape);

  std::vector<Span> pieces;
  std::vector<Vec2> points, normals;
  std::optional<detail::CapsuleTree> tree;  // of the pieces, if they are many
  double reach = 0;                         // m from the centroid to the furthest point
  double thickness = infinity;              // m; half the width of its narrowest part
  double gyration = 0;                      // m^2: inertia for each kg

 private:
  void add(std::span<const Vec2> corners, double radius);
  void add_line(std::span<const Vec2> corners, double shape_radius);
};

/// A capsule round a convex piece.
Capsule enclose(std::span<const Vec2> corners, double radius);

bool is_convex(std::span<const Vec2> polygon);

/// Whether its command is a world velocity and a spin, as with the default model of an undriven
/// body.
inline bool is_free_body(const Layout& layout) {
  return !layout.driven && layout.command[0] == Axis::other && layout.command[1] == Axis::other &&
         layout.command[2] == Axis::turn_rate;
}

}  // namespace contact
