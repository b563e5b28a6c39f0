#include "charging.hpp"

#include "../../kinematics/standstill.hpp"

namespace paddock::battery {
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

constexpr std::int32_t no_charger = -1;

constexpr std::size_t byte_bits = 8;
std::uint8_t bit_of(std::size_t k) { return static_cast<std::uint8_t>(1U << (k % byte_bits)); }

}  // namespace

void Charging::build(Setup& setup, std::vector<Charger> chargers) {
  chargers_ = std::move(chargers);
  all_.fill(chargers_);
  for (const Charger& charger : chargers_)
    largest_radius_ = std::max(largest_radius_, charger.radius);
  mode_ = setup.state<std::uint8_t>(mode_channel);
  charger_ = setup.state<std::int32_t>("battery_place", 1, no_charger);
  trip_ = setup.state<double>("battery_trip", slots);
  idle_for_ = setup.state<double>("battery_idle_for").in("s");
  given_up_ = setup.state<std::uint8_t>("battery_given_up", chargers_.size() / byte_bits + 1);
}

void Charging::join_queue(const World& world, Index i) const {
  mode_[i][0] = low;
  trip_[i][queued_at] = world.clock().time;
}

void Charging::leave_charger(Index i) const {
  mode_[i][0] = working;
  charger_[i][0] = no_charger;
  std::ranges::fill(given_up_[i], 0);
}

void Charging::note_position(const World& world, Index i) const {
  trip_[i][from_x] = world.bodies().x[i];
  trip_[i][from_y] = world.bodies().y[i];
}

bool Charging::is_bound_for_charger(const World& world, Index i) const {
  const Bodies& bodies = world.bodies();
  return Vec2{bodies.goal_x[i], bodies.goal_y[i]} == chargers_[charger_of(i)].center;
}

void Charging::slow_for_dock(const Commands& commands, Index i) const {
  if (charger_of(i) < chargers_.size())
    battery::slow_for_dock(commands, i, chargers_[charger_of(i)]);
}

Charging::Availability Charging::availability(const World& world, Index i, std::size_t k) const {
  const Bodies& bodies = world.bodies();
  const auto stays = [&](Index other) {
    return !bodies.is(other, passed_) && (other >= bodies.moving || is_parked_[other]);
  };
  if (!bodies.is(i, flag::unobstructed) && !has_room(world, i, chargers_[k], stays))
    return Availability::none;
  const bool has_given_up = (given_up_[i][k / byte_bits] & bit_of(k)) != 0;
  return is_obstructed_[k] || has_given_up ? Availability::doubtful : Availability::good;
}

bool Charging::has_usable_charger(const World& world, Index i) const {
  for (std::size_t k = 0; k < chargers_.size(); ++k) {
    if (!is_obstructed_[k] && availability(world, i, k) == Availability::good) return true;
  }
  return false;
}

/// It would rather wait for a good one than try a doubtful one.
std::optional<std::size_t> Charging::choose_charger(const World& world, Index i) const {
  const auto nearest = [&](Availability wanted) {
    return free_.nearest(world.bodies().position(i),
                         [&](std::size_t k) { return availability(world, i, k) == wanted; });
  };
  if (free_.empty()) return std::nullopt;
  if (const std::optional<std::size_t> good = nearest(Availability::good)) return good;
  return has_usable_charger(world, i) ? std::nullopt : nearest(Availability::doubtful);
}

