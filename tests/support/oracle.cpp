#include "support/oracle.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace test {
namespace {

using paddock::direction;
using paddock::infinity;
using paddock::pi;

struct Segment {
  Vec2 a, b;
};

std::vector<Segment> segments(const Blob& blob) {
  std::vector<Segment> all;
  for (std::size_t k = 1; k < blob.points.size(); ++k)
    all.push_back({blob.points[k - 1], blob.points[k]});
  if (!blob.open) all.push_back({blob.points.back(), blob.points.front()});
  return all;
}

bool inside(const Blob& blob, Vec2 point) {
  if (blob.radius > 0) return length(point - blob.points[0]) < blob.radius;
  if (blob.open) return false;
  double winding = 0;
  for (const auto& [a, b] : segments(blob))
    winding += std::atan2(cross(a - point, b - point), dot(a - point, b - point));
  return std::abs(winding) > pi;
}

double distance(Vec2 point, Segment s) {
  const Vec2 along = s.b - s.a;
  const double t =
      s.a == s.b ? 0 : std::clamp(dot(point - s.a, along) / dot(along, along), 0.0, 1.0);
  return length(s.a + t * along - point);
}

double distance(Segment s, Segment t) {
  const double area = cross(s.b - s.a, t.b - t.a);
  const double u = cross(t.a - s.a, t.b - t.a) / area, v = cross(t.a - s.a, s.b - s.a) / area;
  if (u >= 0 && u <= 1 && v >= 0 && v <= 1) return 0;
  return std::min({distance(s.a, t), distance(s.b, t), distance(t.a, s), distance(t.b, s)});
}

std::string blob_yaml(const Blob& blob) {
  if (blob.radius > 0)
    return fmt::format("{{name: circle, radius: {}, center: [{}, {}]}}", blob.radius,
                       blob.points[0].x, blob.points[0].y);
  std::string vertices;
  for (const Vec2 point : blob.points) vertices += fmt::format("[{}, {}], ", point.x, point.y);
  return fmt::format("{{name: {}, vertices: [{}]}}", blob.open ? "linestring" : "polygon",
                     vertices);
}

Blob random_blob(Random& random, double size, bool may_be_open) {
  const Vec2 center{random.uniform(-size, size) / 2, random.uniform(-size, size) / 2};
  if (random.bits() % 3 == 0) return {{center}, random.uniform(0.1, 1) * size};
  Blob blob{random_star(random, 4 + random.bits() % (random.bits() % 4 == 0 ? 40 : 5), size)};
  for (Vec2& point : blob.points) point = point + center;
  if (random.bits() % 2 == 0) std::reverse(blob.points.begin(), blob.points.end());
  blob.open = may_be_open && random.bits() % 3 == 0;
  return blob;
}

}  // namespace

std::vector<Blob> Body::in_world() const {
  std::vector<Blob> placed = blobs;
  for (Blob& blob : placed) {
    for (Vec2& point : blob.points) point = pose.position() + rotate(point, direction(pose.theta));
  }
  return placed;
}

std::string Body::yaml() const {
  std::string parts;
  for (const Blob& blob : blobs) parts += (parts.empty() ? "" : ", ") + blob_yaml(blob);
  return fmt::format("shape: {}, state: [{}, {}, {}]",
                     blobs.size() == 1 ? parts : "{name: compound, parts: [" + parts + "]}", pose.x,
                     pose.y, pose.theta);
}

std::vector<Vec2> random_star(Random& random, std::size_t count, double size) {
  std::vector<Vec2> points;
  for (std::size_t k = 0; k < count; ++k) {
    const double turn =
        (static_cast<double>(k) + random.uniform(0, 0.8)) / static_cast<double>(count);
    points.push_back(random.uniform(0.2, 1) * size * direction(2 * pi * turn));
  }
  return points;
}

Body random_body(Random& random, Vec2 center, double spread, double size) {
  Body body{.pose = {center.x + random.uniform(-spread, spread),
                     center.y + random.uniform(-spread, spread), random.uniform(-pi, pi)}};
  const int count = random.bits() % 5 == 0 ? 3 : 1;
  for (int k = 0; k < count; ++k) body.blobs.push_back(random_blob(random, size, count == 1));
  return body;
}

