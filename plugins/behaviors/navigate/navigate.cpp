// Plans a path to each goal, and drives toward a point a little way along it.
#include <cstring>
#include <map>

#include "../crowd/brakes.hpp"
#include "route.hpp"

namespace navigation {
namespace {

constexpr Flags only_fixed = flag::unobstructed | flag::mobile;

class Navigate {
 public:
  Setting planner_choice, avoid;
  double margin = 0.15, patience = 5;
  std::optional<double> lookahead, speed;
  bool show_path = false;

  static constexpr std::array params{
      param<&Navigate::planner_choice>("planner", "The planner; by default jps"),
      param<&Navigate::avoid>("avoid",
                              "A behavior, such as orca or rvo, that takes it along the path"),
      param<&Navigate::margin>("margin", "Gap that a path keeps, where there is such a path")
          .in("m")
          .at_least(0),
      param<&Navigate::lookahead>(
          "lookahead", "How far ahead it aims; by default 0.4 m more than the robot's radius")
          .in("m")
          .above(0),
      param<&Navigate::speed>(
          "speed", "The most that it drives at; by default the top forward speed, or else 1")
          .in("m/s")
          .above(0),
      param<&Navigate::patience>("patience",
                                 "Time without progress after which it plans round others")
          .in("s")
          .above(0),
      param<&Navigate::show_path>("show_path", "Draw the path")};

  void build(Setup& setup) {
    planner_ = &setup.planner(planner_choice);
    layout_ = setup.layout();
    if (avoid) avoider_ = &setup.behavior(avoid);
    else if (!setup.can_steer())
      throw Error("it can't drive this kinematics model, which has no command_for hook", "name");
    else brakes_.build(setup, false);
    is_group_ = setup.group() >= 0;
    if (avoid && speed && layout_.command[0] != Axis::forward)
      setup.warn(
          "'speed' can't limit 'avoid' with this kinematics model; give 'avoid' a speed of its own",
          "speed");
  }

  void reset(World&) { routes_.clear(); }
  void objects_changed(World& world) {
    std::erase_if(routes_,
                  [&](const auto& route) { return world.index_of(route.first) == nobody; });
  }

  void decide(const Agents& agents) {
    const World& world = agents.world;
    const std::span<double> x = world.scratch<double>(agents.size),
                            y = world.scratch<double>(agents.size),
                            threshold = world.scratch<double>(agents.size);
    const std::span<std::uint8_t> backward = world.scratch<std::uint8_t>(agents.size);
    for (std::size_t i = 0; i < agents.size; ++i) {
      Route& route = routes_[world.bodies().id[agents.first_index + i]];
      const Vec2 position{agents.x[i], agents.y[i]}, goal{agents.goal_x[i], agents.goal_y[i]};
      const bool has_crashed =
          world.bodies().is(agents.first_index + static_cast<Index>(i), flag::stopped);
      const bool is_away = !has_crashed && length(goal - position) >= agents.goal_threshold[i];
      if (!is_away) route.advanced_at = world.clock().time;
      const Vec2 aim = is_away ? aim_of(agents, i, route).value_or(position) : position;
      x[i] = aim.x;
      y[i] = aim.y;
      threshold[i] = aim == goal ? agents.goal_threshold[i] : 1e-3;
      backward[i] =
          is_away && is_car() && !route.poses.empty() && route.is_backward(route.passed()) ? 1 : 0;
    }
    if (avoider_ == nullptr) {
      brakes_.observe(agents);
      steer(agents, x, y, backward);
      return brakes_.apply(agents, x, y, {.has_path = true, .movers = true});
    }
    Agents guided = agents;
    guided.goal_x = x;
    guided.goal_y = y;
    guided.goal_threshold = threshold;
    if (speed && layout_.command[0] == Axis::forward) avoid_within_speed(guided);
    else avoider_->decide(guided);
  }

