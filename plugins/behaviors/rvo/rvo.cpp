// Velocity obstacles over a grid of candidates, as IR-SIM has them.
#include <algorithm>

#include "../crowd/avoidance.hpp"
#include "search.hpp"

namespace crowd {
namespace {

/// The unit vector at the angle whose sine is `radius / distance`, up to a right angle.
Vec2 widening(double radius, double distance) {
  const double sine = distance > radius ? radius / distance : 1;
  return {std::sqrt(1 - sine * sine), sine};
}

Vec2 unit(Vec2 way, double size) {
  return size > 0 ? Vec2{way.x / size, way.y / size} : Vec2{1, 0};
}

Cone cone_of(const Wall& wall, double radius) {
  const double to_a = length(wall.a), to_b = length(wall.b);
  return {{},
          rotate(unit(wall.a, to_a), widening(radius + wall.radius, to_a)),
          unrotate(unit(wall.b, to_b), widening(radius + wall.radius, to_b))};
}

struct Rvo {
  enum class Mode { rvo, vo, hrvo };
  Mode mode = Mode::rvo;
  double vxmax = 1.5, vymax = 1.5, acce = 1, factor = 1, neighbor_threshold = 3;
  bool outlines = false;
  Avoidance avoidance;
  std::vector<Index> lines;

  static constexpr std::array params{
      param<&Rvo::mode>(
          "mode",
          "Type of velocity obstacle: reciprocal (rvo), plain (vo) or hybrid reciprocal (hrvo)")
          .one_of("rvo vo hrvo"),
      param<&Rvo::vxmax>("vxmax", "Maximum speed along x").in("m/s").between(0, 100),
      param<&Rvo::vymax>("vymax", "Maximum speed along y").in("m/s").between(0, 100),
      param<&Rvo::acce>("acce", "Maximum change of each velocity component in one step")
          .in("m/s")
          .above(0)
          .or_infinite(),
      param<&Rvo::factor>(
          "factor",
          "Weight of the time-to-collision penalty, used when no velocity is free of collisions")
          .at_least(0),
      param<&Rvo::neighbor_threshold>(
          "neighbor_threshold",
          "Only objects and parts of the map within this distance are avoided")
          .in("m")
          .at_least(0),
      param<&Rvo::outlines>(
          "outlines",
          "Avoid static polygons by their true outlines instead of treating them as discs"),
      include<&Rvo::avoidance>(),
      retired("acceler", "did you mean 'acce'?"),
      retired("accer", "did you mean 'acce'?")};

  void build(Setup& setup) { avoidance.build(setup, true); }
  void reset(World& world) { list_lines(world, lines); }
  void objects_changed(World& world) { list_lines(world, lines); }

  void decide(const Agents& agents) {
    avoidance.begin(agents);
    constexpr std::size_t grain = 16;  // agents
    avoidance.decide_each(
        agents, grain, neighbor_threshold,
        [&](std::size_t i, Surroundings& around) { decide_one(agents, i, around); });
  }

  Cone cone_for(const Neighbor& other, bool is_parked, Vec2 velocity, double radius) const {
    const double distance = length(other.offset);
    const Vec2 way = unit(other.offset, distance);
    const Vec2 half = widening(radius + other.radius + padding, distance);
    const Vec2 left = rotate(way, half), right = unrotate(way, half);
    if (velocity == Vec2{} || is_parked) return {{}, left, right};
    if (mode == Mode::vo) return {other.velocity, left, right};
    const Vec2 mean = 0.5 * (velocity + other.velocity);
    if (mode == Mode::rvo) return {mean, left, right};

    // The hybrid cone takes one edge from each of those two, so its apex is where they cross.
    constexpr double flat_cone_angle = 0.01;  // rad; stands in where the edges are in line
    const double sine_between_edges = half.x > 0 ? 2 * half.x * half.y : std::sin(flat_cone_angle);
    const double shift = cross(mean - other.velocity, left) / sine_between_edges;
    const bool passes_on_right = cross(other.offset, velocity - mean) <= 0;
    return {passes_on_right ? mean - shift * right : other.velocity + shift * right, left, right};
  }

