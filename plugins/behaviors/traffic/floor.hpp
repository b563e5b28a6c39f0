// The roadmap, with the routes that use each move and the bodies that close it.
#pragma once

#include <memory>

#include "robot.hpp"

namespace traffic {

class Floor {
 public:
  /// For each of a place's neighbours.
  struct Moves {
    std::array<std::uint16_t, 4> outgoing{}, incoming{};  // routes
    std::array<std::uint32_t, 4> tolls{};                 // s; a move that has one is closed
    std::uint8_t wrong_lanes = 0;  // a bit for each move along the left side of an aisle
  };

  Floor() = default;
  /// `radius` is that of the largest robot.
  Floor(std::shared_ptr<const Roadmap> roadmap, double radius);

  const Roadmap& map() const { return *roadmap_; }
  const std::shared_ptr<const Roadmap>& shared_map() const { return roadmap_; }
  double radius() const { return radius_; }
  /// How near to a point a robot must be to count as there, in m.
  double tolerance() const { return roadmap_->gap() / 8; }
  /// How far from a body's centre the moves are closed, in m.
  double closing_distance(double body_radius) const {
    return body_radius + radius_ + 0.7 * roadmap_->gap();
  }

  const Moves& moves_at(Place place) const { return moves_[place]; }
  bool is_closed(Place from, Place to) const {
    return moves_[from].tolls[roadmap_->side_of(from, to)] > 0;
  }
  bool is_open_both_ways(Place one, Place other) const {
    return !is_closed(one, other) && !is_closed(other, one);
  }
  /// Whether all moves to it are closed.
  bool is_cut_off(Place place) const;
  /// Whether two robots can't pass there.
  bool is_narrow(Place place) const { return roadmap_->neighbors_of(place)[2] == place; }
  /// The routes that come to it.
  int traffic_at(Place place) const;
  bool has_traffic_near(const Wall& track, double distance) const;

  /// `change` is 1 or -1.
  void count_move(Place from, Place to, int change);
  /// Makes `claim` the wanted one.
  void replace(Claim& claim, const Claim& wanted) {
    if (claim == wanted) return;
    close(claim, -1);
    claim = wanted;
    close(claim, 1);
  }
  void close(const Claim& claim, int change);

  /// Places with the same number are joined by moves, open or closed.
  std::uint32_t part_of(Place place) const { return parts_[place]; }
  std::span<const Place> places_of_part(std::uint32_t part) const {
    return std::span(by_part_).subspan(part_starts_[part],
                                       part_starts_[part + 1] - part_starts_[part]);
  }

 private:
  void find_parts();
  void find_wrong_lanes();

  std::shared_ptr<const Roadmap> roadmap_ = std::make_shared<Roadmap>();
  double radius_ = 0;
  std::vector<Moves> moves_;
  std::vector<std::uint32_t> parts_;
  std::vector<Place> by_part_;
  std::vector<std::size_t> part_starts_;
};

/// The toll of a body that has stood for so long, and that can't be asked to move. The longer it
/// stands, the longer it is likely to, and the longer a detour is worth taking.
double toll_after(double seconds);

}  // namespace traffic
