#include "solver.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace contact {
namespace {

constexpr std::uint32_t unranked = 1 << 30, from_driven = 1 << 20;
constexpr int most_passes = 32;
// What is not settled by then is a jam. Each body then gives way to those of a lower rank, so
// that the overlap goes outward, and in the end back to whatever was driven in.
constexpr int first_jammed_pass = 5;

/// The gap below which a pair is parted. A heap would take many passes over its last micrometres.
double tolerated_gap(int pass) {
  return pass < 2 ? resting_gap / 2 : pass < 4 ? -1e-4 : -deep_overlap / 2;
}

}  // namespace

void Solver::make_room() {
  std::size_t count = 0;
  for (Material& material : materials) {
    material.first_point = count;
    count += material.hull ? material.hull->points.size() : 0;
  }
  points_.resize(count);
  normals_.resize(count);
  bodies.assign(materials.size(), {});
  clearings.assign(materials.size(), {});
}

void Solver::move(Index i, Vec2 shift, double turn) {
  Body& body = bodies[i];
  body.center = body.center + shift;
  body.travel += std::abs(shift.x) + std::abs(shift.y) + std::abs(turn) * materials[i].reach;
  if (turn == 0) return;
  body.theta += turn;
  // Exact to rounding for the small turns that most are.
  const double square = turn * turn;
  body.heading =
      square < 1e-4 ? rotate(body.heading, {1 - square * (0.5 - square * (1.0 / 24 - square / 720)),
                                            turn * (1 - square * (1.0 / 6 - square / 120))})
                    : direction(body.theta);
}

void Solver::find_islands(std::size_t moving) {
  moving_ = moving;
  roots_.resize(moving);
  std::iota(roots_.begin(), roots_.end(), 0);
  const auto root_of = [&](std::uint32_t i) {
    while (roots_[i] != i) i = roots_[i] = roots_[roots_[i]];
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
  for (std::size_t i = 0; i < moving; ++i)
    bodies[i].first_link = std::exchange(links, links + std::exchange(bodies[i].link_count, 0));
  links_.resize(links);

  ends_.assign(moving + 1, 0);
  for (const Pair& pair : pairs) ++ends_[root_of(pair.a) + 1];
  std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
  island_starts_.reserve(moving + 1);
  island_starts_.clear();
  std::unique_copy(ends_.begin(), ends_.end(), std::back_inserter(island_starts_));
  order_.resize(pairs.size());
  for (std::uint32_t k = 0; k < pairs.size(); ++k) {
    order_[ends_[root_of(pairs[k].a)]++] = k;
    for (const Index i : {pairs[k].a, pairs[k].b}) {
      if (i < moving) links_[bodies[i].first_link + bodies[i].link_count++] = k;
    }
  }
}

/// Those nearest to what can't be moved go first, and then those nearest to what is driven.
void Solver::rank_pairs(std::span<std::uint32_t> island) {
  for (const std::uint32_t k : island) {
    for (const Index i : {pairs[k].a, pairs[k].b}) {
      if (i < moving_)
        bodies[i].rank = is_anchor(i) ? 0 : materials[i].driven ? from_driven : unranked;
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
      if (!pair.collisions()) continue;
      if (bodies[pair.a].rank == source) lower(pair.b, source + 1);
      if (bodies[pair.b].rank == source) lower(pair.a, source + 1);
    }
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const Index i = queue[next];
      for (const std::uint32_t k : links_of(i)) {
        if (pairs[k].collisions())
          lower(pairs[k].a == i ? pairs[k].b : pairs[k].a, bodies[i].rank + 1);
      }
    }
  }
  thread_local std::vector<std::uint64_t> keys;
  keys.clear();
  for (const std::uint32_t k : island)
    keys.push_back(std::uint64_t{std::min(bodies[pairs[k].a].rank, bodies[pairs[k].b].rank)} << 32 |
                   k);
  std::sort(keys.begin(), keys.end());
  std::ranges::transform(keys, island.begin(),
                         [](std::uint64_t key) { return static_cast<std::uint32_t>(key); });
}

void Solver::block(Index i, Vec2 normal, Index by) {
  if (is_anchor(i)) return;
  Body& body = bodies[i];
  if (body.block_count > 0 && dot(body.blocks[0], normal) > 1 - 1e-9) return;
  body.block_count = std::min(body.block_count + 1, 2U);
  body.blocks[body.block_count - 1] = normal;
  body.block_friction[body.block_count - 1] = (materials[i].friction + materials[by].friction) / 2;
}

