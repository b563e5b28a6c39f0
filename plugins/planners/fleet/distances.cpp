#include "distances.hpp"

#include <numeric>

namespace mapf {
namespace {

constexpr std::size_t batch_size = Distances::batch_size;

/// Appends the places that can be reached from `seed` and are not yet seen, the nearest first. It
/// gives the distance of the furthest.
std::size_t visit_outward(std::span<const Neighbors> neighbors, Place seed,
                          std::vector<std::uint8_t>& is_seen, std::vector<Place>& order) {
  if (is_seen[seed] != 0) return 0;
  is_seen[seed] = 1;
  std::size_t done = order.size(), levels = 0;
  for (order.push_back(seed); done < order.size(); ++levels) {
    for (const std::size_t end = order.size(); done < end; ++done) {
      for (const Place next : neighbors[order[done]]) {
        if (is_seen[next] != 0) continue;
        is_seen[next] = 1;
        order.push_back(next);
      }
    }
  }
  return levels;
}

/// The distances to a batch of goals at once, which the compiler turns into vector code. Each place
/// takes the least of its neighbours' distances plus one, until nothing changes. Going outward from
/// one of the goals and back, that takes few rounds if the others are near it.
template <class Number>
class Sweeps {
 public:
  using Lanes = std::array<Number, batch_size>;
  static constexpr Number far = std::numeric_limits<Number>::max() - 1;

  explicit Sweeps(std::span<const Neighbors> neighbors)
      : neighbors_(neighbors), distances_(neighbors.size() + 3), is_stale_(neighbors.size()) {}

  void run(const std::array<Place, batch_size>& goals) {
    Lanes unknown{};
    unknown.fill(far);
    std::ranges::fill(distances_, unknown);
    std::ranges::fill(is_stale_, 0);
    order_.clear();
    for (std::size_t lane = 0; lane < batch_size; ++lane) {
      visit_outward(neighbors_, goals[lane], is_stale_, order_);
      distances_[goals[lane]][lane] = 0;
    }
    for (bool has_changed = true; has_changed; std::ranges::reverse(order_)) {
      has_changed = false;
      for (const Place place : order_) {
        if (is_stale_[place] != 0 && relax(place)) has_changed = true;
      }
    }
  }

  const Lanes& at(Place place) const { return distances_[place]; }

  /// Those of four places, modulo 3, in two bits each.
  Lanes remainders_from(Place first) const {
    using Unsigned = std::make_unsigned_t<Number>;
    const auto remainder = [](Number distance) {
      return static_cast<Unsigned>(static_cast<Unsigned>(distance) % Unsigned{3});
    };
    const Lanes &a = at(first), &b = at(first + 1), &c = at(first + 2), &d = at(first + 3);
    Lanes packed;
    for (std::size_t lane = 0; lane < batch_size; ++lane) {
      packed[lane] = static_cast<Number>(remainder(a[lane]) + 4 * remainder(b[lane]) +
                                         16 * remainder(c[lane]) + 64 * remainder(d[lane]));
    }
    return packed;
  }

 private:
  /// GCC makes no vector code of `std::min`, which works on references.
  static Number lesser(Number a, Number b) { return a < b ? a : b; }

  bool relax(Place place) {
    const Neighbors sides = neighbors_[place];
    const Lanes &a = distances_[sides[0]], &b = distances_[sides[1]], &c = distances_[sides[2]],
                &d = distances_[sides[3]], &before = distances_[place];
    Lanes after;
    Number changes = 0;
    for (std::size_t lane = 0; lane < batch_size; ++lane) {
      const Number least = lesser(lesser(a[lane], b[lane]), lesser(c[lane], d[lane]));
      after[lane] = lesser(before[lane], static_cast<Number>(least + 1));
      changes = static_cast<Number>(changes | (after[lane] ^ before[lane]));
    }
    if (changes != 0) {
      distances_[place] = after;
      for (const Place next : sides) is_stale_[next] = 1;
    }
    is_stale_[place] = 0;
    return changes != 0;
  }

