// Short ways through all the piles. A tour begins at stop 0 and ends anywhere.
#pragma once

#include "plan.hpp"

namespace vacuum {

/// True path lengths between stops.
class Distances {
 public:
  static constexpr std::size_t most_stops = 10'001;

  /// `stops` must reach each other. What it knows from the last call, on equal walls, is kept.
  void measure(const Plan& plan, std::span<const Tile> stops);

  std::size_t size() const { return stops_.size(); }
  int operator()(std::size_t a, std::size_t b) const { return matrix_[a * size() + b]; }

 private:
  std::vector<std::uint8_t> patterns_;
  std::vector<Tile> stops_;
  std::vector<std::uint16_t> matrix_;
};

/// `start`, and then the tiles with trash that can be reached from it.
std::vector<Tile> stops_of(const Plan& plan, Tile start, std::span<const std::uint8_t> trash);

using Order = std::vector<std::size_t>;

inline constexpr std::size_t most_exact_piles = 15;

int length_of(const Distances& distances, const Order& order);

/// The shortest for up to `most_exact_piles`; beyond, `searched_tour`.
Order plan_tour(const Distances& distances, Order known = {0});
/// By Held and Karp's recurrence.
Order exact_tour(const Distances& distances);
/// Never longer than `known` with the missing stops put in where they cost least.
Order searched_tour(const Distances& distances, Order known = {0});

}  // namespace vacuum
