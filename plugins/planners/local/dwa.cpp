// The dynamic window approach (Fox, Burgard and Thrun): of the steady commands that the robot can
// soon reach, it takes the best one after which it can still stop.
#include <numeric>

#include "sampling_planner.hpp"

namespace planning {
namespace {

class DynamicWindow {
 public:
  int samples = 400;
  double horizon = 1;
  CriticWeights weights;

  static constexpr std::array params{
      param<&DynamicWindow::samples>("samples",
                                     "Number of commands to try, on an evenly spaced grid")
          .between(16, 1e5),
      param<&DynamicWindow::horizon>("horizon", "Time for which each command is simulated ahead")
          .in("s")
          .between(0.1, 20),
      include<&DynamicWindow::weights>()};

  void build(Setup& setup) {
    model_ = &setup.kinematics();
    shown_.build(setup, shown_count);
  }

  void decide(const Agents& agents) const {
    plan_locally(agents, *model_, 1, [&](const Task& task) {
      const Reference reference(task, horizon);
      const Pursuit pursuit(task, reference);
      shown_.clear(task);
      const std::optional<Command> best =
          pursuit.needs_precision() ? std::nullopt : search(task, reference, pursuit);
      return best ? *best : pursuit.command();
    });
  }

  void render(const World& world, Frame& frame) const { shown_.render(world, frame); }

 private:
  static constexpr std::size_t shown_count = 24;

  /// An even grid over the commands that it can reach in `time` seconds.
  std::span<const Command> window(const Task& task, const Reference& reference, double time) const {
    const Base& base = task.base;
    const CommandRange range(task, reference);
    const Command least = base.clipped(range.least, base.last, time);
    const Command most = base.clipped(range.most, base.last, time);
    // An odd number on each side, so that the middle is among them.
    const double root = std::pow(samples, 1 / static_cast<double>(base.axes));
    const std::size_t side = std::max<std::size_t>(static_cast<std::size_t>(root) | 1, 3);
    std::size_t count = 1;
    for (std::size_t k = 0; k < base.axes; ++k) count *= side;
    const std::span<Command> commands = task.agents.world.scratch<Command>(count);
    for (std::size_t n = 0; n < count; ++n) {
      commands[n] = {};
      for (std::size_t k = 0, digits = n; k < base.axes; ++k, digits /= side) {
        const double share = static_cast<double>(digits % side) / static_cast<double>(side - 1);
        commands[n][k] = least[k] + share * (most[k] - least[k]);
      }
    }
    return commands;
  }

  std::optional<Command> search(const Task& task, const Reference& reference,
                                const Pursuit& pursuit) const {
    constexpr double shortest_step = 0.1;  // s
    const double dt = std::max(task.dt(), shortest_step);
    const double time = std::max(horizon, reference.response_time);
    const auto steps = static_cast<std::size_t>(std::ceil(time / dt));
    const Critic critic(task, reference, weights, steps, dt, pursuit.yielding_speed());
    const std::span<const Command> commands = window(task, reference, time / 2);
    const std::size_t count = commands.size();
    const auto [table, rollouts] = task.base.prepare(count, steps, dt, true);
    for (std::size_t k = 0; k < task.base.axes; ++k) {
      for (std::size_t n = 0; n < count; ++n) table[k][n] = commands[n][k];
      for (std::size_t step = 1; step < steps; ++step)
        std::ranges::copy(table[k], table[step * task.base.size + k].begin());
    }
    model_->roll_out(rollouts);
    const std::span<double> costs = task.agents.world.scratch<double>(count);
    critic.score(rollouts, costs);

    constexpr std::ptrdiff_t most_checked = 9;
    const std::span<std::size_t> order = task.agents.world.scratch<std::size_t>(count);
    std::iota(order.begin(), order.end(), 0);
    const auto checked = order.begin() + std::min(most_checked, std::ssize(order));
    std::ranges::partial_sort(order, checked, {},
                              [&](std::size_t n) { return std::pair(costs[n], n); });
    shown_.put(task, 0, rollouts, order[0]);
    for (std::size_t k = 1; k < shown_count; ++k)
      shown_.put(task, k, rollouts, scramble(k) % count);
    if (stalls(task, critic, pose_in(rollouts, steps - 1, order[0]))) return std::nullopt;
    for (const std::size_t n : std::span(order.begin(), checked)) {
      const Command command = within_speed(task, commands[n]);
      if (can_stop_after(task, command)) return command;
    }
    return std::nullopt;
  }

  const KinematicsModel* model_ = nullptr;
  ShownRollouts shown_;
};

}  // namespace
}  // namespace planning

PADDOCK_EXPORT(paddock::behavior<planning::DynamicWindow>(
    "dwa", "The dynamic window approach, a local planner that picks the best of many arcs"))
