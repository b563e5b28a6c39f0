// What an agent has round it, as the avoidance behaviors see it.
#pragma once

#include <paddock/sdk.hpp>

namespace crowd {

using namespace paddock;

/// IR-SIM's rvo and sfm take every body to be this much larger, in m.
inline constexpr double padding = 0.1;

/// Something that counts as a disc, relative to the agent.
struct Neighbor {
  Vec2 offset, velocity;
  double radius;
  Index object;
};

/// Lists that one thread fills for one agent after another.
class Surroundings {
 public:
  /// Those of this thread. `group` is the behavior's, whose members are seen whatever their role.
  static Surroundings& of(const Agents& agents, int group);

  /// Fills `found` and `squares`, as `Geometry::gather` does. An agent that lies on 64 others or
  /// more finds just 64 of those, or a heap would cost the square of its size.
  void gather(std::size_t agent, double distance, Flags skip = 0);
  /// Fills `discs` with the bodies whose centroid is nearer than `distance`. Lines and the map are
  /// left out and, with `outlines`, so are polygons that never move.
  void find_discs(std::size_t agent, double distance, bool outlines);

  /// At most the least gap to `discs`, and to bodies of their size beyond `distance`.
  double room_among_discs(std::size_t agent, double distance) const;

  enum class Walls : std::uint8_t {
    map_and_lines,
    and_polygons,  // those, and every body that is not a single disc
    all
  };
  /// Fills `walls` with those that face the agent, relative to it.
  void find_walls(std::size_t agent, double distance, Walls wanted);
  /// Fills `walls` with those that can be hit and that face `point`, relative to it.
  void find_walls_at(Vec2 point, double distance);
  /// Appends the segments of a line, at any distance.
  void add_line(std::size_t agent, Index line);
  bool is_line(Index object) const {
    return !bodies_->is(object, flag::map) &&
           geometry_->shape(object).parts[0].form == Part::Form::polyline;
  }
  /// Whether the agents take an object into account, by its role or its group.
  bool is_seen(Index object) const;

  std::span<Index> found;
  std::span<float> squares;  // m², the squared distance to each of those
  std::vector<Neighbor> discs;
  std::vector<Wall> walls;

 private:
  std::size_t gather_overlapping(Index self, Filter filter);
  void collect_walls(Vec2 point, double distance, Flags skip, Walls wanted);

  const Agents* agents_ = nullptr;
  const Bodies* bodies_ = nullptr;
  const Geometry* geometry_ = nullptr;
  int group_ = -1;
  bool is_first_step_ = false;  // no collision is flagged yet
  std::vector<Index> found_;
  std::vector<float> squares_;
};

/// Keeps, nearest first, the walls that bound the free space round the origin: each one hides all
/// that lies behind its nearest point. A wall then counts once, however many pieces it has.
std::span<Wall> keep_bounding(std::span<Wall> walls);

}  // namespace crowd
