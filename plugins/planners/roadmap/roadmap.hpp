// Places where robots may stand, and the moves between them.
#pragma once

#include <map>
#include <optional>
#include <paddock/roadmap.hpp>

namespace roadmap {

using namespace paddock;

/// Whether two segments come nearer to each other than `distance`.
bool are_within(const Wall& first, const Wall& second, double distance);

class Roadmap {
 public:
  /// The corners on the way from a place to one with a higher number.
  using Corners = std::map<std::pair<Place, Place>, std::vector<Vec2>>;

  Roadmap() = default;
  /// `spacing` is the least distance between places, and `gap` that between robots on them, in m.
  Roadmap(std::vector<Vec2> positions, std::vector<Neighbors> neighbors, Corners corners,
          double spacing, double gap);
  explicit Roadmap(const RoadmapProblem& given);

  std::size_t size() const { return positions_.size(); }
  Vec2 position(Place place) const { return positions_[place]; }
  std::span<const Vec2> positions() const { return positions_; }
  const Neighbors& neighbors_of(Place place) const { return neighbors_[place]; }
  std::span<const Neighbors> neighbors() const { return neighbors_; }
  const Corners& corners() const { return corners_; }
  double spacing() const { return spacing_; }
  double gap() const { return gap_; }
  double longest_move() const { return longest_move_; }

  std::size_t degree(Place place) const {
    return static_cast<std::size_t>(4 - std::ranges::count(neighbors_[place], place));
  }
  /// Where `to` stands among the neighbours of `from`; 4 if it is none of them.
  std::size_t side_of(Place from, Place to) const {
    const Neighbors& sides = neighbors_[from];
    return static_cast<std::size_t>(std::ranges::find(sides, to) - sides.begin());
  }
  /// Whether all its moves are straight, and along x or y.
  bool is_plain(Place place) const { return is_plain_[place] != 0; }

  /// The points of a move are its first place, its corners and its last place.
  std::size_t corner_count(Place from, Place to) const;
  Vec2 point_of(Place from, Place to, std::size_t k) const;
  bool move_is_within(Place from, Place to, const Wall& track, double distance) const;

  /// Takes away all its moves.
  void isolate(Place place);

  /// How far a point lies outside the box round all places, in m.
  double distance_outside(Vec2 point) const;
  /// Calls `visit(place)` for at least all within `distance` of the track.
  void visit_near(const Wall& track, double distance, FunctionRef<void(Place)> visit) const;
  /// The nearest place within `distance` that `accepts` takes.
  std::optional<Place> nearest(Vec2 point, double distance, FunctionRef<bool(Place)> accepts) const;

 private:
  void measure_moves();
  void sort_into_tiles();
  std::array<std::size_t, 2> tile_of(Vec2 point) const;

  std::vector<Vec2> positions_;
  std::vector<Neighbors> neighbors_;
  Corners corners_;
  double spacing_ = 1, gap_ = 0, longest_move_ = 0;
  std::vector<std::uint8_t> is_plain_;

  // The places by square tiles, row after row.
  Box box_;
  double tile_side_ = 1;
  std::size_t columns_ = 1, rows_ = 1;
  std::vector<Place> tile_starts_{0, 0}, by_tile_;
};

/// Adds or removes the move from `place` to `other`, in that direction alone.
void link(Neighbors& sides, Place place, Place other);
void unlink(Neighbors& sides, Place place, Place other);

}  // namespace roadmap
