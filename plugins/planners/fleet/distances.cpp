#include "distances.hpp"

#include <numeric>

namespace mapf {

Distances::Distances(const Problem& problem)
    : problem_(problem),
      table_bytes_((problem.neighbors.size() + 3) / 4),
      from_start_(problem.robot_count(), unreachable) {
  constexpr std::size_t most_bytes = std::size_t{8} << 30;
  if (table_bytes_ * problem.robot_count() > most_bytes)
    throw Error("the number of robots times that of places is past the limit of 34 billion");
  tables_ = std::make_unique_for_overwrite<std::uint8_t[]>(table_bytes_ * problem.robot_count());
}

void Distances::measure(Robot first, Robot end) {
  constexpr std::uint8_t unseen = 3;
  std::vector<std::uint8_t> remainder_store(4 * table_bytes_);
  std::vector<Place> queue_store(problem_.neighbors.size());
  // As far as the compiler knows, writing a byte may change any vector's pointer.
  std::uint8_t* const remainders = remainder_store.data();
  Place* const queue = queue_store.data();
  const Neighbors* const neighbors = problem_.neighbors.data();
  const std::size_t bytes = table_bytes_;

  for (Robot robot = first; robot < end; ++robot) {
    std::ranges::fill(remainder_store, unseen);
    const Place start = problem_.starts[robot];
    queue[0] = problem_.goals[robot];
    remainders[queue[0]] = 0;
    std::size_t head = 0, tail = 1;
    for (Step distance = 0; head < tail; ++distance) {
      if (from_start_[robot] == unreachable && remainders[start] != unseen)
        from_start_[robot] = distance;
      const auto further = static_cast<std::uint8_t>((distance + 1) % 3);
      for (const std::size_t level_end = tail; head < level_end; ++head) {
        for (const Place next : Neighbors(neighbors[queue[head]])) {
          if (remainders[next] != unseen) continue;
          remainders[next] = further;
          queue[tail] = next;
          ++tail;
        }
      }
    }
    std::uint8_t* const table = tables_.get() + robot * bytes;
    for (std::size_t k = 0; k < bytes; ++k) {
      const std::uint8_t* const four = remainders + 4 * k;
      table[k] = static_cast<std::uint8_t>(four[0] | four[1] << 2 | four[2] << 4 | four[3] << 6);
    }
  }
}

std::int64_t Distances::lower_bound() const {
  return std::accumulate(from_start_.begin(), from_start_.end(), std::int64_t{0});
}

}  // namespace mapf
