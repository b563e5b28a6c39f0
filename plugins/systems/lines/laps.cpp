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
      param<&Laps::count>("laps", "A robot stops after this many, and the run ends when all have")
          .at_least(1),
      param<&Laps::radius>("radius",
                           "A lap ends this near the start, after having been 2.5 times as far")
          .in("m")
          .above(0),
      param<&Laps::min_lap_time>("min_lap_time", "Nothing quicker is a lap").in("s").at_least(0),
      param<&Laps::lost_timeout>("lost_timeout", "A robot that has lost the line this long retires")
          .in("s")
          .above(0)
          .or_infinite(),
      param<&Laps::min_lap_distance>("min_lap_distance", "But not before it has gone this far")
          .in("m")
          .at_least(0)};

  void build(Setup& setup) {
    world_ = &setup.world();
    laps_ = setup.state<std::int32_t>("laps");
    best_ = setup.state<double>("best_lap", 1, infinity);
    racer_ = setup.state<double>("racer", size);
    lost_ = setup.input<std::uint8_t>("line_lost", Setup::Need::optional);
  }

  void limit(const Commands& commands) const {
    for (Index i = 0; i < commands.world.bodies().moving; ++i) {
      for (std::size_t k = 0; k < commands.command.count && racer_[i][phase] >= finished; ++k)
        commands.command[k][i] = 0;
    }
  }

  void pre_step(World& world) const {
    for_each_racer([&](Index i, std::span<double> own) {
      if (own[phase] != unstarted) return;
      own[phase] = at_start;
      own[start_x] = world.bodies().x[i];
      own[start_y] = world.bodies().y[i];
      own[began] = world.clock().time;
    });
  }

  void post_step(World& world) const {
    const Bodies& bodies = world.bodies();
    const Clock& clock = world.clock();
    for_each_racer([&](Index i, std::span<double> own) {
      if (own[phase] >= finished) return;
      const double away = length(bodies.position(i) - Vec2{own[start_x], own[start_y]}),
                   time = clock.time - own[began];
      own[distance] += std::hypot(bodies.vx[i], bodies.vy[i]) * clock.dt;
      own[lost_for] = !lost_[i].empty() && lost_[i][0] != 0 ? own[lost_for] + clock.dt : 0;
      if (own[lost_for] >= lost_timeout && own[distance] >= min_lap_distance) {
        own[phase] = retired;
        world.emit({"line_lost", bodies.id[i], nobody, own[distance]});
      } else if (away > 2.5 * radius) {
        own[phase] = on_lap;
      } else if (own[phase] == on_lap && away <= radius && time >= min_lap_time) {
        own[phase] = ++laps_[i][0] == count ? finished : at_start;
        own[began] = clock.time;
        best_[i][0] = std::min(best_[i][0], time);
        world.emit({"lap", bodies.id[i], nobody, time});
      }
    });
  }

  void judge(Verdict& verdict) const {
    verdict.wish = Verdict::Wish::end;
    for_each_racer([&](Index i, std::span<double> own) {
      if (own[phase] < finished && !world_->bodies().is(i, flag::stopped))
        verdict.wish = Verdict::Wish::go_on;
    });
  }

  void measure(Metrics report) const {
    double total = 0, best = infinity, retirements = 0;
    for_each_racer([&](Index i, std::span<double> own) {
      total += laps_[i][0];
      best = std::min(best, best_[i][0]);
      retirements += own[phase] == retired ? 1 : 0;
    });
    report("laps", total);
    report("retired", retirements);
    if (best < infinity) report("best_lap", best);
  }

  void render(const World& world, Frame& frame) const {
    int shown = 0;
    for_each_racer([&](Index i, std::span<double> own) {
      if (++shown > 12) return;
      frame.add_note(
          fmt::format("{}: {} laps{}{}", world.object(i).name, laps_[i][0],
                      best_[i][0] < infinity ? fmt::format(", best {:.2f} s", best_[i][0]) : "",
                      own[phase] == retired ? ", lost" : ""));
      if (own[phase] != unstarted)
        frame.add({Primitive::Form::discs,
                   {.line = rgb(0x999999), .layer = 0.3F},
                   std::array{Vec2{own[start_x], own[start_y]}},
                   radius});
    });
  }

 private:
  enum Item : std::uint8_t { phase, start_x, start_y, began, distance, lost_for, size };
  static constexpr double unstarted = 0, at_start = 1, on_lap = 2, finished = 3, retired = 4;

  template <class Visit>
  void for_each_racer(const Visit& visit) const {
    for (const Index i : world_->in_id_order()) {
      if (i < world_->bodies().moving && world_->bodies().is(i, flag::robot)) visit(i, racer_[i]);
    }
  }

  const World* world_ = nullptr;
  Channel<std::int32_t> laps_;
  Channel<double> best_, racer_;
  Input<std::uint8_t> lost_;
};

}  // namespace

PADDOCK_EXPORT(paddock::system<Laps>("laps", "Times each robot's laps from where it starts"))
