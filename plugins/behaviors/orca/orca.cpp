// Optimal reciprocal collision avoidance. Agents go through the vector code several at a time; the
// few that are near a wall or have no safe velocity are solved again, one by one.
#include <algorithm>

#include "../../common/rows_by_place.hpp"
#include "../crowd/avoidance.hpp"
#include "lanes.hpp"
#include "program.hpp"

namespace crowd {
namespace {

/// The x of the offset to a neighbour. Two at one point part along x, the lower index to the left.
float offset_x(Vec2 offset, Index self, Index other) {
  constexpr float nudge = 1e-6F;  // m
  if (offset == Vec2{}) [[unlikely]]
    return other > self ? nudge : -nudge;
  return static_cast<float>(offset.x);
}

class Orca {
 public:
  double neighbor_distance = 15, horizon = 20, wall_horizon = 10, safe_radius = 0.1;
  int max_neighbors = 10;
  std::optional<double> max_speed;
  Avoidance avoidance;

  static constexpr std::array params{
      param<&Orca::neighbor_distance>("neighborDist",
                                      "Only agents within this distance are avoided")
          .in("m")
          .at_least(0),
      param<&Orca::max_neighbors>("maxNeighbors", "Maximum number of nearest agents to avoid")
          .between(0, 100'000),
      param<&Orca::horizon>(
          "timeHorizon",
          "Time for which the chosen velocity must be free of collisions with other agents")
          .in("s")
          .at_least(1e-6),
      param<&Orca::wall_horizon>("timeHorizonObst",
                                 "Time for which the chosen velocity must be free of collisions "
                                 "with static or parked objects")
          .in("s")
          .at_least(1e-6),
      param<&Orca::safe_radius>("safe_radius", "Safety margin added to each agent's radius")
          .in("m")
          .at_least(0),
      param<&Orca::max_speed>("maxSpeed",
                              "Speed limit, if lower than the speed that vel_max allows")
          .in("m/s")
          .at_least(0),
      include<&Orca::avoidance>()};

  void build(Setup& setup) {
    avoidance.build(setup, false);
    state_ = setup.state<float>("orca", slots);
  }

  void decide(const Agents& agents) {
    const World& world = agents.world;
    avoidance.begin(agents);
    const std::span<const Index> order = rows_by_place(agents);
    const std::span<Agent> states = world.scratch<Agent>(agents.size);
    constexpr std::size_t copy_grain = 1024, solve_grain = 4;  // agents, and sets of lanes
    world.parallel_for(agents.size, copy_grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) states[i] = load_agent(agents, i);
    });
    const std::size_t lane_sets = (agents.size + lane_count - 1) / lane_count;
    world.parallel_for(lane_sets, solve_grain, [&](std::size_t begin, std::size_t end) {
      Surroundings& around = Surroundings::of(agents, avoidance.group());
      thread_local std::vector<NeighborLanes> neighbors;
      const std::size_t most =
          std::min(static_cast<std::size_t>(max_neighbors), world.bodies().moving);
      const Table<Index> parked{world.scratch<Index>(lane_count * most).data(), lane_count, most,
                                most};
      for (std::size_t set = begin; set < end; ++set) {
        const std::size_t first = set * lane_count;
        const std::span<const Index> rows =
            order.subspan(first, std::min(lane_count, agents.size - first));
        solve_in_lanes(agents, states, rows, around, neighbors, parked);
      }
    });
    world.parallel_for(agents.size, copy_grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) store_agent(agents, i, states[i]);
    });
    avoidance.finish(agents, {});
  }

 private:
  enum Slot : std::uint8_t { last_vx, last_vy, last_reach, slots };

  /// All that is read or written of an agent out of order, in one cache line.
  struct alignas(64) Agent {
    Vec2 position;
    float vx, vy, radius, speed;  // its velocity is what ORCA last gave it, and not how it moves
    float best_x, best_y;         // the preferred velocity, and then the chosen one
    float reach;                  // m within which its neighbours were last found
    bool has_crashed = false;
  };

  Agent load_agent(const Agents& agents, std::size_t i) const {
    const bool is_parked = avoidance.parked().may_be_any() && avoidance.parked().has_agent(i);
    if (is_parked && avoidance.has_crashed(agents, i))
      return {.position = {agents.x[i], agents.y[i]}, .has_crashed = true};
    const double top_speed =
        std::min(agents.vel_max[0][i], agents.vel_max[avoidance.slides() ? 1 : 0][i]);
    const double speed = std::clamp(top_speed, 0.0, max_speed.value_or(unlimited_speed));
    Vec2 way = avoidance.slides() ? avoidance.scaled_by_limits(agents, i)
                                  : Avoidance::heading_to_goal(agents, i);
    if (way != Vec2{}) way = speed / length(way) * way;
    const Vec2 preferred = avoidance.adjust_preferred(agents, i, way, speed);
    const auto narrow = [](double value) { return static_cast<float>(value); };
    return {.position = {agents.x[i], agents.y[i]},
            .vx = is_parked ? 0 : state_[i][last_vx],
            .vy = is_parked ? 0 : state_[i][last_vy],
            .radius = narrow(agents.radius[i] + safe_radius),
            .speed = narrow(speed),
            .best_x = narrow(preferred.x),
            .best_y = narrow(preferred.y),
            .reach = state_[i][last_reach]};
  }

  /// The search starts from where the last one ended, and gives the same from anywhere.
  std::span<Index> find_neighbors(const Agents& agents, std::size_t i, Agent& own,
                                  Surroundings& around) const {
    const auto most = static_cast<std::size_t>(max_neighbors);
    if (most == 0 || own.has_crashed) return {};
    constexpr double growth = 1.5;   // of the reach, each time that it finds too few
    constexpr float margin = 0.01F;  // m, so that the next search includes the furthest
    const float first_guess = 4 * own.radius + 1;  // m; a few rings of a dense crowd
    const double start = own.reach > 0 ? own.reach + own.speed * agents.dt : first_guess;
    for (double reach = start;; reach *= growth) {
      reach = std::min(reach, neighbor_distance);
      around.gather(i, reach, flag::fixed);
      select_nearest(around.found, around.squares, most);
      std::size_t count = std::min(most, around.found.size());
      while (count > 0 && around.squares[count - 1] >= reach * reach) --count;
      if (count < most && reach < neighbor_distance) continue;
      own.reach =
          count == most ? std::sqrt(around.squares[count - 1]) + margin : static_cast<float>(reach);
      return around.found.first(count);
    }
  }

  /// Moves the parked ones among `found` to `parked`, and gives how many those are.
  std::size_t set_parked_aside(const Agents& agents, std::span<Index> found,
                               std::span<Index> parked) const {
    std::size_t moving = 0, count = 0;
    for (const Index other : found) {
      if (avoidance.parked().has(agents, other)) {
        parked[count] = other;
        ++count;
      } else {
        found[moving] = other;
        ++moving;
      }
    }
    return count;
  }

  /// `parked` has room for each lane's neighbours. Inlined, this would look up its caller's
  /// thread-local list again for each neighbour.
  [[gnu::noinline]] void solve_in_lanes(const Agents& agents, std::span<Agent> states,
                                        std::span<const Index> rows, Surroundings& around,
                                        std::vector<NeighborLanes>& neighbors,
                                        Table<Index> parked) const {
    const Bodies& bodies = agents.world.bodies();
    AgentLanes lanes{};
    std::array<std::size_t, lane_count> counts{}, parked_counts{};
    std::size_t most = 0;
    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      Agent& own = states[rows[lane]];
      std::span<Index> found = find_neighbors(agents, rows[lane], own, around);
      if (avoidance.parked().may_be_any()) {
        parked_counts[lane] = set_parked_aside(agents, found, parked[lane]);
        found = found.first(found.size() - parked_counts[lane]);
      }
      counts[lane] = found.size();
      if (neighbors.size() < found.size()) neighbors.resize(found.size());
      for (; most < found.size(); ++most) neighbors[most].radius = {};
      const Index self = agents.first_index + rows[lane];
      for (std::size_t k = 0; k < found.size(); ++k) {
        const Index index = found[k];
        const Index row = index - agents.first_index;
        const bool in_batch = row < agents.size;
        const Vec2 offset =
            (in_batch ? states[row].position : agents.world.center_of(index)) - own.position;
        NeighborLanes& other = neighbors[k];
        other.x[lane] = offset_x(offset, self, index);
        other.y[lane] = static_cast<float>(offset.y);
        other.vx[lane] =
            own.vx - (in_batch ? states[row].vx : static_cast<float>(bodies.vx[index]));
        other.vy[lane] =
            own.vy - (in_batch ? states[row].vy : static_cast<float>(bodies.vy[index]));
        other.radius[lane] =
            own.radius + (in_batch ? states[row].radius
                                   : static_cast<float>(bodies.radius[index] + safe_radius));
      }
      lanes.vx[lane] = own.vx;
      lanes.vy[lane] = own.vy;
      lanes.speed[lane] = own.speed;
      lanes.best_x[lane] = own.best_x;
      lanes.best_y[lane] = own.best_y;
    }
    solve_lanes(lanes, std::span(neighbors).first(most), static_cast<float>(horizon),
                static_cast<float>(agents.dt));

    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      Agent& own = states[rows[lane]];
      Vec2 best{lanes.best_x[lane], lanes.best_y[lane]};
      around.find_walls(rows[lane], wall_horizon * own.speed + own.radius,
                        Surroundings::Walls::all);
      // A parked neighbour takes no half of the avoiding, so it counts as a wall.
      for (const Index other : parked[lane].first(parked_counts[lane])) {
        const Vec2 offset = agents.world.center_of(other) - own.position;
        around.walls.push_back({offset, offset, bodies.radius[other], other});
      }
      if (lanes.failed[lane] != 0 || !around.walls.empty()) {
        thread_local std::vector<HalfPlane> planes;
        planes.clear();
        if (!around.walls.empty())
          add_wall_planes(around.walls, {own.vx, own.vy}, own.radius, wall_horizon, planes);
        const std::size_t hard = planes.size();
        for (const NeighborLanes& other : std::span(neighbors).first(counts[lane]))
          planes.push_back({{other.normal_x[lane], other.normal_y[lane]}, other.offset[lane]});
        best = solve(planes, hard, own.speed, {own.best_x, own.best_y});
      }
      own.best_x = static_cast<float>(best.x);
      own.best_y = static_cast<float>(best.y);
    }
  }

  void store_agent(const Agents& agents, std::size_t i, const Agent& own) const {
    state_[i][last_vx] = own.best_x;
    state_[i][last_vy] = own.best_y;
    state_[i][last_reach] = own.reach;
    constexpr double heading_tolerance = 0.1;  // rad
    const Turning turning{.top_rate = avoidance.turns_in_place() ? agents.vel_max[1][i] : 0,
                          .time = agents.dt,
                          .tolerance = heading_tolerance};
    avoidance.command(agents, i, {own.best_x, own.best_y}, turning);
  }

  Channel<float> state_;
};

}  // namespace
}  // namespace crowd

PADDOCK_EXPORT(paddock::behavior<crowd::Orca>(
    "orca", "Avoids others by optimal reciprocal collision avoidance"))
