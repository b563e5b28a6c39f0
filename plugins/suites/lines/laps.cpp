#include <fmt/core.h>

#include <algorithm>
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

class Laps {
 public:
  double radius = 0.15, min_lap_time = 1, lost_timeout = 1, min_lap_distance = 1;
  std::optional<int> count;

  static constexpr std::array params{
      param<&Laps::count>(
          "laps",
          "Number of laps after which a robot stops; the run ends when all robots have stopped")
          .at_least(1),
      param<&Laps::radius>("radius",
                           "A lap ends when the robot passes within this distance of its start, "
                           "after being 2.5 times as far away")
          .in("m")
          .above(0),
      param<&Laps::min_lap_time>("min_lap_time", "Minimum time that counts as a lap")
          .in("s")
          .at_least(0),
      param<&Laps::lost_timeout>("lost_timeout",
                                 "A robot retires after it has lost the line for this long")
          .in("s")
          .above(0)
          .or_infinite(),
      param<&Laps::min_lap_distance>(
          "min_lap_distance",
          "Distance that a robot must drive before it can retire for losing the line")
          .in("m")
          .at_least(0)};

  void build(Setup& setup) {
    world_ = &setup.world();
    laps_ = setup.state<std::int32_t>("laps");
    best_ = setup.state<double>("best_lap", 1, infinity).in("s");
    racer_ = setup.state<double>("racer", size);
    away_ = setup.state<double>("from_start").in("m");
    course_ = setup.state<double>("start_course", 1, std::nan(""));
    totals_ = setup.shared<double>("lap_totals", std::array{0.0, 0.0, infinity});
    lost_ = setup.input<std::uint8_t>("line_lost", Setup::Need::optional);
  }

  void limit(const Commands& commands) const {
    for (Index i = 0; i < commands.world.bodies().moving; ++i) {
      if (racer_[i][phase] != finished && racer_[i][phase] != retired) continue;
      for (std::size_t k = 0; k < commands.command.count; ++k) commands.command[k][i] = 0;
    }
  }

  void pre_step(World& world) {
    positions_.resize(world.bodies().moving);
    for_each_racer([&](Index i, std::span<double> own) {
      const Vec2 position = world.bodies().position(i);
      positions_[i] = position;
      if (own[phase] == unstarted) {
        own[start_x] = position.x;
        own[start_y] = position.y;
      }
      if (own[phase] == crashed && !world.bodies().is(i, flag::crashed))  // it has a new trip
        own[phase] = away_[i][0] > leaving * radius ? on_lap : at_start;
      // A teleport back to the start is no lap, but the beginning of a new try.
      const bool was_put_back = own[phase] == on_lap && away_[i][0] > leaving * radius &&
                                length(position - Vec2{own[start_x], own[start_y]}) <= radius;
      if (own[phase] != unstarted && !was_put_back) return;
      own[phase] = at_start;
      own[began] = world.clock().time;
    });
  }

  void post_step(World& world) const {
    const Bodies& bodies = world.bodies();
    const Clock& clock = world.clock();
    for_each_racer([&](Index i, std::span<double> own) {
      if (own[phase] >= finished) return;
      const Vec2 start{own[start_x], own[start_y]}, position = bodies.position(i);
      const double nearest = length(Wall{position, positions_[i]}.nearest_to(start) - start);
      away_[i][0] = length(position - start);
      own[distance] += std::hypot(bodies.vx[i], bodies.vy[i]) * clock.dt;
      const bool is_lost = !lost_[i].empty() && lost_[i][0] != 0;
      own[lost_for] = is_lost ? own[lost_for] + clock.dt : 0;
      if (own[lost_for] >= lost_timeout && own[distance] >= min_lap_distance) {
        own[phase] = retired;
        ++totals_[0][all_retired];
        world.emit({"line_lost", bodies.id[i], nobody, own[distance]});
      } else if (own[phase] == on_lap &&
                 (nearest <= radius || crosses_start_line(i, start, position)) &&
                 clock.time - own[began] >= min_lap_time) {
        end_lap(world, i);
      }
      if (own[phase] == at_start && away_[i][0] > leaving * radius) {
        own[phase] = on_lap;
        const Vec2 stride = position - positions_[i];
        if (std::isnan(course_[i][0])) course_[i][0] = std::atan2(stride.y, stride.x);
      }
      if (own[phase] < finished && bodies.is(i, flag::crashed)) own[phase] = crashed;
    });
  }