void Charging::update(World& world, std::span<const Index> robots, Channel<double> level) {
  if (!chargers_.empty()) find_parked(world, level);
  list_holders_and_queue(robots);
  find_obstructed(world, robots);
  for (const Index i : robots) {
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

// A robot that queues or charges is not parked: it will take its turn, and go.
void Charging::find_parked(const World& world, Channel<double> level) {
  constexpr double pause = 2;  // s for which one with somewhere to go may stand
  const Bodies& bodies = world.bodies();
  const ChannelData* const passing = world.channel(passing_channel);
  passed_ = flag::unobstructed;
  if (passing != nullptr)
    passed_ |= static_cast<Flags>(*static_cast<const std::int32_t*>(passing->data));
  is_parked_.resize(bodies.moving);
  for (Index i = 0; i < bodies.moving; ++i) {
    const bool is_flat = mode(i) != working && level[i][0] == 0;
    const bool stands = mode(i) == working && is_at_rest(bodies, i);
    const bool is_done = bodies.is(i, flag::finished) || std::isnan(bodies.goal_x[i]);
    idle_for_[i][0] = stands ? idle_for_[i][0] + world.clock().dt : 0;
    is_parked_[i] =
        is_flat || bodies.is(i, flag::stopped) || (stands && is_done) || idle_for_[i][0] > pause;
  }
}

void Charging::list_holders_and_queue(std::span<const Index> robots) {
  holders_.assign(chargers_.size(), nobody);
  queue_.clear();
  for (const Index i : robots) {
    const bool has_charger = mode(i) == on_its_way || mode(i) == charging;
    const bool is_edited_away = charger_of(i) >= chargers_.size();
    if (has_charger && is_edited_away) leave_charger(i);
    else if (has_charger) holders_[charger_of(i)] = i;
    if (mode(i) == queued && chargers_.empty()) mode_[i][0] = low;
    if (mode(i) == low || mode(i) == queued) queue_.push_back(i);
  }
}

void Charging::find_obstructed(const World& world, std::span<const Index> robots) {
  const Bodies& bodies = world.bodies();
  double largest = 0;  // m, of the robots that want a charger
  for (const Index i : robots) {
    if (mode(i) != working) largest = std::max(largest, bodies.radius[i]);
  }

  is_obstructed_.assign(chargers_.size(), false);
  if (chargers_.empty() || largest == 0) return;
  for (Index i = 0; i < bodies.moving; ++i) {
    if (!is_parked_[i] || bodies.is(i, passed_)) continue;
    const double both = largest + bodies.radius[i];
    all_.visit_near(bodies.position(i), both, [&](std::size_t k, double distance) {
      // On a wide charger a robot docks before it comes to the body.
      if (distance + both > chargers_[k].radius) is_obstructed_[k] = true;
    });
  }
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
  const auto should_turn_back = [&] {
    const Availability now = availability(world, i, k);
    return now == Availability::none ||
           (now == Availability::doubtful && has_usable_charger(world, i));
  };
  if (length(last_step.nearest_to(center) - center) < dock_radius(world, i, chargers_[k])) {
    if (is_bound_for_charger(world, i) && !world.waypoints(i).empty()) reroute(world, i, {});
    dock(world, i, level);
  } else if (level == 0 || bodies.is(i, flag::stopped) || should_turn_back() ||
             !is_bound_for_charger(world, i)) {
    cancel_trip(world, i);  // one that was given other goals will be sent again
  } else if (is_stuck(world, i)) {
    given_up_[i][k / byte_bits] |= bit_of(k);
    // With none left to try, it tries them all again.
    if (!has_usable_charger(world, i)) std::ranges::fill(given_up_[i], 0);
    cancel_trip(world, i);
    join_queue(world, i);
  }
}

// A robot that waits on a charger, or lies flat there, would keep every other one from it.
void Charging::claim_charger_beneath(World& world, Index i, double level) {
  const Bodies& bodies = world.bodies();
  if (bodies.is(i, flag::stopped)) return;
  const double reach = std::max({largest_radius_, bodies.goal_threshold[i], 2 * bodies.radius[i]});
  all_.visit_near(bodies.position(i), reach, [&](std::size_t k, double distance) {
    if (mode(i) != low && mode(i) != queued) return;
    const bool is_there = distance < dock_radius(world, i, chargers_[k]);
    const bool is_in_the_way = level > 0 && distance < 2 * bodies.radius[i] &&
                               availability(world, i, k) == Availability::good;
    if (!is_there && !is_in_the_way) return;
    // A route that was posted in this step is not yet the holder's, so it can't be taken back.
    const Index holder = holders_[k];
    if (holder != nobody && (mode(holder) == charging || !is_bound_for_charger(world, holder) ||
                             length(chargers_[k].center - bodies.position(holder)) <= distance))
      return;
    if (!is_there && has_just_arrived(world, i)) return;
    if (holder != nobody) cancel_trip(world, holder);
    if (is_there) {
      reserve(world, i, k);
      dock(world, i, level);
    } else {
      send(world, i, k);
    }
  });
}

void Charging::serve_queue(World& world, Channel<double> level) {
  free_ = all_;
  free_.remove_if([&](std::size_t k) { return holders_[k] != nobody; });
  for (const Index i : queue_) {
    if (charger_of(i) < chargers_.size() || level[i][0] == 0 || world.bodies().is(i, flag::stopped))
      continue;
    const std::optional<std::size_t> k = choose_charger(world, i);
    if (!k) {
      if (mode(i) == low) world.emit({"queued", world.bodies().id[i], nobody, level[i][0]});
      mode_[i][0] = queued;
    } else if (!has_just_arrived(world, i)) {
      free_.remove(*k);
      send(world, i, *k);
    }
  }
}

void Charging::reserve(const World& world, Index i, std::size_t k) {
  holders_[k] = i;
  charger_[i][0] = static_cast<std::int32_t>(k);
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
void Charging::cancel_trip(World& world, Index i) {
  if (is_bound_for_charger(world, i) && !world.waypoints(i).empty()) reroute(world, i, {});
  holders_[charger_of(i)] = nobody;
  charger_[i][0] = no_charger;
  mode_[i][0] = low;
}

void Charging::dock(World& world, Index i, double level) const {
  mode_[i][0] = charging;
  world.emit({"charging", world.bodies().id[i], nobody, level});
}

}  // namespace paddock::battery
