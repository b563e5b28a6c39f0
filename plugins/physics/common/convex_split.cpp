#include "convex_split.hpp"

#include <algorithm>

namespace contact {
namespace {

/// Positive where an anticlockwise outline turns outward.
double bend_at(std::span<const Vec2> polygon, std::size_t k) {
  const std::size_t size = polygon.size();
  return cross(polygon[k] - polygon[(k + size - 1) % size], polygon[(k + 1) % size] - polygon[k]);
}

/// The index of a vertex that an inward corner can be joined to through the inside. The ray that
/// halves the corner meets some edge; of the vertices that hide that edge's end, the one nearest to
/// the ray in angle is in plain view.
std::size_t partner_of(const Polygon& polygon, std::size_t corner) {
  const std::size_t size = polygon.size();
  const Vec2 apex = polygon[corner];
  const Vec2 before = apex - polygon[(corner + size - 1) % size];
  const Vec2 after = apex - polygon[(corner + 1) % size];
  const Vec2 ray = 1 / length(before) * before + 1 / length(after) * after;
  double nearest = infinity;
  std::size_t partner = corner;
  for (std::size_t k = 0; k < size; ++k) {
    const std::size_t next = (k + 1) % size;
    const Vec2 a = polygon[k] - apex, b = polygon[next] - apex;
    if (k == corner || next == corner || cross(ray, a) > 0 || cross(ray, b) < 0 ||
        cross(ray, b - a) == 0)
      continue;
    const double along = cross(a, b) / cross(ray, b - a);
    if (along <= 0 || along >= nearest) continue;
    nearest = along;
    partner = dot(a, ray) / length(a) > dot(b, ray) / length(b) ? k : next;
  }
  const Vec2 hit = nearest * ray, end = polygon[partner] - apex;
  const double side = cross(hit, end) >= 0 ? 1 : -1;
  const auto merit = [&](Vec2 way) { return std::pair(dot(way, ray) / length(way), -length(way)); };
  for (std::size_t k = 0; k < size && nearest < infinity; ++k) {
    const Vec2 way = polygon[k] - apex;
    const bool hides = k != corner && dot(way, ray) > 0 && side * cross(hit, way) >= 0 &&
                       side * cross(way, end) >= 0 && side * cross(end - hit, way - hit) > 0;
    if (hides && merit(way) > merit(polygon[partner] - apex)) partner = k;
  }
  return partner;
}

/// Some inward corner, or the polygon's size if it is convex.
std::size_t find_inward_corner(const Polygon& polygon, Random& random) {
  // Always cutting at the first would shave a comb's teeth off one by one, in quadratic time.
  constexpr std::size_t few = 4096;
  const std::size_t size = polygon.size();
  const std::size_t start = size > few ? random.bits() % size : 0;
  for (std::size_t k = 0; k < size; ++k) {
    if (const std::size_t corner = (start + k) % size; bend_at(polygon, corner) < 0) return corner;
  }
  return size;
}

}  // namespace

bool is_convex(std::span<const Vec2> polygon) {
  for (std::size_t k = 0; k < polygon.size(); ++k) {
    if (bend_at(polygon, k) < 0) return false;
  }
  return true;
}

std::vector<Polygon> split_into_convex(std::span<const Vec2> whole) {
  std::vector<Polygon> open{{whole.begin(), whole.end()}};
  std::vector<Polygon> done;
  Random random(0);
  while (!open.empty()) {
    Polygon polygon = std::move(open.back());
    open.pop_back();
    const std::size_t corner = find_inward_corner(polygon, random);
    const std::size_t partner = corner < polygon.size() ? partner_of(polygon, corner) : corner;
    const auto low = static_cast<std::ptrdiff_t>(std::min(corner, partner));
    const auto high = static_cast<std::ptrdiff_t>(std::max(corner, partner));
    if (high - low < 2 || high - low > std::ssize(polygon) - 2) {
      done.push_back(std::move(polygon));
      continue;
    }
    open.emplace_back(polygon.begin() + low, polygon.begin() + high + 1);
    polygon.erase(polygon.begin() + low + 1, polygon.begin() + high);
    open.push_back(std::move(polygon));
  }
  return done;
}

}  // namespace contact
