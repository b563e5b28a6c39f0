// Model predictive path integral control (Williams and others): it keeps a sequence of commands,
// tries many noisy copies of it, and moves it toward those that cost little.
#include "sampling_planner.hpp"

namespace planning {
namespace {

/// Futures are rolled out this many at a time, so that they stay in the cache until they are
/// scored.
constexpr std::size_t futures_at_once = 128;

/// Noise for the commands of all futures. It holds for several steps, as noise that changed in each
/// would mostly cancel out. Its rows are windows on one table, which spares drawing them.
class Noise {
 public:
  static constexpr std::size_t pieces = 8;  // of a sequence

  Noise(std::span<const double> table, std::size_t futures, Random random) {
    for (std::span<const double>& row : rows_)
      row = table.subspan(random.bits() % (table.size() - futures), futures);
  }

  static std::size_t piece_of(std::size_t step, std::size_t steps) { return step * pieces / steps; }
  /// Every other future has one value throughout, as braking for something takes.
  double at(std::size_t piece, std::size_t axis, std::size_t future) const {
    return rows_[(future % 2 == 0 ? piece : 0) * most_axes + axis][future];
  }

 private:
  std::array<std::span<const double>, pieces * most_axes> rows_;
};

class Mppi {
 public:
  int rollouts = 1000;
  std::optional<int> time_steps;
  std::optional<double> model_dt;
  double deviation = 0.5, temperature = 0.02;
  CriticWeights weights;

  static constexpr std::array params{
      param<&Mppi::rollouts>("rollouts", "Number of trajectories sampled in each step")
          .between(2, 1e5),
      param<&Mppi::time_steps>("time_steps",
                               "Number of time steps in each rollout; by default enough for 2.8 s")
          .between(2, 1000),
      param<&Mppi::model_dt>(
          "model_dt",
          "Length of a rollout's time step; by default the world's step time, but at least 0.05")
          .in("s")
          .between(1e-3, 10),
      param<&Mppi::deviation>(
          "std", "Standard deviation of the sampling noise, as a fraction of the command's limit")
          .above(0),
      param<&Mppi::temperature>(
          "temperature",
          "A rollout's weight falls by a factor of e when its cost rises by this much")
          .above(0),
      include<&Mppi::weights>()};

  void build(Setup& setup) {
    constexpr double shortest_step = 0.05, usual_horizon = 2.8, fewest_steps = 8;  // s
    model_ = &setup.kinematics();
    dt_ = model_dt.value_or(std::max(setup.world().clock().dt, shortest_step));
    const double usual_steps = std::max(std::round(usual_horizon / dt_), fewest_steps);
    steps_ = static_cast<std::size_t>(time_steps.value_or(static_cast<int>(usual_steps)));
    sequences_ = setup.state<double>("mppi_commands", steps_ * most_axes, std::nan(""));
    shown_.build(setup, shown_count);

    constexpr std::size_t spare_noise = 4096;
    Random random(0);
    noise_table_.resize(count() + spare_noise);
    for (double& value : noise_table_) value = random.normal();
    // Some futures stray far, to find another way, and some little, to refine this one. The first
    // is the sequence itself.
    noise_scales_.resize(count());
    for (std::size_t n = 1; n < count(); ++n) noise_scales_[n] = deviation / (1 << n % 3);
  }

  void decide(const Agents& agents) const {
    plan_locally(agents, *model_, 1, [&](const Task& task) {
      const Reference reference(task, dt_ * static_cast<double>(steps_));
      const Pursuit pursuit(task, reference);
      const std::span<double> sequence = sequences_.of(agents)[task.row];
      shown_.clear(task);
      if (!pursuit.needs_precision()) {
        if (std::isnan(sequence[0])) start_from(pursuit.command(), sequence);
        if (const std::optional<Command> command = optimize(task, reference, pursuit, sequence))
          return *command;
      }
      sequence[0] = std::nan("");
      return pursuit.command();
    });
  }

  void render(const World& world, Frame& frame) const { shown_.render(world, frame); }

 private:
  static constexpr std::size_t shown_count = 24;

  std::size_t count() const { return static_cast<std::size_t>(rollouts); }

  static void start_from(const Command& command, std::span<double> sequence) {
    for (std::size_t k = 0; k < sequence.size(); ++k) sequence[k] = command[k % most_axes];
  }

  static Command command_in(std::span<const double> sequence, std::size_t step) {
    Command command{};
    std::ranges::copy(sequence.subspan(step * most_axes, most_axes), command.begin());
    return command;
  }

  /// What one step of optimising works with.
  struct Round {
    const Task& task;
    const Critic& critic;
    CommandRange range;
    Noise noise;
    std::span<double> sequence, costs;

    double scale(std::size_t axis) const { return std::max(range.most[axis], -range.least[axis]); }
  };

