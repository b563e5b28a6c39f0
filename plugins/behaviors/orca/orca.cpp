// Optimal reciprocal collision avoidance. Agents go through the vector code in squads; the few that
// are near a wall or have no safe velocity are solved again, one by one.
#include <algorithm>
#include <numeric>

#include "../crowd/pilot.hpp"
#include "lanes.hpp"
#include "program.hpp"

namespace crowd {
namespace {

class Orca {
 public:
  double neighbor_distance = 15, horizon = 20, wall_horizon = 10, safe_radius = 0.1;
  int max_neighbors = 10;
  std::optional<double> max_speed;
  Pilot pilot;

  static constexpr std::array params{
      param<&Orca::neighbor_distance>("neighborDist", "Agents count within this distance")
          .in("m")
          .at_least(0),
      param<&Orca::max_neighbors>("maxNeighbors", "How many of the nearest count")
          .between(0, 100'000),
      param<&Orca::horizon>("timeHorizon", "How long a velocity must keep clear of agents")
          .in("s")
          .at_least(1e-6),
      param<&Orca::wall_horizon>("timeHorizonObst", "The same for what is static or parked")
          .in("s")
          .at_least(1e-6),
      param<&Orca::safe_radius>("safe_radius", "Added to each agent's radius").in("m").at_least(0),
      param<&Orca::max_speed>("maxSpeed", "Lowers the speed that vel_max allows")
          .in("m/s")
          .at_least(0),
      include<&Orca::pilot>()};

  void build(Setup& setup) {
    pilot.build(setup, false);
    kept_ = setup.state<float>("orca", slots);
  }

  void decide(const Agents& agents) {
    const World& world = agents.world;
    pilot.begin(agents);
    // Taken in an order by place, an agent's neighbours are still in the cache.
    const std::span<Index> order =
        world.scratch<Index>(std::max(world.bodies().moving, agents.size));
    if (agents.size >= 4096) {
      world.geometry().sort_by_place(order);
      std::size_t count = 0;
      for (const Index i : order) {
        if (i - agents.first_index < agents.size) order[count++] = i - agents.first_index;
      }
    } else {
      std::iota(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(agents.size), 0);
    }
    const std::span<Member> members = world.scratch<Member>(agents.size);
    world.parallel_for(agents.size, 1024, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) members[i] = prepare(agents, i);
    });
    world.parallel_for(
        (agents.size + lane_count - 1) / lane_count, 4, [&](std::size_t begin, std::size_t end) {
          Surroundings& around = Surroundings::of(agents, pilot.group());
          thread_local std::vector<Encounters> neighbors;
          const std::size_t most =
              std::min(static_cast<std::size_t>(max_neighbors), world.bodies().moving);
          const Table<Index> parked{world.scratch<Index>(lane_count * most).data(), lane_count,
                                    most, most};
          for (std::size_t first = begin * lane_count;
               first < std::min(end * lane_count, agents.size); first += lane_count) {
            solve_squad(agents, members,
                        order.subspan(first, std::min(lane_count, agents.size - first)), around,
                        neighbors, parked);
          }
        });
    world.parallel_for(agents.size, 1024, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) finish(agents, i, members[i]);
    });
    pilot.finish(agents, {});
  }

 private:
  enum Slot : std::uint8_t { last_vx, last_vy, last_reach, slots };

  /// All that is read or written of an agent out of order, in one cache line.
  struct alignas(64) Member {
    Vec2 position;
    float vx, vy, radius, speed;  // its velocity is what ORCA last gave it, and not how it moves
    float best_x, best_y;         // the wanted velocity, and then the chosen one
    float reach;                  // m within which its neighbours were last found
    bool has_crashed = false;
  };

  Member prepare(const Agents& agents, std::size_t i) const {
    const bool is_parked = pilot.parked().may_be_any() && pilot.parked().has_agent(i);
    if (is_parked && pilot.has_crashed(agents, i))
      return {.position = {agents.x[i], agents.y[i]}, .has_crashed = true};
    const double speed =
        std::clamp(std::min(agents.vel_max[0][i], agents.vel_max[pilot.slides() ? 1 : 0][i]), 0.0,
                   max_speed.value_or(1e3));
    Vec2 way =
        pilot.slides() ? pilot.scaled_by_limits(agents, i) : Pilot::heading_to_goal(agents, i);
    if (way != Vec2{}) way = speed / length(way) * way;
    const Vec2 wanted = pilot.aim(agents, i, way, speed);
    const auto narrow = [](double value) { return static_cast<float>(value); };
    return {{agents.x[i], agents.y[i]},
            is_parked ? 0 : kept_[i][last_vx],
            is_parked ? 0 : kept_[i][last_vy],
            narrow(agents.radius[i] + safe_radius),
            narrow(speed),
            narrow(wanted.x),
            narrow(wanted.y),
            kept_[i][last_reach]};
  }

  /// The search starts from where the last one ended, and gives the same from anywhere.
  std::span<Index> find_neighbors(const Agents& agents, std::size_t i, Member& own,
                                  Surroundings& around) const {
    const auto most = static_cast<std::size_t>(max_neighbors);
    if (most == 0 || own.has_crashed) return {};
    for (double reach = own.reach > 0 ? own.reach + own.speed * agents.dt : 4 * own.radius + 1;;
         reach *= 1.5) {
      reach = std::min(reach, neighbor_distance);
      around.gather(i, reach, flag::fixed);
      select_nearest(around.found, around.squares, most);
      std::size_t count = std::min(most, around.found.size());
      while (count > 0 && around.squares[count - 1] >= reach * reach) --count;
      if (count < most && reach < neighbor_distance) continue;
      own.reach =
          count == most ? std::sqrt(around.squares[count - 1]) + 0.01F : static_cast<float>(reach);
      return around.found.first(count);
    }
  }

  /// Moves the parked ones among `found` to `parked`, and gives how many those are.
  std::size_t set_parked_aside(const Agents& agents, std::span<Index> found,
                               std::span<Index> parked) const {
    std::size_t moving = 0, count = 0;
    for (const Index other : found) {
      if (pilot.parked().has(agents, other)) parked[count++] = other;
      else found[moving++] = other;
    }
    return count;
  }

  /// `parked` has room for each lane's neighbours. Inlined, this would look up its caller's
  /// thread-local list again for each neighbour.
  [[gnu::noinline]] void solve_squad(const Agents& agents, std::span<Member> members,
                                     std::span<const Index> rows, Surroundings& around,
                                     std::vector<Encounters>& neighbors,
                                     Table<Index> parked) const {
    const Bodies& bodies = agents.world.bodies();
    Squad squad{};
    std::array<std::size_t, lane_count> counts{}, parked_counts{};
    std::size_t most = 0;
    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      Member& own = members[rows[lane]];
      std::span<Index> found = find_neighbors(agents, rows[lane], own, around);
      if (pilot.parked().may_be_any()) {
        parked_counts[lane] = set_parked_aside(agents, found, parked[lane]);
        found = found.first(found.size() - parked_counts[lane]);
      }
      counts[lane] = found.size();
      if (neighbors.size() < found.size()) neighbors.resize(found.size());
      for (; most < found.size(); ++most) neighbors[most].radius = {};
      for (std::size_t k = 0; const Index index : found) {
        const Index row = index - agents.first_index;
        const bool inside = row < agents.size;
        const Vec2 offset =
            (inside ? members[row].position : center_of(agents.world, index)) - own.position;
        Encounters& other = neighbors[k++];
        // Two at one point part along x, the lower index to the left.
        other.x[lane] = offset != Vec2{}                          ? static_cast<float>(offset.x)
                        : index > agents.first_index + rows[lane] ? 1e-6F
                                                                  : -1e-6F;
        other.y[lane] = static_cast<float>(offset.y);
        other.vx[lane] = own.vx - (inside ? members[row].vx : static_cast<float>(bodies.vx[index]));
        other.vy[lane] = own.vy - (inside ? members[row].vy : static_cast<float>(bodies.vy[index]));
        other.radius[lane] =
            own.radius +
            (inside ? members[row].radius : static_cast<float>(bodies.radius[index] + safe_radius));
      }
      squad.vx[lane] = own.vx;
      squad.vy[lane] = own.vy;
      squad.speed[lane] = own.speed;
      squad.best_x[lane] = own.best_x;
      squad.best_y[lane] = own.best_y;
    }
    solve_lanes(squad, std::span(neighbors).first(most), static_cast<float>(horizon),
                static_cast<float>(agents.dt));

    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      Member& own = members[rows[lane]];
      Vec2 best{squad.best_x[lane], squad.best_y[lane]};
      around.find_walls(rows[lane], wall_horizon * own.speed + own.radius,
                        Surroundings::Walls::all);
      // A parked neighbour takes no half of the avoiding, so it counts as a wall.
      for (const Index other : parked[lane].first(parked_counts[lane])) {
        const Vec2 offset = center_of(agents.world, other) - own.position;
        around.walls.push_back({offset, offset, bodies.radius[other], other});
      }
      if (squad.failed[lane] != 0 || !around.walls.empty()) {
        thread_local std::vector<HalfPlane> planes;
        planes.clear();
        if (!around.walls.empty())
          add_wall_planes(around.walls, {own.vx, own.vy}, own.radius, wall_horizon, planes);
        const std::size_t firm = planes.size();
        for (const Encounters& other : std::span(neighbors).first(counts[lane]))
          planes.push_back({{other.normal_x[lane], other.normal_y[lane]}, other.offset[lane]});
        best = solve(planes, firm, own.speed, {own.best_x, own.best_y});
      }
      own.best_x = static_cast<float>(best.x);
      own.best_y = static_cast<float>(best.y);
    }
  }

  void finish(const Agents& agents, std::size_t i, const Member& own) const {
    kept_[i][last_vx] = own.best_x;
    kept_[i][last_vy] = own.best_y;
    kept_[i][last_reach] = own.reach;
    pilot.command(agents, i, {own.best_x, own.best_y},
                  {pilot.turns_in_place() ? agents.vel_max[1][i] : 0, agents.dt, 0.1});
  }

  Channel<float> kept_;
};

}  // namespace
}  // namespace crowd

PADDOCK_EXPORT(paddock::behavior<crowd::Orca>(
    "orca", "Avoids others by optimal reciprocal collision avoidance"))