  void render(const World& world, Frame& frame) const {
    std::vector<Vec2> points;
    for (const auto& [id, route] : routes_) {
      const Index i = world.index_of(id);
      if (!show_path || i == nobody || world.bodies().is(i, flag::arrived)) continue;
      points = {world.bodies().position(i)};
      for (std::size_t k = route.passed() + 1; k < route.poses.size(); ++k)
        points.push_back(route.poses[k].position());
      frame.add({.style = {.line = with_opacity(world.object(i).color, 0.5), .layer = 0.7F},
                 .points = points,
                 .object = id,
                 .part = "path"});
    }
  }

  void path(const PathQuery& query) const {
    const auto found = routes_.find(query.world.bodies().id[query.object]);
    if (found == routes_.end() || query.world.bodies().is(query.object, flag::arrived)) return;
    const Route& route = found->second;
    for (std::size_t k = route.passed() + 1; k < route.poses.size(); ++k) query.add(route.poses[k]);
  }

  void save(ByteSink sink) const {
    for (const auto& [id, route] : routes_) {
      const Header header{to_number(id), route.poses.size(), route};
      sink(std::as_bytes(std::span(&header, 1)));
      sink(std::as_bytes(std::span(route.poses)));
    }
  }

  void load(std::span<const std::byte> bytes) {
    routes_.clear();
    for (Header header{}; !bytes.empty();
         bytes = bytes.subspan(sizeof header + header.count * sizeof(Pose))) {
      std::memcpy(static_cast<void*>(&header), bytes.data(), std::min(sizeof header, bytes.size()));
      if (bytes.size() < sizeof header ||
          header.count > (bytes.size() - sizeof header) / sizeof(Pose) ||
          !(header.progress.leg >= 0 &&
            header.progress.leg < std::max(static_cast<double>(header.count), 1.0)))
        throw Error("its saved paths are damaged", ".");
      Route& route = routes_[static_cast<ObjectId>(header.id)] = {header.progress,
                                                                  std::vector<Pose>(header.count)};
      if (header.count > 0)
        std::memcpy(static_cast<void*>(route.poses.data()), &bytes[sizeof header],
                    header.count * sizeof(Pose));
    }
  }

 private:
  struct Header {
    std::uint64_t id, count;
    Progress progress;
  };

  bool is_car() const { return layout_.command[1] == Axis::steer; }

