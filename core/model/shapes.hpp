// The `shape` key: reading it, and making a figure from what was read.
#pragma once

#include "model/keys.hpp"
#include "model/reading.hpp"
#include "paddock/numpy_random.hpp"

namespace paddock::core {

struct ShapeKeys {
  enum class Name { circle, rectangle, polygon, linestring, compound };

  Name name = Name::circle;

  static constexpr std::array params{param<&ShapeKeys::name>("name", "The kind of shape")
                                         .one_of("circle rectangle polygon linestring compound")};
};

struct CircleKeys {
  double radius = 0.2;
  std::array<double, 2> center{}, radius_range{0.1, 1};
  bool random_shape = false;

  static constexpr std::array params{
      as_size(param<&CircleKeys::radius>("radius", "Radius of the circle")),
      as_coordinates(
          param<&CircleKeys::center>("center", "Centre of the circle in the body frame").in("m")),
      param<&CircleKeys::random_shape>("random_shape", "Give each object a random radius"),
      as_size(
          param<&CircleKeys::radius_range>("radius_range", "Smallest and largest random radius"))};
};

struct RectangleKeys {
  double length = 1, width = 1;

  static constexpr std::array params{
      as_size(param<&RectangleKeys::length>("length", "Size of the rectangle along the heading")),
      as_size(param<&RectangleKeys::width>("width", "Size of the rectangle across the heading"))};
};

/// Of polygons and linestrings.
struct VertexKeys {
  std::vector<std::array<double, 2>> vertices;
  bool random_shape = false;
  std::optional<bool> is_convex;
  std::array<double, 4> center_range{};
  std::array<double, 2> avg_radius_range{0.1, 1}, irregularity_range{0, 1};
  std::optional<std::array<double, 2>> spikeyness_range;
  std::array<int, 2> num_vertices_range{4, 10};

  using K = VertexKeys;
  static constexpr std::array params{
      as_coordinates(
          param<&K::vertices>("vertices", "The vertices, each as [x, y] in the body frame")
              .in("m")
              .items(2, limit::shape_vertices)),
      param<&K::random_shape>("random_shape", "Give each object random vertices"),
      param<&K::is_convex>(
          "is_convex",
          "With true, spikeyness_range defaults to [0, 0]; by default true only for linestrings"),
      as_coordinates(
          param<&K::center_range>("center_range",
                                  "Bounds of a random shape's centre, as [xmin, ymin, xmax, ymax]")
              .in("m")),
      as_size(param<&K::avg_radius_range>("avg_radius_range",
                                          "Smallest and largest mean radius of a random shape")),
      param<&K::irregularity_range>("irregularity_range",
                                    "Range of how unevenly a random shape's vertices are spaced")
          .between(0, 1),
      param<&K::spikeyness_range>(
          "spikeyness_range",
          "Range of how much the radii of a random shape's vertices vary; by default [0, 1]")
          .between(0, 1),
      param<&K::num_vertices_range>(
          "num_vertices_range",
          "Range of a random shape's number of vertices; the upper end is excluded")
          .between(3, limit::shape_vertices)};
};

struct CompoundKeys {
  std::vector<Setting> parts;

  static constexpr std::array params{
      param<&CompoundKeys::parts>(
          "parts", "The circles, rectangles and polygons that make up a compound shape")
          .items(1, 1000)
          .required()};
};

struct PartKeys {
  std::array<double, 3> pose{};

  static constexpr std::array params{
      as_coordinates(param<&PartKeys::pose>("pose", "x, y and theta of a compound's part"))};
};

/// A checked `shape`.
class ShapeRecipe {
 public:
  /// The shape of an entry without one.
  ShapeRecipe();
  /// After an error it reports, the recipe must not be used.
  ShapeRecipe(const Node& node, Reading& reading);

  const std::shared_ptr<const ShapeExtras>& extras() const { return extras_; }
  /// No figure made from it has more edges than this.
  std::size_t most_edges() const { return most_edges_; }
  /// A new figure if the shape is random, and otherwise always the same one.
  std::shared_ptr<const Figure> make(NumpyRandom& random) const;

 private:
  struct PartRecipe {
    ShapeKeys shape;
    CircleKeys circle;
    RectangleKeys rectangle;
    VertexKeys outline;
    PartKeys place;
    Vec2 shift;  // of a circle or a rectangle
  };

  void read(const Node& node, Reading& reading, bool is_part);
  void keep_extras(const Node& node, Reading& reading);
  static OwnedPart make_part(const PartRecipe& recipe, NumpyRandom& random);

  std::vector<PartRecipe> parts_;  // emptied once `fixed_` is made
  std::shared_ptr<const Figure> fixed_;
  std::shared_ptr<const ShapeExtras> extras_;
  std::size_t most_edges_ = 0;
};

/// Reports a pair of bounds that are the wrong way round, at `key` of `mapping`.
void check_order(double low, double high, const Node& mapping, std::string_view key,
                 Diagnostics& diagnostics);

}  // namespace paddock::core
