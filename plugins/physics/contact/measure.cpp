// Finds where the two bodies of a pair overlap most.
#include "solver.hpp"

namespace contact {
namespace {

/// Calls `visit(k)` for each piece in a body's tree that may touch `other`, a capsule in the world.
/// Lowers `least_gap` to what the pieces that it leaves out may have.
void search_pieces(const Hull& hull, const Body& body, const Capsule& other, double& least_gap,
                   FunctionRef<void(std::size_t)> visit) {
  constexpr double clear = 2 * touching_gap;
  const Capsule local{unrotate(other.a - body.center, body.heading),
                      unrotate(other.b - body.center, body.heading), other.radius};
  const auto gap_to = [&](const Capsule& capsule) {
    const double gap = distance(capsule, local);
    if (gap >= clear) least_gap = std::min(least_gap, gap);
    return gap;
  };
  hull.tree->search(gap_to, clear, visit);
}

/// The same for any hull. `bound` gives the capsule, which only one with a tree needs.
template <class Bound, class Visit>
[[gnu::always_inline]] inline void visit_pieces(const Hull& hull, const Body& body,
                                                const Bound& bound, double& least_gap,
                                                const Visit& visit) {
  if (hull.tree) [[unlikely]]
    return search_pieces(hull, body, bound(), least_gap, visit);
  for (std::size_t k = 0, count = hull.pieces.size(); k < count; ++k) visit(k);
}

}  // namespace

void Solver::place_points(Index i, std::size_t first, std::size_t count) {
  const Body& body = bodies[i];
  const Material& material = materials[i];
  for (std::size_t k = first; k < first + count; ++k) {
    points_[material.first_point + k] =
        body.center + rotate(material.hull->points[k], body.heading);
    normals_[material.first_point + k] = rotate(material.hull->normals[k], body.heading);
  }
}

void Solver::place(Index i) {
  Body& body = bodies[i];
  const Hull* const hull = materials[i].hull.get();
  if (body.placed_at == body.travel || hull == nullptr || hull->tree) return;
  body.placed_at = body.travel;
  place_points(i, 0, hull->points.size());
}

/// Of a hull with many pieces, only those that are asked for are placed.
inline Piece Solver::piece_of(Index i, std::size_t k) {
  const Hull& hull = *materials[i].hull;
  const Hull::Span& span = hull.pieces[k];
  if (hull.tree) place_points(i, span.first, span.count);
  const std::size_t first = materials[i].first_point + span.first;
  return {{&points_[first], span.count}, {&normals_[first], span.count}, span.radius};
}

Capsule Solver::circle_of(Index i) const {
  return {bodies[i].center, bodies[i].center, materials[i].reach};
}

/// The common case, in the other body's frame, so that its points need not be placed.
bool Solver::measure_with_disc(Pair& pair, Index disc, Index other) const {
  if (!materials[disc].is_disc) return false;
  const Body& body = bodies[other];
  const Hull& hull = *materials[other].hull;
  const Vec2 center = unrotate(bodies[disc].center - body.center, body.heading);
  Meeting& best = pair.meeting;
  const auto consider = [&](std::size_t k) {
    const Hull::Span& span = hull.pieces[k];
    const Piece piece{{&hull.points[span.first], span.count},
                      {&hull.normals[span.first], span.count},
                      span.radius};
    if (const Meeting meeting = meet_disc(piece, center, materials[disc].reach, touching_gap);
        meeting.gap < best.gap)
      best = meeting;
  };
  const auto circle = [&] { return circle_of(disc); };
  visit_pieces(hull, body, circle, best.gap, consider);
  best.normal = rotate((disc == pair.b ? 1 : -1) * best.normal, body.heading);
  best.point = body.center + rotate(best.point, body.heading);
  return true;
}

/// Finds the deepest two pieces.
[[gnu::flatten]] void Solver::measure_anew(Pair& pair) {
  pair.measured_at = bodies[pair.a].travel + bodies[pair.b].travel;
  pair.meeting = {};
  if (materials[pair.b].hull &&
      (measure_with_disc(pair, pair.a, pair.b) || measure_with_disc(pair, pair.b, pair.a)))
    return;
  place(pair.a);
  place(pair.b);
  Meeting& best = pair.meeting;
  const auto consider = [&](const Piece& other) {
    const auto bound = [&] { return enclose(other.points, other.radius); };
    visit_pieces(*materials[pair.a].hull, bodies[pair.a], bound, best.gap, [&](std::size_t k) {
      if (const Meeting meeting = meet(piece_of(pair.a, k), other, touching_gap);
          meeting.gap < best.gap)
        best = meeting;
    });
  };
  if (const Hull* const hull = materials[pair.b].hull.get()) {
    const auto circle = [&] { return circle_of(pair.a); };
    visit_pieces(*hull, bodies[pair.b], circle, best.gap,
                 [&](std::size_t k) { consider(piece_of(pair.b, k)); });
  }
  for (const Wall& wall : std::span(walls).subspan(pair.first_wall, pair.wall_count)) {
    const std::array ends{wall.a, wall.b};
    const Vec2 edge = wall.b - wall.a,
               normal = wall.radius > 0 ? Vec2{} : 1 / length(edge) * Vec2{edge.y, -edge.x};
    consider({std::span(ends).first(wall.radius > 0 ? 1 : 2), std::array{normal, -1 * normal},
              wall.radius});
  }
}

}  // namespace contact
