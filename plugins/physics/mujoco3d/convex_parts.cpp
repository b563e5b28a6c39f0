// Faces that enclose a volume are split by planes until each has all the others behind it. Their
// hull then lies within the volume. A surface that encloses nothing is first made into plates.
#include "convex_parts.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <paddock/error.hpp>
#include <paddock/tessellation.hpp>
#include <set>
#include <string>

namespace mujoco3d {
namespace {
namespace decomposition {

using namespace paddock;
using Points = std::vector<Vec3>;
using Corners = std::array<std::uint32_t, 3>;
using Edge = std::pair<std::uint32_t, std::uint32_t>;

constexpr double same_place = 1e-5;       // m; the rounding of floats some 100 m from the origin
constexpr double half_thickness = 0.002;  // m, of a plate
constexpr double finest_tolerance = 0.002, coarsest_tolerance = 0.032;  // m
constexpr std::size_t few_parts = 200;  // of one shell; with more, a coarser tolerance is tried
constexpr std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Vec3 normalized(Vec3 way) { return 1 / length3(way) * way; }

struct Interval {
  double low = std::numeric_limits<double>::infinity(), high = -low;
  double size() const { return high - low; }
};

Interval reach(const Points& points, Vec3 way) {
  Interval interval;
  for (const Vec3 point : points) {
    interval.low = std::min(interval.low, dot3(point, way));
    interval.high = std::max(interval.high, dot3(point, way));
  }
  return interval;
}

struct Plane {
  Vec3 normal;
  double offset = 0;