Solver::Yield Solver::yield(Index i, Vec2 push, Vec2 point) const {
  const Body& body = bodies[i];
  const Material& material = materials[i];
  constexpr double square_on = 1e-9;
  for (std::size_t k = 0; k < body.block_count; ++k) {
    const double pressing = -dot(push, body.blocks[k]);
    if (pressing <= square_on) continue;
    const Vec2 slide = push + pressing * body.blocks[k];
    const bool cornered = body.block_count == 2 && dot(slide, body.blocks[1 - k]) < -square_on;
    // A glancing slide would shoot the body out from between the two.
    const double least =
        material.passive ? std::max(body.block_friction[k] * pressing, 0.05) : 0.05;
    return cornered || dot(slide, slide) <= least * least ? Yield{}
                                                          : Yield{slide, material.per_mass};
  }
  return {push, material.per_mass, material.per_inertia, cross(point - body.center, push)};
}

/// The friction of a passive body and of those that touch it ahead, in N; it stops at `enough`.
double Solver::load_ahead(Index i, Vec2 push, double enough, std::uint64_t visit, int depth) {
  bodies[i].visit = visit;
  double load = materials[i].grip;
  for (const std::uint32_t k : links_of(i)) {
    const Pair& pair = pairs[k];
    const Index other = pair.a == i ? pair.b : pair.a;
    if (load > enough || depth > 1000) break;
    if (!pair.collisions() || !materials[other].passive || bodies[other].visit == visit) continue;
    if ((pair.a == i ? 1 : -1) * dot(pair.meeting.normal, push) > 1e-6)
      load += load_ahead(other, push, enough - load, visit, depth + 1);
  }
  return load;
}

/// Returns whether it has moved anything.
bool Solver::correct(Pair& pair, int pass, std::uint64_t& visits) {
  const Vec2 normal = pair.meeting.normal, back = -1 * normal;
  const double depth = resting_gap - pair.meeting.gap;
  const bool overlaps = pair.meeting.gap < tolerated_gap(pass);
  Yield a = yield(pair.a, back, pair.meeting.point), b = yield(pair.b, normal, pair.meeting.point);
  const auto contest = [&](Index driven, Yield& own, Index passive, Yield& other, Vec2 push) {
    if (!materials[driven].driven || !materials[passive].passive || is_anchor(driven) ||
        other.per_mass == 0)
      return;
    const double strength = materials[driven].grip * (1 + 1e-9);
    // A driven body that has nowhere to go pushes whatever its strength.
    if (load_ahead(passive, push, strength, ++visits) <= strength) own = {};
    else if (own.per_mass > 0) other = {};
  };
  const std::uint32_t rank_a = bodies[pair.a].rank, rank_b = bodies[pair.b].rank;
  if (pass < first_jammed_pass) {
    contest(pair.a, a, pair.b, b, normal);
    contest(pair.b, b, pair.a, a, back);
  } else if (rank_a != rank_b && a.per_mass > 0 && b.per_mass > 0) {
    (rank_a < rank_b ? a : b) = {};
  }
  if (a.per_mass == 0) block(pair.b, normal, pair.a);
  if (b.per_mass == 0) block(pair.a, back, pair.b);

  pair.depth = std::max(pair.depth, -pair.meeting.gap);
  const double weight = a.weight(back) + b.weight(normal);
  if (!overlaps || weight == 0) return false;
  const double impulse = depth / weight;
  pair.impulse += impulse;
  const auto push = [&](Index i, const Yield& how, bool& gave_way) {
    if (how.per_mass == 0) return;
    Vec2 shift = impulse * how.per_mass * how.way;
    if (const double most = 2 * depth; dot(shift, shift) > most * most)
      shift = most / length(shift) * shift;  // the rest waits for the next pass
    const double turn = impulse * how.per_inertia * how.lever;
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
    bool overlaps = false, has_news = pass == 0;
    for (const std::uint32_t k : own) {
      Pair& pair = pairs[k];
      const bool touched = pair.collisions() || pair.impulse > 0;
      measure(pair);
      overlaps = overlaps || pair.meeting.gap < tolerated_gap(pass);
      has_news = has_news || (pair.collisions() && !touched);
      bodies[pair.a].block_count = 0;
      if (pair.b < moving_) bodies[pair.b].block_count = 0;
    }
    if (!overlaps || pass == most_passes) return;
    if (has_news && own.size() > 1) rank_pairs(own);
    bool moved = false;
    for (const std::uint32_t k : own) {
      Pair& pair = pairs[k];
      // In a corner of one object, there is a second wall to be found.
      for (int round = 0; round < (pair.wall_count > 1 ? 2 : 1); ++round) {
        measure(pair);
        if (!pair.collisions() || !correct(pair, pass, visits)) break;
        moved = true;
      }
    }
    if (!moved) return;
  }
}

}  // namespace contact
