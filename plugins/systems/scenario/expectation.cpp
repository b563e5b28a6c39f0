#include "expectation.hpp"

#include <fmt/core.h>

namespace scenario {
namespace {

using Result = Check::Result;

std::string describe(const Condition& condition) {
  std::string text = condition.object;
  if (text.empty()) text = condition.all ? "every robot" : "a robot";
  if (!condition.site.empty()) text = fmt::format("{} of {}", condition.site, text);
  const char* joint = " ";
  const auto add = [&](bool given, const std::string& words) {
    if (!given) return;
    text += joint + words;
    joint = " and ";
  };
  add(!condition.enters.empty(), "enters the region");
  add(condition.moved.has_value(), fmt::format("moves {} m", condition.moved.value_or(0)));
  add(condition.turned.has_value(), fmt::format("turns {} rad", condition.turned.value_or(0)));
  add(condition.displaced.has_value(),
      fmt::format("is displaced by {} m", condition.displaced.value_or(0)));
  if (condition.along) text += fmt::format(" along {}", "xyz"[static_cast<int>(*condition.along)]);
  add(condition.rotated.has_value(), fmt::format("rotates {} rad", condition.rotated.value_or(0)));
  if (const std::vector<double>& height = condition.height; !height.empty())
    add(true, fmt::format("is {} to {} m high", height[0], height[1]));
  if (const std::optional<Near>& near = condition.near) {
    add(true, fmt::format("is within {} m of {}", near->distance,
                          near->object.empty() ? "the point" : near->object));
  }
  add(condition.tipped.has_value(), condition.tipped == true ? "tips over" : "is upright");
  if (condition.gripper) {
    constexpr std::array states{"is moving", "has reached its target", "has stalled", "gave up"};
    add(true, fmt::format("has a gripper that {}",
                          states.at(static_cast<std::size_t>(*condition.gripper))));
  }
  add(condition.tool_within.has_value(), "has its tool at the target");
  add(condition.joints_within.has_value(), "has its joints at their targets");
  add(condition.arrives.has_value(), condition.arrives == true ? "arrives" : "is not at its goal");
  add(condition.collides.has_value(), condition.collides == true ? "collides" : "touches nothing");
  add(condition.reading.has_value(), "reads " + condition.reading.value_or(Reading{}).channel);
  add(condition.time.has_value(), fmt::format("lasts {} s", condition.time.value_or(0)));
  if (condition.dwell) text += fmt::format(" for {} s", *condition.dwell);
  return text;
}

std::string default_name(const Expectation& keys) {
  if (keys.all_arrive_within)
    return fmt::format("{} within {} s",
                       keys.object.empty() ? "all arrive" : keys.object + " arrives",
                       *keys.all_arrive_within);
  if (keys.never_closer_than)
    return fmt::format("{}never closer than {} m", keys.object.empty() ? "" : keys.object + " is ",
                       *keys.never_closer_than);
  if (keys.never) return "never: " + describe(*keys.never);
  return describe(keys.eventually.value_or(Condition{})) +
         (keys.within ? fmt::format(" within {} s", *keys.within) : "");
}

}  // namespace

ExpectationCheck::ExpectationCheck(const Expectation& keys, Horizon horizon, Setup& setup,
                                   const std::string& key)
    : keys_(keys),
      horizon_(keys.eventually ? Horizon::run : horizon),
      name_(keys.name.empty() ? default_name(keys) : keys.name) {
  const int given = (keys.all_arrive_within ? 1 : 0) + (keys.never_closer_than ? 1 : 0) +
                    (keys.never ? 1 : 0) + (keys.eventually ? 1 : 0);
  if (given != 1)
    throw Error(
        "an expectation is one of all_arrive_within, never_closer_than, never and eventually", key);
  if (keys.within && !keys.eventually)
    throw Error("'within' goes with 'eventually'", key + ".within");
  if (keys.never) monitor_.emplace(*keys.never, false, setup, key + ".never");
  if (keys.eventually) monitor_.emplace(*keys.eventually, false, setup, key + ".eventually");
  if (monitor_ && !keys.object.empty())
    throw Error("give this 'object' inside the condition", key + ".object");
  const std::optional<Condition>& condition = keys.never ? keys.never : keys.eventually;
  if (condition && !condition->object.empty() && !condition->is_about_objects())
    setup.warn("'object' has no effect on a condition that has only a time", key);
  const Index i = keys.never_closer_than ? setup.world().find(keys.object) : nobody;
  if (i != nobody && setup.world().bodies().is(i, flag::unobstructed | flag::map))
    setup.warn("this object has no outline that things could come near", key + ".object");
  outcome_ = setup.shared<double>(key, std::array<double, slots>{});
}

Result ExpectationCheck::stored_result() const {
  const double stored = outcome_[0][result];
  if (stored == static_cast<double>(Result::undecided)) return Result::undecided;
  return stored == static_cast<double>(Result::passed) ? Result::passed : Result::failed;
}

void ExpectationCheck::decide(const World& world, Result outcome, Index first, Index second,
                              double value) const {
  const auto id = [&](Index i) { return to_number(i == nobody ? nobody : world.bodies().id[i]); };
  const std::span<double> kept = outcome_[0];
  kept[result] = static_cast<double>(outcome);
  kept[time] = world.clock().time;
  kept[object] = id(first);
  kept[other] = id(second);
  kept[amount] = value;
}

std::pair<std::size_t, Index> ExpectationCheck::not_arrived(const World& world) const {
  std::size_t count = 0, subjects = 0;
  Index first = nobody;
  for_each_subject(world, keys_.object, [&](Index i) {
    ++subjects;
    const bool is_robot = world.bodies().is(i, flag::robot);
    if (world.bodies().is(i, is_robot ? flag::trip_arrived : flag::ever_arrived)) return;
    if (count == 0) first = i;
    ++count;
  });
  const bool never_had_subjects = subjects == 0 && outcome_[0][amount] == 0;
  return {never_had_subjects ? 1 : count, first};
}

void ExpectationCheck::check_gaps(const World& world, LastStep& step, double limit) const {
  const Approaches& approaches = *world.service<Approaches>();
  for_each_subject(world, keys_.object, [&](Index i) {
    if (world.bodies().is(i, flag::unobstructed | flag::map) || !step.counts_for(i, horizon_))
      return;
    const Clearance nearest =
        approaches.closest_approach(i, step.moves(world), limit, {.ignore = i});
    if (nearest.object == nobody) return;
    limit = nearest.distance;  // only a worse case takes its place
    decide(world, Result::failed, i, nearest.object, nearest.distance);
  });
}

void ExpectationCheck::close(const World& world) const {
  if (stored_result() != Result::undecided) return;
  if (!keys_.all_arrive_within) {
    decide(world, keys_.eventually ? Result::failed : Result::passed);
    return;
  }
  const auto [count, first] = not_arrived(world);
  decide(world, count == 0 ? Result::passed : Result::failed, first, nobody,
         static_cast<double>(count));
}

void ExpectationCheck::check(const World& world) const {
  if (monitor_) monitor_->check(world);
}

void ExpectationCheck::pre_step(const World& world) {
  if (monitor_ && monitor_->needs_pre_step()) monitor_->pre_step(world);
}

void ExpectationCheck::post_step(const World& world, LastStep& step) {
  if (stored_result() != Result::undecided) return;
  if (keys_.all_arrive_within) {
    if (has_passed(world.clock(), 0, *keys_.all_arrive_within)) {
      close(world);
    } else if (not_arrived(world).first == 0) {
      outcome_[0][amount] = 1;  // there have been robots, even if they are now taken away
    }
  } else if (const std::optional<double>& limit = keys_.never_closer_than) {
    check_gaps(world, step, *limit);
  } else if (monitor_) {
    const std::span<const Index> met = monitor_->update(world, step, 0, horizon_);
    if (!met.empty()) {
      decide(world, keys_.never ? Result::failed : Result::passed, met.front());
    } else if (keys_.within && has_passed(world.clock(), 0, *keys_.within)) {
      decide(world, Result::failed);
    }
  }
}

std::string ExpectationCheck::describe_failure(const World& world) const {
  const std::span<const double> kept = outcome_[0];
  const auto name = [&](Slot slot) {
    // A state file may hold any number, even NaN.
    const double number = std::fmin(std::fmax(kept[slot], 0), Index{nobody});
    const Index i = world.index_of(static_cast<ObjectId>(number));
    return i != nobody ? std::string(world.object(i).name) : fmt::format("object {}", kept[slot]);
  };
  const std::string when = fmt::format("at {:.15g} s, ", kept[time]);
  if (keys_.never_closer_than)
    return fmt::format("{}{} was {:.4g} m from {}", when, name(object), kept[amount], name(other));
  if (kept[object] == nobody) return when + (keys_.never ? "it happened" : "it had not happened");
  if (keys_.never) return fmt::format("{}it happened to {}", when, name(object));
  return fmt::format("{}{}{} had not arrived", when, name(object),
                     kept[amount] > 1 ? fmt::format(" and {} more", kept[amount] - 1) : "");
}

void ExpectationCheck::judge(Verdict& verdict, bool is_before_end, bool is_before_spawn) const {
  Result standing = stored_result();
  const bool is_prohibition = keys_.never || keys_.never_closer_than;
  const auto have_all_arrived = [&] {
    return keys_.all_arrive_within && !(is_before_spawn && keys_.object.empty()) &&
           not_arrived(verdict.world).first == 0;
  };
  if (standing == Result::undecided && (is_prohibition ? !is_before_end : have_all_arrived()))
    standing = Result::passed;
  if (standing == Result::undecided && (keys_.within || keys_.all_arrive_within))
    verdict.decision = std::max(verdict.decision, Verdict::Decision::go_on);
  if (!verdict.add) return;
  std::string detail;
  if (standing == Result::failed) {
    detail = describe_failure(verdict.world);
  } else if (standing == Result::undecided) {
    detail = fmt::format("at {:.15g} s, {}", verdict.world.clock().time,
                         is_prohibition ? "it had held so far" : "it had not happened yet");
  }
  verdict.add({name_, standing, detail});
}

}  // namespace scenario
