#include "solver.hpp"

#include <algorithm>
#include <numeric>

namespace contact {
namespace {

// A body's rank counts the contacts between it and something immovable, or else, from
// `from_driven` on, those between it and a driven body.
constexpr std::uint32_t unranked = 1 << 30, from_driven = 1 << 20;
constexpr int most_passes = 32;
// What is not settled by then is a jam. Each body then gives way to those of a lower rank, so
// that the overlap goes outward, and in the end back to whatever was driven in.
constexpr int first_jammed_pass = 5;

/// The gap below which a pair is parted. A heap would take many passes over its last micrometres.
double tolerated_gap(int pass) {
  constexpr int exact_passes = 2, close_passes = 4;
  constexpr double slight_overlap = 1e-4;  // m
  if (pass < exact_passes) return resting_gap / 2;
  return pass < close_passes ? -slight_overlap : -deep_overlap / 2;
}

/// `direction(turn)` by Taylor's series, which is exact to rounding up to 0.01 rad.
Vec2 direction_of_small(double turn) {
  const double square = turn * turn;
  return {1 - square * (0.5 - square * (1.0 / 24 - square / 720)),
          turn * (1 - square * (1.0 / 6 - square / 120))};
}

}  // namespace

void Solver::allocate() {
  std::size_t count = 0;
  for (Material& material : materials) {
    material.first_point = count;
    count += material.hull ? material.hull->points.size() : 0;
  }
  points_.resize(count);
  normals_.resize(count);
  bodies.assign(materials.size(), {});
  wall_free_discs.assign(materials.size(), {});
}

void Solver::move(Index i, Vec2 shift, double turn) {
  Body& body = bodies[i];
  body.center = body.center + shift;
  body.travel += std::abs(shift.x) + std::abs(shift.y) + std::abs(turn) * materials[i].reach;
  if (turn == 0) return;
  body.theta += turn;
  constexpr double small_turn_squared = 1e-4;  // rad^2; most turns are smaller
  const bool is_small = turn * turn < small_turn_squared;
  body.heading = is_small ? rotate(body.heading, direction_of_small(turn)) : direction(body.theta);
}

void Solver::find_islands(std::size_t moving) {
  moving_ = moving;
  roots_.resize(moving);
  std::iota(roots_.begin(), roots_.end(), 0);
  const auto root_of = [&](std::uint32_t i) {
    while (roots_[i] != i) {
      roots_[i] = roots_[roots_[i]];  // shortens the next search
      i = roots_[i];
    }
    return i;
  };
  for (std::size_t i = 0; i < moving; ++i) bodies[i].link_count = 0;
  for (const Pair& pair : pairs) {
    ++bodies[pair.a].link_count;
    if (pair.b >= moving) continue;
    ++bodies[pair.b].link_count;
    roots_[root_of(pair.b)] = root_of(pair.a);
  }
  std::uint32_t links = 0;
  for (std::size_t i = 0; i < moving; ++i) {
    bodies[i].first_link = links;
    links += bodies[i].link_count;
    bodies[i].link_count = 0;  // counted again as the links are filled in
  }
  links_.resize(links);

  // A counting sort of the pairs by the roots of their islands.
  next_places_.assign(moving + 1, 0);
  for (const Pair& pair : pairs) ++next_places_[root_of(pair.a) + 1];
  std::partial_sum(next_places_.begin(), next_places_.end(), next_places_.begin());
  island_starts_.reserve(moving + 1);
  island_starts_.clear();
  std::unique_copy(next_places_.begin(), next_places_.end(), std::back_inserter(island_starts_));
  order_.resize(pairs.size());
  for (std::uint32_t k = 0; k < pairs.size(); ++k) {
    std::uint32_t& place = next_places_[root_of(pairs[k].a)];
    order_[place] = k;
    ++place;
    for (const Index i : {pairs[k].a, pairs[k].b}) {
      if (i >= moving) continue;
      links_[bodies[i].first_link + bodies[i].link_count] = k;
      ++bodies[i].link_count;
    }
  }
}

/// Those nearest to what can't be moved go first, and then those nearest to what is driven.
void Solver::rank_pairs(std::span<std::uint32_t> island) {
  for (const std::uint32_t k : island) {
    for (const Index i : {pairs[k].a, pairs[k].b}) {
      if (i >= moving_) continue;
      if (is_immovable(i)) bodies[i].rank = 0;
      else bodies[i].rank = materials[i].driven ? from_driven : unranked;
    }
  }
  // Breadth first from each kind of source in turn, so that a rank is final once it is lowered.
  thread_local std::vector<Index> queue;
  const auto lower = [&](Index i, std::uint32_t rank) {
    if (bodies[i].rank <= rank) return;
    bodies[i].rank = rank;
    queue.push_back(i);
  };
  for (const std::uint32_t source : {0U, from_driven}) {
    queue.clear();
    for (const std::uint32_t k : island) {
      const Pair& pair = pairs[k];
      if (!pair.is_touching()) continue;
      if (bodies[pair.a].rank == source) lower(pair.b, source + 1);
      if (bodies[pair.b].rank == source) lower(pair.a, source + 1);
    }
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const Index i = queue[next];
      for (const std::uint32_t k : links_of(i)) {
        if (pairs[k].is_touching())
          lower(pairs[k].a == i ? pairs[k].b : pairs[k].a, bodies[i].rank + 1);
      }
    }
  }
  thread_local std::vector<std::uint64_t> keys;  // a rank in the high half, a pair in the low half
  keys.clear();
  for (const std::uint32_t k : island) {
    const std::uint64_t rank = std::min(bodies[pairs[k].a].rank, bodies[pairs[k].b].rank);
    keys.push_back(rank << 32 | k);
  }
  std::sort(keys.begin(), keys.end());
  std::ranges::transform(keys, island.begin(),
                         [](std::uint64_t key) { return static_cast<std::uint32_t>(key); });
}

