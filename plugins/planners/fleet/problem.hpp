// What the multi-robot planners solve, in steps of time on a graph, and how long they may take.
#pragma once

#include <chrono>
#include <paddock/roadmap.hpp>

namespace mapf {

using namespace paddock;

using Robot = std::uint32_t;
using Step = std::int32_t;
inline constexpr Robot no_robot = std::numeric_limits<Robot>::max();
inline constexpr Place no_place = std::numeric_limits<Place>::max();
inline constexpr Step forever = std::numeric_limits<Step>::max() / 2;

/// A robot's place in each step, until its last arrival at its goal.
using Path = std::vector<Place>;
/// A path for each robot; or none.
using Plan = std::vector<Path>;

inline Step cost_of(const Path& path) { return static_cast<Step>(path.size()) - 1; }
inline Place place_at(const Path& path, Step step) {
  return path[static_cast<std::size_t>(std::min(step, cost_of(path)))];
}
inline std::int64_t sum_of_costs(const Plan& plan) {
  std::int64_t sum = 0;
  for (const Path& path : plan) sum += cost_of(path);
  return sum;
}
/// Steps from `first` to `last`, both included.
struct Interval {
  Step first = 0, last = 0;
};

struct Problem {
  std::span<const Neighbors> neighbors;
  std::span<const Place> starts, goals;
  bool allows_rotations = true;
  /// These two are empty, unless something that is not planned for moves or a robot starts late.
  std::vector<std::vector<Interval>> closed;  // for each place, in order and apart
  std::vector<Step> releases;                 // for each robot, the step until which it stands
  Step horizon = 0;                           // from this step on, nothing is closed or held

  Robot robot_count() const { return static_cast<Robot>(starts.size()); }
  Step release_of(Robot robot) const { return releases.empty() ? 0 : releases[robot]; }
  bool is_closed(Place place, Step step) const {
    const auto holds = [&](Interval when) { return when.first <= step && step <= when.last; };
    return step < horizon && !closed.empty() && std::ranges::any_of(closed[place], holds);
  }
  /// Whether the robot may be at `to` in this step, having been at `from` in the one before.
  bool allows(Robot robot, Place from, Place to, Step step) const {
    return (from == to || step > release_of(robot)) && !is_closed(to, step);
  }
};

/// The time or the iterations in which a first plan may be improved.
class Budget {
 public:
  Budget(std::uint64_t iterations, double seconds) : iterations_(iterations), seconds_(seconds) {}

  void count_iteration() { ++iterations_used_; }
  bool is_past_deadline() const { return seconds_ > 0 && elapsed() >= seconds_; }

  /// 1 if there is no budget at all.
  double share_spent() const {
    if (iterations_ == 0 && seconds_ <= 0) return 1;
    const double of_iterations =
        iterations_ > 0 ? static_cast<double>(iterations_used_) / static_cast<double>(iterations_)
                        : 0;
    return seconds_ > 0 ? std::max(of_iterations, elapsed() / seconds_) : of_iterations;
  }

 private:
  using Timer = std::chrono::steady_clock;

  double elapsed() const { return std::chrono::duration<double>(Timer::now() - start_).count(); }

  std::uint64_t iterations_, iterations_used_ = 0;
  double seconds_;
  Timer::time_point start_ = Timer::now();
};

/// A whole number from 0 to `count` - 1.
inline std::uint32_t draw_below(Random& random, std::size_t count) {
  return static_cast<std::uint32_t>((random.bits() >> 32) * count >> 32);
}

/// The standard library's shuffle differs between its makers.
template <class T>
void shuffle(std::vector<T>& items, Random& random) {
  for (std::size_t left = items.size(); left > 1; --left)
    std::swap(items[left - 1], items[draw_below(random, left)]);
}

}  // namespace mapf
