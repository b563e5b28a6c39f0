// The social force model: a pull to the goal, and pushes from bodies and walls.
#include "../crowd/avoidance.hpp"
#include "groups.hpp"
#include "social.hpp"
#include "visibility.hpp"

namespace crowd {
namespace {

struct Sfm {
  double vmax = 1.5, neighbor_threshold = 10, relaxation_time = 0.5, sigma_obstacle = 0.8;
  double desired_factor = 1, social_factor = 2.1, obstacle_factor = 10;
  bool outlines = false;
  SocialParams social;
  SocialGroups groups;
  Avoidance avoidance;
  std::vector<Index> lines;

  static constexpr std::array params{
      param<&Sfm::vmax>("vmax", "Desired speed, which is also the speed limit")
          .in("m/s")
          .at_least(0),
      param<&Sfm::neighbor_threshold>("neighbor_threshold",
                                      "Only objects within this distance exert a force")
          .in("m")
          .at_least(0),
      param<&Sfm::relaxation_time>("relaxation_time",
                                   "Time constant with which an agent reaches its desired speed")
          .in("s")
          .above(0),
      param<&Sfm::desired_factor>("force_factor_desired", "Weight of the force toward the goal")
          .at_least(0),
      param<&Sfm::social_factor>("force_factor_social",
                                 "Weight of the repulsive force from other objects")
          .at_least(0),
      param<&Sfm::obstacle_factor>("force_factor_obstacle",
                                   "Weight of the repulsive force from walls")
          .at_least(0),
      param<&Sfm::sigma_obstacle>("sigma_obstacle",
                                  "Distance over which the force from a wall falls to 1/e")
          .in("m")
          .above(0),
      param<&Sfm::outlines>(
          "outlines",
          "Avoid static polygons by their true outlines instead of treating them as discs"),
      include<&Sfm::avoidance>(),
      include<&Sfm::social>(),
      include<&Sfm::groups>()};

  void build(Setup& setup) {
    avoidance.build(setup, setup.group() < 0);
    groups.build(setup);
  }
  void reset(World& world) {
    groups.reset();
    list_lines(world, lines);
  }
  void objects_changed(World& world) { list_lines(world, lines); }

  void decide(const Agents& agents) {
    avoidance.begin(agents);
    groups.gather(agents);
    constexpr std::size_t grain = 32;  // agents
    avoidance.decide_each(
        agents, grain, neighbor_threshold,
        [&](std::size_t i, Surroundings& around) { decide_one(agents, i, around); });
  }

  /// Each segment of a line pushes, and the bounds of all else, from the nearest point in sight.
  Vec2 wall_force(const Agents& agents, std::size_t i, Surroundings& around) const {
    constexpr double reach_in_sigmas = 5;    // there the push has fallen below 1%
    constexpr double least_distance = 1e-9;  // m; from nearer, the push is along +x
    const double radius = agents.radius[i] + padding;
    const double reach = reach_in_sigmas * sigma_obstacle + radius;
    std::vector<Wall>& walls = around.walls;
    around.find_walls(
        i, reach,
        outlines ? Surroundings::Walls::and_polygons : Surroundings::Walls::map_and_lines);
    for (const Index line : lines) {
      if (line >= agents.world.bodies().moving) break;
      if (line != agents.first_index + i && around.is_seen(line)) around.add_line(i, line);
    }
    if (walls.empty()) return {};
    const auto outlines_begin = std::partition(
        walls.begin(), walls.end(), [&](const Wall& wall) { return around.is_line(wall.object); });
    thread_local std::vector<Wall> pushing;
    pushing.assign(walls.begin(), outlines_begin);
    // What bounds the free space is hidden by no outline, so without lines all of it is in sight.
    const bool has_lines = !pushing.empty();
    thread_local std::vector<Wall> hiding;
    hiding.assign(walls.begin(), has_lines ? walls.end() : walls.begin());
    for (const Wall& wall : keep_bounding({outlines_begin, walls.end()})) pushing.push_back(wall);
    thread_local Visibility visibility;
    visibility.set_walls(hiding);

    Vec2 force;
    for (const Wall& wall : pushing) {
      const std::optional<Vec2> seen = visibility.nearest_in_sight(wall);
      if (!seen) continue;
      const Vec2 point = *seen;
      const double distance = length(point);
      if (distance - wall.radius > reach) continue;
      const double gap = std::max(distance - wall.radius - radius, 0.0);
      const double strength = std::exp(-gap / sigma_obstacle);
      force = force + (distance < least_distance ? Vec2{1, 0} : -strength / distance * point);
    }
    return force;
  }

  void decide_one(const Agents& agents, std::size_t i, Surroundings& around) const {
    const Vec2 velocity{agents.vx[i], agents.vy[i]}, direct = avoidance.scaled_by_limits(agents, i);
    const Vec2 at_vmax = direct == Vec2{} ? direct : vmax / length(direct) * direct;
    const Vec2 preferred =
        avoidance.adjust_preferred(agents, i, at_vmax, std::min(vmax, agents.vel_max[0][i]));
    around.find_discs(i, neighbor_threshold, outlines);
    const Vec2 force = desired_factor / relaxation_time * (preferred - velocity) +
                       social_factor * social_force(social, velocity, around.discs) +
                       obstacle_factor * wall_force(agents, i, around) + groups.force(agents, i);
    Vec2 planned = velocity + agents.dt * force;
    if (const double speed = length(planned); speed > vmax) planned = vmax / speed * planned;

    constexpr double heading_tolerance = 0.02;  // rad
    Turning turning{.top_rate = 0, .time = agents.dt, .tolerance = heading_tolerance};
    if (avoidance.turns_in_place()) {
      const double reachable = agents.last_command[1][i] + agents.acce[1][i] * agents.dt;
      turning.top_rate = std::min(agents.vel_max[1][i], reachable);
    }
    avoidance.command(agents, i, planned, turning);
  }
};

}  // namespace
}  // namespace crowd

PADDOCK_EXPORT(paddock::behavior<crowd::Sfm>("sfm",
                                             "Walks by the social force model, alone or in groups"))