  std::span<const Neighbors> neighbors_;
  std::vector<Lanes> distances_;
  std::vector<std::uint8_t> is_stale_;  // a neighbour has changed since
  std::vector<Place> order_;
};

/// Each batch takes the goals that are nearest to the first one left on these places.
std::vector<Robot> group_by_goal(const Problem& problem, std::span<const Place> places) {
  std::vector<Robot> left_at(problem.neighbors.size(), no_robot), robots;
  for (Robot robot = 0; robot < problem.robot_count(); ++robot)
    left_at[problem.goals[robot]] = robot;
  std::vector<Place> seen_from(problem.neighbors.size(), no_place), queue;
  for (const Place seed : places) {
    if (left_at[seed] == no_robot) continue;
    queue.assign(1, seed);
    for (std::size_t k = 0; k < queue.size(); ++k) {
      if (Robot& robot = left_at[queue[k]]; robot != no_robot) {
        robots.push_back(robot);
        robot = no_robot;
        if (robots.size() % batch_size == 0) break;
      }
      for (const Place next : problem.neighbors[queue[k]]) {
        if (seen_from[next] != seed) queue.push_back(next);
        seen_from[next] = seed;
      }
    }
  }
  return robots;
}

}  // namespace

Distances::Distances(const Problem& problem)
    : problem_(problem),
      table_bytes_((problem.neighbors.size() + 3) / 4),
      from_start_(problem.robot_count(), unreachable) {
  constexpr std::size_t most_bytes = std::size_t{8} << 30;
  if (table_bytes_ * problem.robot_count() > most_bytes)
    throw Error("the number of robots times the number of places is past the limit of 34 billion");
  tables_ = std::make_unique_for_overwrite<std::uint8_t[]>(table_bytes_ * problem.robot_count());

  std::vector<std::uint8_t> is_seen(problem.neighbors.size());
  std::vector<Place> places;
  std::size_t furthest = 0;
  for (const Place goal : problem.goals)
    furthest = std::max(furthest, visit_outward(problem.neighbors, goal, is_seen, places));
  is_short_ = 2 * furthest < std::size_t{Sweeps<std::int16_t>::far};
  by_goal_ = group_by_goal(problem, places);
}

void Distances::measure(std::size_t first_batch, std::size_t end_batch) {
  const std::span<const Robot> robots =
      std::span(by_goal_)
          .first(std::min(end_batch * batch_size, by_goal_.size()))
          .subspan(first_batch * batch_size);
  if (is_short_) measure_with<std::int16_t>(robots);
  else measure_with<std::int32_t>(robots);
}

template <class Number>
void Distances::measure_with(std::span<const Robot> robots) {
  Sweeps<Number> sweeps(problem_.neighbors);
  for (std::size_t first = 0; first < robots.size(); first += batch_size) {
    const std::span<const Robot> batch =
        robots.subspan(first, std::min(batch_size, robots.size() - first));
    std::array<Place, batch_size> goals{};
    for (std::size_t lane = 0; lane < batch_size; ++lane)
      goals[lane] = problem_.goals[batch[lane % batch.size()]];
    sweeps.run(goals);

    std::array<std::uint8_t*, batch_size> tables{};
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
      const Robot robot = batch[lane];
      const Number distance = sweeps.at(problem_.starts[robot])[lane];
      from_start_[robot] = distance < Sweeps<Number>::far ? distance : unreachable;
      tables[lane] = tables_.get() + robot * table_bytes_;
    }
    for (std::size_t k = 0, count = table_bytes_; k < count; ++k) {
      const auto bytes = sweeps.remainders_from(static_cast<Place>(4 * k));
      for (std::size_t lane = 0; lane < batch.size(); ++lane)
        tables[lane][k] = static_cast<std::uint8_t>(bytes[lane]);
    }
  }
}

std::int64_t Distances::lower_bound() const {
  return std::accumulate(from_start_.begin(), from_start_.end(), std::int64_t{0});
}

}  // namespace mapf
