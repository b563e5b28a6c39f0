#include "brakes.hpp"

#include <algorithm>

namespace crowd {
namespace {

constexpr double margin = 0.002;  // m that it stops short by, so that rounding makes no touch
constexpr double most_room_needed =
    3;  // m; caps the room left for another batch's mover to stop in

bool is_disc(const World& world, Index object) {
  const std::span<const Part> parts = world.geometry().shape(object).parts;
  return parts.size() == 1 && parts[0].form == Part::Form::disc;
}

/// The least distance between a wall's segment and the straight way from the origin to `end`.
double distance_between(const Wall& wall, Vec2 end) {
  const Wall way{{}, end};
  const Vec2 along = wall.b - wall.a;
  if (cross(end, wall.a) * cross(end, wall.b) < 0 &&
      cross(along, wall.a) * cross(along, wall.a - end) < 0)
    return 0;
  return std::min({length(wall.nearest_to({})), length(wall.nearest_to(end) - end),
                   length(way.nearest_to(wall.a) - wall.a),
                   length(way.nearest_to(wall.b) - wall.b)});
}

struct Deceleration {
  double loss = infinity;  // m by which a step can be shorter than the one before
  double coasting = 0;     // m that a lagging drive goes on, even with a command of zero

  bool is_instant() const { return loss == infinity && coasting == 0; }
  /// How far it goes at most, if it takes this step and then stops.
  double stopping_distance(double step) const { return coasting + step + step * step / (2 * loss); }
  /// The inverse of that.
  double longest_step(double distance) const {
    const double room = std::max(distance - coasting, 0.0);
    return 2 * room / (1 + std::sqrt(1 + 2 * room / loss));
  }
};

/// By how much a step is too long for a disc at the origin to stop short of some walls.
struct Overshoot {
  Vec2 worst;             // m too far toward the wall that it overshoots most
  double safe_share = 1;  // of the step, which overshoots none
};

Overshoot find_overshoot(Vec2 step, double radius, const Deceleration& deceleration,
                         std::span<const Wall> walls) {
  constexpr double rounding_error = 1e-12;  // m; a step that was just shortened must pass
  const double size = length(step);
  const Vec2 stop = deceleration.stopping_distance(size) / size * step;
  Overshoot overshoot;
  for (const Wall& wall : walls) {
    const Vec2 point = wall.nearest_to({});
    const double distance = length(point);
    const double gap = std::max(distance - wall.radius - radius, 0.0);
    const double closing = distance > 0 ? dot(step, point) / distance : 0;
    if (closing <= 0) continue;
    // What can't stop at once may not be able to slide either, so it must stop on its course.
    const double allowed = deceleration.is_instant()
                               ? gap
                               : deceleration.longest_step(gap * size / closing) * closing / size;
    if (closing <= allowed + rounding_error) continue;
    const bool is_mover = wall.object == nobody;
    if (!is_mover && distance_between(wall, stop) > wall.radius + radius) continue;
    overshoot.safe_share = std::min(overshoot.safe_share, allowed / closing);
    if (closing - allowed > length(overshoot.worst))
      overshoot.worst = (closing - allowed) / distance * point;
  }
  return overshoot;
}

}  // namespace

/// The brakes' work in one step.
class Brakes::Step {
 public:
  Step(const Brakes& brakes, const Agents& agents, std::span<double> vx, std::span<double> vy,
       const Hazards& hazards)
      : brakes_(brakes),
        agents_(agents),
        vx_(vx),
        vy_(vy),
        hazards_(hazards),
        slides_(brakes.slides_ || !brakes.drives_forward_) {}

  /// Where the command takes it in this step.
  Vec2 step_of(std::size_t i) const {
    if (!brakes_.drives_forward_) return agents_.dt * Vec2{vx_[i], vy_[i]};
    const Vec2 velocity{clipped(0, i), slides_ ? clipped(1, i) : 0};
    return agents_.dt * rotate(velocity, {agents_.cos[i], agents_.sin[i]});
  }

