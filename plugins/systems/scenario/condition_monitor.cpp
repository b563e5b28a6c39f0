#include "condition_monitor.hpp"

#include <algorithm>
#include <paddock/text.hpp>

namespace scenario {
namespace {

constexpr double rounding = 1e-9;  // m or rad that a sum of steps may lack

}  // namespace

ConditionMonitor::ConditionMonitor(const Condition& condition, bool repeats, Setup& setup,
                                   const std::string& key)
    : condition_(condition), has_memory_(repeats || condition.moved || condition.turned) {
  if (!condition.enters.empty()) region_.emplace(condition.enters);
  if (!condition.time && !condition.is_about_objects())
    throw Error(
        "a condition needs one of time, enters, moved, turned, arrives, collides and reading", key);
  if (region_ && region_->is_empty()) {
    throw Error("this region is empty; give [x, y, radius] or [xmin, ymin, xmax, ymax]",
                key + ".enters");
  }
  if (condition.reading && !condition.reading->below && !condition.reading->above)
    throw Error("a reading needs 'below' or 'above'", key + ".reading");
  const std::optional<Reading>& reading = condition.reading;
  if (reading && reading->above.value_or(-infinity) >= reading->below.value_or(infinity))
    setup.warn("no value is both above 'above' and below 'below'", key + ".reading");
  if (condition.all && (!condition.is_about_objects() || !condition.object.empty()))
    setup.warn("'all' has no effect with an 'object', or on a time alone", key + ".all");
  if (setup.world().clock().step == 0) check_channel(setup.world(), key);
  if (!condition.is_about_objects()) return;
  objects_ = setup.state<double>(key, has_memory_ ? std::size_t{slots} : 0);
  all_held_ = setup.shared<double>(key + ".all", std::array{0.0});
}

void ConditionMonitor::check_channel(const World& world, const std::string& key) const {
  if (!condition_.reading) return;
  const std::string& name = condition_.reading->channel;
  bool any_object = false, found = false;
  for_each_subject(world, condition_.object, [&](Index i) {
    any_object = true;
    for (std::size_t slot = 0; slot < world.object(i).sensor_count; ++slot) {
      for (const ChannelData* channel : world.sensor(i, slot).channels)
        found = found || (channel->name == name && channel->role == ChannelData::Role::reading);
    }
  });
  if (any_object && !found)
    throw Error("no sensor of the watched objects reads " + quote(name), key + ".reading.channel");
}

bool ConditionMonitor::reads(const World& world, Index i) const {
  if (!condition_.reading) return true;
  const Reading& wanted = *condition_.reading;
  bool found = false;
  for (std::size_t slot = 0; slot < world.object(i).sensor_count; ++slot) {
    const SensorInfo sensor = world.sensor(i, slot);
    for (const ChannelData* channel : sensor.channels) {
      if (channel->name != wanted.channel || channel->role != ChannelData::Role::reading) continue;
      channel->visit_row(sensor.row, [&](auto values) {
        found = found || std::ranges::any_of(values, [&](auto value) {
                  return static_cast<double>(value) < wanted.below.value_or(infinity) &&
                         static_cast<double>(value) > wanted.above.value_or(-infinity);
                });
      });
    }
  }
  return found;
}

/// For what is known only as each step ends.
bool ConditionMonitor::holds_at_end(const World& world, Index i) const {
  const auto is_as = [&](std::optional<bool> wanted, Flags flag) {
    return !wanted || *wanted == world.bodies().is(i, flag);
  };
  return (!condition_.turned || std::abs(objects_[i][turned]) + rounding >= *condition_.turned) &&
         is_as(condition_.arrives, flag::arrived) && is_as(condition_.collides, flag::collided) &&
         reads(world, i);
}

ConditionMonitor::Observation ConditionMonitor::follow(const World& world, const LastStep& step,
                                                       Index i) const {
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
  if (condition_.turned || condition_.arrives || condition_.collides || condition_.reading)
    observation.holds = observation.holds & (holds_at_end(world, i) ? step_end : no_time);
  return observation;
}

void ConditionMonitor::reset_counts(Index i) const {
  if (!condition_.moved && !condition_.turned) return;
  for (const Slot slot : {moved, turned, held}) objects_[i][slot] = 0;
}

void ConditionMonitor::update_each(const World& world, LastStep& step, Interval due,
                                   Horizon horizon) {
  const auto update_one = [&](Index i) {
    if (!step.counts_for(i, horizon)) return;
    const Observation observation = follow(world, step, i);
    const Interval holds = observation.holds & due;
    bool goes_on = false;
    if (has_memory_) {
      goes_on = objects_[i][held] != 0 && observation.began_inside;
      objects_[i][held] = holds.reaches_end() ? 1 : 0;
    }
    if (holds.is_empty() || goes_on) return;
    met_.push_back(i);
    reset_counts(i);
  };
  if (region_ && !has_memory_ && condition_.object.empty())
    std::ranges::for_each(step.robots_near(world, region_->center(), region_->radius()),
                          update_one);
  else for_each_subject(world, condition_.object, update_one);
}

void ConditionMonitor::update_all(const World& world, const LastStep& step, Interval due,
                                  Horizon horizon) {
  bool has_subjects = false, goes_on = all_held_[0][0] != 0;
  Interval together = due;
  for_each_subject(world, condition_.object, [&](Index i) {
    const Observation observation = follow(world, step, i);
    has_subjects = has_subjects || step.counts_for(i, horizon);
    together = together & observation.holds;
    goes_on = goes_on && observation.began_inside;
  });
  all_held_[0][0] = has_subjects && together.reaches_end() ? 1 : 0;
  if (!has_subjects || together.is_empty() || goes_on) return;
  met_.push_back(nobody);
  for_each_subject(world, condition_.object, [&](Index i) { reset_counts(i); });
}

std::span<const Index> ConditionMonitor::update(const World& world, LastStep& step, double start,
                                                Horizon horizon) {
  met_.clear();
  const Clock& clock = world.clock();
  const double wait = condition_.time.value_or(0);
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
