#include "geometry/scene.hpp"

#include <bit>
#include <boost/container/small_vector.hpp>

#include "base/limits.hpp"
#include "geometry/nearby.hpp"

namespace paddock::core {
namespace {

/// It allocates only for more items than a usual query finds.
template <class T>
using StackVector = boost::container::small_vector<T, 256>;

constexpr Flags filter_flags =
    flag::robot | flag::obstacle | flag::map | flag::fixed | flag::unobstructed;

/// In the shape's order, and perhaps with some that are further than `distance` from the point.
template <class Visit>
void visit_edges_near(const Placed& body, Vec2 point, double distance, const Visit& visit) {
  const std::span<const Part> parts = body.shape->parts;
  if (body.edges == nullptr) {
    for (const Part& part : parts) {
      for (std::size_t k = 0; k < edge_count(part); ++k) visit(part, edge_of(part, k));
    }
    return;
  }
  // A visitor may make a query of its own, whose items then come and go after these.
  thread_local std::vector<std::uint32_t> items;
  const std::size_t first = items.size();
  const Vec2 local = body.to_body(point);
  body.edges->tree.search(
      [&](const Capsule& capsule) { return capsule.axis_distance(local) - capsule.radius; },
      distance + touch_distance, [&](std::uint32_t item) { items.push_back(item); });
  std::ranges::sort(std::span(items).subspan(first));
  for (std::size_t k = first; k < items.size(); ++k) {
    const auto [part, edge] = body.edges->places[items[k]];
    visit(parts[part], edge_of(parts[part], edge));
  }
  items.resize(first);
}

}  // namespace

Scene::Scene(const Bodies& bodies, std::vector<const Figure*> figures,
             std::shared_ptr<const StaticScene> static_scene)
    : bodies_(bodies), figures_(std::move(figures)), static_scene_(std::move(static_scene)) {
  for (Index i = 0; i < bodies.moving; ++i)
    moving_.add(i, (bodies.flags[i] & filter_flags) | flag::mobile, figures_[i]->outline());
  for (const Figure* figure : figures_) {
    if (figure->edges() != nullptr)
      detailed_.emplace(figure->shape().parts[0].points.data(), figure);
  }
  update();
  if (!static_scene_) make_static_scene();
}

Placed Scene::place_query(const Shape& shape, Pose pose) const {
  Placed body{&shape, pose.position(), direction(pose.theta)};
  if (detailed_.empty() || shape.parts.empty()) return body;
  const auto found = detailed_.find(shape.parts[0].points.data());
  if (found == detailed_.end()) return body;
  const std::span<const Part> known = found->second->shape().parts;
  const auto has_same_points = [](const Part& a, const Part& b) {
    return a.form == b.form && a.points.data() == b.points.data() &&
           a.points.size() == b.points.size();
  };
  if (!std::ranges::equal(shape.parts, known, has_same_points)) return body;
  body.edges = found->second->edges();
  for (std::size_t k = 0; k < known.size(); ++k)
    body.padding = std::max(body.padding, shape.parts[k].radius - known[k].radius);
  return body;
}

void Scene::make_static_scene() {
  const auto static_scene = std::make_shared<StaticScene>();
  static_scene_ = static_scene;
  // The count only tells static scenes apart, and reaches no result.
  static std::atomic<std::uint64_t> made = 0;
  static_scene->revision = made.fetch_add(1) + 1;
  for (auto i = static_cast<Index>(bodies_.moving); i < bodies_.size; ++i) {
    static_scene->layer.add(i, bodies_.flags[i] & filter_flags, figures_[i]->outline());
    if (bodies_.is(i, flag::map)) static_scene->map = i;
  }
  static_scene->layer.place(bodies_);
  if (!grid().cells.empty()) {
    Layer& others = static_scene->beside_cells.emplace();
    for (auto i = static_cast<Index>(bodies_.moving); i < bodies_.size; ++i)
      others.add(i, bodies_.flags[i] & filter_flags, figures_[i]->outline(), tag::cells, 0);
    others.place(bodies_);
  }

  bool map_is_touched = false;
  for (auto i = static_cast<Index>(bodies_.moving); i < bodies_.size; ++i) {
    if (bodies_.is(i, flag::map | flag::unobstructed)) continue;
    const Placed body = placed(i);
    const auto is_clear = [&](Index other, const Placed& near) {
      if (!touches(body, near)) return true;
      map_is_touched = map_is_touched || other == static_scene->map;
      return false;
    };
    if (!visit_fixed(body.to_world(body.shape->center), body.shape->radius, {.ignore = i},
                     is_clear)) {
      static_scene->overlapping.push_back(i);
    }
  }
  if (map_is_touched) static_scene->overlapping.push_back(static_scene->map);
  std::ranges::sort(static_scene->overlapping);
}

void Scene::map_outline(FunctionRef<void(const Wall&)> visit) const noexcept {
  const Index map = static_scene_->map;
  if (map == nobody) return;
  if (!grid().cells.empty()) {
    for (const Edge& edge : trace_boundary(grid())) visit({edge.a, edge.b, 0, map, false});
  }
  for (const Edge& line : figures_[map]->walls()) visit({line.a, line.b, 0, map, true});
}

const Scenery& Scene::scenery() const noexcept {
  static constexpr Scenery none;
  if (static_scene_->map == nobody) return none;
  const Figure& map = *figures_[static_scene_->map];
  return map.scenery ? *map.scenery : none;
}

const Grid& Scene::grid() const noexcept {
  static constexpr Grid none;
  return static_scene_->map == nobody ? none : figures_[static_scene_->map]->grid();
}

bool Scene::visit_layer(const Layer& layer, Index map, Vec2 point, double reach, Filter filter,
                        Visitor visit) const {
  StackVector<std::array<Vec2, 2>> map_edges;
  StackVector<Index> visited_lines;
  const auto on_piece = [&](const Layer::Source& piece, std::uint32_t near_edges) {
    if (piece.owner == map) {
      for (; near_edges != 0; near_edges &= near_edges - 1) {
        const Edge& edge = piece.body_edges[std::countr_zero(near_edges)];
        map_edges.push_back({edge.a, edge.b});
      }
      return true;
    }
    if (near_edges != 0 && (piece.tags & tag::whole) == 0) {
      if (std::find(visited_lines.begin(), visited_lines.end(), piece.owner) != visited_lines.end())
        return true;
      visited_lines.push_back(piece.owner);
    }
    return visit(piece.owner, placed(piece.owner));
  };
  if (!find_near(layer, {point, reach, tag::solid | tag::wall, filter}, on_piece)) return false;

  if (map == nobody || map == filter.ignore || bodies_.is(map, filter.skip & filter_flags))
    return true;
  if (map_edges.empty() && !is_occupied(grid(), point)) return true;
  StackVector<Part> parts;
  for (const std::array<Vec2, 2>& edge : map_edges) parts.push_back({Part::Form::polyline, edge});
  const Shape nearby{{parts.data(), parts.size()}, {}, infinity};
  return visit(map, {.shape = &nearby, .filled = &grid()});
}

RayQuery Scene::ray_query(const Fan& fan, std::span<const Viewpoint> from,
                          std::uint32_t skipped_tags, Table<float> ranges,
                          Table<Index> hits) const {
  const StaticScene& fixed = *static_scene_;
  RayQuery query{&fixed.layer, &moving_, &fixed.layer, {}, &fan, from, skipped_tags, ranges, hits};
  if (!fixed.beside_cells) return query;
  const Figure& map = *figures_[fixed.map];
  query.beside_cells = &*fixed.beside_cells;
  query.map = {&map.grid(), fixed.map, static_cast<Flags>(bodies_.flags[fixed.map] & filter_flags),
               map.sightlines()->find(fan.range)};
  return query;
}

void Scene::cast(const Fan& fan, std::span<const Viewpoint> from, Table<float> ranges,
                 Table<Index> hits) const noexcept {
  cast_fans(ray_query(fan, from, tag::hidden, ranges, hits));
  if (!static_scene_->layer.has_compounds() && !moving_.has_compounds()) return;
  for (std::size_t v = 0; v < from.size(); ++v) {
    bool inside = false;
    visit_compounds(from[v].position, 0, from[v].filter,
                    [&](Index i) { inside = inside || contains(placed(i), from[v].position); });
    if (inside)
      recast_from_inside_compound(fan, from[v], ranges[v],
                                  hits.data != nullptr ? hits[v].data() : nullptr);
  }
}

void Scene::visit_compounds(Vec2 point, double reach, Filter filter,
                            FunctionRef<void(Index)> visit) const {
  neighbors(point, reach, filter, [&](Index i) {
    if (shape(i).parts.size() > 1) visit(i);
  });
}

// The kernel would see the seams between a compound's parts. That is rare enough to do ray by ray.
void Scene::recast_from_inside_compound(const Fan& fan, const Viewpoint& view,
                                        std::span<float> ranges, Index* hits) const {
  cast_fans(ray_query(fan, {&view, 1}, tag::hidden | tag::compound,
                      {ranges.data(), 1, fan.count, fan.count}, {hits, 1, fan.count, fan.count}));
  visit_compounds(view.position, fan.range, view.filter, [&](Index i) {
    for (std::size_t k = 0; k < fan.count; ++k) {
      const auto range = static_cast<float>(
          cast_ray(placed(i), view.position, rotate(fan.directions[k], view.heading)));
      if (range >= ranges[k]) continue;
      ranges[k] = range;
      if (hits != nullptr) hits[k] = i;
    }
  });
}

void Scene::overlaps(const Shape& shape, Pose pose, Filter filter,
                     FunctionRef<bool(Index)> visit) const noexcept {
  const Placed body = place_query(shape, pose);
  const Vec2 center = body.to_world(shape.center);
  const auto test = [&](Index other, const Placed& near) {
    return !touches(body, near) || visit(other);
  };
  if (visit_fixed(center, shape.radius, filter, test))
    visit_moving(center, shape.radius, filter, test);
}

std::size_t Scene::gather(Vec2 point, double distance, Filter filter, std::span<Index> found,
                          std::span<float> squares) const noexcept {
  const NearQuery query{point, distance, tag::whole, filter};
  const bool with_fixed = bodies_.size > bodies_.moving && (filter.skip & flag::fixed) == 0;
  const std::size_t fixed =
      with_fixed ? gather_near(static_scene_->layer, query, found, squares, 0) : 0;
  if ((filter.skip & flag::mobile) != 0) return fixed;
  return gather_near(moving_, query, found, squares, fixed);
}

void Scene::sort_by_place(std::span<Index> moving) const noexcept {
  std::size_t count = 0;
  for (std::size_t slot = 0; slot < moving_.sources.size() && count < moving.size(); ++slot) {
    if ((static_cast<std::uint32_t>(moving_.tags[slot]) & tag::whole) == 0) continue;
    moving[count] = static_cast<Index>(moving_.owner[slot]);
    ++count;
  }
}

void Scene::walls(Vec2 point, double distance, Filter filter,
                  FunctionRef<void(const Wall&)> visit) const noexcept {
  if (bodies_.size == bodies_.moving) return;
  visit_fixed(point, distance, filter, [&](Index object, const Placed& body) {
    visit_edges_near(body, point, distance, [&](const Part& part, const Edge& edge) {
      Wall wall{body.to_world(edge.a), body.to_world(edge.b), part.radius, object,
                part.form == Part::Form::polyline};
      const Vec2 way = wall.nearest_to(point) - point, along = wall.b - wall.a;
      const double reach = distance + wall.radius;
      if (dot(way, way) > reach * reach) return;
      if (part.form != Part::Form::disc && along == Vec2{}) return;
      if (body.filled != nullptr) {
        // The boundary of the map's cells has them on its left alone. Any other edge is a thin
        // wall.
        constexpr double probe_distance = 1e-6;  // m, far less than a cell
        const Vec2 middle = wall.a + 0.5 * along;
        const Vec2 left = probe_distance / length(along) * Vec2{-along.y, along.x};
        wall.two_sided =
            !is_occupied(*body.filled, middle + left) || is_occupied(*body.filled, middle - left);
      }
      visit(wall);
    });
    return true;
  });
}

Clearance Scene::clearance(const Shape& shape, Pose pose, double limit,
                           Filter filter) const noexcept {
  const Placed body = place_query(shape, pose);
  const Vec2 center = body.to_world(shape.center);
  limit = std::min(limit, limit::travel);
  Clearance nearest;
  const auto test = [&](Index other, const Placed& near) {
    keep_nearer(nearest, {other, gap(body, near, limit)}, limit);
    return true;
  };
  visit_fixed(center, shape.radius + limit, filter, test);
  visit_moving(center, shape.radius + limit, filter, test);
  return nearest;
}

Hit Scene::sweep(const Shape& shape, Pose from, Pose to, Filter filter) const noexcept {
  const double lever = lever_of(shape);
  const Sweep path{place_query(shape, from), to.position() - from.position(),
                   lever == 0 ? 0 : wrap_angle(to.theta - from.theta)};
  Hit first;
  const auto test = [&](Index other, const Placed& near) {
    const std::optional<double> time = touches(path.start, near) ? 0 : first_touch(path, {near});
    if (time && std::pair(*time, other) < std::pair(first.fraction, first.object))
      first = {other, *time};
    return true;
  };
  const Vec2 middle = path.at(0.5).to_world(shape.center);
  const double reach =
      shape.radius + (length(path.shift) + std::abs(path.turn) * length(shape.center)) / 2;
  visit_fixed(middle, reach, filter, test);
  visit_moving(middle, reach, filter, test);
  return first;
}

void Scene::neighbors(Vec2 point, double distance, Filter filter,
                      FunctionRef<void(Index)> visit) const noexcept {
  const auto test = [&](const Layer::Source& piece, std::uint32_t) {
    const Placed body = placed(piece.owner);
    if (length(body.to_world(body.shape->center) - point) <= distance + body.shape->radius)
      visit(piece.owner);
    return true;
  };
  for (const Layer* layer : {&static_scene_->layer, &moving_})
    find_near(*layer, {point, distance, tag::whole, filter}, test);
}

}  // namespace paddock::core
