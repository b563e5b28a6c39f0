// Groups the solver's pairs into islands, and orders those of each.
#include <algorithm>
#include <numeric>

#include "solver.hpp"

namespace contact {

void Solver::find_islands(std::size_t moving) {
  moving_ = moving;
  list_pairs_by_body();

  roots_.resize(moving);
  std::iota(roots_.begin(), roots_.end(), 0);
  const auto root_of = [&](Index i) {
    return find_root(i, [&](Index k) -> Index& { return roots_[k]; });
  };
  for (const Pair& pair : pairs) {
    if (pair.b >= moving) continue;
    const Index root_a = root_of(pair.a);
    const Index root_b = root_of(pair.b);
    roots_[root_b] = root_a;
  }

  // A counting sort of the pairs by their roots.
  ends_.assign(moving + 1, 0);
  for (const Pair& pair : pairs) ++ends_[root_of(pair.a) + 1];
  std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
  island_starts_.reserve(moving + 1);
  island_starts_.clear();
  std::unique_copy(ends_.begin(), ends_.end(), std::back_inserter(island_starts_));
  order_.resize(pairs.size());
  for (std::uint32_t k = 0; k < pairs.size(); ++k) {
    std::uint32_t& place = ends_[root_of(pairs[k].a)];
    order_[place] = k;
    ++place;
  }
}

void Solver::list_pairs_by_body() {
  const std::span<Body> moving = std::span(bodies).first(moving_);
  for (Body& body : moving) body.pair_count = 0;
  for (const Pair& pair : pairs) {
    ++moving[pair.a].pair_count;
    if (pair.b < moving.size()) ++moving[pair.b].pair_count;
  }
  std::uint32_t total = 0;
  for (Body& body : moving) {
    body.first_pair = total;
    total += body.pair_count;
    body.pair_count = 0;  // it counts up again as the list fills
  }
  body_pairs_.resize(total);
  for (std::uint32_t k = 0; k < pairs.size(); ++k) {
    for (const Index i : {pairs[k].a, pairs[k].b}) {
      if (i >= moving.size()) continue;
      Body& body = moving[i];
      body_pairs_[body.first_pair + body.pair_count] = k;
      ++body.pair_count;
    }
  }
}

/// Those nearest to what can't be moved go first, and then those nearest to what is driven.
void Solver::rank_pairs(std::span<std::uint32_t> island) {
  // A body's rank counts the contacts between it and its source, from that source's own rank.
  constexpr std::uint32_t from_anchor = 0, from_driven = 1 << 20, unranked = 1 << 30;
  const auto first_rank = [&](Index i) {
    if (is_anchor(i)) return from_anchor;
    return defs[i].driven ? from_driven : unranked;
  };
  for (const std::uint32_t k : island) {
    for (const Index i : {pairs[k].a, pairs[k].b}) {
      if (i < moving_) bodies[i].rank = first_rank(i);
    }
  }
  // Breadth first from each kind of source in turn, so that a rank is final once it is lowered.
  thread_local std::vector<Index> queue;
  const auto lower = [&](Index i, std::uint32_t rank) {
    if (bodies[i].rank <= rank) return;
    bodies[i].rank = rank;
    queue.push_back(i);
  };
  for (const std::uint32_t source : {from_anchor, from_driven}) {
    queue.clear();
    for (const std::uint32_t k : island) {
      const Pair& pair = pairs[k];
      if (!pair.touches()) continue;
      if (bodies[pair.a].rank == source) lower(pair.b, source + 1);
      if (bodies[pair.b].rank == source) lower(pair.a, source + 1);
    }
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const Index i = queue[next];
      for (const std::uint32_t k : pairs_of(i)) {
        if (pairs[k].touches())
          lower(pairs[k].a == i ? pairs[k].b : pairs[k].a, bodies[i].rank + 1);
      }
    }
  }
  // A key has a pair's rank in its high half, and its number in the low one.
  thread_local std::vector<std::uint64_t> keys;
  keys.clear();
  for (const std::uint32_t k : island) {
    const std::uint64_t rank = std::min(bodies[pairs[k].a].rank, bodies[pairs[k].b].rank);
    keys.push_back(rank << 32 | k);
  }
  std::sort(keys.begin(), keys.end());
  std::ranges::transform(keys, island.begin(),
                         [](std::uint64_t key) { return static_cast<std::uint32_t>(key); });
}

}  // namespace contact