  /// Shortens its step so that it can stop clear of what is static or parked and, `with_movers`,
  /// within half of the gap to each other body. Tells whether it had to.
  bool shorten(std::size_t i, bool with_movers) const {
    const Vec2 before = step_of(i);
    const Deceleration deceleration = deceleration_of(i);
    if ((before == Vec2{} && deceleration.coasting == 0) || is_unobstructed(i)) return false;
    const double stopping_distance = deceleration.stopping_distance(length(before));
    const std::span<const Wall> walls = find_limits(i, stopping_distance, with_movers);
    const bool must_go_on = deceleration.coasting > margin / 2 ||
                            agents_.last_command[0][i] * agents_.dt > deceleration.loss;
    if (must_go_on && brakes_.turns_in_place_) hold_course(i, walls, stopping_distance);
    if (walls.empty()) return false;

    // What can slide first gives up just its way toward the worst of them; then all slow down.
    constexpr int most_slides = 2;  // one for each wall of a corner
    const double radius = agents_.radius[i] + margin;
    Vec2 step = before;
    for (int slide = 0; slides_ && slide < most_slides && step != Vec2{}; ++slide)
      step = step - find_overshoot(step, radius, deceleration, walls).worst;
    if (step != Vec2{}) step = find_overshoot(step, radius, deceleration, walls).safe_share * step;
    if (step == before) return false;

    // A slide that its acceleration doesn't allow would take it elsewhere, so it stops instead.
    const Vec2 last = agents_.dt * Vec2{agents_.vx[i], agents_.vy[i]};
    if (slides_ && length(step - last) > deceleration.loss && length(last) > deceleration.loss)
      step = (1 - deceleration.loss / length(last)) * last;
    set_step(i, step);
    return true;
  }

  void brake_for_movers() const;

 private:
  /// A drive that can't stop at once must not turn toward what it would then run into.
  void hold_course(std::size_t i, std::span<const Wall> walls, double distance) const {
    const Vec2 heading{agents_.cos[i], agents_.sin[i]};
    const Vec2 turned = rotate(heading, direction(clipped(1, i) * agents_.dt));
    for (const Wall& wall : walls) {
      const Vec2 point = wall.nearest_to({});
      const double gap = length(point) - wall.radius - agents_.radius[i] - margin;
      const double closing = dot(turned, point);
      if (closing > dot(heading, point) && distance * closing > std::max(gap, 0.0) * length(point))
        agents_.command[1][i] = 0;
    }
  }

  /// Whether it touches a mover, if that one takes its step or if it doesn't. The step of one in
  /// another batch is unknown, and may lead straight here. Those that overlap already are left to
  /// their behavior.
  bool may_touch(std::size_t i, std::span<const Vec2> steps, double longest) const {
    const double own_reach = length(steps[i]);
    if (own_reach == 0) return false;
    const auto passes_within = [](Vec2 offset, Vec2 shift, double distance) {
      return length(Wall{offset, offset + shift}.nearest_to({})) < distance;
    };
    bool touches = false;
    const double range = own_reach + std::max(own_reach, longest) + extra_range();
    for_each_mover(i, range, [&](Index other, Vec2 offset) {
      const double both = agents_.radius[i] + agents_.world.bodies().radius[other];
      const double gap = length(offset) - both;
      if (touches || gap <= 0) return;
      if (is_in_batch(other)) {
        const Vec2 its_step = steps[other - agents_.first_index];
        touches = passes_within(offset, its_step - steps[i], both + margin) ||
                  passes_within(offset, -1 * steps[i], both + margin);
      } else {
        const double own_half = (gap - room_needed_by(other, offset)) / 2;
        touches = dot(steps[i], offset) / length(offset) > std::max(own_half - margin, 0.0);
      }
    });
    return touches;
  }

  Index index_of(std::size_t i) const { return agents_.first_index + static_cast<Index>(i); }
  bool is_in_batch(Index object) const { return object - agents_.first_index < agents_.size; }
  bool is_unobstructed(std::size_t i) const {
    return agents_.world.bodies().is(index_of(i), flag::unobstructed);
  }

  /// Component k of the command, as the engine will carry it out.
  double clipped(std::size_t k, std::size_t i) const {
    const double last = agents_.last_command[k][i], change = agents_.acce[k][i] * agents_.dt;
    return std::min({std::max({agents_.command[k][i], agents_.vel_min[k][i], last - change}),
                     agents_.vel_max[k][i], last + change});
  }

