#include "brakes.hpp"

#include <algorithm>

namespace crowd {
namespace {

constexpr double margin = 0.002;  // m

class Brakes {
 public:
  Brakes(const Agents& agents, int group, bool slides)
      : agents_(agents), group_(group), slides_(slides) {}

  /// Where the command takes it in this step.
  Vec2 step_of(std::size_t i) const {
    const auto limited = [&](std::size_t k) {
      return std::clamp(agents_.command[k][i], agents_.vel_min[k][i], agents_.vel_max[k][i]);
    };
    return agents_.dt *
           rotate({limited(0), slides_ ? limited(1) : 0}, {agents_.cos[i], agents_.sin[i]});
  }

  /// Shortens its step so that it ends clear of the walls and, `with_mates`, covers at most half
  /// of the gap to each of the batch's agents.
  Vec2 shorten(std::size_t i, Vec2 step, bool with_mates) const {
    const Vec2 before = step;
    const double reach = agents_.radius[i] + length(step) + margin;
    Surroundings& around = Surroundings::of(agents_, group_);
    around.find_walls(i, reach, Surroundings::Walls::all);
    if (with_mates) {
      for_each_mate(i, reach + length(step), [&](std::size_t mate, Vec2 offset) {
        around.walls.push_back(
            {offset, offset, (length(offset) + agents_.radius[mate] - agents_.radius[i]) / 2});
      });
    }
    // What can slide first gives up just its way toward the worst of them; then all slow down.
    for (int round = slides_ ? 0 : 2; round < 3; ++round) {
      Vec2 excess;
      double share = 1;
      for (const Wall& wall : around.walls) {
        const Vec2 point = wall.nearest_to({});
        const double distance = length(point),
                     room = std::max(distance - wall.radius - agents_.radius[i] - margin, 0.0);
        const double closing = distance > 0 ? dot(step, point) / distance : 0;
        if (closing <= room + 1e-12) continue;
        share = std::min(share, room / closing);
        if (closing - room > length(excess)) excess = (closing - room) / distance * point;
      }
      step = round < 2 ? step - excess : share * step;
    }
    if (step == before) return step;
    const Vec2 own = unrotate(1 / agents_.dt * step, {agents_.cos[i], agents_.sin[i]});
    agents_.command[0][i] = own.x;
    if (slides_) agents_.command[1][i] = own.y;
    return step_of(i);
  }

  template <class Visitor>
  void for_each_mate(std::size_t i, double distance, const Visitor& visit) const {
    Surroundings& around = Surroundings::of(agents_, group_);
    around.gather(i, distance, flag::fixed);
    for (const Index other : around.found) {
      if (const std::size_t mate = other - agents_.first_index; mate < agents_.size)
        visit(mate, Vec2{agents_.x[mate] - agents_.x[i], agents_.y[mate] - agents_.y[i]});
    }
  }

  /// Those that overlap already are left to their behavior.
  bool will_touch(std::size_t i, std::span<const Vec2> steps, double longest) const {
    bool touches = false;
    for_each_mate(i, agents_.radius[i] + length(steps[i]) + longest + margin,
                  [&](std::size_t mate, Vec2 offset) {
                    const double both = agents_.radius[i] + agents_.radius[mate];
                    touches =
                        touches ||
                        (length(offset) > both &&
                         length(Wall{offset, offset + steps[mate] - steps[i]}.nearest_to({})) <
                             both + margin);
                  });
    return touches;
  }

 private:
  const Agents& agents_;
  int group_;
  bool slides_;
};

}  // namespace

void brake(const Agents& agents, int group, bool slides, std::span<const double> room) {
  const Brakes brakes(agents, group, slides);
  const World& world = agents.world;
  const bool has_walls = world.bodies().size > world.bodies().moving;
  const std::span<Vec2> steps = world.scratch<Vec2>(agents.size);
  world.parallel_for(agents.size, 512, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      steps[i] = has_walls ? brakes.shorten(i, brakes.step_of(i), false) : brakes.step_of(i);
  });
  double longest = 0;
  for (const Vec2 step : steps) longest = std::max(longest, dot(step, step));
  longest = std::sqrt(longest);

  // One that brakes may now be in another's way. All of a round are judged on the same steps, so
  // their order plays no part.
  std::span<std::size_t> open = world.scratch<std::size_t>(agents.size);
  std::size_t count = 0;
  for (std::size_t i = 0; i < agents.size; ++i) {
    if (room[i] < 2 * longest + margin) open[count++] = i;
  }
  for (open = open.first(count); !open.empty();) {
    const std::span braking(
        std::partition(open.begin(), open.end(),
                       [&](std::size_t i) { return !brakes.will_touch(i, steps, longest); }),
        open.end());
    if (braking.empty()) return;
    for (const std::size_t i : braking) steps[i] = brakes.shorten(i, steps[i], true);
    open = open.first(open.size() - braking.size());
  }
}

}  // namespace crowd