void Solver::block(Index i, Vec2 normal, Index by) {
  if (is_immovable(i)) return;
  Body& body = bodies[i];
  constexpr double cos_same_way = 1 - 1e-9;
  if (body.block_count > 0 && dot(body.blocks[0], normal) > cos_same_way) return;
  body.block_count = std::min(body.block_count + 1, 2U);
  body.blocks[body.block_count - 1] = normal;
  body.block_friction[body.block_count - 1] = (materials[i].friction + materials[by].friction) / 2;
}

Solver::Response Solver::response_to(Index i, Vec2 push, Vec2 point) const {
  const Body& body = bodies[i];
  const Material& material = materials[i];
  constexpr double square_on = 1e-9;  // the cosine up to which two ways are at a right angle
  for (std::size_t k = 0; k < body.block_count; ++k) {
    const double pressing = -dot(push, body.blocks[k]);
    if (pressing <= square_on) continue;
    const Vec2 slide = push + pressing * body.blocks[k];
    const bool cornered = body.block_count == 2 && dot(slide, body.blocks[1 - k]) < -square_on;
    // A glancing slide would shoot the body out from between the two.
    constexpr double glancing = 0.05;  // of the push
    const double least =
        material.passive ? std::max(body.block_friction[k] * pressing, glancing) : glancing;
    if (cornered || dot(slide, slide) <= least * least) return {};
    return {slide, material.inverse_mass};
  }
  return {push, material.inverse_mass, material.inverse_inertia, cross(point - body.center, push)};
}

/// The friction of a passive body and of those that touch it ahead, in N; it stops at `enough`.
double Solver::load_ahead(Index i, Vec2 push, double enough, std::uint64_t visit, int depth) {
  constexpr int deepest = 1000;       // bodies in a row; it bounds the recursion
  constexpr double cos_ahead = 1e-6;  // a body that touches from the side is no load
  bodies[i].visit = visit;
  double load = materials[i].grip;
  for (const std::uint32_t k : links_of(i)) {
    const Pair& pair = pairs[k];
    const Index other = pair.a == i ? pair.b : pair.a;
    if (load > enough || depth > deepest) break;
    if (!pair.is_touching() || !materials[other].passive || bodies[other].visit == visit) continue;
    if ((pair.a == i ? 1 : -1) * dot(pair.meeting.normal, push) > cos_ahead)
      load += load_ahead(other, push, enough - load, visit, depth + 1);
  }
  return load;
}

/// Returns whether it has moved anything.
bool Solver::correct(Pair& pair, int pass, std::uint64_t& visits) {
  const Vec2 normal = pair.meeting.normal, back = -1 * normal;
  const double depth = resting_gap - pair.meeting.gap;
  const bool overlaps = pair.meeting.gap < tolerated_gap(pass);
  Response a = response_to(pair.a, back, pair.meeting.point),
           b = response_to(pair.b, normal, pair.meeting.point);
  // Either the driven body is strong enough and keeps its way, or the passive one stays put.
  const auto contest = [&](Index driven, Response& own, Index passive, Response& other, Vec2 push) {
    if (!materials[driven].driven || !materials[passive].passive || is_immovable(driven) ||
        other.inverse_mass == 0)
      return;
    constexpr double rounding = 1e-9;  // so that it can push a load equal to its own grip
    const double strength = materials[driven].grip * (1 + rounding);
    ++visits;
    // A driven body that has nowhere to go pushes whatever its strength.
    if (load_ahead(passive, push, strength, visits) <= strength) own = {};
    else if (own.inverse_mass > 0) other = {};
  };
  const std::uint32_t rank_a = bodies[pair.a].rank, rank_b = bodies[pair.b].rank;
  if (pass < first_jammed_pass) {
    contest(pair.a, a, pair.b, b, normal);
    contest(pair.b, b, pair.a, a, back);
  } else if (rank_a != rank_b && a.inverse_mass > 0 && b.inverse_mass > 0) {
    Response& lower_ranked = rank_a < rank_b ? a : b;
    lower_ranked = {};
  }
  if (a.inverse_mass == 0) block(pair.b, normal, pair.a);
  if (b.inverse_mass == 0) block(pair.a, back, pair.b);

  pair.depth = std::max(pair.depth, -pair.meeting.gap);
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
    bool overlaps = false, has_new_contacts = pass == 0;
    for (const std::uint32_t k : own) {
      Pair& pair = pairs[k];
      const bool touched = pair.is_touching() || pair.impulse > 0;
      measure(pair);
      overlaps = overlaps || pair.meeting.gap < tolerated_gap(pass);
      has_new_contacts = has_new_contacts || (pair.is_touching() && !touched);
      bodies[pair.a].block_count = 0;
      if (pair.b < moving_) bodies[pair.b].block_count = 0;
    }
    if (!overlaps || pass == most_passes) return;
    if (has_new_contacts && own.size() > 1) rank_pairs(own);
    bool moved = false;
    for (const std::uint32_t k : own) {
      Pair& pair = pairs[k];
      // In a corner of one object, there is a second wall to be found.
      for (int round = 0; round < (pair.wall_count > 1 ? 2 : 1); ++round) {
        measure(pair);
        if (!pair.is_touching() || !correct(pair, pass, visits)) break;
        moved = true;
      }
    }
    if (!moved) return;
  }
}

}  // namespace contact