double trace(const std::vector<Blob>& blobs, Vec2 origin, double angle) {
  const Vec2 way = direction(angle);
  double nearest = infinity;
  for (const Blob& blob : blobs) {
    const auto crossing = [&](double range) {
      if (!(range > 1e-9 && range < nearest)) return;
      const auto covers = [&](const Blob& other) {
        return &other != &blob && inside(other, origin + range * way);
      };
      if (std::none_of(blobs.begin(), blobs.end(), covers)) nearest = range;
    };
    if (blob.radius > 0) {
      const Vec2 center = blob.points[0] - origin;
      const double b = dot(center, way),
                   root = std::sqrt(b * b - dot(center, center) + blob.radius * blob.radius);
      crossing(b - root);
      crossing(b + root);
      continue;
    }
    for (std::size_t k = blob.open ? 1 : 0, count = blob.points.size(); k < count; ++k) {
      const Vec2 a = blob.points[k] - origin, b = blob.points[(k + count - 1) % count] - origin;
      const double share = cross(a, way) / cross(way, b - a);
      if (share >= 0 && share <= 1) crossing(cross(a, b - a) / cross(way, b - a));
    }
  }
  return nearest;
}

double distance(const std::vector<Blob>& a, const std::vector<Blob>& b) {
  double least = infinity;
  for (const Blob& p : a) {
    for (const Blob& q : b) {
      if (inside(p, q.points[0]) || inside(q, p.points[0])) return 0;
      const std::vector<Segment> theirs = segments(q);
      for (const Segment s : segments(p)) {
        for (const Segment t : theirs)
          least = std::min(least, distance(s, t) - p.radius - q.radius);
      }
    }
  }
  return std::max(least, 0.0);
}

Cells::Cells(Random& random, std::size_t side_count, double cell_size, Vec2 corner, double fill)
    : side(side_count), cell(cell_size), origin(corner) {
  for (std::size_t k = 0; k < side * side; ++k) occupied.push_back(random.uniform() < fill);
}

bool Cells::at(long i, long j) const {
  const auto count = static_cast<long>(side);
  return i >= 0 && j >= 0 && i < count && j < count &&
         occupied[static_cast<std::size_t>(j * count + i)];
}

std::string Cells::pgm() const {
  std::string bytes = fmt::format("P5\n{0} {0}\n255\n", side);
  for (std::size_t row = side; row-- > 0;) {
    for (std::size_t i = 0; i < side; ++i) bytes += occupied[row * side + i] ? '\x00' : '\xFF';
  }
  return bytes;
}

double Cells::walk(Vec2 from, double angle, double range) const {
  const Vec2 start = 1 / cell * (from - origin), way = direction(angle);
  auto i = static_cast<long>(std::floor(start.x)), j = static_cast<long>(std::floor(start.y));
  for (const bool first = at(i, j);;) {
    const double to_x = std::abs((static_cast<double>(i + (way.x > 0 ? 1 : 0)) - start.x) / way.x);
    const double to_y = std::abs((static_cast<double>(j + (way.y > 0 ? 1 : 0)) - start.y) / way.y);
    if (std::min(to_x, to_y) * cell > range) return infinity;
    if (to_x < to_y) i += way.x > 0 ? 1 : -1;
    else j += way.y > 0 ? 1 : -1;
    if (at(i, j) != first) return std::min(to_x, to_y) * cell;
  }
}

std::vector<Blob> Cells::squares() const {
  std::vector<Blob> blobs;
  for (std::size_t j = 0; j < side; ++j) {
    for (std::size_t i = 0; i < side; ++i) {
      const Vec2 low = origin + cell * Vec2{static_cast<double>(i), static_cast<double>(j)};
      if (occupied[j * side + i])
        blobs.push_back({{low, low + Vec2{cell, 0}, low + Vec2{cell, cell}, low + Vec2{0, cell}}});
    }
  }
  return blobs;
}

}  // namespace test