  void try_futures(const Round& round, std::size_t first, std::size_t size) const {
    const Base& base = round.task.base;
    const auto [commands, futures] = base.prepare(size, steps_, dt_, true);
    std::array<double, futures_at_once> offsets{};
    for (std::size_t k = 0; k < base.axes; ++k) {
      const double least = round.range.least[k], most = round.range.most[k];
      for (std::size_t step = 0; step < steps_; ++step) {
        const std::size_t piece = Noise::piece_of(step, steps_);
        if (step == 0 || piece != Noise::piece_of(step - 1, steps_)) {
          for (std::size_t n = 0; n < size; ++n)
            offsets[n] =
                round.scale(k) * noise_scales_[first + n] * round.noise.at(piece, k, first + n);
        }
        const double own = round.sequence[step * most_axes + k];
        double* const row = commands[step * base.size + k].data();
        for (std::size_t n = 0; n < size; ++n)
          row[n] = std::min(std::max(own + offsets[n], least), most);
      }
    }
    model_->roll_out(futures);
    round.critic.score(futures, round.costs.subspan(first, size));
    for (std::size_t n = 1; first == 0 && n < std::min(size, shown_count); ++n)
      shown_.put(round.task, n, futures, n);
  }

  /// Moves the sequence to the mean of the futures' commands, weighted by how little they cost.
  void update(const Round& round) const {
    constexpr double negligible = 12;  // temperatures; such a future would count less than 1e-5
    const double least_cost = std::ranges::min(round.costs);
    const std::span<double> sums =
        round.task.agents.world.scratch<double>(Noise::pieces * most_axes);
    std::ranges::fill(sums, 0.0);
    double total = 0;
    for (std::size_t n = 0; n < count(); ++n) {
      const double excess = (round.costs[n] - least_cost) / temperature;
      if (excess > negligible) continue;
      const double weight = std::exp(-excess);
      total += weight;
      for (std::size_t piece = 0; piece < Noise::pieces; ++piece) {
        for (std::size_t k = 0; k < round.task.base.axes; ++k)
          sums[piece * most_axes + k] += weight * noise_scales_[n] * round.noise.at(piece, k, n);
      }
    }
    for (std::size_t step = 0; step < steps_; ++step) {
      for (std::size_t k = 0; k < round.task.base.axes; ++k) {
        double& own = round.sequence[step * most_axes + k];
        own += round.scale(k) * sums[Noise::piece_of(step, steps_) * most_axes + k] / total;
        own = std::min(std::max(own, round.range.least[k]), round.range.most[k]);
      }
    }
  }

  /// Moves the sequence on by one step of the world.
  void shift(std::span<double> sequence, double time) const {
    const double steps = time / dt_, whole = std::floor(steps);
    for (std::size_t step = 0; step < steps_; ++step) {
      const std::size_t before = std::min(step + static_cast<std::size_t>(whole), steps_ - 1);
      const Command from = command_in(sequence, before);
      const Command to = command_in(sequence, std::min(before + 1, steps_ - 1));
      for (std::size_t k = 0; k < most_axes; ++k)
        sequence[step * most_axes + k] = from[k] + (steps - whole) * (to[k] - from[k]);
    }
  }

  std::optional<Command> optimize(const Task& task, const Reference& reference,
                                  const Pursuit& pursuit, std::span<double> sequence) const {
    const World& world = task.agents.world;
    const Critic critic(task, reference, weights, steps_, dt_, pursuit.yielding_speed());
    const Round round{task,
                      critic,
                      {task, reference},
                      {noise_table_, count(), task.agents.random(task.row)},
                      sequence,
                      world.scratch<double>(count())};
    const std::size_t blocks = (count() + futures_at_once - 1) / futures_at_once;
    world.parallel_for(blocks, 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t first = begin * futures_at_once; first < end * futures_at_once;
           first += futures_at_once)
        try_futures(round, first, std::min(futures_at_once, count() - first));
    });
    update(round);

    const auto planned = [&](std::size_t, std::size_t step) { return command_in(sequence, step); };
    const Rollouts chosen = task.base.roll_out(1, steps_, dt_, planned);
    shown_.put(task, 0, chosen, 0);
    const Command command = within_speed(task, command_in(sequence, 0));
    shift(sequence, task.dt());
    if (stalls(task, critic, pose_in(chosen, steps_ - 1, 0)) || !can_stop_after(task, command))
      return std::nullopt;
    return command;
  }

  const KinematicsModel* model_ = nullptr;
  double dt_ = 0;
  std::size_t steps_ = 0;
  std::vector<double> noise_table_, noise_scales_;
  Channel<double> sequences_;  // `most_axes` numbers for each step; NaN at first if there is none
  ShownRollouts shown_;
};

}  // namespace
}  // namespace planning

PADDOCK_EXPORT(paddock::behavior<planning::Mppi>(
    "mppi", "Model predictive path integral control, a local planner that samples trajectories"))