  double height_of(Vec3 point) const { return dot3(normal, point) - offset; }
};

/// A convex polygon, anticlockwise as seen from outside.
struct Face {
  Points corners;
  Plane plane;
  double area = 0;
};

Vec3 area_vector(const Points& corners) {
  Vec3 sum;
  for (std::size_t k = 2; k < corners.size(); ++k)
    sum = sum + perpendicular(corners[k - 1] - corners[0], corners[k] - corners[0]);
  return 0.5 * sum;
}

/// A face without area is left out.
void add_face(std::vector<Face>& faces, Points corners, std::optional<Plane> plane = {}) {
  const Vec3 vector = area_vector(corners);
  const double area = length3(vector);
  if (!(area > same_place * same_place)) return;
  if (!plane) plane = Plane{normalized(vector), dot3(normalized(vector), corners[0])};
  faces.push_back({std::move(corners), *plane, area});
}

std::array<double, 3> rounded(Vec3 point) {
  return {std::round(point.x / same_place), std::round(point.y / same_place),
          std::round(point.z / same_place)};
}

Points distinct_corners(const std::vector<Face>& faces) {
  std::set<std::array<double, 3>> seen;
  Points points;
  for (const Face& face : faces) {
    for (const Vec3 corner : face.corners) {
      if (seen.insert(rounded(corner)).second) points.push_back(corner);
    }
  }
  return points;
}

/// The faces behind the plane, and those in front. A face within it goes with its own back.
std::array<std::vector<Face>, 2> split(const std::vector<Face>& faces, const Plane& plane) {
  std::array<std::vector<Face>, 2> sides;
  for (const Face& face : faces) {
    const Interval span = reach(face.corners, plane.normal);
    const bool is_behind = span.high - plane.offset <= same_place;
    const bool is_in_front = span.low - plane.offset >= -same_place;
    if (is_behind || is_in_front) {
      const bool looks_back = dot3(face.plane.normal, plane.normal) < 0;
      sides[is_in_front && (!is_behind || looks_back) ? 1 : 0].push_back(face);
      continue;
    }
    Points behind, in_front;
    for (std::size_t k = 0; k < face.corners.size(); ++k) {
      const Vec3 a = face.corners[k], b = face.corners[(k + 1) % face.corners.size()];
      const double from = plane.height_of(a), to = plane.height_of(b);
      if (from <= same_place) behind.push_back(a);
      if (from >= -same_place) in_front.push_back(a);
      if (std::min(from, to) >= -same_place || std::max(from, to) <= same_place) continue;
      behind.push_back(a + from / (from - to) * (b - a));
      in_front.push_back(behind.back());
    }
    add_face(sides[0], std::move(behind), face.plane);
    add_face(sides[1], std::move(in_front), face.plane);
  }
  return sides;
}

/// Where to split the faces, which are sorted from the largest down; nowhere if they are convex.
std::optional<Plane> find_cut(const std::vector<Face>& faces, const Points& points,
                              double tolerance) {
  const Vec3 longest =
      std::ranges::max(axes, {}, [&](Vec3 axis) { return reach(points, axis).size(); });
  const Interval span = reach(points, longest);
  if (span.size() <= 2 * tolerance) return std::nullopt;
  const Plane middle{longest, (span.low + span.high) / 2};
  constexpr std::size_t most_faces = 20'000;  // as the test for convexity takes quadratic time
  if (faces.size() > most_faces) return middle;

  const auto hollow = std::ranges::find_if(faces, [&](const Face& face) {
    return reach(points, face.plane.normal).high - face.plane.offset > tolerance;
  });
  if (hollow == faces.end()) return std::nullopt;
  // A cut along a face is exact, but would peel a finely curved surface one face at a time.
  constexpr double least_share = 1.0 / 200;  // of the area of the faces that may be hollow
  constexpr double least_side = 8;           // tolerances
  double area = 0, hollow_area = 0;
  for (auto face = hollow; face != faces.end(); ++face) {
    area += face->area;
    const double bend = length3(face->plane.normal - hollow->plane.normal);
    if (bend * span.size() < tolerance) hollow_area += face->area;
  }
  const double least_area = std::max(least_share * area, std::pow(least_side * tolerance, 2));
  return hollow_area > least_area ? hollow->plane : middle;
}

/// Spreads the points along each of their axes in which they are much thinner than a plate.
/// Nothing is left of points on a line.
Points with_volume(Points points) {
  const auto farthest = [&](const auto& measure) {
    return std::ranges::max(points, {}, [&](Vec3 point) { return length3(measure(point)); });
  };
  const Vec3 start = farthest([&](Vec3 point) { return point - points[0]; });
  const Vec3 end = farthest([&](Vec3 point) { return point - start; });
  const auto across = [&](Vec3 point) { return perpendicular(end - start, point - start); };
  const Vec3 widest = across(farthest(across));
  if (length3(widest) == 0) return {};
  const Vec3 along = normalized(end - start), normal = normalized(widest);
  for (const Vec3 way : {normal, perpendicular(normal, along), along}) {
    const double thickness = reach(points, way).size();
    if (thickness >= half_thickness) continue;
    const Vec3 shift = (half_thickness - thickness / 2) * way;
    Points spread;
    for (const Vec3 point : points) spread.insert(spread.end(), {point - shift, point + shift});
    points = std::move(spread);
  }
  return points;
}

/// The faces enclose a volume. It stops once there are too many parts.
void add_parts(std::vector<Face> enclosure, double tolerance, std::vector<Points>& parts) {
  std::vector<std::vector<Face>> waiting;
  waiting.push_back(std::move(enclosure));
  while (!waiting.empty() && parts.size() <= max_convex_parts) {
    std::vector<Face> faces = std::move(waiting.back());
    waiting.pop_back();
    if (faces.empty()) continue;
    std::ranges::stable_sort(faces, std::greater(), &Face::area);
    Points points = distinct_corners(faces);
    if (const std::optional<Plane> cut = find_cut(faces, points, tolerance)) {
      for (std::vector<Face>& side : split(faces, *cut)) waiting.push_back(std::move(side));
      continue;
    }
    Points part = with_volume(std::move(points));
    if (!part.empty()) parts.push_back(std::move(part));
  }
}

/// Triangles that hang together by their edges.
struct Shell {
  std::vector<Corners> triangles;
  std::array<Interval, 3> bounds;
  double volume = 0;  // zero if it is open or two-sided, and negative if it faces inward

