// The nodes of a grid search, at the middles of square cells, and which of them are free.
#pragma once

#include <mutex>

#include "../space.hpp"

namespace planning {

/// Moves 0 to 3 are straight, and move 4 + k lies between k and k + 1.
inline constexpr std::array<int, 8> move_x{1, 0, -1, 0, 1, -1, -1, 1},
    move_y{0, 1, 0, -1, 1, 1, -1, -1};

/// A move between two free nodes is free, if for a diagonal the two beside it are free too.
struct Lattice {
  /// Of what never moves.
  Lattice(const World& world, Filter filter, double radius, std::optional<double> resolution);
  /// Takes in what can move, as it stands now.
  void add_movers(const World& world, Filter filter);

  Vec2 position(int node) const {
    const int row = node / width;
    return origin + cell * Vec2{static_cast<double>(node % width), static_cast<double>(row)};
  }
  /// The nearest, which may be one of the blocked ones round the edge.
  int node_at(Vec2 point) const;
  int offset(std::size_t move) const { return move_x[move] + move_y[move] * width; }
  bool is_free(int node) const { return free[static_cast<std::size_t>(node)] != 0; }
  bool can_move(int node, std::size_t move) const {
    return is_free(node + offset(move)) &&
           (move < 4 || (is_free(node + move_x[move]) && is_free(node + move_y[move] * width)));
  }

  double radius, cell;
  Vec2 origin;
  int width, height;
  std::vector<std::uint8_t> free;
  std::vector<std::array<std::int16_t, 8>> jumps;  // for those that need them

 private:
  void block_near(const Wall& wall, double distance);
};

/// Keeps the lattices of a world until its walls change. Any thread may use it.
class Lattices {
 public:
  std::shared_ptr<const Lattice> get(const PlanQuery& query, double radius,
                                     std::optional<double> resolution,
                                     void (*prepare)(Lattice&) = nullptr) const;

 private:
  struct Entry {
    std::tuple<std::uint64_t, double, Flags, Index, std::array<double, 4>> key;
    std::shared_ptr<const Lattice> lattice;
  };

  mutable std::mutex mutex_;
  mutable std::vector<Entry> entries_;
};

}  // namespace planning
