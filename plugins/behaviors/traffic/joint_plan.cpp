#include "joint_plan.hpp"

#include <unordered_map>

namespace traffic {
namespace {

/// Some open places of the floor, numbered from 0, and the robots whose plans end on them.
class Window {
 public:
  explicit Window(Fleet& fleet) : fleet_(fleet) {}

  /// Adds the places round a robot, until there are `size` in all.
  void grow_from(Member member, std::size_t size) {
    const Place seed = fleet_.schedule.last_place(member);
    if (numbers_.contains(seed)) return;
    std::size_t done = places_.size();
    add(seed, member);
    for (; done < places_.size() && places_.size() < size; ++done) {
      const Place here = places_[done];
      for (const Place next : fleet_.map().neighbors_of(here)) {
        const Member owner = fleet_.schedule.owner(next);
        const bool is_held = owner != no_member && !fleet_.robots[owner].is_movable();
        if (!is_held && !numbers_.contains(next) && fleet_.floor.is_open_both_ways(here, next))
          add(next, member);
      }
    }
  }

  std::span<const Place> places() const { return places_; }

  bool plan(const Planner& planner, std::uint64_t iterations) {
    link_places();
    choose_goals();
    if (goals_ == starts_) return false;
    std::vector<FleetProblem::Robot> robots;
    const auto pose_at = [&](Place place) {
      return Pose{positions_[place].x, positions_[place].y, std::nan("")};
    };
    for (std::size_t k = 0; k < members_.size(); ++k) {
      const Index index = fleet_.robots[members_[k]].index;
      robots.push_back(
          {&fleet_.world->geometry().shape(index), pose_at(starts_[k]), pose_at(goals_[k])});
      robots.back().start.theta = fleet_.world->bodies().theta[index];
    }
    const RoadmapProblem problem{positions_, neighbors_, starts_, goals_,
                                 /*allows_rotations=*/false};
    const std::vector<std::vector<TimedPose>> timed =
        planner.plan_fleet({.robots = robots,
                            .seed = derive_key(fleet_.world->clock().random_key, members_[0]),
                            .iterations = iterations,
                            .roadmap = &problem});
    if (timed[0].empty()) return false;
    std::vector<std::vector<Place>> paths;
    for (std::size_t k = 0; k < timed.size(); ++k)
      paths.push_back(problem.places_along(timed[k], k, 0));
    append_moves(paths);
    return true;
  }

 private:
  void add(Place place, Member seed) {
    const auto number = static_cast<Place>(places_.size());
    numbers_.emplace(place, number);
    places_.push_back(place);
    seeds_.push_back(seed);
    if (const Member owner = fleet_.schedule.owner(place); owner != no_member) {
      members_.push_back(owner);
      starts_.push_back(number);
    }
  }

  void link_places() {
    for (Place number = 0; number < places_.size(); ++number) {
      const Place place = places_[number];
      positions_.push_back(fleet_.map().position(place));
      neighbors_.push_back({number, number, number, number});
      for (const Place next : fleet_.map().neighbors_of(place)) {
        if (next != place && numbers_.contains(next) && fleet_.floor.is_open_both_ways(place, next))
          roadmap::link(neighbors_.back(), number, numbers_.at(next));
      }
    }
  }

  /// Its target, or else the last place of its route that it can get to in the window.
  Place wish_of(std::size_t k) const {
    const Robot& robot = fleet_.robots[members_[k]];
    const auto is_in_reach = [&](Place place) {
      const auto found = numbers_.find(place);
      return found != numbers_.end() && seeds_[found->second] == seeds_[starts_[k]];
    };
    const bool queues = !robot.route.empty() && !fleet_.is_under_way(members_[k]);
    if (queues || robot.hold != Traffic::Hold::none) return starts_[k];
    if (is_in_reach(robot.target)) return numbers_.at(robot.target);
    Place wish = starts_[k];
    for (std::size_t step = 0; step < robot.route.size() && is_in_reach(robot.ahead(step)); ++step)
      wish = numbers_.at(robot.ahead(step));
    return wish;
  }

  /// The first robot chooses first, then those that can get to their targets, and then the rest.
  void choose_goals() {
    goals_.assign(members_.size(), no_place);
    std::vector<bool> is_taken(places_.size());
    const auto give = [&](std::size_t k, Place goal) {
      goals_[k] = goal;
      is_taken[goal] = true;
    };
    for (std::size_t k = 0; k < members_.size(); ++k) {
      const Place wish = wish_of(k);
      if (!is_taken[wish] && (k == 0 || places_[wish] == fleet_.robots[members_[k]].target))
        give(k, wish);
    }
    std::vector<std::size_t> seen_by(places_.size(), members_.size());
    for (std::size_t k = 0; k < members_.size(); ++k) {
      if (goals_[k] != no_place) continue;
      std::vector<Place> queue{wish_of(k)};
      std::size_t done = 0;
      for (; is_taken[queue[done]]; ++done) {
        for (const Place next : neighbors_[queue[done]]) {
          if (seen_by[next] != k) queue.push_back(next);
          seen_by[next] = k;
        }
      }
      give(k, queue[done]);
    }
  }

  /// In each step, a robot's move is added after that of the one whose place it takes.
  void append_moves(std::span<const std::vector<Place>> paths) {
    std::vector<std::size_t> movers;
    for (std::size_t step = 1;; ++step) {
      for (std::size_t k = 0; k < paths.size(); ++k) {
        if (step < paths[k].size()) movers.push_back(k);
      }
      if (movers.empty()) return;
      const auto has_moved = [&](std::size_t k) {
        const Place to = places_[paths[k][step]];
        if (fleet_.schedule.owner(to) == no_member) fleet_.append(members_[k], to);
        return fleet_.schedule.owner(to) == members_[k];
      };
      while (!movers.empty()) {
        // Robots can't drive a rotation or a swap. They find their own ways from there.
        if (std::erase_if(movers, has_moved) == 0) return;
      }
    }
  }

  Fleet& fleet_;
  std::unordered_map<Place, Place> numbers_;  // of the floor's places
  std::vector<Place> places_;                 // on the floor
  std::vector<Member> seeds_;                 // the robot from which each was reached
  std::vector<Vec2> positions_;
  std::vector<Neighbors> neighbors_;
  std::vector<Member> members_;
  std::vector<Place> starts_, goals_;
};

}  // namespace

bool plan_around(Fleet& fleet, Member member, std::size_t size, const Planner& planner,
                 std::uint64_t iterations, FunctionRef<void(Place)> on_failure) {
  Window window(fleet);
  window.grow_from(member, size);
  if (window.plan(planner, iterations)) return true;
  std::ranges::for_each(window.places(), on_failure);
  return false;
}

bool plan_for_all(Fleet& fleet, const Planner& planner, std::uint64_t iterations) {
  for (Member member = 0; member < fleet.size(); ++member) {
    if (fleet.robots[member].is_movable()) fleet.cut(member, fleet.schedule.of(member).granted);
  }
  Window window(fleet);
  for (Member member = 0; member < fleet.size(); ++member) {
    if (fleet.robots[member].is_movable()) window.grow_from(member, fleet.map().size());
  }
  return window.plan(planner, iterations);
}

}  // namespace traffic
