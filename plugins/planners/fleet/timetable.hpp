// Who is at each place, and when.
#pragma once

#include "problem.hpp"

namespace mapf {

class Timetable {
 public:
  struct Stay {
    Step first, last;
    Robot robot;  // `no_robot` while the place is closed
    Place next;   // where the robot goes after it
  };

  explicit Timetable(const Problem& problem) : stays_(problem.neighbors.size()) {
    for (Place place = 0; place < problem.closed.size(); ++place) {
      for (const Interval when : problem.closed[place])
        stays_[place].push_back({when.first, when.last, no_robot, no_place});
    }
  }

  void add(Robot robot, const Path& path) {
    for_each_stay(robot, path, [&](Place place, Stay stay) {
      const auto position = static_cast<std::ptrdiff_t>(first_not_over(place, stay.first));
      stays_[place].insert(stays_[place].begin() + position, stay);
    });
  }
  void remove(const Path& path) {
    for_each_stay(no_robot, path, [&](Place place, Stay stay) {
      const auto position = static_cast<std::ptrdiff_t>(first_not_over(place, stay.first));
      stays_[place].erase(stays_[place].begin() + position);
    });
  }

  /// In the order of their times.
  std::span<const Stay> stays_at(Place place) const { return stays_[place]; }

  /// The number of the first stay that lasts until this step or later.
  std::size_t first_not_over(Place place, Step step) const {
    const std::vector<Stay>& stays = stays_[place];
    if (stays.empty()) return 0;
    // A binary search with no branch that depends on the data.
    std::size_t low = 0;
    for (std::size_t count = stays.size(); count > 1; count -= count / 2)
      low = stays[low + count / 2].last < step ? low + count / 2 : low;
    return low + (stays[low].last < step ? 1 : 0);
  }

  /// Null if the place is free then.
  const Stay* stay_at(Place place, Step step) const {
    const std::size_t k = first_not_over(place, step);
    return k < stays_[place].size() && stays_[place][k].first <= step ? &stays_[place][k] : nullptr;
  }

 private:
  template <class Visitor>
  static void for_each_stay(Robot robot, const Path& path, const Visitor& visit) {
    Step first = 0;
    for (Step step = 0; step < cost_of(path); ++step) {
      const Place place = place_at(path, step), next = place_at(path, step + 1);
      if (next == place) continue;
      visit(place, {first, step, robot, next});
      first = step + 1;
    }
    visit(path.back(), {first, forever, robot, no_place});
  }

  std::vector<std::vector<Stay>> stays_;
};

}  // namespace mapf