  /// The avoider is told of lower limits, and is held to them as the engine would.
  void avoid_within_speed(Agents guided) const {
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
    avoider_->decide(guided);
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

  /// With `avoid`, `target_roles` is that behavior's. A group reacts to the role of its own
  /// members.
  Filter filter_for(const Agents& agents, Index self, Flags skip) const {
    const bool heeds_all =
        avoider_ != nullptr || (is_group_ && agents.world.bodies().is(self, agents.ignored_roles));
    return {self, static_cast<Flags>(skip | (heeds_all ? 0 : agents.ignored_roles))};
  }

  /// Keeps the old path if it finds none round what can move.
  void plan(const Agents& agents, std::size_t i, Route& route, bool round_movers) const {
    const Index self = agents.first_index + static_cast<Index>(i);
    const World& world = agents.world;
    const Shape& shape = world.geometry().shape(self);
    const Filter filter = filter_for(agents, self, round_movers ? flag::unobstructed : only_fixed);
    const Pose start = world.bodies().pose(self),
               goal{agents.goal_x[i], agents.goal_y[i],
                    is_car() ? agents.goal_theta[i] : std::nan("")};
    const std::uint64_t seed = agents.random(i).bits();
    std::vector<Pose> poses;
    // Where an end is too near a wall for the whole margin, a part of it may still do.
    for (const double share : {1.0, 0.4, 0.0}) {
      std::vector<Part> parts(shape.parts.begin(), shape.parts.end());
      for (Part& part : parts) part.radius += share * margin;
      poses = planner_->plan({parts, shape.center, shape.radius + share * margin, shape.centroid},
                             start, goal, filter, seed);
      if (!poses.empty() || margin == 0) break;
    }
    route.goal = goal.position();
    route.planned_at = route.advanced_at = world.clock().time;
    if (poses.empty() && round_movers) return;
    route.poses = std::move(poses);
    route.leg = 0;
  }

  /// Nothing while it has to wait.
  std::optional<Vec2> aim_of(const Agents& agents, std::size_t i, Route& route) const {
    const Index self = agents.first_index + static_cast<Index>(i);
    const Geometry& geometry = agents.world.geometry();
    const double now = agents.world.clock().time,
                 reach = lookahead.value_or(agents.radius[i] + 0.4);
    const Vec2 position{agents.x[i], agents.y[i]};
    if (length(position - route.advanced_from) > reach) {
      route.advanced_from = position;
      route.advanced_at = now;
    }
    const bool is_new =
        route.planned_at == -infinity || route.goal != Vec2{agents.goal_x[i], agents.goal_y[i]};
    if (is_new || now - route.advanced_at > patience)
      plan(agents, i, route, !is_new && !route.poses.empty());
    if (route.poses.empty()) return std::nullopt;

    // A car follows its path's curves, so only its middle has to have a straight way.
    const Shape& shape = is_car() ? point_shape : geometry.shape(self);
    const auto is_clear = [&](Vec2 to, Flags skip) {
      const Pose from{position.x, position.y, agents.theta[i]};
      const Filter filter = filter_for(agents, self, skip);
      // In a heap the first test ends at once, where the sweep would try every body.
      return (skip == only_fixed || geometry.is_free(shape, from, filter)) &&
             geometry.sweep(shape, from, {to.x, to.y, from.theta}, filter).object == nobody;
    };
    const Vec2 foot = route.follow(position, reach / 8);
    bool is_walled_off = true;
    for (const double share : {1.0, 0.5, 0.25}) {
      const Vec2 aim = route.ahead(foot, share * reach, is_car());
      if (!is_clear(aim, only_fixed)) continue;
      if (avoider_ != nullptr || is_clear(aim, flag::unobstructed)) return aim;
      is_walled_off = false;
      break;
    }
    if (now - route.planned_at >= 1) plan(agents, i, route, !is_walled_off);
    return std::nullopt;
  }

  /// Turns the aims into world velocities, and those into commands where the brakes take these.
  void steer(const Agents& agents, std::span<double> vx, std::span<double> vy,
             std::span<const std::uint8_t> backward) const {
    for (std::size_t i = 0; i < agents.size; ++i) {
      const Vec2 heading{agents.cos[i], agents.sin[i]};
      Vec2 way = unrotate({vx[i] - agents.x[i], vy[i] - agents.y[i]}, heading);
      const double distance = length(way),
                   top = speed.value_or(layout_.command[0] == Axis::forward ? agents.vel_max[0][i]
                                                                            : 1);
      double pace = std::min(
          top, distance / std::max(agents.dt, layout_.command[0] == Axis::forward ? 0.2 : 0.7));
      // What turns on the spot does so before it drives, or it would swing wide.
      if (layout_.command[1] == Axis::turn_rate && distance > 0)
        pace *= std::clamp(8 * way.x / distance - 6.8, 1e-3, 1.0);
      if (backward[i] != 0)
        way.x = -way.x;  // it steers as for the mirrored point, and then reverses
      way = distance > 0 ? rotate(pace / distance * way, heading) : Vec2{};
      vx[i] = way.x;
      vy[i] = way.y;
    }
    if (!brakes_.act_on_commands()) return;
    agents.steer(vx, vy);
    for (std::size_t i = 0; i < agents.size; ++i) {
      if (backward[i] != 0) agents.command[0][i] = -agents.command[0][i];
    }
  }

  const Planner* planner_ = nullptr;
  const Delegate* avoider_ = nullptr;
  crowd::Brakes brakes_;  // without an avoider
  Layout layout_;
  bool is_group_ = false;
  std::map<ObjectId, Route> routes_;
};

}  // namespace
}  // namespace navigation

PADDOCK_EXPORT(paddock::behavior<navigation::Navigate>(
    "navigate", "Plans a path to each goal, follows it, and plans again when blocked"))
