// Random scenes, and plain double-precision answers about them. It shares no code with the engine.
#pragma once

#include <paddock/random.hpp>
#include <string>
#include <vector>

namespace test {

using paddock::Pose;
using paddock::Random;
using paddock::Vec2;

/// A disc if it has a radius, and otherwise a polygon or an open line.
struct Blob {
  std::vector<Vec2> points;
  double radius = 0;
  bool open = false;
};

struct Body {
  std::vector<Blob> blobs;  // in the body frame
  Pose pose;

  std::vector<Blob> in_world() const;
  /// "shape: {...}, state: [...]".
  std::string yaml() const;
};

/// Of any form and winding, about `size` in radius, and within `spread` of `center`.
Body random_body(Random& random, Vec2 center, double spread, double size);
/// Concave, and with every vertex in sight of the origin.
std::vector<Vec2> random_star(Random& random, std::size_t count, double size);

/// The distance to where the ray first enters or leaves the union of the blobs, or infinity.
double trace(const std::vector<Blob>& blobs, Vec2 origin, double angle);
/// 0 if they overlap.
double distance(const std::vector<Blob>& a, const std::vector<Blob>& b);

/// A random occupancy grid of square cells with its lower-left corner at `origin`.
struct Cells {
  Cells(Random& random, std::size_t side, double cell, Vec2 origin, double fill);

  std::string pgm() const;
  /// As `trace`, by walking from cell to cell.
  double walk(Vec2 from, double angle, double range) const;
  std::vector<Blob> squares() const;
  bool at(long i, long j) const;

  std::size_t side;
  double cell;
  Vec2 origin;
  std::vector<bool> occupied;
};

}  // namespace test
