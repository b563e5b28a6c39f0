#include <algorithm>
#include <paddock/sdk.hpp>
#include <utility>

namespace {

using namespace paddock;

class Battery {
 public:
  double initial = 100, c_idle = 0.01, c_v = 0.05, c_w = 0.02, critical = 40, resume = 90,
         charge_rate = 20;
  std::vector<std::vector<double>> places;
  std::vector<std::string> robots;

  static constexpr std::array params{
      param<&Battery::initial>("initial", "Charge at the start").in("%").between(0, 100),
      param<&Battery::c_idle>("c_idle", "The drain is c_idle + c_v v^2 + c_w omega^2")
          .in("%/s")
          .at_least(0),
      param<&Battery::c_v>("c_v", "For the speed").at_least(0),
      param<&Battery::c_w>("c_w", "For the turn rate").at_least(0),
      param<&Battery::critical>("critical", "At this a robot goes to the nearest free place")
          .in("%")
          .between(0, 100),
      param<&Battery::resume>("resume", "At this it takes up its route again")
          .in("%")
          .between(0, 100),
      param<&Battery::charge_rate>("charge_rate", "While it stands there").in("%/s").above(0),
      param<&Battery::places>("places", "x, y and perhaps a radius, for one robot at a time each")
          .of_items(2, 3),
      param<&Battery::robots>("robots", "The names of those that have a battery; by default all")};

  void build(Setup& setup) {
    if (resume <= critical) throw Error("'resume' must be above 'critical'", "resume");
    for (std::size_t k = 0; k < places.size(); ++k) {
      if (radius_of(k) < 0)
        throw Error("a place's radius can't be negative", "places." + std::to_string(k));
    }
    for (std::size_t k = 0; k < robots.size() && setup.world().clock().step == 0; ++k) {
      if (setup.world().find(robots[k]) == nobody)
        throw Error("no robot has this name", "robots." + std::to_string(k));
    }
    level_ = setup.state<double>("battery", 1, initial);
    theta_ = setup.state<double>("battery_theta");
    mode_ = setup.state<std::uint8_t>("battery_mode");
    place_ = setup.state<std::int32_t>("battery_place", 1, -1);
  }

  void reset(World& world) { objects_changed(world); }
  void objects_changed(World& world) {
    users_.clear();
    for (const Index i : world.in_id_order()) {
      if (i < world.bodies().moving && world.bodies().is(i, flag::robot) &&
          (robots.empty() || std::ranges::find(robots, world.object(i).name) != robots.end()))
        users_.push_back(i);
    }
  }

  void limit(const Commands& commands) const {
    for (const Index i : users_) {
      theta_[i][0] = commands.world.bodies().theta[i];
      if (mode_[i][0] != charging && level_[i][0] > 0) continue;
      for (std::size_t k = 0; k < commands.command.count; ++k) commands.command[k][i] = 0;
    }
  }

  void post_step(World& world) const {
    const Bodies& bodies = world.bodies();
    const std::span<bool> taken = world.scratch<bool>(places.size());
    std::ranges::fill(taken, false);
    for (const Index i : users_) {
      if (static_cast<std::size_t>(place_[i][0]) < places.size())
        taken[static_cast<std::size_t>(place_[i][0])] = true;
      else if (mode_[i][0] >= leaving) mode_[i][0] = working;  // its place has been edited away
    }
    for (const Index i : users_) {
      double& level = level_[i][0];
      std::uint8_t& mode = mode_[i][0];
      const auto tell = [&](std::string_view what) {
        world.emit({what, bodies.id[i], nobody, level});
      };
      if (mode == charging) {
        if ((level = std::min(level + charge_rate * world.clock().dt, 100.0)) < resume) continue;
        mode = working;
        place_[i][0] = -1;
        tell("charged");
        continue;
      }
      const double turn_rate = wrap_angle(bodies.theta[i] - theta_[i][0]) / world.clock().dt;
      const double drain = c_idle +
                           c_v * (bodies.vx[i] * bodies.vx[i] + bodies.vy[i] * bodies.vy[i]) +
                           c_w * turn_rate * turn_rate;
      if (std::exchange(level, std::max(level - drain * world.clock().dt, 0.0)) > 0 && level == 0)
        tell("battery_flat");
      if (mode == working && level <= critical) {
        mode = low;
        tell("battery_low");
      } else if (mode == low && level > 0 && send_to_charge(world, i, taken)) {
        mode = leaving;
      } else if (mode == leaving && dock(world, i)) {
        mode = charging;
        tell("charging");
      }
    }
  }

