#include "mobility.hpp"

#include <algorithm>

namespace planning {
namespace {

using Turning = Mobility::Turning;

constexpr double stand_in_limit = 10;  // for a component of a command that has none
constexpr double probe_dt = 0.05;      // s
constexpr std::size_t probe_steps = 100;
constexpr double negligible = 1e-6;  // m/s or rad/s

/// Rounding in the rollouts depends on the robot's pose, and must not show.
double rounded(double value) { return std::round(value / negligible) * negligible; }

double turn_in(const Rollouts& futures, std::size_t step, std::size_t future) {
  return wrap_angle(futures.theta[step][future] - futures.theta[step - 1][future]);
}

Vec2 shift_in(const Rollouts& futures, std::size_t step, std::size_t future) {
  return pose_in(futures, step, future).position() - pose_in(futures, step - 1, future).position();
}

void measure_car(const Base& base, double reach, Mobility& mobility) {
  constexpr double slow = 0.1;        // m/s, at which no step turns far
  constexpr double usual_lock = 0.6;  // rad; it steers that far if only the rate has a limit
  const double speed = std::min(slow, base.most[0]);
  const double lock = std::min(base.most[1], -base.least[1]);
  const auto full_lock = [&](std::size_t, std::size_t) { return Command{speed, lock}; };
  const double dt = std::min(probe_dt, probe_dt / lock);
  const Rollouts futures = base.roll_out(1, probe_steps, dt, full_lock, true);
  const auto curvature_in = [&](std::size_t step) {
    return std::abs(turn_in(futures, step, 0)) / length(shift_in(futures, step, 0));
  };
  mobility.speed = base.most[0];
  mobility.reverse_speed = std::max(-base.least[0], 0.0);
  mobility.turn_rate = infinity;
  // A steady steering rate doubles the curvature in twice the time, and a steady angle keeps it.
  constexpr std::size_t early_step = 3;
  constexpr double least_growth = 1.5;
  mobility.steers_by_rate = curvature_in(2 * early_step) > least_growth * curvature_in(early_step);
  mobility.turning_time = lock / base.acce[1];
  std::size_t step = probe_steps - 1;
  if (mobility.steers_by_rate) {
    step = static_cast<std::size_t>(std::min(usual_lock / lock / dt, probe_steps - 1.0));
    mobility.turning_time += static_cast<double>(step) * dt;
  }
  mobility.turning = curvature_in(step) > negligible ? Turning::on_arcs : Turning::never;
  mobility.turning_radius = std::max(rounded(1 / curvature_in(step)), reach / 2);
}

void measure_other(const Base& base, Mobility& mobility) {
  const std::size_t count = base.extreme_commands();
  const auto extreme = [&](std::size_t future, std::size_t) {
    return base.extreme_command(future);
  };
  const Rollouts futures = base.roll_out(count, probe_steps, probe_dt, extreme, true);
  // Future 0 has no command, so what moves it is a current.
  const auto own_velocity = [&](std::size_t step, std::size_t future) {
    return 1 / probe_dt * (shift_in(futures, step, future) - shift_in(futures, step, 0));
  };

  constexpr std::size_t last = probe_steps - 1;
  mobility.speed = mobility.reverse_speed = mobility.turn_rate = 0;
  mobility.turning_radius = infinity;
  double slowest = infinity;
  bool has_turned = false;
  for (std::size_t future = 1; future < count; ++future) {
    const double heading = futures.theta[last][future];
    const Vec2 velocity = unrotate(own_velocity(last, future), direction(heading));
    const double speed = rounded(length(velocity));
    const double turn_rate = rounded(std::abs(turn_in(futures, last, future)) / probe_dt);
    has_turned = has_turned || std::abs(wrap_angle(heading - futures.theta[last][0])) > negligible;
    if (turn_rate > 0) {
      mobility.turning_radius = std::min(mobility.turning_radius, rounded(speed / turn_rate));
      mobility.turn_rate = std::max(mobility.turn_rate, turn_rate);
    } else if (std::abs(velocity.y) > negligible) {
      mobility.slides = true;
    } else if (velocity.x < 0) {
      mobility.reverse_speed = std::max(mobility.reverse_speed, speed);
    } else if (speed > 0) {
      slowest = std::min(slowest, speed);
      mobility.speed = std::max(mobility.speed, speed);
      // A first-order lag loses as much distance as its time constant takes at full speed.
      double lost = 0;  // m
      for (std::size_t step = 1; step < last; ++step)
        lost += probe_dt * (length(velocity) - length(own_velocity(step, future)));
      mobility.lag = std::max(mobility.lag, rounded(lost / speed));
    }
  }

  if (mobility.turn_rate > 0) {
    mobility.turning = mobility.turning_radius == 0 ? Turning::on_the_spot : Turning::on_arcs;
  } else if (has_turned) {
    mobility = {.turning = Turning::with_its_way,
                .slides = true,
                .speed = slowest,  // it is as fast as that in every direction
                .reverse_speed = 0,
                .turn_rate = infinity,
                .lag = mobility.lag};
  } else {
    mobility.turning = Turning::never;
  }
}

/// How far it gets in a step that takes next to no time, in m.
double measure_stride(const Base& base) {
  constexpr double instant = 1e-9;  // s
  const auto command_of = [&](std::size_t future, std::size_t step) {
    return step == 0 ? Command{} : base.extreme_command(future);
  };
  const Rollouts futures = base.roll_out(base.extreme_commands(), 2, instant, command_of, true);
  double stride = 0;
  for (std::size_t future = 0; future < futures.x.length; ++future)
    stride = std::max(stride, rounded(length(shift_in(futures, 1, future))));
  return stride;
}

/// How soon its limits let it stop and turn.
void measure_response(const Base& base, Mobility& mobility) {
  double stopping_time = 0;  // s
  for (std::size_t k = 0; k < base.axes; ++k) {
    const Axis axis = base.layout.axis(k);
    const double range = std::max(base.most[k], -base.least[k]);
    if (axis == Axis::turn_rate) {
      constexpr double braking_turn = 0.6;  // rad within which it is to stop turning
      mobility.turn_rate = std::min(mobility.turn_rate, std::sqrt(2 * braking_turn * base.acce[k]));
      mobility.turning_time = mobility.turn_rate / base.acce[k];
    } else if (axis == Axis::other) {
      stopping_time = std::max(stopping_time, range / base.acce[k]);
      mobility.turning_time = stopping_time / 2;
    } else if (axis != Axis::steer) {
      mobility.deceleration = std::min(mobility.deceleration, base.acce[k]);
    }
  }
  if (stopping_time > 0) mobility.deceleration = mobility.speed / stopping_time;
}

}  // namespace

Base::Base(const Agents& agents, std::size_t i, const KinematicsModel& kinematics)
    : model(kinematics),
      layout(*agents.world.object(agents.first_index + static_cast<Index>(i)).layout),
      object(agents.first_index + static_cast<Index>(i)),
      size(layout.command_size()),
      axes(std::min(size, most_axes)),
      least(),
      most(),
      acce(),
      last() {
  while (layout.axis(0) != Axis::other && layout.axis(axes - 1) == Axis::other) --axes;
  for (std::size_t k = 0; k < axes; ++k) {
    least[k] = std::isinf(agents.vel_min[k][i]) ? -stand_in_limit : agents.vel_min[k][i];
    most[k] = std::isinf(agents.vel_max[k][i]) ? stand_in_limit : agents.vel_max[k][i];
    acce[k] = agents.acce[k][i];
    last[k] = agents.last_command[k][i];
  }
}

Base::Prepared Base::prepare(std::size_t count, std::size_t steps, double dt,
                             bool with_headings) const {
  thread_local std::vector<double> memory;
  constexpr std::size_t pose_tables = 5;
  memory.resize(std::max(memory.size(), count * steps * (size + pose_tables)));
  double* next = memory.data();
  const auto take = [&](std::size_t rows) {
    const Table<double> table{next, rows, count, count};
    next += rows * count;
    return table;
  };
  const Table<double> commands = take(steps * size);
  if (axes < size) std::fill_n(commands.data, steps * size * count, 0.0);
  const std::size_t heading_rows = with_headings ? steps : 0;
  return {commands,
          {object, dt, commands, take(steps), take(steps), take(steps), take(heading_rows),
           take(heading_rows)}};
}

Command Base::clipped(Command command, const Command& before, double dt) const {
  for (std::size_t k = 0; k < axes; ++k) {
    const double change = acce[k] * dt;
    command[k] = std::min(
        {std::max({command[k], least[k], before[k] - change}), most[k], before[k] + change});
  }
  return command;
}

std::size_t Base::extreme_commands() const {
  std::size_t count = 1;
  for (std::size_t k = 0; k < axes; ++k) count *= 3;
  return count;
}

Command Base::extreme_command(std::size_t number) const {
  Command command{};
  for (std::size_t k = 0; k < axes; ++k, number /= 3)
    command[k] = std::array{0.0, least[k], most[k]}[number % 3];
  return command;
}

Mobility measure_mobility(const Base& base, double reach) {
  if (const double stride = measure_stride(base); stride > 0)
    return {.turning = Turning::with_its_way, .slides = true, .speed = stride, .stride = stride};
  Mobility mobility;
  if (base.layout.axis(1) == Axis::steer) measure_car(base, reach, mobility);
  else measure_other(base, mobility);
  measure_response(base, mobility);
  return mobility;
}

}  // namespace planning