  Deceleration deceleration_of(std::size_t i) const {
    if (!brakes_.drives_forward_) return {};
    const double rate = std::min(agents_.acce[0][i], agents_.acce[slides_ ? 1 : 0][i]);
    return {rate > 0 ? rate * agents_.dt * agents_.dt : infinity, brakes_.lag_.coasting(i)};
  }

  void set_step(std::size_t i, Vec2 step) const {
    const Vec2 velocity = 1 / agents_.dt * step;
    if (!brakes_.drives_forward_) {
      vx_[i] = velocity.x;
      vy_[i] = velocity.y;
      return;
    }
    const Vec2 own = unrotate(velocity, {agents_.cos[i], agents_.sin[i]});
    // Clipping one component would turn a step that slides along something back into it.
    const auto share_of = [&](std::size_t k, double speed) {
      const double limit = speed > 0 ? agents_.vel_max[k][i] : agents_.vel_min[k][i];
      return speed == 0 ? 1 : std::clamp(limit / speed, 0.0, 1.0);
    };
    const double share = slides_ ? std::min(share_of(0, own.x), share_of(1, own.y)) : 1;
    agents_.command[0][i] = share * own.x;
    if (slides_) agents_.command[1][i] = share * own.y;
  }

  /// Visits those within `gap` of the agent, with the offset between their enclosing circles.
  template <class Visitor>
  void for_each_mover(std::size_t i, double gap, const Visitor& visit) const {
    const World& world = agents_.world;
    const Vec2 center = world.center_of(index_of(i));
    const double off_center = length(center - world.bodies().position(index_of(i)));
    Surroundings& around = Surroundings::of(agents_, brakes_.group_);
    around.gather(i, off_center + agents_.radius[i] + gap + margin,
                  flag::fixed | flag::unobstructed);
    for (const Index other : around.found) visit(other, world.center_of(other) - center);
  }

  /// The part of a gap that a mover of another batch needs, at most, to stop short of the agent.
  double room_needed_by(Index other, Vec2 offset) const {
    const World& world = agents_.world;
    const Bodies& bodies = world.bodies();
    const Vec2 velocity{bodies.vx[other], bodies.vy[other]};
    if (is_in_batch(other) || !(dot(velocity, offset) < 0)) return 0;
    const double closing = -dot(velocity, offset) / length(offset), rate = bodies.acce[0][other];
    const Layout& layout = *world.object(other).layout;
    constexpr double longest_lag = 1;  // s; only its own batch can measure it
    const double lag =
        Lag::is_possible(layout) && layout.command[1] == Axis::turn_rate ? longest_lag : 0;
    // Its own brakes keep its stopping distance within half of the gap.
    const double braking_time =
        rate > 0 ? length(velocity) / (2 * rate) : 0;  // s at its full speed
    return std::min(2 * closing * (lag + braking_time), most_room_needed);
  }

  /// How much further than its own step calls for an agent looks, for such movers.
  double extra_range() const {
    return agents_.size < agents_.world.bodies().moving ? most_room_needed : 0;
  }

  bool is_way_free_of_movers(std::size_t i, double distance) const {
    const Vec2 step = step_of(i);
    if (step == Vec2{}) return true;
    const Geometry& geometry = agents_.world.geometry();
    const Pose from = agents_.world.bodies().pose(index_of(i));
    const Vec2 to = from.position() + distance / length(step) * step;
    const Filter only_movers{index_of(i), flag::fixed | flag::unobstructed};
    const Hit hit =
        geometry.sweep(geometry.shape(index_of(i)), from, {to.x, to.y, from.theta}, only_movers);
    return hit.object == nobody;
  }

