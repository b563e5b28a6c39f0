#include "solver.hpp"

#include <algorithm>

namespace contact {
namespace {

constexpr int most_passes = 32;
// What is not settled by then is a jam. Each body then gives way to those of a lower rank, so
// that the overlap goes outward, and in the end back to whatever was driven in.
constexpr int first_jammed_pass = 5;

/// The gap below which a pair is parted. A heap would take many passes over its last micrometres.
double tolerated_gap(int pass) {
  constexpr int exact_passes = 2, fine_passes = 4;
  constexpr double fine_overlap = 1e-4;  // m
  if (pass < exact_passes) return resting_gap / 2;
  return pass < fine_passes ? -fine_overlap : -deep_overlap / 2;
}

}  // namespace

void Solver::make_room() {
  std::size_t count = 0;
  for (BodyDef& def : defs) {
    def.first_point = count;
    count += def.hull ? def.hull->points.size() : 0;
  }
  points_.resize(count);
  normals_.resize(count);
  bodies.assign(defs.size(), {});
  wall_free_discs.assign(defs.size(), {});
}

void Solver::move(Index i, Vec2 shift, double turn) {
  Body& body = bodies[i];
  body.center = body.center + shift;
  body.travel += std::abs(shift.x) + std::abs(shift.y) + std::abs(turn) * defs[i].reach;
  if (turn == 0) return;
  body.theta += turn;
  // Taylor's series are exact to rounding for the small turns that most are.
  constexpr double small_square = 1e-4;  // rad²
  const double square = turn * turn;
  if (square < small_square) {
    const double cos = 1 - square * (0.5 - square * (1.0 / 24 - square / 720));
    const double sin = turn * (1 - square * (1.0 / 6 - square / 120));
    body.heading = rotate(body.heading, {cos, sin});
  } else {
    body.heading = direction(body.theta);
  }
}

/// Notes that body `i` can't move against `normal` in this pass, as `by` won't give way.
void Solver::block(Index i, Vec2 normal, Index by) {
  if (is_anchor(i)) return;
  Body& body = bodies[i];
  constexpr double cos_same_way = 1 - 1e-9;
  if (body.block_count > 0 && dot(body.blocks[0], normal) > cos_same_way) return;
  body.block_count = std::min(body.block_count + 1, 2U);
  body.blocks[body.block_count - 1] = normal;
  body.block_friction[body.block_count - 1] = (defs[i].friction + defs[by].friction) / 2;
}

Solver::Response Solver::response_to(Index i, Vec2 push, Vec2 point) const {
  const Body& body = bodies[i];
  const BodyDef& def = defs[i];
  constexpr double square_on = 1e-9;    // a smaller cosine counts as a right angle
  constexpr double least_slide = 0.05;  // of the push
  for (std::size_t k = 0; k < body.block_count; ++k) {
    const double pressing = -dot(push, body.blocks[k]);
    if (pressing <= square_on) continue;
    const Vec2 slide = push + pressing * body.blocks[k];
    const bool cornered = body.block_count == 2 && dot(slide, body.blocks[1 - k]) < -square_on;
    // A glancing slide would shoot the body out from between the two.
    const double least =
        def.passive ? std::max(body.block_friction[k] * pressing, least_slide) : least_slide;
    if (cornered || dot(slide, slide) <= least * least) return {};
    return {slide, def.inverse_mass};
  }
  return {push, def.inverse_mass, def.inverse_inertia, cross(point - body.center, push)};
}

/// The friction of a passive body and of those that touch it ahead, in N; it stops at `enough`.
double Solver::load_ahead(Index i, Vec2 push, double enough, std::uint64_t visit, int depth) {
  constexpr int most_depth = 1000;       // bodies in a row; it bounds the stack
  constexpr double least_cosine = 1e-6;  // a body that is just beside it is not ahead
  bodies[i].visit = visit;
  double load = defs[i].grip;
  for (const std::uint32_t k : pairs_of(i)) {
    const Pair& pair = pairs[k];
    const Index other = pair.a == i ? pair.b : pair.a;
    if (load > enough || depth > most_depth) break;
    if (!pair.touches() || !defs[other].passive || bodies[other].visit == visit) continue;
    if ((pair.a == i ? 1 : -1) * dot(pair.manifold.normal, push) > least_cosine)
      load += load_ahead(other, push, enough - load, visit, depth + 1);
  }
  return load;
}

/// Returns whether it has moved anything.
bool Solver::correct(Pair& pair, int pass, std::uint64_t& visits) {
  const Vec2 normal = pair.manifold.normal, back = -1 * normal;
  const double depth = resting_gap - pair.manifold.gap;
  const bool overlaps = pair.manifold.gap < tolerated_gap(pass);
  Response a = response_to(pair.a, back, pair.manifold.point);
  Response b = response_to(pair.b, normal, pair.manifold.point);
  const auto decide_who_yields = [&](Index driven, Response& own, Index passive, Response& other,
                                     Vec2 push) {
    if (!defs[driven].driven || !defs[passive].passive || is_anchor(driven) ||
        other.inverse_mass == 0)
      return;
    constexpr double tie_margin = 1 + 1e-9;  // it just manages a load that equals its grip
    const double strength = defs[driven].grip * tie_margin;
    ++visits;
    const double load = load_ahead(passive, push, strength, visits);
    // A driven body that has nowhere to go pushes whatever its strength.
    if (load <= strength) own = {};
    else if (own.inverse_mass > 0) other = {};
  };
  const std::uint32_t rank_a = bodies[pair.a].rank, rank_b = bodies[pair.b].rank;
  if (pass < first_jammed_pass) {
    decide_who_yields(pair.a, a, pair.b, b, normal);
    decide_who_yields(pair.b, b, pair.a, a, back);
  } else if (rank_a != rank_b && a.inverse_mass > 0 && b.inverse_mass > 0) {
    Response& lower_ranked = rank_a < rank_b ? a : b;
    lower_ranked = {};
  }
  if (a.inverse_mass == 0) block(pair.b, normal, pair.a);
  if (b.inverse_mass == 0) block(pair.a, back, pair.b);

  pair.depth = std::max(pair.depth, -pair.manifold.gap);
  const double weight = a.weight(back) + b.weight(normal);
  if (!overlaps || weight == 0) return false;
  const double impulse = depth / weight;
  pair.impulse += impulse;
  const auto push = [&](Index i, const Response& how, bool& gave_way) {
    if (how.inverse_mass == 0) return;
    Vec2 shift = impulse * how.inverse_mass * how.way;
    if (const double most = 2 * depth; dot(shift, shift) > most * most)
      shift = most / length(shift) * shift;  // the rest waits for the next pass
    const double turn = impulse * how.inverse_inertia * how.lever;
    move(i, shift, turn);
    bodies[i].shift = bodies[i].shift + shift;
    bodies[i].turn += turn;
    gave_way = true;
  };
  push(pair.a, a, pair.a_gave_way);
  push(pair.b, b, pair.b_gave_way);
  return true;
}

void Solver::advance(Index i, double time) {
  Body& body = bodies[i];
  body.start = {body.center.x, body.center.y, body.theta};
  body.is_held = false;
  move(i, time * body.velocity, time * body.spin);
}

void Solver::separate(std::size_t island) {
  const std::span<std::uint32_t> own = std::span(order_).subspan(
      island_starts_[island], island_starts_[island + 1] - island_starts_[island]);
  settle(own);
  hold_back(own);
}

void Solver::settle(std::span<std::uint32_t> own) {
  std::uint64_t visits = 0;
  for (const std::uint32_t k : own) {
    bodies[pairs[k].a].visit = 0;
    if (pairs[k].b < moving_) bodies[pairs[k].b].visit = 0;
  }
  for (int pass = 0;; ++pass) {
    bool overlaps = false, has_new_contact = pass == 0;
    for (const std::uint32_t k : own) {
      Pair& pair = pairs[k];
      const bool touched = pair.touches() || pair.impulse > 0;
      measure(pair);
      overlaps = overlaps || pair.manifold.gap < tolerated_gap(pass);
      has_new_contact = has_new_contact || (pair.touches() && !touched);
      bodies[pair.a].block_count = 0;
      if (pair.b < moving_) bodies[pair.b].block_count = 0;
    }
    if (!overlaps || pass == most_passes) return;
    if (has_new_contact && own.size() > 1) rank_pairs(own);
    bool moved = false;
    for (const std::uint32_t k : own) {
      Pair& pair = pairs[k];
      // In a corner of one object, there is a second wall to be found.
      for (int round = 0; round < (pair.wall_count > 1 ? 2 : 1); ++round) {
        measure(pair);
        if (!pair.touches()) break;
        const bool corrected = correct(pair, pass, visits);
        if (!corrected) break;
        moved = true;
      }
    }
    if (!moved) return;
  }
}

}  // namespace contact