  bool surrounds(const Shell& other) const {
    return std::ranges::equal(bounds, other.bounds, [](Interval outer, Interval inner) {
      return outer.low < inner.low && inner.high < outer.high;
    });
  }
};

std::array<Edge, 3> edges_of(Corners c) { return {{{c[0], c[1]}, {c[1], c[2]}, {c[2], c[0]}}}; }
Edge undirected(Edge edge) { return std::minmax(edge.first, edge.second); }

Corners sorted(Corners corners) {
  std::ranges::sort(corners);
  return corners;
}

/// The edges that no other triangle runs along in the opposite direction.
std::vector<Edge> rim_of(const std::vector<Corners>& triangles) {
  std::map<Edge, int> balances;
  for (const Corners corners : triangles) {
    for (const Edge& edge : edges_of(corners))
      balances[undirected(edge)] += edge.first < edge.second ? 1 : -1;
  }
  std::vector<Edge> rim;
  for (const auto& [edge, balance] : balances) {
    if (balance != 0) rim.push_back(balance > 0 ? edge : Edge{edge.second, edge.first});
  }
  return rim;
}

/// Groups the triangles. Each group grows from the first that is left, across edges, by those for
/// which `joins(first, other)` holds.
template <class Joins>
std::vector<std::vector<Corners>> grow_groups(const std::vector<Corners>& triangles,
                                              const Joins& joins) {
  std::map<Edge, std::vector<std::size_t>> users;
  for (std::size_t k = 0; k < triangles.size(); ++k) {
    for (const Edge& edge : edges_of(triangles[k])) users[undirected(edge)].push_back(k);
  }
  std::vector<std::vector<Corners>> groups;
  std::vector<bool> is_taken(triangles.size());
  for (std::size_t first = 0; first < triangles.size(); ++first) {
    if (is_taken[first]) continue;
    is_taken[first] = true;
    std::vector<Corners>& group = groups.emplace_back(1, triangles[first]);
    for (std::size_t next = 0; next < group.size(); ++next) {
      for (const Edge& edge : edges_of(group[next])) {
        for (const std::size_t other : users[undirected(edge)]) {
          if (is_taken[other] || !joins(triangles[first], triangles[other])) continue;
          is_taken[other] = true;
          group.push_back(triangles[other]);
        }
      }
    }
  }
  return groups;
}

/// A mesh whose vertices are welded.
class Surface {
 public:
  explicit Surface(const TriangleMesh& mesh) {
    std::map<std::array<double, 3>, std::uint32_t> indices;
    std::set<Corners> triangles;
    for (Corners corners : mesh.triangles) {
      for (std::uint32_t& corner : corners) {
        const Vec3 point = to_vec3(mesh.vertices[corner]);
        const auto [known, is_new] =
            indices.emplace(rounded(point), static_cast<std::uint32_t>(vertices_.size()));
        if (is_new) vertices_.push_back(point);
        corner = known->second;
      }
      if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0])
        continue;
      std::rotate(corners.begin(), std::ranges::min_element(corners), corners.end());
      triangles.insert(corners);  // one that is repeated counts once
    }
    const auto always = [](Corners, Corners) { return true; };
    for (auto& group : grow_groups({triangles.begin(), triangles.end()}, always))
      shells_.push_back(measured(std::move(group)));
  }

  std::vector<Points> parts() const {
    std::vector<Points> all;
    for (const Shell& shell : shells_) {
      const std::vector<Points> best = fewest_parts(shell);
      all.insert(all.end(), best.begin(), best.end());
      if (all.size() > max_convex_parts) {
        throw Error("it takes more than " + std::to_string(max_convex_parts) +
                    " convex parts to collide with this mesh; give it a simpler one");
      }
    }
    return all;
  }

 private:
  Points points_of(Corners c) const { return {vertices_[c[0]], vertices_[c[1]], vertices_[c[2]]}; }

  Shell measured(std::vector<Corners> triangles) const {
    Shell shell{std::move(triangles)};
    Points points;
    const Vec3 origin = vertices_[shell.triangles[0][0]];
    std::set<Corners> distinct;
    for (const Corners corners : shell.triangles) {
      const Points triangle = points_of(corners);
      points.insert(points.end(), triangle.begin(), triangle.end());
      shell.volume += dot3(triangle[0] - origin, area_vector(triangle)) / 3;
      distinct.insert(sorted(corners));
    }
    for (std::size_t k = 0; k < axes.size(); ++k) shell.bounds[k] = reach(points, axes[k]);
    const bool is_two_sided = distinct.size() < shell.triangles.size();
    if (is_two_sided || !rim_of(shell.triangles).empty()) shell.volume = 0;
    return shell;
  }

