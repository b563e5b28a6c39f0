// Parts bodies that overlap, by moving them. docs/guides/contact.md gives the rules.
#pragma once

#include "body.hpp"

namespace contact {

inline constexpr double resting_gap = 1e-6, touching_gap = 1e-5, deep_overlap = 2e-3;  // m

/// Two bodies that may meet. `a` can move.
struct Pair {
  Index a, b;
  std::uint32_t first_wall = 0, wall_count = 0;  // of `b`, if it has no hull
  Meeting meeting;
  double measured_at = -1;        // the sum of their travels then
  double depth = 0, impulse = 0;  // the greatest overlap, and the sum of the pushes in kg m
  bool a_gave_way = false, b_gave_way = false;

  bool is_touching() const { return meeting.gap <= touching_gap; }
};

class Solver {
 public:
  struct Disc {
    Vec2 center;
    double radius = 0;
  };

  double gravity = 0;  // m/s^2
  std::vector<Material> materials;
  std::vector<Body> bodies;
  std::vector<Pair> pairs;
  std::vector<Wall> walls;
  std::vector<Disc> wall_free_discs;  // by body, from its last search for walls
  bool has_heaps = false;

  /// Call it once the materials are there.
  void allocate();
  /// Sorts the pairs into islands, which share no body that can move.
  void find_islands(std::size_t moving);
  std::size_t island_count() const { return island_starts_.size() - 1; }

  /// Several threads may each do this for an island of their own.
  void separate(std::size_t island);
  /// Moves it on by its velocity, for `time`.
  void advance(Index i, double time);
  /// Brings its points up to date.
  void place(Index i);

 private:
  /// How a body answers a push.
  struct Response {
    Vec2 way;  // for each unit of the push
    double inverse_mass = 0, inverse_inertia = 0, lever = 0;

    double weight(Vec2 push) const {
      return inverse_mass * dot(way, push) + inverse_inertia * lever * lever;
    }
  };

  bool is_immovable(Index i) const { return materials[i].inverse_mass == 0; }
  void move(Index i, Vec2 shift, double turn);
  void settle(std::span<std::uint32_t> island);
  /// Whatever the crush or the speed, no overlap grows deep and no centroid crosses a wall: the
  /// bodies go back to where they came from.
  void hold_back(std::span<const std::uint32_t> island);
  bool has_worsened(Pair& pair);
  void go_to(Index i, Pose pose);
  /// The pairs that a moving body is in.
  std::span<const std::uint32_t> links_of(Index i) const {
    return std::span(links_).subspan(bodies[i].first_link, bodies[i].link_count);
  }
  void place_points(Index i, std::size_t first, std::size_t count);
  Piece piece_of(Index i, std::size_t k);
  Capsule circle_of(Index i) const;
  bool measure_with_disc(Pair& pair, Index disc, Index other) const;
  /// Inline, as most calls find that the bodies have moved too little to matter.
  void measure(Pair& pair) {
    const double moved = bodies[pair.a].travel + bodies[pair.b].travel - pair.measured_at;
    if (pair.measured_at < 0 || (moved != 0 && pair.meeting.gap - moved <= touching_gap))
      measure_anew(pair);
  }
  void measure_anew(Pair& pair);
  void rank_pairs(std::span<std::uint32_t> island);
  bool correct(Pair& pair, int pass, std::uint64_t& visits);
  Response response_to(Index i, Vec2 push, Vec2 point) const;
  void block(Index i, Vec2 normal, Index by);
  double load_ahead(Index i, Vec2 push, double enough, std::uint64_t visit, int depth = 0);

  std::size_t moving_ = 0;
  std::vector<Vec2> points_, normals_;
  std::vector<std::uint32_t> order_;                // the pairs, island by island
  std::vector<std::uint32_t> island_starts_;        // in `order_`, and then its end
  std::vector<std::uint32_t> links_;                // the pairs, body by body
  std::vector<std::uint32_t> roots_, next_places_;  // by body, while the islands are found
};

}  // namespace contact
