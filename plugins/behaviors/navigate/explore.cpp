#include "explore.hpp"

#include <paddock/status.hpp>
#include <paddock/tree.hpp>

#include "../../kinematics/standstill.hpp"
#include "../../planners/common/grid_search.hpp"

namespace navigation {

void Explore::build(Setup& setup) {
  if (navigator.senses.map_choice && node_of(navigator.senses.map_choice)->text != "sensed")
    throw Error("this behavior builds its map from the lidar, so 'map' can only be sensed", "map");
  navigator.build(setup, true, team);
  robots_ = &setup.members();
  targets_ = setup.state<double>("frontier", items, std::nan(""));
}

void Explore::reset(World&) {
  navigator.reset();
  hopeless_.clear();
}

double Explore::last_empty_search(const Agents& agents) const {
  double latest = -infinity;
  for (std::size_t i = 0; team && i < agents.size; ++i) {
    const std::span<const double> row = targets_.of(agents)[i];
    if (std::isnan(row[x])) latest = std::fmax(latest, row[chosen_at]);
  }
  return latest;
}

bool Explore::needs_new_target(const Agents& agents, std::size_t i, const Belief& belief,
                               double outdated_before) {
  constexpr double shortest_pursuit = 0.5, time_between_looks = 5;  // s
  const std::span<const double> row = targets_.of(agents)[i];
  const double age = agents.world.clock().time - row[chosen_at];
  // One that has finished looks again now and then, as its team may have found more.
  if (std::isnan(row[x])) return !(age < time_between_looks);
  const Vec2 target{row[x], row[y]};
  if (belief.map->is_seen(target)) return age >= shortest_pursuit;
  bool is_in_a_wall = false;
  const Vec2 half{agents.radius[i] / 2, agents.radius[i] / 2};
  belief.map->for_each_spot({target - half, target + half},
                            [&](const SensedMap::Spot&) { is_in_a_wall = true; });
  if (is_in_a_wall) return age >= shortest_pursuit;
  const ObjectId id = agents.world.bodies().id[belief.robot];
  const bool is_there = length(target - belief.pose.position()) < agents.radius[i];
  const bool has_failed = navigator.lacks_path(id) || navigator.failure_of(id) != Failure::none;
  if (is_there || has_failed) hopeless_.push_back(target);
  return is_there || has_failed || row[chosen_at] < outdated_before;
}

std::optional<Vec2> Explore::find_frontier(const Agents& agents, std::size_t i,
                                           const Belief& belief) const {
  const Footprint footprint(agents.world.geometry().shape(belief.robot));
  const Vec2 position = belief.pose.position();
  const BelievedWorld world(agents.world, *belief.map, belief.robot, belief.pose, position);
  const double cell = std::max(footprint.half_width / 2, belief.map->resolution());
  const double room = footprint.reach + cell / 2;  // m round a target, so that any heading fits
  planning::ClearanceTiles tiles(world, {belief.robot, flag::mobile}, cell, room + cell);
  const auto is_known = [&](planning::Cell node) {
    // It can't see what it stands on.
    return belief.map->is_seen(tiles.position(node)) ||
           length(tiles.position(node) - position) < 2 * room;
  };
  const auto price = [](planning::Cell, double) { return 1.0; };
  planning::GridSearch search(tiles, footprint.half_width, price);
  // It starts a little ahead as well, so that of two equal ways it takes the one that it faces.
  search.add_source(tiles.cell_at(position), footprint.reach);
  search.add_source(tiles.cell_at(position + cell * direction(belief.pose.theta)), 0);
  for (const planning::Cell move : planning::eight_neighbors)
    search.add_source(tiles.cell_at(position) + move, footprint.reach);

  const auto is_near = [](Vec2 a, Vec2 b, double distance) { return length(a - b) < distance; };
  std::optional<Vec2> taken;  // the nearest one that is near another robot's target
  double cost_of_taken = 0;
  while (const std::optional<planning::Cell> node = search.advance()) {
    constexpr double spreads_of_detour = 8;  // that it goes for a frontier of its own
    if (taken && search.cost_of(*node) > cost_of_taken + spreads_of_detour * spread) break;
    const Vec2 place = tiles.position(*node);
    if (tiles.clearance(*node) < room || is_known(*node)) continue;
    if (std::ranges::any_of(hopeless_, [&](Vec2 other) { return is_near(place, other, 2 * room); }))
      continue;
    bool is_taken = false;
    for (std::size_t other = 0; team && other < agents.size; ++other) {
      const std::span<const double> row = targets_.of(agents)[other];
      is_taken = is_taken || (other != i && is_near(place, {row[x], row[y]}, spread));
    }
    if (!is_taken) return place;
    if (taken) continue;
    taken = place;
    cost_of_taken = search.cost_of(*node);
  }
  return taken;
}

void Explore::decide(const Agents& agents) {
  const std::span<Belief* const> beliefs = navigator.sense(agents);
  const std::span<Pose> goals = agents.world.scratch<Pose>(agents.size);
  // A search may cross the whole map, so the members of a large team take turns.
  constexpr std::size_t most_searches = 3;  // in a step
  std::size_t searches = 0;
  // Once one robot finds no frontier, the others' targets have probably turned out to lie behind
  // walls. They would go on toward them, and be held up by the one that has stopped.
  const double outdated_before = last_empty_search(agents);
  for (std::size_t k = 0; k < agents.size; ++k) {
    const std::size_t i = (k + most_searches * agents.world.clock().step) % agents.size;
    const Belief& belief = *beliefs[i];
    const std::span<double> row = targets_.of(agents)[i];
    const bool has_crashed = agents.world.bodies().is(belief.robot, flag::stopped);
    if (has_crashed) row[is_finished] = 1;
    const bool may_search = !has_crashed && belief.has_pose && (!team || searches < most_searches);
    if (may_search && needs_new_target(agents, i, belief, outdated_before)) {
      ++searches;
      const std::optional<Vec2> target = find_frontier(agents, i, belief);
      if (!target && row[is_finished] != 1)
        just_finished_.push_back(agents.world.bodies().id[belief.robot]);
      const Vec2 place = target.value_or(Vec2{std::nan(""), std::nan("")});
      std::ranges::copy(std::array{place.x, place.y, agents.world.clock().time, target ? 0.0 : 1.0},
                        row.begin());
    }
    goals[i] = {has_crashed ? std::nan("") : row[x], row[y], std::nan("")};
  }
  navigator.drive(agents, goals);
}

void Explore::post_step(World& world) {
  for (const ObjectId id : just_finished_) world.emit({"explored", id});
  just_finished_.clear();
}

void Explore::judge(Verdict& verdict) const {
  bool have_all_finished = true;
  for (std::size_t row = 0; row < robots_->size(); ++row)
    have_all_finished = have_all_finished && targets_[row][is_finished] == 1;
  const Bodies& bodies = verdict.world.bodies();
  bool is_other_under_way = false;
  for (Index i = 0; i < bodies.moving && have_all_finished; ++i) {
    const bool is_other = bodies.is(i, flag::robot) && !std::ranges::binary_search(*robots_, i);
    is_other_under_way =
        is_other_under_way || (is_other && !bodies.is(i, flag::finished | flag::crashed));
  }
  if (!have_all_finished) verdict.decision = Verdict::Decision::go_on;
  else if (!is_other_under_way) verdict.decision = Verdict::Decision::end;
}

void Explore::report_status(const StatusQuery& query) const {
  const auto row =
      static_cast<std::size_t>(std::ranges::lower_bound(*robots_, query.object) - robots_->begin());
  if (targets_[row][is_finished] == 1) return query.report({"finished", "exploring"});
  // The engine would call it idle, as its target is no goal. Any trouble takes the place of this.
  const Bodies& bodies = query.world.bodies();
  if (is_at_rest(bodies, query.object) && !bodies.is(query.object, flag::collided))
    query.report({"standing"});
  navigator.report_status(query);
}

void Explore::measure(Metrics metrics) const {
  double area = 0;
  for (const auto& [id, map] : navigator.senses.maps()) area = std::max(area, map.seen_area());
  metrics("explored_area", area);
}

void Explore::save(ByteSink sink) const {
  ByteWriter out(sink);
  out.put_list<Vec2>(hopeless_);
  navigator.save(out);
}

void Explore::load(std::span<const std::byte> bytes) {
  ByteReader in(bytes);
  hopeless_ = in.at_end() ? std::vector<Vec2>() : in.get_list<Vec2>();
  navigator.load(in);
}

}  // namespace navigation
