#include "surroundings.hpp"

#include <algorithm>
#include <utility>

namespace crowd {

Surroundings& Surroundings::of(const Agents& agents, int group) {
  thread_local Surroundings own;
  own.agents_ = &agents;
  own.bodies_ = &agents.world.bodies();
  own.geometry_ = &agents.world.geometry();
  own.group_ = group;
  if (own.found_.empty()) {
    own.found_.resize(256);
    own.squares_.resize(256);
  }
  return own;
}

bool Surroundings::is_seen(Index object) const {
  return !bodies_->is(object, agents_->ignored_roles) ||
         (group_ >= 0 && (object - agents_->first_index < agents_->size ||
                          agents_->world.object(object).group == group_));
}

void Surroundings::gather(std::size_t agent, double distance, Flags skip) {
  const Index self = agents_->first_index + static_cast<Index>(agent);
  // The own role is told from the group one by one.
  const bool by_hand = group_ >= 0 && bodies_->is(self, agents_->ignored_roles);
  const Filter filter{self, static_cast<Flags>(skip | (by_hand ? 0 : agents_->ignored_roles))};
  std::size_t count = 0;
  while ((count = geometry_->gather({agents_->x[agent], agents_->y[agent]}, distance, filter,
                                    found_, squares_)) +
             16 >
         found_.size()) {
    found_.resize(2 * count);
    squares_.resize(2 * count);
  }
  if (by_hand && agents_->size < bodies_->size) {
    const std::size_t all = std::exchange(count, 0);
    for (std::size_t k = 0; k < all; ++k) {
      found_[count] = found_[k];
      squares_[count] = squares_[k];
      count += is_seen(found_[k]) ? 1U : 0U;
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
    if (form == Part::Form::polyline || (outlines && other >= bodies.moving &&
                                         (form == Part::Form::polygon || shape.parts.size() > 1)))
      continue;
    Vec2 offset = bodies.position(other) - own;
    if (shape.centroid != Vec2{}) offset = offset + rotate(shape.centroid, bodies.heading(other));
    discs[count] = {offset, {bodies.vx[other], bodies.vy[other]}, shape.radius};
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
  walls.clear();
  if (bodies_->size == bodies_->moving) return;
  const Vec2 own{agents_->x[agent], agents_->y[agent]};
  geometry_->walls(own, distance, {.skip = agents_->ignored_roles}, [&](Wall wall) {
    const bool is_body = !wall.two_sided && !bodies_->is(wall.object, flag::map);
    const bool is_round = wall.radius > 0 && geometry_->shape(wall.object).parts.size() == 1;
    if (wanted != Walls::all && is_body && (wanted == Walls::map_and_lines || is_round)) return;
    wall.a = wall.a - own;
    wall.b = wall.b - own;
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
    const Vec2 a = place(k - 1), b = place(k);
    if (a != b) walls.push_back({cross(a, b) > 0 ? b : a, cross(a, b) > 0 ? a : b, 0, line, true});
  }
}

std::span<Wall> keep_bounding(std::span<Wall> walls) {
  const auto distance_to = [](const Wall& wall) {
    return length(wall.nearest_to({})) - wall.radius;
  };
  std::size_t kept = 0;
  for (auto end = walls.end(); walls.begin() + static_cast<std::ptrdiff_t>(kept) != end; ++kept) {
    const auto rest = walls.begin() + static_cast<std::ptrdiff_t>(kept);
    std::iter_swap(rest, std::ranges::min_element(rest, end, {}, distance_to));
    const Vec2 point = rest->nearest_to({});
    const double bound = (distance_to(*rest) - 1e-6) * length(point);
    end = std::remove_if(rest + 1, end, [&](const Wall& wall) {
      return std::min(dot(wall.a, point), dot(wall.b, point)) - wall.radius * length(point) >=
             bound;
    });
  }
  return walls.first(kept);
}

}  // namespace crowd