  /// A velocity that is past its limit by more than `acce` has one candidate, the nearest to it.
  Candidates::Axis axis_for(double velocity, double limit) const {
    const double low = std::max(velocity - acce, -limit), high = std::min(velocity + acce, limit);
    // This rounds as NumPy's arange does, so that the candidates are IR-SIM's.
    const double step = (low + Candidates::spacing) - low;
    if (!(high > low))
      return {std::clamp(0.0, velocity - acce, velocity + acce), Candidates::spacing, 1};
    return {low, step, static_cast<std::size_t>(std::ceil((high - low) / Candidates::spacing))};
  }

  void decide_one(const Agents& agents, std::size_t i, Surroundings& around) const {
    const Vec2 velocity{agents.vx[i], agents.vy[i]}, direct = avoidance.scaled_by_limits(agents, i);
    const double radius = agents.radius[i] + padding;
    const double free_speed =
        std::min({length(direct), agents.vel_max[0][i], std::max(vxmax, vymax)});
    const Vec2 preferred = avoidance.adjust_preferred(agents, i, direct, free_speed);

    around.find_discs(i, neighbor_threshold, outlines);
    // A cone has no end, so an outline beyond the goal would bar the way to it.
    const double to_goal =
        std::hypot(agents.goal_x[i] - agents.x[i], agents.goal_y[i] - agents.y[i]);
    constexpr double least_wall_gap = 0.3;  // m; a wall this near counts all the same
    const double wall_range =
        std::min(neighbor_threshold, std::max(to_goal, radius + least_wall_gap));
    around.find_walls(
        i, wall_range,
        outlines ? Surroundings::Walls::and_polygons : Surroundings::Walls::map_and_lines);
    std::erase_if(around.walls, [&](const Wall& wall) { return around.is_line(wall.object); });
    const std::size_t outline_count = around.walls.size();
    for (const Index line : lines) {
      if (line != agents.first_index + i && around.is_seen(line)) around.add_line(i, line);
    }
    const std::span<Wall> walls = around.walls;
    thread_local std::vector<Cone> cones;
    cones.clear();
    for (const Neighbor& other : around.discs) {
      const bool is_parked =
          avoidance.parked().may_be_any() && avoidance.parked().has(agents, other.object);
      cones.push_back(cone_for(other, is_parked, velocity, radius));
    }
    for (const Wall& wall : walls) cones.push_back(cone_of(wall, radius));

    const Candidates candidates{axis_for(velocity.x, vxmax), axis_for(velocity.y, vymax)};
    std::optional<Vec2> chosen = nearest_free(candidates, cones, preferred);
    if (!chosen) {
      const Obstacles obstacles{.discs = around.discs,
                                .segments = walls.subspan(outline_count),
                                .outlines = keep_bounding(walls.first(outline_count)),
                                .velocity = velocity,
                                .radius = radius,
                                .factor = factor};
      chosen = least_penalized(candidates, obstacles, preferred);
    }

    constexpr Turning turning{.top_rate = 1.5, .time = 0.2, .tolerance = 0.1};  // IR-SIM's
    avoidance.command(agents, i, *chosen, turning);
    // In the open, a drive that was given no command at least turns toward where it wants to go.
    if (avoidance.turns_in_place() && cones.empty() && agents.command[0][i] == 0 &&
        agents.command[1][i] == 0 && length(preferred) > least_speed) {
      agents.command[1][i] = Avoidance::turn_rate(agents, i, preferred, turning);
    }
  }
};

}  // namespace
}  // namespace crowd

PADDOCK_EXPORT(paddock::behavior<crowd::Rvo>("rvo",
                                             "Avoids others by reciprocal velocity obstacles"))