  void measure(Metrics report) const {
    double least = 100;
    for (const Index i : users_) least = std::min(least, level_[i][0]);
    report("least_battery", least);
  }

  void render(const World& world, Frame& frame) const {
    constexpr Color green = rgb(0x009E73);
    for (std::size_t k = 0; k < places.size(); ++k)
      frame.add({Primitive::Form::discs,
                 {.fill = with_opacity(rgb(0xF0E442), 0.5), .line = green, .layer = 0.3F},
                 std::array{center_of(k)},
                 std::max(radius_of(k), 0.3)});
    for (const Index i : users_) {
      const double half = world.bodies().radius[i], level = level_[i][0];
      const Vec2 left = world.bodies().position(i) + Vec2{-half, 1.5 * half};
      const Color color = mode_[i][0] == charging ? rgb(0x0072B2)
                          : level <= critical     ? rgb(0xD55E00)
                                                  : green;
      for (const auto& [share, ink] : {std::pair(1.0, rgb(0xBBBBBB)), {level / 100, color}})
        frame.add({Primitive::Form::segments,
                   {.line = ink, .line_width = 3},
                   std::array{left, left + Vec2{2 * half * share, 0}}});
    }
  }

 private:
  enum Mode : std::uint8_t { working, low, leaving, charging };

  Vec2 center_of(std::size_t k) const { return {places[k][0], places[k][1]}; }
  double radius_of(std::size_t k) const { return places[k].size() > 2 ? places[k][2] : 0; }

  /// Posts a route of these goals, and then of the robot's later ones.
  static void reroute(World& world, Index i, std::vector<double> goals) {
    const std::span<const Pose> later = world.waypoints(i);
    for (auto next = later.rbegin(); next != later.rend(); ++next)
      goals.insert(goals.end(), {next->x, next->y, next->theta});
    world.post({Request::Kind::set_goals, world.bodies().id[i], goals});
  }

  bool send_to_charge(World& world, Index i, std::span<bool> taken) const {
    const Bodies& bodies = world.bodies();
    // A loop begins again in the step after an arrival, and that route is the one to come back to.
    for (const Event& event :
         bodies.is(i, flag::arrived) ? world.events() : std::span<const Event>()) {
      if (event.object == bodies.id[i] && event.kind == "arrival") return false;
    }
    std::size_t best = places.size();
    const auto distance_to = [&](std::size_t k) {
      return length(center_of(k) - bodies.position(i));
    };
    for (std::size_t k = 0; k < places.size(); ++k) {
      if (!taken[k] && (best == places.size() || distance_to(k) < distance_to(best))) best = k;
    }
    if (best == places.size()) return false;
    taken[best] = true;
    place_[i][0] = static_cast<std::int32_t>(best);
    const Pose back = std::isnan(bodies.goal_x[i])
                          ? bodies.pose(i)
                          : Pose{bodies.goal_x[i], bodies.goal_y[i], bodies.goal_theta[i]};
    reroute(world, i, {places[best][0], places[best][1], std::nan(""), back.x, back.y, back.theta});
    return true;
  }

  /// If it has been given other goals on its way, it will be sent again.
  bool dock(World& world, Index i) const {
    const Bodies& bodies = world.bodies();
    const auto k = static_cast<std::size_t>(place_[i][0]);
    const bool is_bound_there = Vec2{bodies.goal_x[i], bodies.goal_y[i]} == center_of(k);
    if (length(center_of(k) - bodies.position(i)) <
        std::max(radius_of(k), bodies.goal_threshold[i])) {
      if (is_bound_there && !world.waypoints(i).empty()) reroute(world, i, {});
      return true;
    }
    if (!is_bound_there) {
      mode_[i][0] = low;
      place_[i][0] = -1;
    }
    return false;
  }

  std::vector<Index> users_;
  Channel<double> level_, theta_;
  Channel<std::uint8_t> mode_;
  Channel<std::int32_t> place_;
};

}  // namespace

PADDOCK_EXPORT(paddock::system<Battery>("battery",
                                        "Drains the robots' batteries, and sends them to charge"))
