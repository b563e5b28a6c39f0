#include "charging.hpp"

namespace battery {
namespace {

/// Posts a route of these goals, and then of the robot's later ones.
void reroute(World& world, Index i, std::vector<double> goals) {
  const std::span<const Pose> later = world.waypoints(i);
  for (auto next = later.rbegin(); next != later.rend(); ++next)
    goals.insert(goals.end(), {next->x, next->y, next->theta});
  world.post({Request::Kind::set_goals, world.bodies().id[i], goals});
}

/// A loop begins again in the step after an arrival, and that route is the one to come back to.
bool has_just_arrived(const World& world, Index i) {
  return world.bodies().is(i, flag::arrived) &&
         std::ranges::any_of(world.events(), [&](const Event& event) {
           return event.object == world.bodies().id[i] && event.kind == "arrival";
         });
}

}  // namespace

void Charging::build(Setup& setup, std::vector<Charger> chargers) {
  chargers_ = std::move(chargers);
  all_.fill(chargers_);
  for (const Charger& charger : chargers_) widest_ = std::max(widest_, charger.radius);
  mode_ = setup.state<std::uint8_t>("battery_mode");
  place_ = setup.state<std::int32_t>("battery_place", 1, -1);
  trip_ = setup.state<double>("battery_trip", slots);
}

void Charging::join_queue(const World& world, Index i) const {
  mode_[i][0] = low;
  trip_[i][queued_at] = world.clock().time;
}

void Charging::leave_charger(Index i) const {
  mode_[i][0] = working;
  place_[i][0] = -1;
}

void Charging::note_position(const World& world, Index i) const {
  trip_[i][from_x] = world.bodies().x[i];
  trip_[i][from_y] = world.bodies().y[i];
}

double Charging::dock_radius(const World& world, Index i, std::size_t k) const {
  return std::max(chargers_[k].radius, world.bodies().goal_threshold[i]);
}

bool Charging::is_bound_for_charger(const World& world, Index i) const {
  const Bodies& bodies = world.bodies();
  return Vec2{bodies.goal_x[i], bodies.goal_y[i]} == chargers_[charger_of(i)].center;
}

void Charging::slow_for_dock(const Commands& commands, Index i) const {
  const World& world = commands.world;
  const Bodies& bodies = world.bodies();
  if (charger_of(i) >= chargers_.size()) return;
  const Layout& layout = *world.object(i).layout;
  if (layout.command[0] != Axis::forward) return;
  const bool slides = layout.command[1] == Axis::leftward;
  const auto limited = [&](std::size_t k) {
    return std::clamp(commands.command[k][i], bodies.vel_min[k][i], bodies.vel_max[k][i]);
  };
  const Vec2 velocity{limited(0), slides ? limited(1) : 0};
  const double step = length(velocity) * world.clock().dt;
  const double distance = length(chargers_[charger_of(i)].center - bodies.position(i));
  if (step <= distance) return;
  commands.command[0][i] = distance / step * velocity.x;
  if (slides) commands.command[1][i] = distance / step * velocity.y;
}

void Charging::update(World& world, std::span<const Index> users, Channel<double> level) {
  survey(world, users, level);
  for (const Index i : users) {
    if (mode(i) == on_its_way) follow_trip(world, i, level[i][0]);
  }
  if (chargers_.empty() || queue_.empty()) return;
  // With fmax, a NaN from a state file can't upset the sort.
  std::ranges::sort(queue_, {}, [&](Index i) {
    return std::pair(std::fmax(trip_[i][queued_at], 0), world.bodies().id[i]);
  });
  for (const Index i : queue_) claim_charger_beneath(world, i, level[i][0]);
  serve_queue(world, level);
}

void Charging::survey(const World& world, std::span<const Index> users, Channel<double> level) {
  const Bodies& bodies = world.bodies();
  holders_.assign(chargers_.size(), nobody);
  queue_.clear();
  double largest = 0;  // m, of the robots that want a charger
  for (const Index i : users) {
    const bool has_charger = mode(i) == on_its_way || mode(i) == charging;
    const bool is_edited_away = charger_of(i) >= chargers_.size();
    if (has_charger && is_edited_away) leave_charger(i);
    else if (has_charger) holders_[charger_of(i)] = i;
    if (mode(i) == queued && chargers_.empty()) mode_[i][0] = low;
    if (mode(i) == low || mode(i) == queued) queue_.push_back(i);
    if (mode(i) != working) largest = std::max(largest, bodies.radius[i]);
  }

  is_obstructed_.assign(chargers_.size(), false);
  for (Index i = 0; i < bodies.moving && largest > 0; ++i) {
    const bool is_flat = mode(i) != working && level[i][0] == 0;
    if (!(is_flat || bodies.is(i, flag::stopped)) || bodies.is(i, flag::unobstructed)) continue;
    const double both = largest + bodies.radius[i];
    all_.near(bodies.position(i), both, [&](std::size_t k, double distance) {
      // On a wide charger a robot docks before it comes to the wreck.
      if (distance + both > chargers_[k].radius) is_obstructed_[k] = true;
    });
  }
  // If all are obstructed, one of them may still do.
  if (std::find(is_obstructed_.begin(), is_obstructed_.end(), false) == is_obstructed_.end())
    is_obstructed_.assign(chargers_.size(), false);
}

bool Charging::is_stuck(const World& world, Index i) const {
  constexpr double patience = 20;  // s within which it must move by its own radius
  const std::span<double> own = trip_[i];
  const Vec2 position = world.bodies().position(i);
  if (length(position - Vec2{own[stood_at_x], own[stood_at_y]}) > world.bodies().radius[i]) {
    own[stood_at_x] = position.x;
    own[stood_at_y] = position.y;
    own[stood_since] = world.clock().time;
  }
  return world.clock().time - own[stood_since] > patience;
}

void Charging::follow_trip(World& world, Index i, double level) {
  const Bodies& bodies = world.bodies();
  const std::size_t k = charger_of(i);
  const Wall last_step{{trip_[i][from_x], trip_[i][from_y]}, bodies.position(i)};
  const Vec2 center = chargers_[k].center;
  if (length(last_step.nearest_to(center) - center) < dock_radius(world, i, k)) {
    if (is_bound_for_charger(world, i) && !world.waypoints(i).empty()) reroute(world, i, {});
    dock(world, i, level);
  } else if (level == 0 || bodies.is(i, flag::stopped) || is_obstructed_[k] ||
             !is_bound_for_charger(world, i)) {
    call_off(world, i);  // one that was given other goals will be sent again
  } else if (is_stuck(world, i) && !queue_.empty()) {
    call_off(world, i);
    join_queue(world, i);
  }
}

// A robot that waits on a charger, or lies flat there, would keep every other one from it.
void Charging::claim_charger_beneath(World& world, Index i, double level) {
  const Bodies& bodies = world.bodies();
  if (bodies.is(i, flag::stopped)) return;
  const double reach = std::max({widest_, bodies.goal_threshold[i], 2 * bodies.radius[i]});
  all_.near(bodies.position(i), reach, [&](std::size_t k, double distance) {
    if (mode(i) != low && mode(i) != queued) return;
    const bool is_there = distance < dock_radius(world, i, k);
    const bool is_in_the_way = level > 0 && !is_obstructed_[k] && distance < 2 * bodies.radius[i];
    if (!is_there && !is_in_the_way) return;
    // A route that was posted in this step is not yet the holder's, so it can't be taken back.
    const Index holder = holders_[k];
    if (holder != nobody && (mode(holder) == charging || !is_bound_for_charger(world, holder) ||
                             length(chargers_[k].center - bodies.position(holder)) <= distance))
      return;
    if (!is_there && has_just_arrived(world, i)) return;
    if (holder != nobody) call_off(world, holder);
    if (!is_there) return send(world, i, k);
    reserve(world, i, k);
    dock(world, i, level);
  });
}

void Charging::serve_queue(World& world, Channel<double> level) {
  free_ = all_;
  free_.remove_if([&](std::size_t k) { return holders_[k] != nobody || is_obstructed_[k]; });
  for (const Index i : queue_) {
    if (charger_of(i) < chargers_.size() || level[i][0] == 0 || world.bodies().is(i, flag::stopped))
      continue;
    if (free_.empty()) {
      if (mode(i) == low) world.emit({"queued", world.bodies().id[i], nobody, level[i][0]});
      mode_[i][0] = queued;
    } else if (!has_just_arrived(world, i)) {
      const std::size_t k = free_.nearest(world.bodies().position(i));
      free_.remove(k);
      send(world, i, k);
    }
  }
}

void Charging::reserve(const World& world, Index i, std::size_t k) {
  holders_[k] = i;
  place_[i][0] = static_cast<std::int32_t>(k);
  trip_[i][stood_since] = world.clock().time;
}

void Charging::send(World& world, Index i, std::size_t k) {
  const Bodies& bodies = world.bodies();
  reserve(world, i, k);
  mode_[i][0] = on_its_way;
  const Pose back = std::isnan(bodies.goal_x[i])
                        ? bodies.pose(i)
                        : Pose{bodies.goal_x[i], bodies.goal_y[i], bodies.goal_theta[i]};
  const Vec2 center = chargers_[k].center;
  reroute(world, i, {center.x, center.y, std::nan(""), back.x, back.y, back.theta});
}

/// It keeps its turn, and is served from the next step on, when it has its own route back.
void Charging::call_off(World& world, Index i) {
  if (is_bound_for_charger(world, i) && !world.waypoints(i).empty()) reroute(world, i, {});
  holders_[charger_of(i)] = nobody;
  place_[i][0] = -1;
  mode_[i][0] = low;
}

void Charging::dock(World& world, Index i, double level) const {
  mode_[i][0] = charging;
  world.emit({"charging", world.bodies().id[i], nobody, level});
}

}  // namespace battery
