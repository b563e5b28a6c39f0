#include "model/shapes.hpp"

#include <algorithm>

#include "geometry/simple_polygon.hpp"

namespace paddock::core {
namespace {

using Name = ShapeKeys::Name;

std::vector<Vec2> box_corners(Box box) {
  const std::array corners = box.corners();
  return {corners.begin(), corners.end()};
}

std::vector<Vec2> without_repeats(std::vector<Vec2> points) {
  points.erase(std::unique(points.begin(), points.end()), points.end());
  if (points.size() > 1 && points.front() == points.back()) points.pop_back();
  return points;
}

std::vector<Vec2> to_points(const VertexKeys& keys) {
  std::vector<Vec2> points;
  points.reserve(keys.vertices.size());
  for (const auto& [x, y] : keys.vertices) points.push_back({x, y});
  return points;
}

/// The outline itself if it is a sound polygon, and otherwise its bounding box.
std::vector<Vec2> sound_polygon(std::vector<Vec2> points) {
  points = without_repeats(std::move(points));
  return is_simple_polygon(points) ? points : box_corners(bounding_box(points));
}

// The draws and their order are IR-SIM's, so that a seed gives the same polygon.
std::vector<Vec2> random_vertices(const VertexKeys& keys, bool convex, NumpyRandom& random) {
  const auto within = [&](std::array<double, 2> range) {
    return random.uniform(range[0], range[1]);
  };
  const Vec2 center{within({keys.center_range[0], keys.center_range[2]}),
                    within({keys.center_range[1], keys.center_range[3]})};
  const double radius = within(keys.avg_radius_range);
  const double irregularity = within(keys.irregularity_range);
  const double spikeyness =
      within(keys.spikeyness_range.value_or(std::array<double, 2>{0, convex ? 0.0 : 1.0}));
  std::vector<double> gaps(static_cast<std::size_t>(
      random.integer(keys.num_vertices_range[0], keys.num_vertices_range[1])));

  const double even_gap = 2 * pi / static_cast<double>(gaps.size());
  double total = 0;
  for (double& gap : gaps) {
    gap = random.uniform(even_gap - irregularity * even_gap, even_gap + irregularity * even_gap);
    total += gap;
  }
  double angle = random.uniform(0, 2 * pi);
  std::vector<Vec2> points;
  for (const double gap : gaps) {
    points.push_back(center +
                     std::clamp(random.normal(radius, spikeyness * radius), 0.0, 2 * radius) *
                         direction(angle));
    angle += gap / (total / (2 * pi));
  }
  return points;
}

void check_vertices(const VertexKeys& keys, Name name, const Node& node, Diagnostics& diagnostics) {
  if (keys.random_shape) {
    check_order(keys.center_range[0], keys.center_range[2], node, "center_range", diagnostics);
    check_order(keys.center_range[1], keys.center_range[3], node, "center_range", diagnostics);
    check_order(keys.avg_radius_range[0], keys.avg_radius_range[1], node, "avg_radius_range",
                diagnostics);
    check_order(keys.irregularity_range[0], keys.irregularity_range[1], node, "irregularity_range",
                diagnostics);
    if (const auto& range = keys.spikeyness_range)
      check_order((*range)[0], (*range)[1], node, "spikeyness_range", diagnostics);
    if (keys.num_vertices_range[0] >= keys.num_vertices_range[1]) {
      diagnostics.error(node.locate("num_vertices_range"),
                        "'num_vertices_range' is empty; its upper bound is excluded, so it must be "
                        "above the lower bound");
    }
  } else if (name == Name::linestring) {
    if (keys.vertices.empty()) diagnostics.error(node.location, "a linestring needs 'vertices'");
  } else if (keys.vertices.size() == 2) {
    diagnostics.error(node.locate("vertices"), "a polygon needs 3 or more vertices");
  } else if (!keys.vertices.empty() && !is_simple_polygon(without_repeats(to_points(keys)))) {
    diagnostics.warning(node.locate("vertices"),
                        "this polygon crosses itself or has no area, so its bounding box is used");
  }
}

}  // namespace

void check_order(double low, double high, const Node& mapping, std::string_view key,
                 Diagnostics& diagnostics) {
  if (low <= high) return;
  diagnostics.error(
      mapping.locate(key),
      fmt::format("'{}' has its lower bound {} above its upper bound {}", key, low, high));
}

ShapeRecipe::ShapeRecipe()
    : fixed_(std::make_shared<Figure>(std::vector<OwnedPart>{{Part::Form::disc, {Vec2{}}, 1}})) {}

ShapeRecipe::ShapeRecipe(const Node& node, Reading& reading) {
  const std::size_t errors = reading.diagnostics.error_count();
  read(node, reading, false);
  keep_extras(node, reading);
  const auto is_random = [](const PartRecipe& part) {
    return part.circle.random_shape || part.outline.random_shape;
  };
  if (reading.diagnostics.error_count() != errors || std::ranges::any_of(parts_, is_random)) return;
  NumpyRandom unused(0);
  fixed_ = make(unused);
  most_edges_ = fixed_->outline().edges.size() + fixed_->outline().pieces.size();
  parts_ = std::vector<PartRecipe>();
}

void ShapeRecipe::keep_extras(const Node& node, Reading& reading) {
  std::vector<const Node*> items;
  for (std::size_t i = 0; node.is_mapping() && i < node.size(); ++i) {
    if (reading.keys.has_key(Section::shape, node.key(i).text))
      items.insert(items.end(), {&node.key(i), &node.value(i)});
  }
  if (items.empty()) return;
  const Node& source = reading.document->collection(Node::Form::mapping, items, node.location);
  extras_ = std::make_shared<ShapeExtras>(ShapeExtras{reading.document, &source});
}

void ShapeRecipe::read(const Node& node, Reading& reading, bool is_part) {
  Binder& binder = reading.binder;
  Diagnostics& diagnostics = reading.diagnostics;
  PartRecipe part;
  const Node* const name = node.is_mapping() ? node.find("name") : &node;
  if (name != nullptr && !binder.read(*name, ShapeKeys::params[0], part.shape.name)) return;
  if (is_part && part.shape.name >= Name::linestring) {
    diagnostics.error(node.locate("name"),
                      "a compound's part must be a circle, a rectangle or a polygon");
    return;
  }

  CompoundKeys compound;
  const std::array<Target, 5> tables{part.circle, part.rectangle, part.outline, part.outline,
                                     compound};
  const Target place = is_part ? Target(part.place) : Target({}, nullptr);
  const Target own = tables.at(static_cast<std::size_t>(part.shape.name));
  SectionKeys added_keys(reading.keys, Section::shape, &node, node.location);
  if (!binder.bind(node, added_keys.targets({part.shape, own, place}), "this shape")) return;
  KeyEffects effects;
  added_keys.apply(effects);
  part.shift = effects.shift;
  if (part.shape.name == Name::compound) {
    for (const Setting item : compound.parts) read(*node_of(item), reading, true);
    return;
  }
  if (part.circle.random_shape)
    check_order(part.circle.radius_range[0], part.circle.radius_range[1], node, "radius_range",
                diagnostics);
  if (part.shape.name >= Name::polygon)
    check_vertices(part.outline, part.shape.name, node, diagnostics);
  // `Figure` cuts a long edge into pieces of 8 m, and adds no more edges than this in all.
  constexpr double most_cuts = 4096;
  const double cuts = std::min(
      most_cuts, part.outline.avg_radius_range[1] * part.outline.num_vertices_range[1] / 2);
  constexpr std::size_t box_edges = 4;  // of a rectangle, or of a faulty polygon's bounding box
  most_edges_ += part.outline.random_shape
                     ? static_cast<std::size_t>(part.outline.num_vertices_range[1] + cuts)
                     : part.outline.vertices.size() + box_edges;
  parts_.push_back(std::move(part));
}

OwnedPart ShapeRecipe::make_part(const PartRecipe& recipe, NumpyRandom& random) {
  const Vec2 forward = recipe.shift;
  const CircleKeys& circle = recipe.circle;
  const VertexKeys& outline = recipe.outline;
  const Vec2 half{recipe.rectangle.length / 2, recipe.rectangle.width / 2};
  switch (recipe.shape.name) {
    case Name::circle:
      return {Part::Form::disc,
              {Vec2{circle.center[0], circle.center[1]} + forward},
              circle.random_shape ? random.uniform(circle.radius_range[0], circle.radius_range[1])
                                  : circle.radius};
    case Name::rectangle:
      return {Part::Form::polygon, box_corners({forward - half, forward + half})};
    case Name::linestring:
      return {Part::Form::polyline,
              outline.random_shape
                  ? random_vertices(outline, outline.is_convex.value_or(true), random)
                  : to_points(outline)};
    default: break;
  }
  if (outline.random_shape)
    return {Part::Form::polygon,
            sound_polygon(random_vertices(outline, outline.is_convex.value_or(false), random))};
  return {Part::Form::polygon, outline.vertices.empty() ? box_corners({{-1, -1}, {1, 1}})
                                                        : sound_polygon(to_points(outline))};
}

std::shared_ptr<const Figure> ShapeRecipe::make(NumpyRandom& random) const {
  if (fixed_) return fixed_;
  std::vector<OwnedPart> parts;
  for (const PartRecipe& recipe : parts_) {
    const auto [x, y, theta] = recipe.place.pose;
    parts.push_back(make_part(recipe, random));
    for (Vec2& point : parts.back().points) point = Vec2{x, y} + rotate(point, direction(theta));
  }
  return std::make_shared<Figure>(std::move(parts));
}

}  // namespace paddock::core
