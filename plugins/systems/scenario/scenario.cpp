// The scenario system: it fires triggers and checks expectations after each step.
#include <fmt/core.h>

#include "expectation.hpp"
#include "triggers.hpp"

namespace scenario {
namespace {

struct Scenario {
  std::optional<double> until;
  std::vector<Trigger> trigger_keys;
  std::vector<Expectation> expectations;
  std::unique_ptr<Triggers> triggers;
  std::vector<ExpectationCheck> checks;
  LastStep last_step;

  static constexpr std::array params{
      param<&Scenario::until>(
          "until", "The run is done at this time, and not before; its verdicts are then final")
          .in("s")
          .above(0),
      param<&Scenario::trigger_keys>("triggers", "What to do, and when"),
      param<&Scenario::expectations>("expect", "What must be true of the run")};

  void build(Setup& setup) {
    triggers = std::make_unique<Triggers>(trigger_keys, setup);
    for (const Expectation& keys : expectations) {
      const std::string key = fmt::format("expect.{}", checks.size());
      checks.emplace_back(keys, until ? Horizon::run : Horizon::trip, setup, key);
      if (setup.world().clock().step > 0) continue;
      triggers->check_name(setup.world(), keys.object, key + ".object");
      if (keys.never)
        triggers->check_name(setup.world(), keys.never->object, key + ".never.object");
      if (keys.eventually)
        triggers->check_name(setup.world(), keys.eventually->object, key + ".eventually.object");
    }
  }

  void reset(World& world) {
    triggers->invalidate_schedule();
    if (world.clock().step == 0) triggers->fire_due(world, last_step, true);
  }

  // All its state is in channels, but the triggers' schedule has to follow them.
  void save(ByteSink) const {}
  void load(std::span<const std::byte>) const { triggers->invalidate_schedule(); }

  void pre_step(World& world) {
    if (!checks.empty() || triggers->watches_objects()) last_step.begin(world);
  }

  void post_step(World& world) {
    for (ExpectationCheck& check : checks) {
      check.post_step(world, last_step);
      if (is_over(world.clock())) check.close(world);
    }
    triggers->fire_due(world, last_step, false);
  }

  void judge(Verdict& verdict) const {
    const Clock& clock = verdict.world.clock();
    if (until || triggers->any_coming(clock)) verdict.decision = Verdict::Decision::go_on;
    if (is_over(clock)) verdict.decision = Verdict::Decision::end;
    const bool is_before_spawn = verdict.add && triggers->any_spawn_coming(clock);
    for (const ExpectationCheck& check : checks)
      check.judge(verdict, until && !is_over(clock), is_before_spawn);
  }

  bool is_over(const Clock& clock) const { return until && has_passed(clock, 0, *until); }
};

}  // namespace
}  // namespace scenario

PADDOCK_EXPORT(paddock::system<scenario::Scenario>(
    "scenario", "Changes the world on cue, and checks what is expected of the run"))