  /// What it must keep off, relative to it. A mover is a disc that covers half of the gap to it,
  /// and has no `object`.
  std::span<const Wall> find_limits(std::size_t i, double reach, bool with_movers) const {
    const World& world = agents_.world;
    Surroundings& around = Surroundings::of(agents_, brakes_.group_);
    around.walls.clear();
    if (!hazards_.has_path)
      around.find_walls_at(world.center_of(index_of(i)), agents_.radius[i] + reach + margin);
    if (!with_movers && !brakes_.parked_.may_be_any()) return around.walls;
    for_each_mover(
        i, with_movers ? 2 * reach + extra_range() : reach, [&](Index other, Vec2 offset) {
          // A path may rightly lead through the circle that encloses a long body.
          if (hazards_.has_path && !(is_disc(world, index_of(i)) && is_disc(world, other)) &&
              is_way_free_of_movers(i, 2 * reach + margin))
            return;
          const double radius = world.bodies().radius[other];
          // One of another batch that stands may set off in this very step.
          if (brakes_.parked_.has(agents_, other) && (is_in_batch(other) || !with_movers)) {
            around.walls.push_back({offset, offset, radius, other});
          } else if (with_movers) {
            const double gap = length(offset) - radius - agents_.radius[i];
            around.walls.push_back(
                {offset, offset, radius + (gap + room_needed_by(other, offset)) / 2});
          }
        });
    return around.walls;
  }

  const Brakes& brakes_;
  const Agents& agents_;
  std::span<double> vx_, vy_;
  const Hazards& hazards_;
  bool slides_;
};

void Brakes::Step::brake_for_movers() const {
  const World& world = agents_.world;
  const std::span<Vec2> steps = world.scratch<Vec2>(agents_.size);
  double longest = 0;
  for (std::size_t i = 0; i < agents_.size; ++i) {
    // One that can't stop within a step always keeps to its half of each gap.
    if (!deceleration_of(i).is_instant()) shorten(i, true);
    steps[i] = step_of(i);
    longest = std::max(longest, dot(steps[i], steps[i]));
  }
  longest = std::sqrt(longest);

  // One that brakes may now be in another's way. All of a round are judged on the same steps, so
  // their order plays no part.
  std::span<std::size_t> unbraked = world.scratch<std::size_t>(agents_.size);
  std::size_t count = 0;
  for (std::size_t i = 0; i < agents_.size; ++i) {
    const bool has_room =
        !hazards_.room.empty() && hazards_.room[i] >= 2 * longest + extra_range() + margin;
    if (has_room || !deceleration_of(i).is_instant()) continue;
    unbraked[count] = i;
    ++count;
  }
  unbraked = unbraked.first(count);
  const auto is_safe = [&](std::size_t i) { return !may_touch(i, steps, longest); };
  while (!unbraked.empty()) {
    const auto first_unsafe = std::partition(unbraked.begin(), unbraked.end(), is_safe);
    const std::span braking(first_unsafe, unbraked.end());
    if (braking.empty()) return;
    for (const std::size_t i : braking) {
      shorten(i, true);
      steps[i] = step_of(i);
    }
    unbraked = unbraked.first(unbraked.size() - braking.size());
  }
}

void Brakes::build(Setup& setup, bool needs_goal) {
  group_ = setup.group();
  drives_forward_ = setup.layout().command[0] == Axis::forward;
  slides_ = drives_forward_ && setup.layout().command[1] == Axis::leftward;
  turns_in_place_ = drives_forward_ && setup.layout().command[1] == Axis::turn_rate;
  parked_.build(setup, needs_goal);
  lag_.build(setup);
}

void Brakes::observe(const Agents& agents) {
  parked_.observe(agents);
  lag_.observe(agents);
}

void Brakes::apply(const Agents& agents, std::span<double> vx, std::span<double> vy,
                   const Hazards& hazards, FunctionRef<void(std::size_t)> on_blocked) const {
  const Step step(*this, agents, vx, vy, hazards);
  const Bodies& bodies = agents.world.bodies();
  if ((!hazards.has_path && bodies.size > bodies.moving) || parked_.may_be_any()) {
    constexpr std::size_t grain = 512;  // agents; most take one quick search
    agents.world.parallel_for(agents.size, grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const bool has_braked = step.shorten(i, false);
        if (has_braked && on_blocked) on_blocked(i);
      }
    });
  }
  if (hazards.movers) step.brake_for_movers();
  if (!drives_forward_) agents.steer(vx, vy);
  parked_.remember_commands(agents);
}

}  // namespace crowd
