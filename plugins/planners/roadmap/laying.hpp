// Laying a roadmap that suits a world and its robots.
#pragma once

#include "roadmap.hpp"

namespace roadmap {

/// What a roadmap is laid on. With the same one, other walls give the same places where they can.
struct GridLines {
  Box area;
  std::vector<double> xs, ys;
};

struct Request {
  double radius = 0;   // m, of the largest robot
  double spacing = 0;  // m between places, before the gap is added
  double gap = 0;      // m; robots keep half of it from walls. A map's cells may make it smaller.
  Filter filter;
  /// Starts and goals. The roadmap reaches them all, and has places on them where that costs
  /// little.
  std::span<const Vec2> landmarks;
  /// Whether to add moves with corners through narrow ways that the lines miss.
  bool with_passages = false;
};

/// Places lie where lines along x and y cross. On a map whose cells hold one robot each, those run
/// through the cells' middles; else they are chosen to run through doors and aisles.
///
/// Robots on two places or moves that have no place in common keep most of the gap between them.
/// `lines` is filled if it is empty, and else used as it is.
Roadmap lay(const World& world, const Request& request, GridLines& lines);

/// A disc that is swept along segments, to test them against the walls.
class Probe {
 public:
  Probe(const Geometry& geometry, double radius, Filter filter)
      : geometry_(geometry), filter_(filter), part_{.points = {&origin_, 1}, .radius = radius} {}
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;

  bool fits(Vec2 point) const { return geometry_.is_free(disc(), {point.x, point.y}, filter_); }
  bool passes(Vec2 from, Vec2 to) const {
    return geometry_.sweep(disc(), {from.x, from.y}, {to.x, to.y}, filter_).object == nobody;
  }

 private:
  Shape disc() const { return {{&part_, 1}, {}, part_.radius}; }

  const Geometry& geometry_;
  Filter filter_;
  Vec2 origin_;
  Part part_;
};

}  // namespace roadmap
