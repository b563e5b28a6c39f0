#include "path_index.hpp"

namespace mapf {

void PathIndex::set(Robot robot, const Path& path) {
  if (paths_[robot] == &path) return;
  if (paths_[robot] != nullptr) {
    for (const Place place : *paths_[robot])
      std::erase_if(passes_[place], [&](const Pass& pass) { return pass.robot == robot; });
  }
  paths_[robot] = &path;
  for (Step step = 0; step <= cost_of(path); ++step) {
    const Step last = step == cost_of(path) ? forever : step;
    passes_[place_at(path, step)].push_back({{step, last}, robot});
  }
}

Step PathIndex::makespan() const {
  Step longest = 0;
  for (const Path* path : paths_) longest = std::max(longest, path != nullptr ? cost_of(*path) : 0);
  return longest;
}

int PathIndex::conflicts_of_move(Robot robot, Place from, Place to, Step step) const {
  int count = 0;
  for (const Pass& pass : passes_[to]) {
    if (pass.robot == robot || pass.when.first > step || pass.when.last < step - 1) continue;
    if (pass.when.last >= step || (from != to && place_at(*paths_[pass.robot], step) == from))
      ++count;
  }
  return count;
}

int PathIndex::conflicts_at_rest(Robot robot, Place goal, Step step) const {
  const auto comes_later = [&](const Pass& pass) {
    return pass.robot != robot && pass.when.first > step;
  };
  return static_cast<int>(std::ranges::count_if(passes_[goal], comes_later));
}

int PathIndex::conflicts_of_path(Robot robot, const Path& path) const {
  int count = conflicts_at_rest(robot, path.back(), cost_of(path));
  for (Step step = 1; step <= cost_of(path); ++step)
    count += conflicts_of_move(robot, place_at(path, step - 1), place_at(path, step), step);
  return count;
}

}  // namespace mapf