  bool is_solid(const Shell& shell) const {
    const auto is_cavity = [&](const Shell& other) {
      return other.volume < 0 && shell.surrounds(other);
    };
    return shell.volume > 0 && std::ranges::none_of(shells_, is_cavity);
  }

  std::vector<Points> fewest_parts(const Shell& shell) const {
    constexpr double coarsest_share = 1.0 / 32;  // of the shell's size, so that a cup stays a cup
    constexpr double worthwhile_share = 0.75;    // of the parts that a finer tolerance gives
    const double size = std::ranges::max(shell.bounds, {}, &Interval::size).size();
    const double coarsest = std::min(coarsest_tolerance, coarsest_share * size);
    double tolerance = finest_tolerance;
    std::vector<Points> best = parts_of(shell, tolerance);
    while (2 * tolerance <= coarsest && best.size() > few_parts) {
      tolerance *= 2;
      std::vector<Points> coarser = parts_of(shell, tolerance);
      const double share = static_cast<double>(coarser.size()) / static_cast<double>(best.size());
      if (share < worthwhile_share || best.size() > max_convex_parts) best = std::move(coarser);
    }
    return best;
  }

  std::vector<Points> parts_of(const Shell& shell, double tolerance) const {
    std::vector<Points> parts;
    if (is_solid(shell)) {
      std::vector<Face> faces;
      for (const Corners corners : shell.triangles) add_face(faces, points_of(corners));
      add_parts(std::move(faces), tolerance, parts);
    } else {
      for (std::vector<Corners>& patch : flat_patches(shell, tolerance))
        add_parts(plate(std::move(patch)), tolerance, parts);
    }
    return parts;
  }

  /// Each lies within the tolerance of the plane of its first and largest triangle.
  std::vector<std::vector<Corners>> flat_patches(const Shell& shell, double tolerance) const {
    std::set<std::pair<double, Corners>, std::greater<>> by_area;
    for (const Corners corners : shell.triangles)
      by_area.emplace(length3(area_vector(points_of(sorted(corners)))), sorted(corners));
    std::vector<Corners> triangles;
    for (const auto& [area, corners] : by_area) triangles.push_back(corners);
    return grow_groups(triangles, [&](Corners first, Corners other) {
      const Vec3 normal = normalized(area_vector(points_of(first)));
      return std::ranges::all_of(other, [&](std::uint32_t corner) {
        return std::abs(dot3(normal, vertices_[corner] - vertices_[first[0]])) <= tolerance;
      });
    });
  }

  /// The top, the bottom and the rim of a plate that holds the patch.
  std::vector<Face> plate(std::vector<Corners> patch) const {
    const Vec3 area = area_vector(points_of(patch[0]));
    if (length3(area) == 0) return {};
    const Vec3 normal = normalized(area);
    Points points;
    for (Corners& corners : patch) {
      const Points triangle = points_of(corners);
      points.insert(points.end(), triangle.begin(), triangle.end());
      if (dot3(area_vector(triangle), normal) < 0) std::swap(corners[1], corners[2]);
    }
    const Interval span = reach(points, normal);
    const double spare = std::max(0.0, half_thickness - span.size() / 2);
    const Plane upper{normal, span.high + spare}, lower{-1 * normal, spare - span.low};
    const auto onto = [&](const Plane& plane, std::uint32_t corner) {
      return vertices_[corner] - plane.height_of(vertices_[corner]) * plane.normal;
    };
    std::vector<Face> faces;
    for (const auto& [a, b, c] : patch) {
      add_face(faces, {onto(upper, a), onto(upper, b), onto(upper, c)}, upper);
      add_face(faces, {onto(lower, c), onto(lower, b), onto(lower, a)}, lower);
    }
    for (const auto& [a, b] : rim_of(patch))
      add_face(faces, {onto(lower, a), onto(lower, b), onto(upper, b), onto(upper, a)});
    return faces;
  }

  Points vertices_;
  std::vector<Shell> shells_;
};

}  // namespace decomposition
}  // namespace

std::vector<std::vector<paddock::Vec3>> convex_parts(const paddock::TriangleMesh& mesh) {
  return decomposition::Surface(mesh).parts();
}

}  // namespace mujoco3d
