#include "navigator.hpp"

#include <bit>

#include "../../planners/common/mobility.hpp"

namespace navigation {
namespace {

struct ArrivalKeys {
  enum class Mode { position, state };
  static constexpr Section section = Section::object;

  Mode mode = Mode::position;

  static constexpr std::array params{
      param<&ArrivalKeys::mode>("arrive_mode", "").one_of("position state")};
};

std::uint64_t mixed(std::uint64_t hash, std::initializer_list<double> values) {
  for (const double value : values) hash = derive_key(hash, std::bit_cast<std::uint64_t>(value));
  return hash;
}

/// In m/s: slow enough to stop before its way leads into what it hasn't seen, if it is to go there.
double speed_in_sight(const Trip& trip, const Belief& belief, double reach) {
  constexpr double creeping = 0.3;       // m/s
  constexpr double reaction_time = 0.1;  // s
  const Mobility& mobility = trip.mobility;
  const auto is_unseen = [&](Pose pose) {
    return length(pose.position() - belief.pose.position()) > reach &&
           !belief.map->is_seen(pose.position());
  };
  const auto first = std::ranges::find_if(trip.stretch, is_unseen);
  if (first == trip.stretch.end()) return infinity;
  const double distance = length(first->position() - belief.pose.position()) - reach;
  return std::max(
      planning::stoppable_speed(distance, mobility.deceleration, mobility.lag + reaction_time),
      creeping);
}

/// Moves a stretch and obstacles from round the believed pose to round the true one.
void shift(Trip& trip, Pose believed, Pose actual) {
  const double turn = actual.theta - believed.theta;
  const Vec2 rotation = direction(turn);
  const auto moved = [&](Vec2 point) {
    return actual.position() + rotate(point - believed.position(), rotation);
  };
  for (Pose& pose : trip.stretch) {
    const Vec2 place = moved(pose.position());
    pose = {place.x, place.y, pose.theta + turn};
  }
  for (Obstacle& obstacle : trip.obstacles) {
    obstacle.a = moved(obstacle.a);
    obstacle.b = moved(obstacle.b);
    obstacle.velocity = rotate(obstacle.velocity, rotation);
  }
}

}  // namespace

void Navigator::build(Setup& setup, bool maps_by_default, bool is_team) {
  if (avoid && local)
    throw Error(
        "it takes either 'local' or 'avoid', not both, because each of them drives the robot",
        "local");
  layout_ = setup.layout();
  is_group_ = setup.group() >= 0;
  finder.build(setup, static_cast<bool>(avoid));
  driver_ = &setup.behavior(avoid ? avoid : local ? local : setup.parse("rpp"));
  finder.build_fallback(setup);
  senses.build(setup, maps_by_default, is_team);
  model_ = &setup.kinematics();
  map_keeper_ = setup.service<MapKeeper>(Setup::Need::optional);
  if (avoid && (senses.has_own_map() || senses.has_own_pose()))
    throw Error(
        "'avoid' sees the true world, so with 'map' or 'pose' use 'local' instead of 'avoid'",
        "avoid");
  if (avoid && speed && layout_.command[0] != Axis::forward) {
    setup.warn(
        "'speed' can't limit 'avoid' with this kinematics model; give 'avoid' a speed of its own",
        "speed");
  }
}

void Navigator::reset() {
  trips_.clear();
  senses.clear();
}

void Navigator::objects_changed(const World& world) {
  std::erase_if(trips_, [&](const auto& trip) { return world.index_of(trip.first) == nobody; });
  for (auto& [id, trip] : trips_) trip.limits_hash = 0;  // its keys may have changed
  senses.forget_removed(world);
}

/// With `avoid`, `target_roles` is that behavior's. A group reacts to the role of its own members.
Filter Navigator::filter_for(const Agents& agents, Index self) const {
  const bool heeds_all =
      avoid || (is_group_ && agents.world.bodies().is(self, agents.ignored_roles));
  return {self, static_cast<Flags>(flag::unobstructed | (heeds_all ? 0 : agents.ignored_roles))};
}

/// Unlike the geometry's revision, it is the same in every run, and so it can be saved.
std::uint64_t Navigator::walls_digest(const World& world) {
  if (senses.has_own_map() || digested_revision_ == world.geometry().revision())
    return walls_digest_;
  digested_revision_ = world.geometry().revision();
  walls_digest_ = 0;
  const Box extent = world.extent();
  world.geometry().walls(
      0.5 * (extent.low + extent.high), length(extent.size()), {}, [&](const Wall& wall) {
        walls_digest_ += mixed(0, {wall.a.x, wall.a.y, wall.b.x, wall.b.y, wall.radius});
      });
  return walls_digest_;
}

void Navigator::update_mobility(const Agents& agents, std::size_t i, Trip& trip) const {
  std::uint64_t hash = 1;
  for (std::size_t k = 0; k < std::min(layout_.command_size(), planning::most_axes); ++k)
    hash = mixed(hash, {agents.vel_min[k][i], agents.vel_max[k][i], agents.acce[k][i]});
  if (hash == trip.limits_hash) return;
  trip.limits_hash = hash;
  const planning::Base base(agents, i, *model_);
  const Footprint footprint(agents.world.geometry().shape(base.object));
  trip.mobility = planning::measure_mobility(base, footprint.reach);
  trip.mobility.speed = std::min(trip.mobility.speed, speed.value_or(infinity));
}

void Navigator::guide(const Supervisor::Context& context, std::size_t i, Pose goal,
                      const Orders& orders) const {
  const Agents& agents = context.agents;
  const Belief& belief = *beliefs_[i];
  Trip& trip = *trips_of_agents_[i];
  update_mobility(agents, i, trip);
  const Filter filter = filter_for(agents, belief.robot);
  Supervisor supervisor(context, i, belief, trip, filter);
  const Pose actual = agents.world.bodies().pose(belief.robot);
  constexpr double usual_lookahead = 0.4;  // m beyond its radius
  const double distance = lookahead.value_or(agents.radius[i] + usual_lookahead);
  Vec2 aim = actual.position();
  orders.paths[i] = {};
  orders.guidance[i] = {.mobility = trip.mobility};

  if (std::isnan(goal.x) || !belief.has_pose || !(trip.mobility.speed > 0)) {
    supervisor.drop_goal();
  } else if (avoid) {
    aim = supervisor.aim_for_avoider(goal, distance).value_or(aim);
  } else {
    const Footprint footprint(agents.world.geometry().shape(belief.robot));
    const double horizon = planning::guidance_horizon(trip.mobility, footprint.reach);
    senses.gather(agents, belief, horizon + footprint.reach, filter, trip.obstacles);
    supervisor.update(goal, horizon);
    orders.guidance[i].obstacles = trip.obstacles;
    if (!trip.route.empty()) {
      const bool is_whole =
          trip.route.stretch(belief.pose, horizon, !trip.mobility.slides, trip.stretch);
      aim = actual.position() + trip.route.point_ahead(belief.pose.position(), distance) -
            belief.pose.position();
      Mobility mobility = trip.mobility;
      constexpr std::uint64_t most_halvings =
          3;  // of its speed after misses, as slower is more exact
      mobility.speed /= 1 << std::min(trip.misses, most_halvings);
      if (senses.knows_what_it_has_seen())
        mobility.speed = std::min(mobility.speed, speed_in_sight(trip, belief, footprint.reach));
      orders.paths[i] = trip.stretch;
      orders.guidance[i] = {trip.obstacles, mobility, is_whole};
    }
    if (senses.has_own_pose()) shift(trip, belief.pose, actual);
  }
  constexpr double at_once = 1e-3;  // m; a point on the way is not one to stop short of
  orders.x[i] = aim.x;
  orders.y[i] = aim.y;
  orders.threshold[i] = aim == goal.position() ? agents.goal_threshold[i] : at_once;
}

void Navigator::drive(const Agents& agents, std::span<const Pose> goals) {
  const World& world = agents.world;
  trips_of_agents_.clear();
  for (const Belief* belief : beliefs_) {
    Trip& trip = trips_[world.bodies().id[belief->robot]];
    trips_of_agents_.push_back(&trip);
    if (trip.limits_hash == 0)
      trip.heading_counts = world.keys<ArrivalKeys>(belief->robot).mode == ArrivalKeys::Mode::state;
  }
  const Orders orders{world.scratch<double>(agents.size), world.scratch<double>(agents.size),
                      world.scratch<double>(agents.size),
                      world.scratch<std::span<const Pose>>(agents.size),
                      world.scratch<Guidance>(agents.size)};
  const Supervisor::Context context{agents, finder, patience, walls_digest(world)};
  // A team's robots may clear their common map as they recover.
  const bool is_parallel = finder.is_for_any_thread() && !senses.maps().contains(nobody);
  const std::size_t worth_a_thread = avoid ? 32 : 4;  // robots
  const std::size_t grain = is_parallel ? worth_a_thread : agents.size;
  world.parallel_for(agents.size, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) guide(context, i, goals[i], orders);
  });

  Agents guided = agents;
  guided.goal_x = orders.x;
  guided.goal_y = orders.y;
  guided.goal_threshold = orders.threshold;
  if (!avoid) {
    guided.paths = orders.paths;
    guided.guidance = orders.guidance.data();
  }
  if (avoid && speed && layout_.command[0] == Axis::forward) avoid_within_speed(guided);
  else driver_->decide(guided);

  for (std::size_t i = 0; i < agents.size; ++i) {
    bool is_commanded = false;
    for (std::size_t k = 0; k < layout_.command_size(); ++k)
      is_commanded = is_commanded || agents.command[k][i] != 0;
    trips_of_agents_[i]->was_commanded = is_commanded ? 1 : 0;
  }
}

