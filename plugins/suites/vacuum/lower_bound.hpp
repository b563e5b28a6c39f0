// A length that no tour can beat, by which to judge the tours that are found.
#pragma once

#include "tour.hpp"

namespace vacuum {

/// The cost of the cheapest tree in which each edge also pays its ends' `prices`, by Prim's method.
/// It counts each stop's edges into `degrees`.
inline double spanning_tree(const Distances& distances, std::span<const double> prices,
                            std::span<int> degrees) {
  // For each stop outside the tree, the cost and the other end of its cheapest edge into it.
  std::vector<std::pair<double, std::size_t>> link(distances.size(), {infinity, 0});
  std::vector<std::size_t> outside;
  for (std::size_t stop = 1; stop < distances.size(); ++stop) outside.push_back(stop);
  double total = 0;
  std::size_t newest = 0;
  while (!outside.empty()) {
    for (const std::size_t stop : outside) {
      const double cost = distances(newest, stop) + prices[newest] + prices[stop];
      link[stop] = std::min(link[stop], {cost, newest});
    }
    const auto cheapest =
        std::ranges::min_element(outside, {}, [&](std::size_t stop) { return link[stop].first; });
    newest = *cheapest;
    *cheapest = outside.back();
    outside.pop_back();
    total += link[newest].first;
    ++degrees[newest];
    ++degrees[link[newest].second];
  }
  return total;
}

/// Held and Karp's bound, by subgradient ascent toward the length of a known tour.
inline double lower_bound(const Distances& distances, int known) {
  constexpr int most_rounds = 400;
  constexpr double step_decay = 0.99;  // in each round
  std::vector<double> prices(distances.size());
  double best = 0, step = 1;
  for (int round = 0; round < most_rounds && best < known; ++round) {
    // Of each stop's edges over a tour's two. An edge of no length joins the tour's ends.
    std::vector<int> excess(distances.size(), -2);
    const auto last = static_cast<std::size_t>(std::min_element(prices.begin() + 1, prices.end()) -
                                               prices.begin());
    ++excess[0];
    ++excess[last];
    double bound = spanning_tree(distances, prices, excess) + prices[0] + prices[last];
    double squares = 0;
    for (std::size_t stop = 0; stop < prices.size(); ++stop) {
      bound -= 2 * prices[stop];
      squares += excess[stop] * excess[stop];
    }
    best = std::max(best, std::ceil(bound - rounding));
    if (squares == 0) break;  // the tree is a tour
    for (std::size_t stop = 0; stop < prices.size(); ++stop)
      prices[stop] += step * (known - bound) / squares * excess[stop];
    step *= step_decay;
  }
  return best;
}

}  // namespace vacuum
