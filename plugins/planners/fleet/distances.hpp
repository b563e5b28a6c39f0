// How far each place is from each robot's goal.
#pragma once

#include <memory>

#include "problem.hpp"

namespace mapf {

/// A move changes a distance by at most 1, so a distance modulo 3 tells which way it goes. That
/// takes two bits for a place, and keeps the tables of thousands of robots in the cache.
class Distances {
 public:
  static constexpr Step unreachable = -1;

  /// Makes room for the tables, and throws if they would be too large. It refers to the problem.
  explicit Distances(const Problem& problem);

  static constexpr std::size_t batch_size = 32;  // robots
  std::size_t batch_count() const { return (by_goal_.size() + batch_size - 1) / batch_size; }
  /// Fills the tables of these batches. Threads may do so for different ones.
  void measure(std::size_t first_batch, std::size_t end_batch);

  Step from_start(Robot robot) const { return from_start_[robot]; }
  std::int64_t lower_bound() const;

  /// What a move between neighbours, or a wait, adds to the distance: -1, 0 or 1.
  int change(Robot robot, Place from, Place to) const {
    constexpr std::array<int, 7> by_difference{0, 1, -1, 0, 1, -1, 0};
    const std::uint8_t* const table = tables_.get() + robot * table_bytes_;
    return by_difference[3 + remainder(table, to) - remainder(table, from)];
  }

  /// A random one of the neighbours that are nearer to the goal. `here` must not be the goal.
  Place step_nearer(Robot robot, Place here, Random& random) const {
    for (std::uint32_t side = draw_below(random, 4);; ++side) {
      const Place next = problem_.neighbors[here][side % 4];
      if (change(robot, here, next) < 0) return next;
    }
  }

 private:
  template <class Number>
  void measure_with(std::span<const Robot> robots);
  static unsigned remainder(const std::uint8_t* table, Place place) {
    return table[place / 4] >> (place % 4 * 2) & 3U;
  }

  const Problem& problem_;
  std::size_t table_bytes_;
  std::unique_ptr<std::uint8_t[]> tables_;
  std::vector<Step> from_start_;
  std::vector<Robot> by_goal_;  // those of a batch have their goals near each other
  bool is_short_ = true;        // all distances fit in 16 bits
};

}  // namespace mapf
