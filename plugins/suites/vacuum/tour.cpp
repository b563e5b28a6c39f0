#include "tour.hpp"

#include <numeric>

namespace vacuum {
namespace {

constexpr std::size_t nearest_count = 10;  // the stops to which a move may join each
constexpr std::size_t longest_shift = 3;   // stops that Or-opt moves at once
constexpr std::size_t longest_kick = 30;   // stops in each run of a double bridge

/// 2-opt and Or-opt over each stop's nearest others, iterated with small double bridges. A last
/// stop at no distance from any other stands for the free end.
class Search {
 public:
  Search(const Distances& distances, Order order)
      : distances_(distances),
        end_(order.size()),
        order_(std::move(order)),
        place_(end_ + 1),
        is_queued_(end_ + 1),
        near_(end_) {
    order_.push_back(end_);
    renumber(0, end_);
    Order others(end_);
    for (std::size_t stop = 0; stop < end_; ++stop) {
      std::iota(others.begin(), others.end(), 0);
      std::swap(others[stop], others.back());
      const auto last =
          others.begin() + static_cast<std::ptrdiff_t>(std::min(nearest_count, end_ - 1));
      std::partial_sort(others.begin(), last, others.end() - 1, [&](std::size_t a, std::size_t b) {
        return std::pair(between(stop, a), a) < std::pair(between(stop, b), b);
      });
      near_[stop] = {end_};
      near_[stop].insert(near_[stop].end(), others.begin(), last);
      enqueue(stop);
    }
  }

  Order run(std::size_t kicks) && {
    descend();
    Random random(end_);
    Order best = order_;
    for (; kicks > 0 && end_ > 3; --kicks) {  // a shorter tour has no double bridge
      const auto draw = [&](std::size_t count) { return random.bits() % count; };
      const std::size_t first = 1 + draw(end_ - 2);
      const std::size_t middle = first + 1 + draw(std::min(longest_kick, end_ - first - 1));
      const std::size_t last = middle + draw(std::min(longest_kick, end_ - middle));
      change_ = 0;
      low_ = end_;
      high_ = 0;
      exchange(first, middle, last);
      descend();
      if (change_ <= 0) std::copy(&order_[low_], &order_[high_] + 1, &best[low_]);
      else std::copy(&best[low_], &best[high_] + 1, &order_[low_]);
      renumber(low_, high_);
    }
    order_.pop_back();
    return std::move(order_);
  }

 private:
  int between(std::size_t a, std::size_t b) const {
    return a == end_ || b == end_ ? 0 : distances_(a, b);
  }
  /// Between the stops at two places of the order.
  int apart(std::size_t i, std::size_t j) const { return between(order_[i], order_[j]); }

  void renumber(std::size_t first, std::size_t last) {
    for (std::size_t i = first; i <= last; ++i) place_[order_[i]] = i;
  }

  void enqueue(std::size_t stop) {
    if (stop == end_ || is_queued_[stop] != 0) return;
    is_queued_[stop] = 1;
    queue_.push_back(stop);
  }

  int cost_of_reversing(std::size_t first, std::size_t last) const {
    return apart(first - 1, last) + apart(first, last + 1) - apart(first - 1, first) -
           apart(last, last + 1);
  }

  void reverse(std::size_t first, std::size_t last) {
    change_ += cost_of_reversing(first, last);
    for (const std::size_t i : {first - 1, first, last, last + 1}) enqueue(order_[i]);
    std::reverse(&order_[first], &order_[last] + 1);
    renumber(first, last);
    low_ = std::min(low_, first);
    high_ = std::max(high_, last);
  }

  /// Swaps the runs [first, middle) and [middle, last].
  void exchange(std::size_t first, std::size_t middle, std::size_t last) {
    reverse(first, middle - 1);
    reverse(middle, last);
    reverse(first, last);
  }

  /// Each of these makes the stops at `i` and `j` neighbours, if that shortens the tour.
  bool try_reversal(std::size_t i, std::size_t j) {
    const std::size_t low = std::min(i, j), high = std::max(i, j);
    if (high < end_ && cost_of_reversing(low + 1, high) < 0) reverse(low + 1, high);
    else if (low > 0 && cost_of_reversing(low, high - 1) < 0) reverse(low, high - 1);
    else return false;
    return true;
  }

  bool try_shift(std::size_t i, std::size_t j) {
    for (std::size_t size = 1; size <= longest_shift; ++size) {
      if (try_shift(i, i + size - 1, j)) return true;
      if (size > 1 && i >= size && try_shift(i + 1 - size, i, j)) return true;
    }
    return false;
  }

  /// Moves the run [first, last] to either side of `j`, either way round.
  bool try_shift(std::size_t first, std::size_t last, std::size_t j) {
    if (first == 0 || last >= end_) return false;
    const int saved = apart(first - 1, first) + apart(last, last + 1) - apart(first - 1, last + 1);
    for (const std::size_t gap : {j, j + 1}) {  // the run would come before this place
      if (saved == 0 || gap == 0 || gap > end_ || (gap >= first && gap <= last + 1)) continue;
      const int forward = apart(gap - 1, first) + apart(last, gap),
                backward = apart(gap - 1, last) + apart(first, gap);
      if (std::min(forward, backward) - apart(gap - 1, gap) >= saved) continue;
      if (backward < forward) reverse(first, last);
      if (gap < first) exchange(gap, first, last);
      else exchange(first, last + 1, gap - 1);
      return true;
    }
    return false;
  }

