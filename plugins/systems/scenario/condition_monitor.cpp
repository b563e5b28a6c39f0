#include "condition_monitor.hpp"

#include <algorithm>

namespace scenario {

ConditionMonitor::ConditionMonitor(const Condition& condition, bool repeats, Setup& setup,
                                   const std::string& key)
    : condition_(condition),
      channels_(ChannelCondition::all_of(condition, setup, key)),
      has_memory_(repeats || condition.moved || condition.turned) {
  if (!condition.enters.empty()) region_.emplace(condition.enters);
  check_keys(setup, key);
  if (!condition.is_about_objects()) return;
  objects_ = setup.state<double>(key, has_memory_ ? std::size_t{slots} : 0);
  all_held_ = setup.shared<double>(key + ".all", std::array{0.0});
  if (condition.is_spatial()) spatial_.emplace(condition, setup, key);
  if (!condition.dwell) return;
  since_ = condition.all ? setup.shared<double>(key + ".since", std::array{std::nan("")})
                         : setup.state<double>(key + ".since", 1, std::nan(""));
}

void ConditionMonitor::check_keys(Setup& setup, const std::string& key) const {
  if (!condition_.time && !condition_.is_about_objects()) {
    throw Error(
        "a condition needs one of time, enters, moved, turned, displaced, rotated, height, near, "
        "arrives, collides, tipped, gripper, tool_within, joints_within and reading",
        key);
  }
  if (region_ && region_->is_empty()) {
    throw Error("this region is empty; give [x, y, radius] or [xmin, ymin, xmax, ymax]",
                key + ".enters");
  }
  if (condition_.along && !condition_.displaced)
    throw Error("'along' goes with 'displaced'", key + ".along");
  if (!condition_.site.empty() && !condition_.is_spatial())
    throw Error("'site' goes with displaced, rotated, height or near", key + ".site");
  if (condition_.all && (!condition_.is_about_objects() || !condition_.object.empty()))
    setup.warn("'all' has no effect with an 'object', or on a condition that has only a time",
               key + ".all");
}

void ConditionMonitor::check(const World& world) const {
  for (const ChannelCondition& channel : channels_) channel.check(world, condition_.object);
  if (spatial_) spatial_->check(world);
}

void ConditionMonitor::pre_step(const World& world) {
  if (spatial_) spatial_->note_origins(world);
}

void ConditionMonitor::restart(const World& world) const {
  if (!condition_.is_about_objects()) return;
  all_held_[0][0] = 0;
  for_each_subject(world, condition_.object, [&](Index i) {
    std::ranges::fill(objects_[i], 0.0);
    forget_origin_and_dwell(i);
  });
}

/// For what is known only as each step ends.
bool ConditionMonitor::holds_at_end(const World& world, Index i) {
  const auto is_as = [&](std::optional<bool> wanted, Flags flag) {
    return !wanted || *wanted == world.bodies().is(i, flag);
  };
  const auto reads = [&](ChannelCondition& channel) { return channel.holds(world, i); };
  return (!condition_.turned || std::abs(objects_[i][turned]) + rounding >= *condition_.turned) &&
         is_as(condition_.arrives, flag::arrived) && is_as(condition_.collides, flag::collided) &&
         std::ranges::all_of(channels_, reads) && (!spatial_ || spatial_->holds(world, i));
}

ConditionMonitor::Observation ConditionMonitor::follow(const World& world, const LastStep& step,
                                                       Index i) {
  const Pose start = step.start_of(world, i), end = world.bodies().pose(i);
  Observation observation;
  if (region_) {
    observation.holds = region_->passage(start.position(), end.position());
    observation.began_inside = observation.holds.from == 0;
  }
  if (condition_.moved) {
    const double stride = length(end.position() - start.position());
    const double lacking = *condition_.moved - objects_[i][moved];
    objects_[i][moved] += stride;
    if (objects_[i][moved] + rounding < *condition_.moved) observation.holds = no_time;
    else if (lacking > rounding)
      observation.holds = observation.holds & Interval{std::min(lacking / stride, 1.0), 1};
  }
  if (condition_.turned) objects_[i][turned] += wrap_angle(end.theta - start.theta);
  if (condition_.is_tested_at_end())
    observation.holds = observation.holds & (holds_at_end(world, i) ? step_end : no_time);
  return observation;
}

Interval ConditionMonitor::after_dwell(const Clock& clock, Observation observation,
                                       double& since) const {
  const Interval holds = observation.holds;
  if (holds.is_empty()) {
    since = std::nan("");
    return no_time;
  }
  const auto time_at = [&](double share) { return clock.time - (1 - share) * clock.dt; };
  const bool is_unbroken = !std::isnan(since) && observation.began_inside;
  const double began = is_unbroken ? since : time_at(holds.from);
  since = holds.reaches_end() ? began : std::nan("");
  const double due = due_time(clock, began, condition_.dwell.value_or(0));
  if (time_at(holds.to) < due) return no_time;
  return {std::clamp(1 - (clock.time - due) / clock.dt, holds.from, holds.to), holds.to};
}

void ConditionMonitor::forget_origin_and_dwell(Index i) const {
  if (spatial_) spatial_->forget_origin(i);
  if (since_) since_[condition_.all ? 0 : i][0] = std::nan("");
}

void ConditionMonitor::reset_counts(Index i) const {
  if (!condition_.moved && !condition_.turned && !needs_pre_step()) return;
  forget_origin_and_dwell(i);
  if (!has_memory_) return;
  for (const Slot slot : {moved, turned, held}) objects_[i][slot] = 0;
}

void ConditionMonitor::update_each(const World& world, LastStep& step, Interval due,
                                   Horizon horizon) {
  const auto update_one = [&](Index i) {
    if (!step.counts_for(i, horizon)) return;
    const Observation observation = follow(world, step, i);
    Interval holds = observation.holds & due;
    if (since_) holds = after_dwell(world.clock(), {holds, observation.began_inside}, since_[i][0]);
    bool goes_on = false;
    if (has_memory_) {
      goes_on = objects_[i][held] != 0 && observation.began_inside;
      objects_[i][held] = holds.reaches_end() ? 1 : 0;
    }
    if (holds.is_empty() || goes_on) return;
    met_.push_back(i);
    reset_counts(i);
  };
  if (region_ && !has_memory_ && !since_ && condition_.object.empty())
    std::ranges::for_each(step.robots_near(world, region_->center(), region_->radius()),
                          update_one);
  else for_each_subject(world, condition_.object, update_one);
}

void ConditionMonitor::update_all(const World& world, const LastStep& step, Interval due,
                                  Horizon horizon) {
  bool has_subjects = false, began_inside = true;
  Interval together = due;
  for_each_subject(world, condition_.object, [&](Index i) {
    const Observation observation = follow(world, step, i);
    has_subjects = has_subjects || step.counts_for(i, horizon);
    together = together & observation.holds;
    began_inside = began_inside && observation.began_inside;
  });
  if (since_) {
    together =
        after_dwell(world.clock(), {has_subjects ? together : no_time, began_inside}, since_[0][0]);
  }
  const bool goes_on = all_held_[0][0] != 0 && began_inside;
  all_held_[0][0] = has_subjects && together.reaches_end() ? 1 : 0;
  if (!has_subjects || together.is_empty() || goes_on) return;
  met_.push_back(nobody);
  for_each_subject(world, condition_.object, [&](Index i) { reset_counts(i); });
}

std::span<const Index> ConditionMonitor::update(const World& world, LastStep& step, double start,
                                                Horizon horizon) {
  met_.clear();
  const Clock& clock = world.clock();
  const double wait = condition_.delay();
  const bool is_due = has_passed(clock, start, wait);
  if (!condition_.is_about_objects()) {
    if (is_due) met_.push_back(condition_.object.empty() ? nobody : world.find(condition_.object));
    return met_;
  }
  const double steps_overdue = (clock.time - start - wait) / clock.dt;
  const Interval due = is_due ? Interval{std::clamp(1 - steps_overdue, 0.0, 1.0), 1} : no_time;
  if (condition_.all) update_all(world, step, due, horizon);
  else update_each(world, step, due, horizon);
  return met_;
}

}  // namespace scenario
