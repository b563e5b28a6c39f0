#include "safety.hpp"

namespace planning {
namespace {

constexpr double usual_gap = 0.01;   // m that it stays clear by
constexpr double least_gap = 0.002;  // m; one that is nearer than usual may creep up to this

/// What it keeps to an obstacle that is now `gap` away.
double gap_to_keep(double gap) {
  constexpr double kept_share = 0.8;  // of a gap that is narrower than usual
  constexpr double rounding = 1e-9;   // m, so that standing still keeps the gap
  const double floor = std::min(gap - rounding, least_gap);
  return std::min(usual_gap, std::max(kept_share * gap, floor));
}

/// A robot may stop in either way.
enum class Course : std::uint8_t { along_its_curve, straight_on };

/// The command after this one on the way to a stop.
Command slowed(const Task& task, const Command& command, Course course) {
  const Base& base = task.base;
  double share = 1;  // that it can take off in a step
  for (std::size_t k = 0; k < base.axes; ++k) {
    if (base.layout.axis(k) != Axis::steer && command[k] != 0)
      share = std::min(share, base.acce[k] * task.dt() / std::abs(command[k]));
  }
  Command next = command;
  for (std::size_t k = 0; k < base.axes; ++k) {
    const Axis axis = base.layout.axis(k);
    const bool turns = axis == Axis::turn_rate || axis == Axis::steer;
    if (turns && (course == Course::straight_on || task.mobility().steers_by_rate)) {
      next[k] = 0;
    } else if (turns && task.mobility().lag > 0) {
      constexpr double negligible = 0.01;  // rad/s
      // Its turning dies away as its speed does.
      next[k] *= std::abs(next[k]) < negligible ? 0 : std::exp(-task.dt() / task.mobility().lag);
    } else if (axis != Axis::steer) {
      next[k] *= 1 - share;
    }
  }
  return base.clipped(next, command, task.dt());
}

/// The poses from now until it stands.
std::span<const Pose> way_to_a_stop(const Task& task, const Command& first, Course course) {
  constexpr std::size_t most_steps = 400;
  constexpr double lags_to_coast = 5;  // after which less than 1% of its speed is left
  const std::span<Command> commands = task.agents.world.scratch<Command>(most_steps);
  commands[0] = task.base.clipped(first, task.base.last, task.dt());
  std::size_t count = 1;
  for (; count < most_steps; ++count) {
    commands[count] = slowed(task, commands[count - 1], course);
    if (commands[count] == commands[count - 1]) break;
  }
  const double coasting = std::ceil(lags_to_coast * task.mobility().lag / task.dt());
  const std::size_t steps = std::min(count + static_cast<std::size_t>(coasting), most_steps);
  const auto command_in = [&](std::size_t, std::size_t step) {
    return commands[std::min(step, count - 1)];
  };
  const Rollouts future = task.base.roll_out(1, steps, task.dt(), command_in);
  const std::span<Pose> way = task.agents.world.scratch<Pose>(steps + 1);
  way[0] = task.pose;
  for (std::size_t step = 0; step < steps; ++step) way[step + 1] = pose_in(future, step, 0);
  return way;
}

/// Walks along the way in strides that the gap allows. `gap` is the one that it starts with.
bool stays_clear(const Task& task, std::span<const Pose> way, const Obstacle& obstacle, double gap,
                 double kept) {
  const double shortest_stride = std::clamp(kept, least_gap, usual_gap);  // m
  const auto is_clear_at = [&](std::size_t step, double share) {
    const Pose pose = between(way[step], way[step + 1], share);
    gap = task.footprint.gap(pose.position(), direction(pose.theta), obstacle);
    return gap >= kept;
  };
  double next_look = std::max(gap - kept, shortest_stride);  // m from the start of a step
  for (std::size_t step = 0; step + 1 < way.size(); ++step) {
    const double travel = task.footprint.travel(way[step], way[step + 1]);
    for (; next_look < travel; next_look += std::max(gap - kept, shortest_stride)) {
      if (!is_clear_at(step, next_look / travel)) return false;
    }
    next_look -= travel;
  }
  return is_clear_at(way.size() - 2, 1);
}

bool is_clear(const Task& task, std::span<const Pose> way) {
  double travel = 0;
  for (std::size_t k = 1; k < way.size(); ++k) travel += task.footprint.travel(way[k - 1], way[k]);
  if (travel == 0) return true;
  const Vec2 heading = direction(task.pose.theta);
  const auto is_clear_of = [&](const Obstacle& obstacle, bool is_forecast) {
    const double gap = task.footprint.gap(task.pose.position(), heading, obstacle);
    double kept = std::max(gap_to_keep(gap), obstacle.can_move ? gap / 2 : -infinity);
    // Two that cross may make for the same place, so it stops no further from where it is than from
    // where the other is.
    constexpr double most_share = 0.9;  // of the gap, so that it can still pass
    if (obstacle.velocity != Vec2{}) kept = std::max(kept, std::min(travel, most_share * gap));
    return gap - travel >= kept || (is_forecast && gap <= 0) ||
           stays_clear(task, way, obstacle, gap, kept);
  };
  // It takes what moves to brake as hard as it can itself.
  const auto time_to_stop = [&](double speed) {
    return task.dt() + task.mobility().lag + speed / (2 * task.mobility().deceleration);
  };
  const double soon = time_to_stop(2 * task.mobility().speed);  // s
  return std::ranges::all_of(
      task.obstacles_within(2 * travel + usual_gap, soon), [&](const Obstacle& obstacle) {
        return is_clear_of(obstacle, false) &&
               (obstacle.velocity == Vec2{} ||
                is_clear_of(predicted(obstacle, time_to_stop(length(obstacle.velocity))), true));
      });
}

/// The first command of a stop.
Command stop(const Task& task) {
  const Command straight = slowed(task, task.base.last, Course::straight_on);
  const Command curved = slowed(task, task.base.last, Course::along_its_curve);
  if (straight == curved) return straight;
  // The usual one for its kind, unless only the other is clear.
  const bool lags = task.mobility().lag > 0;
  const auto is_good = [&](const Command& first, Course course) {
    return is_clear(task, way_to_a_stop(task, first, course));
  };
  if (lags) return is_good(straight, Course::straight_on) ? straight : curved;
  const bool prefers_straight =
      !is_good(curved, Course::along_its_curve) && is_good(straight, Course::straight_on);
  return prefers_straight ? straight : curved;
}

/// The least gap in m along one future of some rollouts, with a little for the gap at its end.
double clearance_of(const Task& task, const Rollouts& futures, std::size_t future,
                    std::span<const Obstacle> obstacles) {
  constexpr double widest = 0.5, share_of_last = 0.2;
  double least = widest, last = widest;
  for (std::size_t step = 0; step < futures.x.count; ++step) {
    const Pose pose = pose_in(futures, step, future);
    const double time = futures.dt * static_cast<double>(step + 1);
    last = widest;
    for (const Obstacle& obstacle : obstacles)
      last = task.footprint.least_gap(pose, std::array{predicted(obstacle, time)}, last);
    least = std::min(least, last);
  }
  return least + (least > 0 ? share_of_last * last : 0);
}

}  // namespace

bool can_stop_after(const Task& task, const Command& command) {
  return is_clear(task, way_to_a_stop(task, command, Course::along_its_curve)) ||
         is_clear(task, way_to_a_stop(task, command, Course::straight_on));
}

Command stop_or_evade(const Task& task) {
  const Base& base = task.base;
  const Command braking = stop(task);
  constexpr std::size_t steps = 14;
  const double time = std::max(2.0, 3 * task.mobility().lag);  // s
  const std::span<const Obstacle> near = task.obstacles_within(task.mobility().speed * time, time);
  if (near.empty()) return braking;
  const auto still = [&](std::size_t, std::size_t) { return Command{}; };
  const double if_it_stops =
      clearance_of(task, base.roll_out(1, steps, time / steps, still), 0, near);
  if (if_it_stops > 0) return braking;

  // Each component is at rest, or at a tenth, a third or all of either limit.
  constexpr std::size_t levels = 7;
  std::size_t count = 1;
  for (std::size_t k = 0; k < base.axes; ++k) count *= levels;
  const auto command_of = [&](std::size_t future, std::size_t) {
    Command command{};
    for (std::size_t k = 0; k < base.axes; ++k, future /= levels)
      command[k] = std::array{
          0.0,           base.least[k] / 10, base.most[k] / 10, base.least[k] / 3, base.most[k] / 3,
          base.least[k], base.most[k]}[future % levels];
    return within_speed(task, command);
  };
  const Rollouts futures = base.roll_out(count, steps, time / steps, command_of);
  std::vector<std::pair<double, std::size_t>> ranks;
  for (std::size_t future = 1; future < count; ++future)
    ranks.emplace_back(-clearance_of(task, futures, future, near), future);
  std::ranges::sort(ranks);
  // Getting out of another's way is no excuse for running into something. In a current there may be
  // no way to stop at all.
  const bool is_adrift =
      std::ranges::none_of(near, &Obstacle::can_move) && !can_stop_after(task, braking);
  for (const auto& [shortage, future] : ranks) {
    if (-shortage <= if_it_stops) break;
    const Command command = command_of(future, 0);
    if (is_adrift || can_stop_after(task, command)) return command;
  }
  return braking;
}

}  // namespace planning
