// Drains and fills each robot's battery, and holds still those that are flat, queue or charge.
#include <paddock/status.hpp>
#include <paddock/traffic.hpp>
#include <set>

#include "../../kinematics/standstill.hpp"
#include "charging.hpp"

namespace paddock::battery {
namespace {

constexpr double full = 100;  // %

class Battery {
 public:
  double initial = full, c_idle = 0.01, c_v = 0.05, c_w = 0.02, critical = 40, resume = 90,
         charge_rate = 20;
  std::vector<std::vector<double>> places;
  std::vector<std::string> robots;

  static constexpr std::array params{
      param<&Battery::initial>("initial", "Charge at the start").in("%").between(0, 100),
      param<&Battery::c_idle>("c_idle",
                              "Drain at rest; the total drain is c_idle + c_v v^2 + c_w omega^2")
          .in("%/s")
          .at_least(0),
      param<&Battery::c_v>("c_v", "Drain in %/s for each unit of squared speed").at_least(0),
      param<&Battery::c_w>("c_w", "Drain in %/s for each unit of squared turn rate").at_least(0),
      param<&Battery::critical>(
          "critical", "Charge at which a robot goes to the nearest free charger, or queues for one")
          .in("%")
          .between(0, 100),
      param<&Battery::resume>("resume",
                              "Charge at which a robot leaves the charger and resumes its route")
          .in("%")
          .between(0, 100),
      param<&Battery::charge_rate>("charge_rate",
                                   "Rate of charging while a robot stands at a charger")
          .in("%/s")
          .above(0),
      param<&Battery::places>("places",
                              "The chargers, each given as x, y and an optional radius; each "
                              "serves one robot at a time")
          .of_items(2, 3),
      param<&Battery::robots>("robots",
                              "Names of the robots that have a battery; by default all robots")};

  void build(Setup& setup) {
    if (resume <= critical) throw Error("'resume' must be above 'critical'", "resume");
    std::vector<Charger> chargers;
    for (const std::vector<double>& place : places) {
      const double radius = place.size() > 2 ? place[2] : 0;
      if (radius < 0)
        throw Error("a place's radius can't be negative",
                    "places." + std::to_string(chargers.size()));
      chargers.push_back({{place[0], place[1]}, radius});
    }
    const World& world = setup.world();
    for (std::size_t k = 0; k < robots.size() && world.clock().step == 0; ++k) {
      const Index i = world.find(robots[k]);
      const std::string key = "robots." + std::to_string(k);
      if (i == nobody) throw Error("no robot has this name", key);
      if (i >= world.bodies().moving)
        setup.warn("this object never moves, so it gets no battery", key);
    }
    level_ = setup.state<double>(level_channel, 1, initial).in("%");
    start_theta_ = setup.state<double>("battery_theta");
    charging_.build(setup, std::move(chargers));
    traffic_ = setup.service<Traffic>(Setup::Need::optional);
  }

  void reset(World& world) { objects_changed(world); }
  void objects_changed(World& world) {
    const Bodies& bodies = world.bodies();
    const std::set<std::string_view> names(robots.begin(), robots.end());
    robots_.clear();
    for (const Index i : world.in_id_order()) {
      const bool is_meant =
          names.empty() ? bodies.is(i, flag::robot) : names.contains(world.object(i).name);
      if (is_meant && i < bodies.moving) robots_.push_back(i);
    }
  }

  void pre_step(World& world) const {
    if (traffic_ && world.clock().step == 0) {
      for (const Charger& charger : charging_.chargers()) traffic_->add_station(charger.center);
    }
    for (const Index i : robots_) {
      start_theta_[i][0] = world.bodies().theta[i];
      charging_.note_position(world, i);
    }
  }

  void limit(const Commands& commands) const {
    for (const Index i : robots_) {
      const Mode mode = charging_.mode(i);
      const bool is_fixed = level_[i][0] == 0 || mode == charging;
      const bool is_held = is_fixed || mode == queued;
      // In traffic, one that queues makes way, or it might keep the others from the chargers.
      const bool is_in_traffic =
          is_held && traffic_ &&
          traffic_->hold(i, is_fixed ? Traffic::Hold::fixed : Traffic::Hold::yielding);
      if (is_fixed || (is_held && !is_in_traffic)) {
        for (std::size_t k = 0; k < commands.command.count; ++k) commands.command[k][i] = 0;
      } else if (mode == on_its_way) {
        charging_.slow_for_dock(commands, i);
      }
    }
  }

