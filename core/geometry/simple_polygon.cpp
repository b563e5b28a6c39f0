// Shamos and Hoey's sweep. A line moves from left to right and keeps the edges that it cuts in
// order. The first two edges to meet are neighbours in that order before they do.
#include "geometry/simple_polygon.hpp"

#include <numeric>
#include <set>

#include "geometry/outline.hpp"

namespace paddock::core {
namespace {

bool precedes(Vec2 p, Vec2 q) { return p.x < q.x || (p.x == q.x && p.y < q.y); }

/// 1 if the point is on the left of the edge's line, -1 if on its right, and 0 if on it.
int side_of(const Edge& edge, Vec2 point) {
  const double turn = cross(edge.b - edge.a, point - edge.a);
  if (turn > 0) return 1;
  return turn < 0 ? -1 : 0;
}

/// An edge from the end that the sweep comes to first.
struct SweptEdge : Edge {
  std::size_t number;
};

bool is_below(const SweptEdge& e, const SweptEdge& f) {
  const auto side = [](const Edge& earlier, const Edge& later) {
    const int at_start = side_of(earlier, later.a);
    return at_start != 0 ? at_start : side_of(earlier, later.b);
  };
  return precedes(e.a, f.a) ? side(e, f) > 0 : side(f, e) < 0;
}

/// For two edges that the sweep line cuts at once, of a polygon with `count` edges.
bool intersects(const SweptEdge& e, const SweptEdge& f, std::size_t count) {
  if ((e.number + 1) % count == f.number || (f.number + 1) % count == e.number)
    return cross(e.b - e.a, f.b - f.a) == 0;  // the outline folds back on itself
  // Signs are noise for edges on one line, so their heights must meet as well.
  return std::max(e.a.y, e.b.y) >= std::min(f.a.y, f.b.y) &&
         std::max(f.a.y, f.b.y) >= std::min(e.a.y, e.b.y) &&
         side_of(e, f.a) * side_of(e, f.b) <= 0 && side_of(f, e.a) * side_of(f, e.b) <= 0;
}

}  // namespace

double twice_area(std::span<const Vec2> points) {
  double sum = 0;
  for (std::size_t i = 2; i < points.size(); ++i)
    sum += cross(points[i - 1] - points[0], points[i] - points[0]);
  return sum;
}

bool is_simple_polygon(std::span<const Vec2> points) {
  const std::size_t count = points.size();
  if (count < 3 || twice_area(points) == 0) return false;
  const auto point_at = [&](std::size_t k) { return points[k]; };
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, precedes, point_at);
  if (std::ranges::adjacent_find(order, {}, point_at) != order.end()) return false;

  std::multiset<SweptEdge, decltype(&is_below)> cut(is_below);
  using Place = decltype(cut)::iterator;
  std::vector<Place> places(count);
  const auto intersects_lower = [&](Place place) {
    return place != cut.begin() && place != cut.end() &&
           intersects(*std::prev(place), *place, count);
  };
  for (const std::size_t vertex : order) {
    const std::size_t before = (vertex + count - 1) % count, after = (vertex + 1) % count;
    const std::array<SweptEdge, 2> edges{
        {{{points[vertex], points[before]}, before}, {{points[vertex], points[after]}, vertex}}};
    for (const SweptEdge& edge : edges) {
      if (precedes(edge.a, edge.b)) continue;
      const auto above = cut.erase(places[edge.number]);
      if (intersects_lower(above)) return false;
    }
    for (const SweptEdge& edge : edges) {
      if (!precedes(edge.a, edge.b)) continue;
      const auto place = cut.insert(edge);
      places[edge.number] = place;
      if (intersects_lower(place) || intersects_lower(std::next(place))) return false;
    }
  }
  return true;
}

}  // namespace paddock::core
