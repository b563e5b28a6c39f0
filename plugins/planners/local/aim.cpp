#include "aim.hpp"

namespace planning {
namespace {

/// Along the way to the target, across it, and in heading; all in m.
using Error3 = std::array<double, 3>;
/// How the errors change with each component of the command, over that one's whole range.
using Slopes = std::array<Error3, most_axes>;

double inner(const Error3& a, const Error3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// Solves (J'J + damping) step = -J' error, by Gaussian elimination.
Command damped_step(const Slopes& slopes, const Error3& error, std::size_t axes) {
  constexpr double damping = 1e-6;
  constexpr double least_pivot = 1e-18;  // for a component that has no effect
  std::array<Command, most_axes> matrix{};
  Command step{};
  for (std::size_t row = 0; row < axes; ++row) {
    for (std::size_t k = 0; k < axes; ++k) matrix[row][k] = inner(slopes[row], slopes[k]);
    matrix[row][row] += damping * matrix[row][row] + least_pivot;
    step[row] = -inner(slopes[row], error);
  }
  for (std::size_t pivot = 0; pivot < axes; ++pivot) {
    for (std::size_t row = 0; row < axes; ++row) {
      if (row == pivot) continue;
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (std::size_t k = 0; k < axes; ++k) matrix[row][k] -= factor * matrix[pivot][k];
      step[row] -= factor * step[pivot];
    }
  }
  for (std::size_t k = 0; k < axes; ++k) step[k] /= matrix[k][k];
  return step;
}

/// Gauss and Newton's method within bounds.
class Solver {
 public:
  Solver(const Task& task, const Aim& aim) : base_(task.base), aim_(aim) {
    const Vec2 way = aim.target.position() - task.pose.position();
    if (way != Vec2{}) along_ = 1 / length(way) * way;
    // Beyond what its acceleration can reach in that time, all commands do the same.
    const double time = aim.dt * static_cast<double>(aim.steps);
    least_ = base_.clipped(aim.least, base_.last, time);
    most_ = base_.clipped(aim.most, base_.last, time);
    if (task.mobility().steers_by_rate) {
      steering_ = task.steering_angle();
      least_[1] = std::clamp(-widest_steering, *steering_ + time * base_.least[1],
                             *steering_ + time * base_.most[1]);
      most_[1] = std::clamp(widest_steering, least_[1], *steering_ + time * base_.most[1]);
    }
    unknowns_ = bounded(aim.guess);
  }

  /// What to command in a step, with these unknowns.
  Command command_in(std::size_t step, Command unknowns, double dt) const {
    if (!steering_) return unknowns;
    const double elapsed = dt * static_cast<double>(step), change = unknowns[1] - *steering_;
    const double done = std::clamp(change, elapsed * base_.least[1], elapsed * base_.most[1]);
    unknowns[1] = (change - done) / dt;
    return unknowns;
  }
  const Command& unknowns() const { return unknowns_; }

  /// Gives false once that gains nothing.
  bool improve() {
    Error3 error{};
    Slopes slopes = measure_slopes(error);
    Command step = damped_step(slopes, error, base_.axes);
    for (std::size_t k = 0; k < base_.axes; ++k) {
      const bool is_held = step[k] > 0 ? unknowns_[k] >= most_[k] : unknowns_[k] <= least_[k];
      if (is_held) slopes[k] = {};
    }
    step = damped_step(slopes, error, base_.axes);

    constexpr std::array shares{1.0, 0.5, 0.2, 0.05};
    std::array<Command, shares.size()> tries{};
    for (std::size_t n = 0; n < shares.size(); ++n) {
      for (std::size_t k = 0; k < base_.axes; ++k)
        tries[n][k] = unknowns_[k] + shares[n] * step[k] * (most_[k] - least_[k]);
      tries[n] = bounded(tries[n]);
    }
    const Rollouts futures = roll_out(tries);
    const double before = inner(error, error);
    double least = before;
    for (std::size_t n = 0; n < shares.size(); ++n) {
      const Error3 own = error_of(futures, n);
      if (inner(own, own) >= least) continue;
      least = inner(own, own);
      unknowns_ = tries[n];
    }
    constexpr double near_enough = 1e-5;       // m
    constexpr double worthwhile_share = 0.98;  // of the squared error that may be left
    return least < worthwhile_share * before && least > near_enough * near_enough;
  }

 private:
  Command bounded(Command free) const {
    for (std::size_t k = 0; k < base_.axes; ++k)
      free[k] = std::min(std::max(free[k], least_[k]), most_[k]);
    return free;
  }

  Rollouts roll_out(std::span<const Command> commands) const {
    const auto steady = [&](std::size_t future, std::size_t step) {
      return command_in(step, commands[future], aim_.dt);
    };
    return base_.roll_out(commands.size(), aim_.steps, aim_.dt, steady);
  }

  Error3 error_of(const Rollouts& futures, std::size_t future) const {
    constexpr double cross_weight = 3;  // it would rather fall short than leave its way
    const Pose end = pose_in(futures, aim_.steps - 1, future);
    const Vec2 offset = unrotate(end.position() - aim_.target.position(), along_);
    return {offset.x, cross_weight * offset.y,
            aim_.heading_weight * wrap_angle(end.theta - aim_.target.theta)};
  }

  /// Also gives the error of the present unknowns.
  Slopes measure_slopes(Error3& error) const {
    constexpr double nudge = 1e-4;  // of a component's range, toward its middle
    std::array<Command, most_axes + 1> tries{};
    Command shares{};
    tries.fill(unknowns_);
    for (std::size_t k = 0; k < base_.axes; ++k) {
      shares[k] = 2 * unknowns_[k] > least_[k] + most_[k] ? -nudge : nudge;
      tries[k + 1][k] += shares[k] * (most_[k] - least_[k]);
    }
    const Rollouts futures = roll_out(std::span(tries).first(base_.axes + 1));
    error = error_of(futures, 0);
    Slopes slopes{};
    for (std::size_t k = 0; k < base_.axes; ++k) {
      const Error3 nudged = error_of(futures, k + 1);
      for (std::size_t n = 0; n < error.size(); ++n)
        slopes[k][n] = (nudged[n] - error[n]) / shares[k];
    }
    return slopes;
  }

  const Base& base_;
  const Aim& aim_;
  Vec2 along_{1, 0};
  // The unknowns are the command, but with a steering angle in place of a steering rate.
  Command unknowns_, least_, most_;
  std::optional<double> steering_;  // rad; the present angle, if its rate is commanded
};

}  // namespace

Command command_toward(const Task& task, const Aim& aim) {
  constexpr int most_rounds = 6;
  Solver solver(task, aim);
  for (int round = 0; round < most_rounds; ++round) {
    const bool has_gained = solver.improve();
    if (!has_gained) break;
  }
  return solver.command_in(0, solver.unknowns(), task.dt());
}

}  // namespace planning