  void descend() {
    while (!queue_.empty()) {
      const std::size_t stop = queue_.back(), i = place_[stop];
      queue_.pop_back();
      is_queued_[stop] = 0;
      const int longest = std::max(i > 0 ? apart(i - 1, i) : 0, apart(i, i + 1));
      for (const std::size_t other : near_[stop]) {
        if (between(stop, other) >= longest) break;
        if (try_reversal(i, place_[other])) break;
        if (try_shift(i, place_[other])) break;
      }
    }
  }

  const Distances& distances_;
  std::size_t end_;
  Order order_, place_, queue_;
  std::vector<std::uint8_t> is_queued_;
  std::vector<Order> near_;
  int change_ = 0;  // in length since the last kick, which touched only these places:
  std::size_t low_ = 0, high_ = 0;
};

void insert_cheaply(const Distances& distances, Order& order, std::size_t stop) {
  std::size_t best = order.size();
  int least = distances(order.back(), stop);
  for (std::size_t i = 1; i < order.size(); ++i) {
    const int cost = distances(stop, order[i - 1]) + distances(stop, order[i]) -
                     distances(order[i - 1], order[i]);
    if (cost >= least) continue;
    least = cost;
    best = i;
  }
  order.insert(order.begin() + static_cast<std::ptrdiff_t>(best), stop);
}

}  // namespace

void Distances::measure(const Plan& plan, std::span<const Tile> stops) {
  if (stops.size() > most_stops) throw Error("a tour can visit at most 10000 piles of trash");
  const std::size_t count = stops.size();
  std::vector<std::size_t> known_as(plan.size(), no_tile);
  if (plan.patterns == patterns_) {
    for (std::size_t k = 0; k < size(); ++k) known_as[stops_[k]] = k;
  }
  std::vector<std::uint16_t> matrix(count * count);
  Flood flood;
  for (std::size_t a = 0; a < count; ++a) {
    const std::size_t old = known_as[stops[a]];
    if (old == no_tile) flood.fill(plan, stops[a]);
    for (std::size_t b = 0; b < count; ++b) {
      if (old == no_tile) {
        matrix[a * count + b] = flood.distance(stops[b]);
        matrix[b * count + a] = flood.distance(stops[b]);
      } else if (known_as[stops[b]] != no_tile) {
        matrix[a * count + b] = matrix_[old * size() + known_as[stops[b]]];
      }
    }
  }
  patterns_ = plan.patterns;
  stops_.assign(stops.begin(), stops.end());
  matrix_ = std::move(matrix);
}

std::vector<Tile> stops_of(const Plan& plan, Tile start, std::span<const std::uint8_t> trash) {
  Flood flood;
  flood.fill(plan, start);
  std::vector<Tile> stops{start};
  for (Tile tile = 0; tile < plan.size(); ++tile) {
    if (trash[tile] != 0 && tile != start && flood.distance(tile) != Flood::unreached)
      stops.push_back(tile);
  }
  return stops;
}

int length_of(const Distances& distances, const Order& order) {
  int total = 0;
  for (std::size_t i = 1; i < order.size(); ++i) total += distances(order[i - 1], order[i]);
  return total;
}

Order plan_tour(const Distances& distances, Order known) {
  return distances.size() <= most_exact_piles + 1 ? exact_tour(distances)
                                                  : searched_tour(distances, std::move(known));
}

Order exact_tour(const Distances& distances) {
  // rest[left * count + at]: the least to go from stop `at` through the set of piles `left`.
  const std::size_t count = distances.size(), all = (std::size_t{1} << (count - 1)) - 1;
  std::vector<int> rest((all + 1) * count);
  const auto bit_of = [](std::size_t pile) { return std::size_t{1} << (pile - 1); };
  const auto best_next = [&](std::size_t left, std::size_t at) {
    std::pair<int, std::size_t> best{std::numeric_limits<int>::max(), 0};
    for (std::size_t next = 1; next < count; ++next) {
      const std::size_t bit = bit_of(next);
      if ((left & bit) != 0)
        best = std::min(best, {distances(at, next) + rest[(left ^ bit) * count + next], next});
    }
    return best;
  };
  for (std::size_t left = 1; left <= all; ++left) {
    for (std::size_t at = 1; at < count; ++at) {
      if ((left & bit_of(at)) == 0) rest[left * count + at] = best_next(left, at).first;
    }
  }
  Order order{0};
  for (std::size_t left = all; left != 0; left ^= bit_of(order.back()))
    order.push_back(best_next(left, order.back()).second);
  return order;
}

Order searched_tour(const Distances& distances, Order known) {
  std::vector<bool> is_known(distances.size());
  for (const std::size_t stop : known) is_known[stop] = true;
  const std::size_t missing = distances.size() - known.size();
  for (std::size_t stop = 0; stop < distances.size(); ++stop) {
    if (!is_known[stop]) insert_cheaply(distances, known, stop);
  }
  // A tour that was good before a small change needs few kicks.
  constexpr std::size_t least_kicks = 1000, kicks_per_new_stop = 100, most_kicks = 20'000;
  const std::size_t kicks = std::min(least_kicks + kicks_per_new_stop * missing, most_kicks);
  return Search(distances, std::move(known)).run(kicks);
}

}  // namespace vacuum
