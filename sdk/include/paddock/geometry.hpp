// The one geometry service: whoever asks about a wall or a body asks here.
#pragma once

#include "paddock/space.hpp"

namespace paddock {

/// Bodies that are no further apart than this touch, in m.
inline constexpr double touch_distance = 1e-7;

/// One piece of a shape, in the body frame.
struct Part {
  enum class Form : std::uint8_t {
    disc,     ///< One point and a radius.
    polygon,  ///< Filled; anticlockwise and perhaps concave.
    polyline  ///< Open and of zero width.
  };

  Form form = Form::disc;
  std::span<const Vec2> points;
  double radius = 0;  ///< Of a disc. In a query, it also pads the other forms.
};

/// A union of parts, and a circle that encloses them.
struct Shape {
  std::span<const Part> parts;
  Vec2 center;
  double radius = 0;
  Vec2 centroid;  ///< Of its area or, for a line, of its length.
};

namespace detail {
inline constexpr Vec2 origin;
inline constexpr Part point{.points = {&origin, 1}};
}  // namespace detail

/// For queries about a place or a line of sight.
inline constexpr Shape point_shape{{&detail::point, 1}};

/// Which objects a query leaves out.
struct Filter {
  Index ignore = nobody;
  Flags skip =
      flag::unobstructed;  ///< Any of robot, obstacle, map, fixed, mobile and unobstructed.
};

/// Evenly spread rays, from `Setup::fan`.
class Fan;

/// Where a fan stands and faces.
struct Viewpoint {
  Vec2 position, heading{1, 0};  ///< `heading` is a unit vector.
  Filter filter;
};

struct Hit {
  Index object = nobody;
  double fraction = 1;  ///< How much of the way was covered, from 0 to 1.
};

/// An edge of something that never moves, in world coordinates; or a disc, with both ends at its
/// centre.
struct Wall {
  Vec2 a, b;
  double radius = 0;
  Index object = nobody;
  bool two_sided = false;  ///< If not, what is solid lies on the left of the way from `a` to `b`.

  Vec2 nearest_to(Vec2 point) const {
    const Vec2 way = b - a;
    const double along = dot(point - a, way);
    return along <= 0 ? a : along >= dot(way, way) ? b : a + along / dot(way, way) * way;
  }
};

struct Clearance {
  Index object = nobody;
  double distance = infinity;  ///< Between the outlines; 0 if they overlap.
};

/// An occupancy grid. Cell (i, j), counted from the lower left, is `cells[j * columns + i]`.
struct Grid {
  static constexpr std::uint8_t occupied = 1, unknown = 2;  ///< What is unknown counts as occupied.

  Box extent;
  std::size_t columns = 0, rows = 0;
  std::span<const std::uint8_t> cells;  ///< Not zero where occupied.

  Vec2 cell_size() const {
    return {extent.size().x / static_cast<double>(columns),
            extent.size().y / static_cast<double>(rows)};
  }
};

/// Queries on the world as it stands. Any thread may ask while a hook runs.
class Geometry {
 public:
  /// The entries that `gather` needs beyond those that it finds: one vector of floats.
  static constexpr std::size_t gather_spare = 16;

  /// Casts one fan from each viewpoint. `ranges[v][k]` becomes the distance at which ray k first
  /// crosses an outline, or the fan's range if it crosses none; from inside a body that is the way
  /// out. Unless it is empty, `hits` gets the object crossed, or `nobody`.
  virtual void cast(const Fan& fan, std::span<const Viewpoint> from, Table<float> ranges,
                    Table<Index> hits) const noexcept = 0;

  /// Calls `visit` once for each object that touches `shape` at `pose`, until it returns false.
  virtual void overlaps(const Shape& shape, Pose pose, Filter filter,
                        FunctionRef<bool(Index)> visit) const noexcept = 0;

  /// The first object that `shape` touches while it slides and turns evenly between two poses.
  virtual Hit sweep(const Shape& shape, Pose from, Pose to, Filter filter) const noexcept = 0;

  /// Calls `visit` once for each object, the map apart, whose enclosing circle comes within
  /// `distance` of `point`. The order is repeatable but has no meaning.
  virtual void neighbors(Vec2 point, double distance, Filter filter,
                         FunctionRef<void(Index)> visit) const noexcept = 0;

  /// The same in bulk, several times as fast, and perhaps with some that are a hair further. It
  /// fills `found`, and `squares` with the squared distances to their circles' centres. If the
  /// count that it returns is not at least `gather_spare` below the spans' size, ask again with
  /// more room.
  virtual std::size_t gather(Vec2 point, double distance, Filter filter, std::span<Index> found,
                             std::span<float> squares) const noexcept = 0;

  /// Writes all objects that can move, in an order in which near ones follow each other. Many
  /// queries in that order stay in the cache.
  virtual void sort_by_place(std::span<Index> moving) const noexcept = 0;

  /// Visits the walls that come within `distance` of `point`. The map's long edges come in pieces.
  virtual void walls(Vec2 point, double distance, Filter filter,
                     FunctionRef<void(const Wall&)> visit) const noexcept = 0;

  /// The object that is nearest to `shape` at `pose`, if any is nearer than `limit`.
  virtual Clearance clearance(const Shape& shape, Pose pose, double limit,
                              Filter filter) const noexcept = 0;

  /// An object's shape in its body frame; the map's has no parts.
  virtual const Shape& shape(Index object) const noexcept = 0;

  /// The map's grid, which has no cells if there is none.
  virtual const Grid& grid() const noexcept = 0;

  /// Visits the whole outline of the map: first the edges round its cells, with each straight run
  /// as one, and then its lines, which are `two_sided`.
  virtual void map_outline(FunctionRef<void(const Wall&)> visit) const noexcept = 0;
  /// Changes whenever something that never moves by itself has, so that what was worked out from
  /// the walls can be kept until then.
  virtual std::uint64_t revision() const noexcept = 0;
  /// The map's solids, of which there are none if it is flat.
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
