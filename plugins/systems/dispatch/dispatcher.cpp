#include "dispatcher.hpp"

#include <fmt/core.h>

#include <cstring>
#include <paddock/status.hpp>
#include <set>

#include "../../kinematics/standstill.hpp"
#include "report.hpp"

namespace dispatch {

void Dispatcher::build(Setup& setup) {
  world_ = &setup.world();
  if (rate.has_value() == jobs.has_value())
    throw Error("give either a 'rate' or a file of 'jobs'", jobs ? "jobs" : "");
  if (jobs && pickups.size() + dropoffs.size() > 0)
    setup.warn("stations have no effect with a file of 'jobs'",
               pickups.empty() ? "dropoffs" : "pickups");
  check_stations(pickups, "pickups", *world_);
  check_stations(dropoffs, "dropoffs", *world_);
  for (std::size_t k = 0; k < robots.size() && world_->clock().step == 0; ++k) {
    if (world_->find(robots[k]) == nobody)
      throw Error("no robot has this name", "robots." + std::to_string(k));
  }
  const Job usual{.load_time = load_time, .unload_time = unload_time};
  backlog_.set_source(jobs ? read_jobs(*jobs, usual, setup) : std::vector<Job>(), rate.value_or(0));

  traffic_ = setup.service<Traffic>(Setup::Need::optional);
  battery_modes_ = setup.input<std::uint8_t>(battery::mode_channel, Setup::Need::optional);
  battery_levels_ = setup.input<double>(battery::level_channel, Setup::Need::optional);
  phases_ = setup.state<std::uint8_t>(phase_channel);
  tasks_ = setup.state<double>("job", sizeof(Task) / sizeof(double));
  records_ = setup.state<double>(record_channel, record::size);
  congestion_.build(setup, congestion_cell);
}

void Dispatcher::reset(World&) {
  backlog_.reset();
  totals_ = {};
  revision_ = 0;
}

Dispatcher::Task Dispatcher::task_of(Index i) const {
  Task task;
  std::memcpy(static_cast<void*>(&task), tasks_[i].data(), sizeof task);
  return task;
}

void Dispatcher::begin_phase(Index i, Phase phase, Task task) const {
  task.phase_began = world_->clock().time;
  phases_[i][0] = static_cast<std::uint8_t>(phase);
  std::memcpy(tasks_[i].data(), &task, sizeof task);
}

battery::Mode Dispatcher::battery_mode(Index i) const {
  return battery_modes_[i].empty() ? battery::working
                                   : static_cast<battery::Mode>(battery_modes_[i][0]);
}

bool Dispatcher::is_out_of_action(Index i) const {
  const bool is_flat = !battery_levels_[i].empty() && battery_levels_[i][0] == 0 &&
                       battery_mode(i) != battery::charging;
  return is_flat || world_->bodies().is(i, flag::stopped);
}

void Dispatcher::find_robots() {
  const Bodies& bodies = world_->bodies();
  const std::set<std::string_view> names(robots.begin(), robots.end());
  robots_.clear();
  largest_radius_ = 0;
  for (const Index i : world_->in_id_order()) {
    const bool is_meant =
        names.empty() ? bodies.is(i, flag::robot) : names.contains(world_->object(i).name);
    if (!is_meant || i >= bodies.moving) {
      phases_[i][0] = static_cast<std::uint8_t>(Phase::absent);
      continue;
    }
    robots_.push_back(i);
    largest_radius_ = std::max(largest_radius_, bodies.radius[i]);
    if (phase_of(i) == Phase::absent) begin_phase(i, Phase::idle, {.home = bodies.position(i)});
  }
  revision_ = world_->revision();
}

void Dispatcher::pre_step(World& world) const {
  if (!traffic_ || world.clock().step > 0) return;
  for (const Stations* stations : {&pickups, &dropoffs}) {
    for (const auto& [x, y] : *stations) traffic_->add_station({x, y});
  }
  constexpr std::size_t most_told = 1000;
  for (const Job& job : backlog_.listed().first(std::min(backlog_.listed().size(), most_told))) {
    traffic_->add_station(job.pickup);
    traffic_->add_station(job.dropoff);
  }
}

void Dispatcher::assign_goals(const GoalAssignment& assignment) {
  if (revision_ != world_->revision()) find_robots();
  hand_out_jobs();
  const Bodies& bodies = world_->bodies();
  for (const Index i : robots_) {
    if (battery_mode(i) == battery::on_its_way) continue;  // the battery gives it its goals
    const std::optional<Vec2> destination = destination_of(i);
    if (!destination) {
      if (!std::isnan(bodies.goal_x[i])) assignment.set_goals(i, {});
    } else if (*destination != Vec2{bodies.goal_x[i], bodies.goal_y[i]}) {
      assignment.set_goals(i, std::array{Pose{destination->x, destination->y, std::nan("")}});
    }
  }
}

std::optional<Vec2> Dispatcher::destination_of(Index i) const {
  const Task task = task_of(i);
  if (has_job(i)) return phase_of(i) <= Phase::loading ? task.job.pickup : task.job.dropoff;
  // Standing where it has started is no arrival.
  const bool has_left = world_->bodies().position(i) != task.home;
  return idle == Idle::home && has_left ? std::optional(task.home) : std::nullopt;
}

/// With robots to spare, the oldest job gets the nearest. With jobs to spare, a robot gets the
/// nearest of the oldest few.
void Dispatcher::hand_out_jobs() {
  const auto fill = [&](Job& job, Random& random) {
    job.pickup = draw_place(pickups, random, *world_, traffic_, largest_radius_);
    job.dropoff = draw_place(dropoffs, random, *world_, traffic_, largest_radius_);
    job.load_time = load_time;
    job.unload_time = unload_time;
  };
  backlog_.update(*world_, fill);
  if (backlog_.at_hand().empty()) return;
  free_.clear();
  for (const Index i : robots_) {
    if (phase_of(i) == Phase::idle && battery_mode(i) == battery::working && !is_out_of_action(i))
      free_.push_back(i);
  }

  const Bodies& bodies = world_->bodies();
  while (!free_.empty() && !backlog_.at_hand().empty()) {
    const std::span<const Job> waiting = backlog_.at_hand();
    auto robot = free_.end() - 1;
    auto job = waiting.begin();
    if (free_.size() >= backlog_.waiting() || backlog_.is_oldest_overdue()) {
      // A robot that has been idle for long counts as nearer, so that all get their turn.
      constexpr double drift = 0.05;  // m/s
      robot = std::ranges::min_element(free_, {}, [&](Index i) {
        return length(bodies.position(i) - job->pickup) + drift * task_of(i).phase_began;
      });
    } else {
      job = std::ranges::min_element(waiting, {}, [&](const Job& other) {
        return length(bodies.position(*robot) - other.pickup);
      });
    }
    const Job taken = backlog_.take(static_cast<std::size_t>(job - waiting.begin()));
    begin_phase(*robot, Phase::fetching, {taken, task_of(*robot).home});
    world_->emit({"job_assigned", bodies.id[*robot], nobody, taken.number});
    free_.erase(robot);
    backlog_.update(*world_, fill);
  }
}

void Dispatcher::post_step(World& world) {
  if (revision_ != world.revision()) find_robots();
  // An emit may move the events, so they are taken one at a time.
  for (std::size_t k = 0; k < world.events().size(); ++k) {
    const Event event = world.events()[k];
    const Index i = event.kind == "no_path" ? world.index_of(event.object) : Index{nobody};
    if (i != nobody && has_job(i) && battery_mode(i) != battery::on_its_way) drop_job(i, false);
  }
  for (const Index i : robots_) {
    keep_record(i);
    if (has_job(i)) follow_job(i);
  }
}

void Dispatcher::keep_record(Index i) const {
  const Bodies& bodies = world_->bodies();
  const double dt = world_->clock().dt, speed = length({bodies.vx[i], bodies.vy[i]});
  const std::span<double> own = records_[i];
  own[record::distance] += speed * dt;
  own[record::present_time] += dt;
  if (has_job(i)) own[record::busy_time] += dt;

  const bool is_held_by_battery = battery_mode(i) >= battery::charging;
  if (!travels(i) || is_held_by_battery || !is_at_rest(bodies, i)) return;
  own[record::blocked_time] += dt;
  congestion_.add(bodies.position(i), dt);
}

void Dispatcher::follow_job(Index i) {
  const Bodies& bodies = world_->bodies();
  if (is_out_of_action(i)) return drop_job(i, phase_of(i) == Phase::fetching);
  if (travels(i) && !bodies.is(i, flag::arrived)) return;
  const double now = world_->clock().time;
  const Task task = task_of(i);
  const Job& job = task.job;
  const auto has_come_to = [&](Vec2 place) {
    return bodies.is(i, flag::arrived) && place == Vec2{bodies.goal_x[i], bodies.goal_y[i]};
  };
  const auto has_spent = [&](double seconds) {
    return now - task_of(i).phase_began >= seconds - world_->clock().dt * step_rounding;
  };

  if (phase_of(i) == Phase::fetching && has_come_to(job.pickup)) {
    begin_phase(i, Phase::loading, task);
    ++totals_.picked_up;
    totals_.wait += now - job.ordered_at;
    totals_.longest_wait = std::max(totals_.longest_wait, now - job.ordered_at);
  }
  if (phase_of(i) == Phase::loading && has_spent(job.load_time)) {
    begin_phase(i, Phase::delivering, task);
    world_->emit({"job_loaded", bodies.id[i], nobody, job.number});
  }
  if (phase_of(i) == Phase::delivering && has_come_to(job.dropoff))
    begin_phase(i, Phase::unloading, task);
  if (phase_of(i) == Phase::unloading && has_spent(job.unload_time)) {
    begin_phase(i, Phase::idle, {.home = task.home});
    ++records_[i][record::jobs];
    ++totals_.delivered;
    totals_.last_delivery = now;
    totals_.time += now - job.ordered_at;
    world_->emit({"job_delivered", bodies.id[i], nobody, job.number});
  }
  const bool stands = phase_of(i) == Phase::loading || phase_of(i) == Phase::unloading;
  if (stands && traffic_) traffic_->hold(i, Traffic::Hold::fixed);
}

void Dispatcher::drop_job(Index i, bool can_be_done) {
  const Task task = task_of(i);
  if (can_be_done) backlog_.put_back(task.job);
  else world_->emit({"job_failed", world_->bodies().id[i], nobody, task.job.number});
  begin_phase(i, Phase::idle, {.home = task.home});
}

std::size_t Dispatcher::jobs_under_way() const {
  std::size_t count = 0;
  for (Index i = 0; i < world_->bodies().moving; ++i) count += has_job(i) ? 1 : 0;
  return count;
}

void Dispatcher::judge(Verdict& verdict) const {
  const Clock& clock = verdict.world.clock();
  const bool is_over = (duration && clock.time >= *duration - clock.dt * step_rounding) ||
                       (backlog_.has_run_out() && jobs_under_way() == 0);
  verdict.decision = is_over ? Verdict::Decision::end : Verdict::Decision::go_on;
}

void Dispatcher::report_status(const StatusQuery& query) const {
  const Phase phase = phase_of(query.object);
  const bool stands = has_zero_velocity(query.world.bodies(), query.object);
  if (phase == Phase::loading) query.report({"loading"});
  else if (phase == Phase::unloading) query.report({"unloading"});
  else if (phase == Phase::idle && stands && battery_mode(query.object) == battery::working)
    query.report({"idle", "without a job"});
}

void Dispatcher::measure(Metrics report) const {
  const auto waiting = static_cast<double>(backlog_.waiting());
  report("jobs_delivered", totals_.delivered);
  report("jobs_per_hour",
         totals_.delivered * hour / std::max(world_->clock().time, world_->clock().dt));
  report("jobs_waiting", waiting);
  report("jobs_failed",
         static_cast<double>(backlog_.ordered() - jobs_under_way()) - waiting - totals_.delivered);
  report("job_wait", totals_.wait / totals_.picked_up);
  report("longest_job_wait", totals_.longest_wait);
  report("job_time", totals_.time / totals_.delivered);
  const bool has_finished = backlog_.has_run_out() && jobs_under_way() == 0;
  report("makespan", has_finished ? totals_.last_delivery : std::nan(""));

  std::array<double, record::size> sums{};
  double count = 0, fewest_jobs = std::nan("");
  for (Index i = 0; i < world_->bodies().moving; ++i) {
    if (phase_of(i) == Phase::absent) continue;
    ++count;
    fewest_jobs = std::fmin(fewest_jobs, records_[i][record::jobs]);
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += records_[i][k];
  }
  report("fewest_jobs", fewest_jobs);
  report("distance", sums[record::distance] / count);
  report("utilization", sums[record::busy_time] / sums[record::present_time]);
  report("blocked_share", sums[record::blocked_time] / sums[record::present_time]);
}

void Dispatcher::render(const World& world, Frame& frame) const {
  if (show_congestion) congestion_.draw(frame);
  const Bodies& bodies = world.bodies();
  const auto add_square = [&](Vec2 middle, double half_side, const Style& style) {
    const Vec2 half{half_side, half_side};
    frame.add({Primitive::Form::polygon, style, Box{middle - half, middle + half}.corners()});
  };
  constexpr double station_size = 0.4;  // m, half its side
  for (const auto& [x, y] : pickups)
    add_square({x, y}, station_size, {.line = rgb(0x0072B2), .layer = 0.3F});
  for (const auto& [x, y] : dropoffs)
    add_square({x, y}, station_size, {.line = rgb(0x009E73), .layer = 0.3F});
  if (const Index i = world.index_of(frame.view().selected); i < bodies.moving && has_job(i)) {
    const Job job = task_of(i).job;
    frame.add_fact(
        {"job in hand", fmt::format("{:.0f}, from ({:.1f}, {:.1f}) to ({:.1f}, {:.1f})", job.number,
                                    job.pickup.x, job.pickup.y, job.dropoff.x, job.dropoff.y)});
  }
  constexpr double load_size = 0.55;  // of the robot's radius, half its side
  for (Index i = 0; i < bodies.moving; ++i) {
    if (phase_of(i) >= Phase::delivering)
      add_square(bodies.position(i), load_size * bodies.radius[i],
                 {.fill = rgb(0xE0B877), .line = rgb(0x6B4A1B), .line_width = 0.5F});
  }
}

void Dispatcher::save(ByteSink sink) const {
  ByteWriter out(sink);
  out.put(totals_);
  backlog_.save(out);
}

void Dispatcher::load(std::span<const std::byte> bytes) {
  ByteReader in(bytes);
  totals_ = in.get<Totals>();
  backlog_.load(in);
}

}  // namespace dispatch

PADDOCK_EXPORT(paddock::system<dispatch::Dispatcher>(
                   "dispatch", "Gives robots a stream of pickup and delivery jobs"),
               paddock::system<dispatch::Report>(
                   "dispatch_report",
                   "Writes each robot's jobs, distance and utilization at the end of a run"))
