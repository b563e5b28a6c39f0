#include "run/metrics_collector.hpp"

#include <algorithm>
#include <paddock/status.hpp>

namespace paddock::tools {

MetricsCollector::Track& MetricsCollector::track(ObjectId id) {
  const std::size_t number = to_number(id);
  if (number >= tracks_.size()) tracks_.resize(number + 1);
  return tracks_[number];
}

void MetricsCollector::observe(const World& world) {
  count_events(world);
  const double furthest = follow_bodies(world);
  const Bodies& bodies = world.bodies();
  if (revision_ != world.revision()) {  // to meet the robots that can't move
    for (auto i = static_cast<Index>(bodies.moving); i < bodies.size; ++i) follow_trip(world, i);
    revision_ = world.revision();
  }
  if (least_clearance_ == 0) return;
  clearance_margin_ -= 2 * furthest;  // two outlines may have moved towards each other
  const bool has_new_walls = geometry_revision_ != world.geometry().revision();
  geometry_revision_ = world.geometry().revision();
  if (clearance_margin_ > 0 && !has_new_walls) return;
  // A wider search costs more now, and spares those of the next steps.
  constexpr double steps_ahead = 10, widest_margin = 2;  // m
  find_clearance(world, std::fmin(2 * steps_ahead * furthest, widest_margin));
}

bool MetricsCollector::follow_trip(const World& world, Index i) {
  const Bodies& bodies = world.bodies();
  if (i == nobody || !bodies.is(i, flag::robot)) return false;
  Track& own = track(bodies.id[i]);
  if (!own.result) own.result = {to_number(bodies.id[i]), std::string(world.object(i).name)};
  if (bodies.is(i, flag::trip_collided) && !own.has_collided())
    own.result->collision_time = world.clock().time;
  if (!own.has_arrived && bodies.is(i, flag::trip_arrived)) {
    own.result->arrival_time = world.clock().time;
    own.has_arrived = true;
    arrivals_ += 1;
    arrival_time_sum_ += world.clock().time;
  }
  const std::uint64_t step = world.clock().step;
  if (bodies.is(i, flag::finished | flag::crashed)) {
    if (!own.last_step) own.last_step = step;
  } else if (own.last_step) {
    own.last_step.reset();
    clearance_margin_ = 0;  // its gaps weren't measured between its trips
  }
  return own.last_step.value_or(step) == step;
}

void MetricsCollector::count_events(const World& world) {
  for (const Event& event : world.events()) {
    if (event.kind == "collision") {
      bool counts = false;
      for (const ObjectId id : {event.object, event.other}) {
        if (!follow_trip(world, world.index_of(id))) continue;
        counts = true;
        if (std::optional<RobotResult>& result = track(id).result) result->collisions += 1;
      }
      if (counts) collisions_ += 1;
    } else if (event.kind == "arrival") {
      const Index i = world.index_of(event.object);
      if (follow_trip(world, i) && i >= world.bodies().moving)  // a robot that can't move
        track(event.object).trip.close();
    } else if (event.kind == "teleport") {
      track(event.object).was_teleported = true;
    }
  }
}

double MetricsCollector::follow_bodies(const World& world) {
  const Bodies& bodies = world.bodies();
  double furthest = 0;
  for (Index i = 0; i < bodies.moving; ++i) {
    const bool is_on_trip = follow_trip(world, i);
    Track& own = track(bodies.id[i]);
    const Shape& shape = world.geometry().shape(i);
    const double distance = length(bodies.position(i) - own.position);
    const Vec2 turn = bodies.heading(i) - own.heading;
    const double lever = std::abs(shape.center.x) + std::abs(shape.center.y) + shape.radius;
    const double swing = lever * (std::abs(turn.x) + std::abs(turn.y));  // at most, of any point
    const bool has_new_shape = own.shape != &shape;
    furthest = std::max(furthest, has_new_shape ? infinity : distance + swing);
    if (is_on_trip && own.result) {
      const double moved = own.shape != nullptr && !own.was_teleported ? distance : 0;
      path_length_sum_ += moved;
      own.result->path_length += moved;
      if (!own.trip.is_closed()) own.path_to_goal += moved;
      own.trip.follow(world, i, moved, own.was_teleported);
    }
    if (own.has_arrived && !own.trip.is_closed()) own.trip.close();
    own.position = bodies.position(i);
    own.heading = bodies.heading(i);
    own.shape = &shape;
    own.was_teleported = false;
  }
  return furthest;
}

void MetricsCollector::find_clearance(const World& world, double margin) {
  const Bodies& bodies = world.bodies();
  const ChannelData* const passing = world.channel(passing_channel);
  const auto passed =
      static_cast<Flags>(passing != nullptr ? *static_cast<const std::int32_t*>(passing->data) : 0);
  const auto skip = static_cast<Flags>(flag::unobstructed | (passed & flag::robot));
  double nearest = least_clearance_ + margin;
  for (Index i = 0; i < bodies.size && nearest > 0; ++i) {
    if (!follow_trip(world, i) || bodies.is(i, flag::unobstructed)) continue;
    const Geometry& geometry = world.geometry();
    nearest = std::min(
        nearest,
        geometry.clearance(geometry.shape(i), bodies.pose(i), nearest, {i, skip}).distance);
  }
  least_clearance_ = std::min(least_clearance_, nearest);
  clearance_margin_ = nearest - least_clearance_;
}

double MetricsCollector::sum_of_efficiencies(Simulation& world) const {
  try {
    const Planner& planner = world.planner("default");
    double sum = 0;
    for (const Track& own : tracks_)
      sum += own.is_success() ? own.trip.efficiency(world, planner) : 0;
    return sum;
  } catch (const Error&) {
    return std::nan("");  // the map is too large for the planner
  }
}

std::vector<Metric> MetricsCollector::read(Simulation& world) const {
  const RobotCounts counts = world.robot_counts();
  const auto robots = static_cast<double>(counts.robots);
  double verdict = std::nan("");  // it stays so in a world without checks
  world.checks([&](const Check& check) {
    if (check.result != Check::Result::passed) verdict = 0;
    else if (std::isnan(verdict)) verdict = 1;
  });
  double successes = 0, success_time = 0, success_path = 0, turning = 0, distance = 0;
  for (const Track& own : tracks_) {
    turning += own.trip.turning;
    distance += own.trip.distance;
    if (!own.result || !own.is_success()) continue;
    successes += 1;
    success_time += own.result->arrival_time;
    success_path += own.path_to_goal;
  }
  const auto collided = static_cast<double>(counts.collided);
  const std::array<double, definitions.size()> values{
      successes / robots,
      collided / robots,
      (robots - successes - collided) / robots,
      success_time / successes,
      success_path / successes,
      static_cast<double>(counts.arrived) / robots,
      collisions_,
      arrival_time_sum_ / arrivals_,
      path_length_sum_ / robots,
      least_clearance_ < infinity ? least_clearance_ : std::nan(""),
      verdict,
      (successes > 0 ? sum_of_efficiencies(world) : 0) / robots,
      turning / distance};
  std::vector<Metric> metrics;
  for (std::size_t k = 0; k < definitions.size(); ++k)
    metrics.push_back({std::string(definitions[k].name), values[k]});
  return metrics;
}

std::vector<RobotResult> MetricsCollector::read_robots(const World& world) const {
  const Statuses& statuses = *world.service<Statuses>();
  std::vector<RobotResult> robots;
  for (const Track& own : tracks_) {
    if (!own.result) continue;
    RobotResult& robot = robots.emplace_back(*own.result);
    robot.outcome = own.is_success() ? "success" : "timeout";
    if (own.has_collided()) robot.outcome = "collision";
    const Index i = world.index_of(static_cast<ObjectId>(robot.id));
    robot.status = i != nobody ? statuses.of(i).text : "removed";
  }
  return robots;
}

std::vector<Metric> MetricsCollector::read_all(Simulation& world) const {
  std::vector<Metric> metrics = read(world);
  world.metrics([&](std::string_view name, double value) {
    std::string unique(name);
    for (int count = 2; std::ranges::find(metrics, unique, &Metric::name) != metrics.end(); ++count)
      unique = std::string(name) + '_' + std::to_string(count);
    metrics.push_back({unique, value});
  });
  return metrics;
}

}  // namespace paddock::tools