/// The avoider is told of lower limits, and is held to them as the engine would.
void Navigator::avoid_within_speed(Agents guided) const {
  const bool slides = layout_.command[1] == Axis::leftward;
  const auto lowered = [&](Table<const double> limits) {
    const Table<double> copy{guided.world.scratch<double>(limits.count * guided.size).data(),
                             limits.count, guided.size, guided.size};
    for (std::size_t k = 0; k < limits.count; ++k) {
      const double most = k == 0 || (k == 1 && slides) ? *speed : infinity;
      for (std::size_t i = 0; i < guided.size; ++i)
        copy[k][i] = std::clamp(limits[k][i], -most, most);
    }
    return copy;
  };
  guided.vel_min = lowered(guided.vel_min);
  guided.vel_max = lowered(guided.vel_max);
  driver_->decide(guided);
  for (std::size_t i = 0; i < guided.size; ++i) {
    const auto limited = [&](std::size_t k) {
      return std::clamp(guided.command[k][i], guided.vel_min[k][i], guided.vel_max[k][i]);
    };
    const Vec2 velocity{limited(0), slides ? limited(1) : 0};
    const double share = std::min(*speed / length(velocity), 1.0);
    guided.command[0][i] = share * velocity.x;
    if (slides) guided.command[1][i] = share * velocity.y;
  }
}

}  // namespace navigation