  void judge(Verdict& verdict) const {
    verdict.decision = Verdict::Decision::end;
    for_each_racer([&](Index i, std::span<double> own) {
      if (own[phase] < finished && !world_->bodies().is(i, flag::stopped))
        verdict.decision = Verdict::Decision::go_on;
    });
  }

  /// The totals count robots that have been removed too, but a state file may lack them.
  void measure(Metrics report) const {
    double total = 0, best = totals_[0][best_of_all], retirements = 0;
    for_each_racer([&](Index i, std::span<double> own) {
      total += laps_[i][0];
      best = std::min(best, best_[i][0]);
      retirements += own[phase] == retired ? 1 : 0;
    });
    report("laps", std::max(total, totals_[0][all_laps]));
    report("retired", std::max(retirements, totals_[0][all_retired]));
    if (best < infinity) report("best_lap", best);
  }

  void render(const World& world, Frame& frame) const {
    constexpr int most_shown = 12;
    constexpr Style start_style{.line = rgb(0x999999), .layer = 0.3F};
    int shown = 0;
    for_each_racer([&](Index i, std::span<double> own) {
      if (shown == most_shown) return;
      ++shown;
      frame.add_note(fmt::format(
          "{}: {} lap{}{}{}", world.object(i).name, laps_[i][0], laps_[i][0] == 1 ? "" : "s",
          best_[i][0] < infinity ? fmt::format(", best {:.2f} s", best_[i][0]) : "",
          own[phase] == retired ? ", lost" : ""));
      if (own[phase] != unstarted)
        frame.add({Primitive::Form::discs, start_style,
                   std::array{Vec2{own[start_x], own[start_y]}}, radius});
    });
  }

 private:
  /// The numbers in a robot's row of `racer_`. State files keep them in this order.
  enum Item : std::uint8_t { phase, start_x, start_y, began, distance, lost_for, size };
  /// The phases. Its race is over in those from `finished` on.
  static constexpr double unstarted = 0, at_start = 1, on_lap = 2, finished = 3, retired = 4,
                          crashed = 5;
  enum Total : std::uint8_t { all_laps, all_retired, best_of_all };
  static constexpr double leaving = 2.5;  // radii from the start at which a lap is under way

  /// A long step cuts the corner of a curve, and can miss the start's circle. So a line across the
  /// course on which the robot first left counts too, the wider the longer the step.
  bool crosses_start_line(Index i, Vec2 start, Vec2 position) const {
    constexpr double bulge = 0.25;  // of a chord's length: an arc of 106 degrees strays this far
    if (std::isnan(course_[i][0])) return false;
    const Vec2 course = direction(course_[i][0]);
    const Vec2 from = unrotate(positions_[i] - start, course),
               to = unrotate(position - start, course);
    const Vec2 stride = to - from;
    const bool is_along_course = stride.x > std::abs(stride.y);
    if (from.x >= 0 || to.x < 0 || !is_along_course) return false;
    const double aside = from.y - from.x / stride.x * stride.y;
    return std::abs(aside) <= radius + bulge * length(stride);
  }

  void end_lap(World& world, Index i) const {
    const std::span<double> own = racer_[i], totals = totals_[0];
    const double time = world.clock().time - own[began];
    ++laps_[i][0];
    ++totals[all_laps];
    own[phase] = laps_[i][0] == count ? finished : at_start;
    own[began] = world.clock().time;
    best_[i][0] = std::min(best_[i][0], time);
    totals[best_of_all] = std::min(totals[best_of_all], time);
    world.emit({"lap", world.bodies().id[i], nobody, time});
  }

  template <class Visit>
  void for_each_racer(const Visit& visit) const {
    for (const Index i : world_->in_id_order()) {
      if (i < world_->bodies().moving && world_->bodies().is(i, flag::robot)) visit(i, racer_[i]);
    }
  }

  const World* world_ = nullptr;
  Channel<std::int32_t> laps_;
  Channel<double> best_, racer_, away_, course_, totals_;
  std::vector<Vec2> positions_;  // as this step began
  Input<std::uint8_t> lost_;
};

}  // namespace

PADDOCK_EXPORT(paddock::system<Laps>("laps", "Times each robot's laps from where it starts"))
