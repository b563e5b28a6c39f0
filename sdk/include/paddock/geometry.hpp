// Shapes, and the service that answers all 2D queries about walls and bodies. Lengths are in m.
#pragma once

#include "paddock/space.hpp"

namespace paddock {

/// Two bodies touch if the gap between them is at most this many metres.
inline constexpr double touch_distance = 1e-7;

/// One piece of a shape, in the body frame.
struct Part {
  enum class Form : std::uint8_t {
    disc,     ///< A disc, given by one point and a radius.
    polygon,  ///< A filled polygon with anticlockwise points. It may be concave.
    polyline  ///< An open line of zero width.
  };

  Form form = Form::disc;
  std::span<const Vec2> points;
  double radius = 0;  ///< The radius of a disc, in m. In a query, it also pads the other forms.
};

/// A union of parts, and a circle that encloses them.
struct Shape {
  std::span<const Part> parts;
  Vec2 center;
  double radius = 0;
  Vec2 centroid;  ///< The centroid of the area or, for a line, of its length.
};

namespace detail {
inline constexpr Vec2 origin;
inline constexpr Part point{.points = {&origin, 1}};
}  // namespace detail

/// A shape that is a single point, for queries about a place or a line of sight.
inline constexpr Shape point_shape{{&detail::point, 1}};

/// Which objects a query leaves out.
struct Filter {
  Index ignore = nobody;
  /// Objects with any of these flags are skipped: robot, obstacle, map, fixed, mobile,
  /// unobstructed.
  Flags skip = flag::unobstructed;
};

/// Evenly spread rays, from `Setup::fan`.
class Fan;

/// The position and direction from which a fan of rays is cast.
struct Viewpoint {
  Vec2 position, heading{1, 0};  ///< `heading` is a unit vector.
  Filter filter;
};

/// The result of `Geometry::sweep`. `object` is `nobody` if nothing was hit.
struct Hit {
  Index object = nobody;
  double fraction = 1;  ///< The share of the motion before the hit, from 0 to 1.
};

/// An edge of a fixed object, in world coordinates. For a disc, both ends are at its centre.
struct Wall {
  Vec2 a, b;
  double radius = 0;
  Index object = nobody;
  bool two_sided = false;  ///< If false, the solid side is on the left, looking from `a` to `b`.

  Vec2 nearest_to(Vec2 point) const {
    const Vec2 way = b - a;
    const double along = dot(point - a, way);
    return along <= 0 ? a : along >= dot(way, way) ? b : a + along / dot(way, way) * way;
  }
};

/// The nearest object, and the distance to it.
struct Clearance {
  Index object = nobody;
  double distance = infinity;  ///< The gap between the outlines in m, or 0 if they overlap.
};

/// An occupancy grid. Cell (i, j), counted from the lower left, is `cells[j * columns + i]`.
struct Grid {
  /// The values of cells. An unknown cell counts as occupied.
  static constexpr std::uint8_t occupied = 1, unknown = 2;

  Box extent;
  std::size_t columns = 0, rows = 0;
  std::span<const std::uint8_t> cells;  ///< A cell is occupied if it is not zero.

  Vec2 cell_size() const {
    return {extent.size().x / static_cast<double>(columns),
            extent.size().y / static_cast<double>(rows)};
  }
};

/// Answers queries about the world as it is now. Any thread may call it while a hook runs.
class Geometry {
 public:
  /// The spare entries that `gather` needs after its results. This is one SIMD vector of floats.
  static constexpr std::size_t gather_spare = 16;

  /// Casts one fan from each viewpoint. `ranges[v][k]` receives the distance in m at which ray k
  /// first crosses an outline, or the fan's range if it crosses none. A ray that starts inside a
  /// body ends where it leaves that body. `hits` receives the object that each ray crossed, or
  /// `nobody`. Leave `hits` empty if you don't need it.
  virtual void cast(const Fan& fan, std::span<const Viewpoint> from, Table<float> ranges,
                    Table<Index> hits) const noexcept = 0;

  /// Calls `visit` once for each object that touches `shape` at `pose`, until it returns false.
  virtual void overlaps(const Shape& shape, Pose pose, Filter filter,
                        FunctionRef<bool(Index)> visit) const noexcept = 0;

  /// Returns the first object that `shape` touches as it slides and turns evenly between two poses.
  virtual Hit sweep(const Shape& shape, Pose from, Pose to, Filter filter) const noexcept = 0;

  /// Calls `visit` once for each object whose enclosing circle comes within `distance` of `point`.
  /// The map is left out. The order is repeatable but has no meaning.
  virtual void neighbors(Vec2 point, double distance, Filter filter,
                         FunctionRef<void(Index)> visit) const noexcept = 0;

  /// Finds the same objects as `neighbors`, several times as fast, and returns their count. It may
  /// include some that are very slightly too far away. `found` receives the objects, and `squares`
  /// the squared distances to the centres of their circles. If the count plus `gather_spare`
  /// exceeds the size of the spans, call it again with larger spans.
  virtual std::size_t gather(Vec2 point, double distance, Filter filter, std::span<Index> found,
                             std::span<float> squares) const noexcept = 0;

  /// Fills `moving` with all objects that can move, ordered so that nearby objects are adjacent.
  /// Queries made in that order use the cache well.
  virtual void sort_by_place(std::span<Index> moving) const noexcept = 0;

  /// Visits the walls that come within `distance` of `point`. The map's long edges come in pieces.
  virtual void walls(Vec2 point, double distance, Filter filter,
                     FunctionRef<void(const Wall&)> visit) const noexcept = 0;

  /// Returns the object that is nearest to `shape` at `pose`, if any is nearer than `limit`.
  virtual Clearance clearance(const Shape& shape, Pose pose, double limit,
                              Filter filter) const noexcept = 0;

  /// Returns an object's shape in its body frame. The shape of the map has no parts.
  virtual const Shape& shape(Index object) const noexcept = 0;

  /// Returns the map's grid. It has no cells if the world has no grid map.
  virtual const Grid& grid() const noexcept = 0;

  /// Visits the whole outline of the map. The edges of its occupied cells come first, with each
  /// straight run as one wall. The map's lines follow, and are `two_sided`.
  virtual void map_outline(FunctionRef<void(const Wall&)> visit) const noexcept = 0;
  /// Returns a number that changes whenever a fixed object changes. Anything computed from the
  /// walls can be cached until then.
  virtual std::uint64_t revision() const noexcept = 0;
  /// Returns the map's 3D solids. A flat map has none.
  virtual const Scenery& scenery() const noexcept = 0;

  bool is_free(const Shape& shape, Pose pose, Filter filter = {}) const {
    bool free = true;
    overlaps(shape, pose, filter, [&](Index) {
      free = false;
      return false;
    });
    return free;
  }

 protected:
  ~Geometry() = default;
};

}  // namespace paddock
