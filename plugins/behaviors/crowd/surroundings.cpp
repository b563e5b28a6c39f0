#include "surroundings.hpp"

#include <algorithm>
#include <utility>

namespace crowd {
namespace {

constexpr std::size_t most_overlaps = 64;    // see `gather`
constexpr std::size_t first_capacity = 256;  // the lists grow when a search finds more

}  // namespace

Surroundings& Surroundings::of(const Agents& agents, int group) {
  thread_local Surroundings own;
  own.agents_ = &agents;
  own.bodies_ = &agents.world.bodies();
  own.geometry_ = &agents.world.geometry();
  own.group_ = group;
  own.is_first_step_ = agents.world.clock().step == 0;
  if (own.found_.empty()) {
    own.found_.resize(first_capacity);
    own.squares_.resize(first_capacity);
  }
  return own;
}

bool Surroundings::is_seen(Index object) const {
  return !bodies_->is(object, agents_->ignored_roles) ||
         (group_ >= 0 && (object - agents_->first_index < agents_->size ||
                          agents_->world.object(object).group == group_));
}

std::size_t Surroundings::gather_overlapping(Index self, Filter filter) {
  filter.skip |= flag::fixed;
  std::size_t count = 0;
  geometry_->overlaps(geometry_->shape(self), bodies_->pose(self), filter, [&](Index other) {
    const Vec2 offset = agents_->world.center_of(other) - bodies_->position(self);
    found_[count] = other;
    squares_[count] = static_cast<float>(dot(offset, offset));
    ++count;
    return count < most_overlaps;
  });
  return count;
}

void Surroundings::gather(std::size_t agent, double distance, Flags skip) {
  const Index self = agents_->first_index + static_cast<Index>(agent);
  // A filter can't skip the agent's own role and yet keep its group, so that is done afterwards.
  const bool filters_by_group = group_ >= 0 && bodies_->is(self, agents_->ignored_roles);
  const Filter filter{self,
                      static_cast<Flags>(skip | (filters_by_group ? 0 : agents_->ignored_roles))};
  const bool may_overlap = bodies_->is(self, flag::collided) || is_first_step_;
  std::size_t count = may_overlap ? gather_overlapping(self, filter) : 0;
  if (count < most_overlaps) {
    const Vec2 position{agents_->x[agent], agents_->y[agent]};
    count = geometry_->gather(position, distance, filter, found_, squares_);
    if (count + Geometry::gather_spare > found_.size()) {
      found_.resize(2 * count);
      squares_.resize(2 * count);
      count = geometry_->gather(position, distance, filter, found_, squares_);
    }
  }
  if (filters_by_group && agents_->size < bodies_->size) {
    const std::size_t gathered = count;
    count = 0;
    for (std::size_t k = 0; k < gathered; ++k) {
      if (!is_seen(found_[k])) continue;
      found_[count] = found_[k];
      squares_[count] = squares_[k];
      ++count;
    }
  }
  found = {found_.data(), count};
  squares = {squares_.data(), count};
}

void Surroundings::find_discs(std::size_t agent, double distance, bool outlines) {
  gather(agent, distance);
  const Bodies& bodies = *bodies_;
  const Vec2 own{agents_->x[agent], agents_->y[agent]};
  discs.resize(found.size());
  std::size_t count = 0;
  for (const Index other : found) {
    const Shape& shape = geometry_->shape(other);
    const Part::Form form = shape.parts[0].form;
    if (form == Part::Form::polyline) continue;
    if (outlines && other >= bodies.moving) {
      const bool is_disc = form == Part::Form::disc && shape.parts.size() == 1;
      if (!is_disc) continue;
    }
    Vec2 offset = bodies.position(other) - own;
    if (shape.centroid != Vec2{}) offset = offset + rotate(shape.centroid, bodies.heading(other));
    // The entry stays only if `count` advances, which saves a branch.
    discs[count] = {offset, {bodies.vx[other], bodies.vy[other]}, shape.radius, other};
    count += dot(offset, offset) < distance * distance ? 1 : 0;
  }
  discs.resize(count);
}

double Surroundings::room_among_discs(std::size_t agent, double distance) const {
  double square = distance * distance, largest = agents_->radius[agent];
  for (const Neighbor& other : discs) {
    square = std::min(square, dot(other.offset, other.offset));
    largest = std::max(largest, other.radius);
  }
  return std::sqrt(square) - largest - agents_->radius[agent];
}

void Surroundings::find_walls(std::size_t agent, double distance, Walls wanted) {
  collect_walls({agents_->x[agent], agents_->y[agent]}, distance, 0, wanted);
}

void Surroundings::find_walls_at(Vec2 point, double distance) {
  collect_walls(point, distance, flag::unobstructed, Walls::all);
}

void Surroundings::collect_walls(Vec2 point, double distance, Flags skip, Walls wanted) {
  walls.clear();
  if (bodies_->size == bodies_->moving) return;
  const Filter filter{.skip = static_cast<Flags>(skip | agents_->ignored_roles)};
  geometry_->walls(point, distance, filter, [&](Wall wall) {
    const bool is_body = !wall.two_sided && !bodies_->is(wall.object, flag::map);
    const bool is_round = wall.radius > 0 && geometry_->shape(wall.object).parts.size() == 1;
    if (wanted != Walls::all && is_body && (wanted == Walls::map_and_lines || is_round)) return;
    wall.a = wall.a - point;
    wall.b = wall.b - point;
    if (cross(wall.a, wall.b) > 0 && wall.radius == 0) {
      if (!wall.two_sided) return;
      std::swap(wall.a, wall.b);
    }
    walls.push_back(wall);
  });
}

void Surroundings::add_line(std::size_t agent, Index line) {
  const std::span<const Vec2> points = geometry_->shape(line).parts[0].points;
  const Vec2 own{agents_->x[agent], agents_->y[agent]};
  const auto place = [&](std::size_t k) {
    return bodies_->position(line) + rotate(points[k], bodies_->heading(line)) - own;
  };
  for (std::size_t k = 1; k < points.size(); ++k) {
    Vec2 a = place(k - 1), b = place(k);
    if (a == b) continue;
    // A wall runs from its left end to its right one, as the agent sees it.
    if (cross(a, b) > 0) std::swap(a, b);
    walls.push_back({a, b, 0, line, true});
  }
}

std::span<Wall> keep_bounding(std::span<Wall> walls) {
  const auto distance_to = [](const Wall& wall) {
    return length(wall.nearest_to({})) - wall.radius;
  };
  constexpr double rounding_margin = 1e-6;  // m, so that a wall hides its own other pieces
  // A hollow curve has no piece behind another, but those within 15 degrees count as one.
  constexpr double cos_same_way = 0.966;
  auto end = walls.end();
  for (auto nearest = walls.begin(); nearest != end; ++nearest) {
    std::iter_swap(nearest, std::ranges::min_element(nearest, end, {}, distance_to));
    const Vec2 point = nearest->nearest_to({});
    const double bound = (distance_to(*nearest) - rounding_margin) * length(point);
    const auto is_hidden = [&](const Wall& wall) {
      const double depth =
          std::min(dot(wall.a, point), dot(wall.b, point)) - wall.radius * length(point);
      if (depth >= bound) return true;
      const Vec2 other = wall.nearest_to({});
      return dot(other, point) > cos_same_way * length(other) * length(point);
    };
    end = std::remove_if(nearest + 1, end, is_hidden);
  }
  return {walls.begin(), end};
}

}  // namespace crowd
