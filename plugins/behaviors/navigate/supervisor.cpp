#include "supervisor.hpp"

#include <bit>

namespace navigation {
namespace {

using Turning = Mobility::Turning;

constexpr double shortest_retry = 1;  // s between two plans, when the first has not helped

bool is_same(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

}  // namespace

Supervisor::Supervisor(const Context& context, std::size_t i, const Belief& belief, Trip& trip,
                       Filter filter)
    : context_(context),
      row_(i),
      belief_(belief),
      trip_(trip),
      filter_(filter),
      footprint_(context.agents.world.geometry().shape(belief.robot)),
      now_(context.agents.world.clock().time) {}

void Supervisor::restart_progress_timers() { trip_.advanced_at = trip_.moved_at = now_; }

void Supervisor::drop_goal() {
  trip_.goal.x = std::nan("");
  trip_.route = {};
}

std::uint64_t Supervisor::knowledge_digest() const {
  const std::uint64_t place = derive_key(std::bit_cast<std::uint64_t>(belief_.pose.x),
                                         std::bit_cast<std::uint64_t>(belief_.pose.y));
  return derive_key(place, belief_.map != nullptr ? belief_.map->changes() : context_.walls_digest);
}

bool Supervisor::has_news() const {
  return knowledge_digest() != trip_.knowledge ||
         std::ranges::any_of(trip_.obstacles, &Obstacle::can_move);
}

bool Supervisor::is_map_cell(const Obstacle& obstacle) const {
  return belief_.map != nullptr && obstacle.radius < belief_.map->resolution();
}

bool Supervisor::take_goal(Pose goal) {
  if (goal.position() == trip_.goal.position() && is_same(goal.theta, trip_.goal.theta))
    return false;
  static_cast<Progress&>(trip_) = {.goal = goal, .advanced_from = belief_.pose.position()};
  restart_progress_timers();
  return true;
}

void Supervisor::note_motion(double stride) {
  const Agents& agents = context_.agents;
  bool is_held = trip_.was_commanded != 0;  // by a pause, a flat battery or the like
  for (std::size_t k = 0; k < agents.last_command.count; ++k)
    is_held = is_held && agents.last_command[k][row_] == 0;
  if (is_held) restart_progress_timers();

  const double shift = length(belief_.pose.position() - trip_.moved_from.position());
  const double turn = std::abs(wrap_angle(belief_.pose.theta - trip_.moved_from.theta));
  constexpr double least_turn = 0.02;   // rad
  constexpr double least_share = 0.02;  // of a stride, or of a slow robot's way between two plans
  const double least_shift = least_share * std::min(stride, trip_.mobility.speed * shortest_retry);
  if (shift > least_shift || turn > least_turn) {
    trip_.moved_from = belief_.pose;
    trip_.moved_at = now_;
  }
  if (length(belief_.pose.position() - trip_.advanced_from) > stride) {
    trip_.advanced_from = belief_.pose.position();
    trip_.advanced_at = now_;
    trip_.recoveries = 0;
    trip_.failure = Failure::none;
  }
}

PathResult Supervisor::find_path(bool round_movers) const {
  const Agents& agents = context_.agents;
  const bool is_car = trip_.mobility.turning == Turning::on_arcs;
  const bool needs_heading = trip_.heading_counts && !std::isnan(trip_.goal.theta);
  Mobility mobility = trip_.mobility;
  // What is round and slides has no reason to turn, unless it must look where it goes.
  if (mobility.slides && footprint_.is_round() && !needs_heading && belief_.sees_all_round &&
      mobility.turning == Turning::on_the_spot)
    mobility.turning = Turning::never;
  // What it sees at the goal from afar may be gone when it gets there, so it goes near meanwhile.
  const double vicinity = 1 + 2 * footprint_.reach;  // m
  const bool is_far = length(trip_.goal.position() - belief_.pose.position()) > 1.5 * vicinity;
  const double goal_theta = needs_heading || is_car ? trip_.goal.theta : std::nan("");
  const bool has_patience_left = now_ - trip_.failing_since < context_.patience / 2;
  const auto find_in = [&](const World& world, Flags skip) {
    return context_.finder.find(
        {.world = &world,
         .footprint = footprint_,
         .start = belief_.pose,
         .goal = {trip_.goal.x, trip_.goal.y, goal_theta},
         .needs_heading = needs_heading,
         .goal_threshold = agents.goal_threshold[row_],
         .filter = {filter_.ignore, static_cast<Flags>(filter_.skip | skip)},
         .mobility = mobility,
         .seed = agents.random(row_).bits(),
         .shuns_reverse = !belief_.sees_all_round,
         .can_wait = round_movers || (belief_.map != nullptr && has_patience_left),
         .vicinity = belief_.map != nullptr && is_far ? vicinity : 0,
         .is_stuck = trip_.recoveries > 0});
  };
  if (belief_.map == nullptr) return find_in(agents.world, round_movers ? 0 : flag::mobile);

  std::vector<Obstacle> movers;
  for (const Obstacle& obstacle : trip_.obstacles) {
    if (!round_movers || !obstacle.can_move || is_map_cell(obstacle)) continue;
    // A believed world stands still, so a mover is a row of discs along its way.
    constexpr double interval = 0.3;  // s
    constexpr int discs_in_a_row = 12;
    const int count = obstacle.velocity == Vec2{} ? 1 : discs_in_a_row;
    for (int k = 0; k < count; ++k) {
      const Obstacle later = predicted(obstacle, k * interval);
      if (k > 0 && distance_between(belief_.pose.position(), later) < 2 * footprint_.reach) break;
      movers.push_back(later);
    }
  }
  return find_in(BelievedWorld(agents.world, *belief_.map, belief_.robot, belief_.pose,
                               trip_.goal.position(), movers),
                 flag::mobile);
}

void Supervisor::take_path(std::vector<Pose> poses) {
  if (is_for_avoider_) {
    trip_.route = poses.size() > 1 ? Route(std::move(poses)) : Route();
    return;
  }
  trip_.route = Route(poses, trip_.mobility, footprint_);
  if (poses.size() < 2) return;
  constexpr double slight_turn = 0.3, spare = 0.02;  // rad; m
  const Vec2 position = belief_.pose.position();
  const bool has_room = std::ranges::all_of(trip_.obstacles, [&](const Obstacle& obstacle) {
    return distance_between(position, obstacle) > footprint_.reach + spare;
  });
  const bool is_under_way = context_.agents.vx[row_] != 0 || context_.agents.vy[row_] != 0;
  if (has_room || footprint_.is_round() || (is_under_way && trip_.route.first_turn() < slight_turn))
    trip_.route.skip_first_turn();
}

void Supervisor::plan(bool round_movers) {
  // A sensed map has what moves anyway, so it is best to go by its forecast too.
  const bool has_sensed_movers =
      belief_.map != nullptr && std::ranges::any_of(trip_.obstacles, [](const Obstacle& obstacle) {
        return obstacle.velocity != Vec2{};
      });
  PathResult result = find_path(round_movers || has_sensed_movers);
  if (result.poses.empty() && has_sensed_movers && !round_movers) result = find_path(false);
  trip_.planned_at = trip_.checked_at = trip_.moved_at = now_;
  trip_.expected_gap = -1;
  trip_.knowledge = knowledge_digest();
  if (result.poses.empty() && round_movers) return;
  take_path(std::move(result.poses));
  if (!trip_.route.empty()) {
    trip_.failing_since = infinity;
    return;
  }
  trip_.failing_since = std::min(trip_.failing_since, now_);
  trip_.reason = result.is_goal_blocked ? Failure::goal_blocked : Failure::no_path;
}

void Supervisor::give_up(Failure why) {
  if (trip_.failure == Failure::none) trip_.to_report = why;
  trip_.failure = why;
}

void Supervisor::retry_without_path() {
  restart_progress_timers();
  const bool has_given_up = trip_.failure != Failure::none;
  if (!has_given_up && now_ - trip_.failing_since >= context_.patience) {
    // What has once moved into its way may have moved on, out of its sight.
    const bool may_have_gone =
        trip_.has_forgotten == 0 && belief_.map != nullptr && belief_.map->forget_transients();
    trip_.has_forgotten = 1;
    if (may_have_gone) trip_.failing_since = now_;
    else give_up(trip_.reason);
  }
  const double wait = has_given_up && belief_.map != nullptr ? context_.patience : shortest_retry;
  if (now_ - trip_.planned_at >= wait && knowledge_digest() != trip_.knowledge) plan(false);
}

/// Its next plans are by its own moves, which may back out of a tight place.
void Supervisor::recover() {
  constexpr std::uint64_t tries = 3;
  constexpr std::uint64_t try_with_cleared_map = 2;  // later ones wait for something to change
  trip_.advanced_at = now_;
  ++trip_.recoveries;
  if (trip_.recoveries == try_with_cleared_map && belief_.map != nullptr)
    belief_.map->forget_transients();
  if (trip_.recoveries > tries) give_up(Failure::stuck);
  if (trip_.recoveries <= try_with_cleared_map || has_news()) plan(true);
}

Supervisor::PathCheck Supervisor::look_along_path(double horizon) const {
  constexpr double widest = 0.2;  // m; it is no matter how much more room there is
  constexpr double soon = 0.7;    // s; what crosses the path has left it by then
  std::vector<Obstacle> standing, movers, moved_on;
  for (const Obstacle& obstacle : trip_.obstacles) {
    if (obstacle.can_move && !is_map_cell(obstacle)) movers.push_back(obstacle);
    else standing.push_back(obstacle);
  }
  for (const Obstacle& mover : movers) moved_on.push_back(predicted(mover, soon));

  PathCheck check{widest};
  bool is_in_way_now = false, is_in_way_soon = false;
  Vec2 last = belief_.pose.position();
  for (const Pose pose : trip_.route.ahead()) {
    horizon -= length(pose.position() - last);
    last = pose.position();
    if (horizon < 0) break;
    constexpr double near_miss = 0.05;  // m
    check.least_gap = footprint_.least_gap(pose, standing, check.least_gap);
    is_in_way_now = is_in_way_now || footprint_.least_gap(pose, movers, near_miss) < near_miss;
    is_in_way_soon = is_in_way_soon || footprint_.least_gap(pose, moved_on, near_miss) < near_miss;
  }
  check.has_mover_on_it = is_in_way_now && is_in_way_soon;
  return check;
}

void Supervisor::check_path(double horizon) {
  constexpr double interval = 0.2;  // s
  if (now_ - trip_.checked_at < interval && trip_.expected_gap >= 0) return;
  trip_.checked_at = now_;
  const PathCheck check = look_along_path(horizon);
  if (trip_.expected_gap < 0) trip_.expected_gap = std::max(check.least_gap, 0.0);
  const double age = now_ - trip_.planned_at;

  constexpr double noticeable = 0.03, narrow = 0.15;  // m
  const bool is_blocked = check.least_gap <= 0 && trip_.expected_gap > 0;
  const bool is_worse = belief_.map != nullptr && age > 2 * interval &&
                        check.least_gap < std::min(trip_.expected_gap - noticeable, narrow);
  constexpr double longest_age = 4;  // s; by then it may have seen a better way
  const bool is_outdated = belief_.map != nullptr && age > longest_age && trip_.recoveries == 0 &&
                           trip_.mobility.turning != Turning::on_arcs && check.least_gap > narrow;
  // Two robots that meet must not plan in step, or they would keep mirroring each other.
  const double pause = shortest_retry * context_.agents.random(row_).uniform(0.5, 2);
  if (is_blocked || is_worse || is_outdated) plan(false);
  else if (check.has_mover_on_it && age > pause) plan(true);
}

void Supervisor::update(Pose goal, double horizon) {
  if (take_goal(goal)) plan(false);
  const Mobility& mobility = trip_.mobility;
  const double stride = footprint_.reach;
  note_motion(stride);
  if (trip_.route.empty()) return retry_without_path();

  const bool has_gears = !mobility.slides;
  const double half_turn_time =
      mobility.turning == Turning::on_the_spot ? pi / mobility.turn_rate : 0;
  const double usual_time = 2 * (stride / mobility.speed + half_turn_time + mobility.turning_time);
  const bool has_way_left = trip_.route.follow(belief_.pose, footprint_, has_gears);
  const Vec2 position = belief_.pose.position();
  const double off_path = length(trip_.route.point_ahead(position, 0) - position);
  constexpr double furthest_stray = 1;  // m beyond its own size
  if (now_ - trip_.advanced_at > context_.patience + usual_time) {
    recover();
  } else if (!has_way_left || off_path > furthest_stray + footprint_.reach) {
    if (!has_way_left && length(goal.position() - position) < stride) ++trip_.misses;
    plan(false);
  } else if (now_ - trip_.moved_at >
             shortest_retry + mobility.turning_time + 2 * context_.agents.dt) {
    if (has_news()) plan(true);
  } else {
    check_path(horizon);
  }
  if (!trip_.route.empty()) trip_.route.follow(belief_.pose, footprint_, has_gears);
}

std::optional<Vec2> Supervisor::aim_for_avoider(Pose goal, double lookahead) {
  is_for_avoider_ = true;
  if (take_goal(goal)) plan(false);
  note_motion(lookahead);
  if (trip_.route.empty()) {
    retry_without_path();
    return std::nullopt;
  }
  if (now_ - trip_.advanced_at > context_.patience) {
    trip_.advanced_at = now_;
    plan(true);
  }

  // A car follows its path's curves, so only its middle has to have a straight way.
  const Shape& shape = trip_.mobility.turning == Turning::on_arcs ? point_shape : footprint_.shape;
  const Pose from = belief_.pose;
  const Filter only_fixed{filter_.ignore, static_cast<Flags>(filter_.skip | flag::mobile)};
  trip_.route.follow(from, footprint_, false);
  for (const double share : {1.0, 0.5, 0.25}) {
    const Vec2 aim = trip_.route.point_ahead(from.position(), share * lookahead);
    const Hit hit =
        context_.agents.world.geometry().sweep(shape, from, {aim.x, aim.y, from.theta}, only_fixed);
    if (hit.object == nobody) return aim;
  }
  if (now_ - trip_.planned_at >= shortest_retry) plan(false);
  return std::nullopt;
}

}  // namespace navigation
