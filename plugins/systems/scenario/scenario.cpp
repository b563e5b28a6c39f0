// The scenario system: it fires triggers and checks expectations after each step.
#include <fmt/core.h>

#include "expectation.hpp"
#include "triggers.hpp"

namespace scenario {
namespace {

/// Gives a trigger's `object` to those of its conditions that watch objects and name none.
void hand_down_object(Trigger& trigger) {
  const auto give = [&](Condition& when) {
    if (when.object.empty() && when.is_about_objects() && !when.all) when.object = trigger.object;
  };
  give(trigger.first.when);
  for (Stage& stage : trigger.then) give(stage.when);
}

struct Scenario {
  std::optional<double> until;
  std::vector<Trigger> trigger_keys;
  std::vector<Expectation> expectations;
  std::unique_ptr<Triggers> triggers;
  std::vector<ExpectationCheck> checks;
  LastStep last_step;
  bool needs_check = false;  // of what it asks of plugins, some of which are built after it

  static constexpr std::array params{
      param<&Scenario::until>(
          "until", "The run ends at this time and no earlier; the verdicts are then final")
          .in("s")
          .above(0),
      param<&Scenario::trigger_keys>("triggers", "Actions, and the conditions that fire them"),
      param<&Scenario::expectations>("expect", "Expectations that the run must meet")};

  void build(Setup& setup) {
    for (Trigger& trigger : trigger_keys) hand_down_object(trigger);
    triggers = std::make_unique<Triggers>(trigger_keys, setup);
    const World& world = setup.world();
    needs_check = world.clock().step == 0;
    for (const Expectation& keys : expectations) {
      const std::string key = fmt::format("expect.{}", checks.size());
      checks.emplace_back(keys, until ? Horizon::run : Horizon::trip, setup, key);
      if (!needs_check) continue;
      triggers->actions().check_name(world, keys.object, key + ".object");
      if (keys.never) triggers->check_names(world, *keys.never, key + ".never");
      if (keys.eventually) triggers->check_names(world, *keys.eventually, key + ".eventually");
    }
  }

  void reset(World& world) {
    if (needs_check) {
      triggers->check(world);
      for (const ExpectationCheck& check : checks) check.check(world);
      needs_check = false;
    }
    triggers->invalidate_schedule();
    if (world.clock().step == 0) triggers->fire_due(world, last_step, true);
  }

  // All its state is in channels, but the triggers' schedule has to follow them.
  void save(ByteSink) const {}
  void load(std::span<const std::byte>) const { triggers->invalidate_schedule(); }

  void pre_step(World& world) {
    if (!checks.empty() || triggers->watches_objects()) last_step.begin(world);
    triggers->pre_step(world);
    for (ExpectationCheck& check : checks) check.pre_step(world);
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
    "scenario", "Changes the world when conditions are met, and checks expectations about the run"))
