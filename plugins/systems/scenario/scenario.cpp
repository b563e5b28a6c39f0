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
  std::vector<Referee> referees;

  static constexpr std::array params{
      param<&Scenario::until>("until", "The run is done at this time, and not before")
          .in("s")
          .above(0),
      param<&Scenario::trigger_keys>("triggers", "What to do, and when"),
      param<&Scenario::expectations>("expect", "What must be true of the run")};

  void build(Setup& setup) {
    triggers = std::make_unique<Triggers>(trigger_keys, setup);
    for (const Expectation& keys : expectations) {
      const std::string key = fmt::format("expect.{}", referees.size());
      referees.emplace_back(keys, setup, key);
      if (setup.world().clock().step > 0) continue;
      triggers->check_name(setup.world(), keys.object, key + ".object");
      if (keys.never)
        triggers->check_name(setup.world(), keys.never->object, key + ".never.object");
      if (keys.eventually)
        triggers->check_name(setup.world(), keys.eventually->object, key + ".eventually.object");
    }
  }

  void reset(World& world) const {
    if (world.clock().step == 0) triggers->fire_due(world, true);
  }

  void pre_step(World& world) const {
    triggers->pre_step(world);
    for (const Referee& referee : referees) referee.pre_step(world);
  }

  void post_step(World& world) {
    for (Referee& referee : referees) referee.post_step(world);
    triggers->fire_due(world, false);
  }

  void judge(Verdict& verdict) const {
    const Clock& clock = verdict.world.clock();
    if (until || triggers->any_coming(clock)) verdict.wish = Verdict::Wish::go_on;
    if (until && has_passed(clock, 0, *until)) verdict.wish = Verdict::Wish::end;
    for (const Referee& referee : referees) referee.judge(verdict);
  }
};

}  // namespace
}  // namespace scenario

PADDOCK_EXPORT(paddock::system<scenario::Scenario>(
    "scenario", "Changes the world on cue, and checks what is expected of the run"))