  void post_step(World& world) {
    for (const Index i : robots_) {
      if (charging_.mode(i) == charging) charge(world, i);
      else drain(world, i);
    }
    charging_.update(world, robots_, level_);
  }

  void measure(Metrics report) const {
    double least = full;
    for (const Index i : robots_) least = std::min(least, level_[i][0]);
    report("least_battery", least);
  }

  void report_status(const StatusQuery& query) const {
    const Index i = query.object;
    const Mode mode = charging_.mode(i);
    const Bodies& bodies = query.world.bodies();
    const auto id_at = [&](Index other) { return bodies.id[other]; };
    if (!std::ranges::binary_search(robots_, bodies.id[i], {}, id_at)) return;
    const bool moves = !has_zero_velocity(bodies, i);
    if (mode == charging) query.report({"charging"});
    else if (level_[i][0] == 0) query.report({"flat", "", true});
    else if (mode == queued && !moves) query.report({"waiting", "for a charger"});
    else if (mode == on_its_way && moves) query.report({"driving", "to a charger"});
  }

  void render(const World& world, Frame& frame) const {
    constexpr Color green = rgb(0x009E73), yellow = rgb(0xF0E442), blue = rgb(0x0072B2),
                    red = rgb(0xD55E00), grey = rgb(0xBBBBBB);
    constexpr double least_drawn_radius = 0.3;  // m
    for (const Charger& charger : charging_.chargers()) {
      frame.add({Primitive::Form::discs,
                 {.fill = with_opacity(yellow, 0.5), .line = green, .layer = 0.3F},
                 std::array{charger.center},
                 std::max(charger.radius, least_drawn_radius)});
    }
    // A bar below each robot, as its name stands above. It is as wide as the robot when it is full.
    constexpr double bar_height = -1.4;  // radii above the robot's centre
    constexpr float bar_layer = 1.9F;    // just under the names, of its neighbours too
    for (const Index i : robots_) {
      const double radius = world.bodies().radius[i];
      const Vec2 left = world.bodies().position(i) + Vec2{-radius, bar_height * radius};
      const auto add_bar = [&](double level, Color color) {
        frame.add({Primitive::Form::segments,
                   {.line = color, .line_width = 3, .layer = bar_layer},
                   std::array{left, left + Vec2{2 * radius * (level / full), 0}}});
      };
      Color color = level_[i][0] <= critical ? red : green;
      if (charging_.mode(i) == charging) color = blue;
      add_bar(full, grey);
      add_bar(level_[i][0], color);
    }
  }

 private:
  void charge(World& world, Index i) const {
    double& level = level_[i][0];
    level = std::min(level + charge_rate * world.clock().dt, full);
    if (level < resume) return;
    charging_.leave_charger(i);
    world.emit({"charged", world.bodies().id[i], nobody, level});
  }

  void drain(World& world, Index i) const {
    const Bodies& bodies = world.bodies();
    const double dt = world.clock().dt;
    const double turn_rate = wrap_angle(bodies.theta[i] - start_theta_[i][0]) / dt;
    const double rate = c_idle + c_v * (bodies.vx[i] * bodies.vx[i] + bodies.vy[i] * bodies.vy[i]) +
                        c_w * turn_rate * turn_rate;
    const double before = level_[i][0];
    const double level = std::max(before - rate * dt, 0.0);
    level_[i][0] = level;
    if (before > 0 && level == 0) world.emit({"battery_flat", bodies.id[i], nobody, level});
    if (charging_.mode(i) == working && level <= critical) {
      charging_.join_queue(world, i);
      world.emit({"battery_low", bodies.id[i], nobody, level});
    }
  }

  std::vector<Index> robots_;    // those that have a battery, in the order of their ids
  Channel<double> level_;        // %
  Channel<double> start_theta_;  // rad, as the step began
  Charging charging_;
  Service<Traffic> traffic_;
};

}  // namespace
}  // namespace paddock::battery

PADDOCK_EXPORT(paddock::system<paddock::battery::Battery>(
    "battery", "Drains the robots' batteries, and sends them to charge"))
