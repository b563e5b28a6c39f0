#include "watch.hpp"

#include <algorithm>
#include <paddock/text.hpp>

namespace scenario {

Watch::Watch(const Condition& condition, Setup& setup, const std::string& key)
    : condition_(condition) {
  const std::vector<double>& region = condition.enters;
  if (!condition.time && !condition.is_about_objects())
    throw Error(
        "a condition needs one of time, enters, moved, turned, arrives, collides and reading", key);
  if (region.size() == 3
          ? region[2] <= 0
          : region.size() == 4 && (region[0] >= region[2] || region[1] >= region[3])) {
    throw Error("this region is empty; give [x, y, radius] or [xmin, ymin, xmax, ymax]",
                key + ".enters");
  }
  if (condition.reading && !condition.reading->below && !condition.reading->above)
    throw Error("a reading needs 'below' or 'above'", key + ".reading");
  if (setup.world().clock().step == 0) check_channel(setup.world(), key);
  if (!condition.is_about_objects()) return;
  objects_ = setup.state<double>(key, slots);
  all_held_ = setup.shared<double>(key + ".all", std::array{0.0});
}

void Watch::check_channel(const World& world, const std::string& key) const {
  if (!condition_.reading) return;
  const std::string& name = condition_.reading->channel;
  bool any_object = false, found = false;
  for_each_subject(world, condition_.object, [&](Index i) {
    any_object = true;
    for (std::size_t slot = 0; slot < world.object(i).sensor_count; ++slot) {
      for (const ChannelData* channel : world.sensor(i, slot).channels)
        found = found || (channel->name == name && channel->use == ChannelData::Use::reading);
    }
  });
  if (any_object && !found)
    throw Error("no sensor of the watched objects reads " + quote(name), key + ".reading.channel");
}

bool Watch::reads(const World& world, Index i) const {
  bool found = false;
  for (std::size_t slot = 0; slot < world.object(i).sensor_count && condition_.reading; ++slot) {
    const Reading& wanted = *condition_.reading;
    const SensorInfo sensor = world.sensor(i, slot);
    for (const ChannelData* channel : sensor.channels) {
      if (channel->name != wanted.channel || channel->use != ChannelData::Use::reading) continue;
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

bool Watch::follow(const World& world, Index i) const {
  const Bodies& bodies = world.bodies();
  const Vec2 position = bodies.position(i);
  const std::span<double> own = objects_[i];
  own[moved] += length(position - Vec2{own[x], own[y]});
  own[turned] += wrap_angle(bodies.theta[i] - own[theta]);

  constexpr double rounding = 1e-9;
  const std::vector<double>& region = condition_.enters;
  const bool inside =
      region.empty() ||
      (region.size() == 3 ? length(position - Vec2{region[0], region[1]}) <= region[2]
                          : position.x >= region[0] && position.y >= region[1] &&
                                position.x <= region[2] && position.y <= region[3]);
  return inside && own[moved] + rounding >= condition_.moved.value_or(0) &&
         std::abs(own[turned]) + rounding >= condition_.turned.value_or(0) &&
         (!condition_.arrives || bodies.is(i, flag::arrived)) &&
         (!condition_.collides || bodies.is(i, flag::collided)) &&
         (!condition_.reading || reads(world, i));
}

void Watch::note_poses(const World& world) const {
  if (!condition_.moved && !condition_.turned) return;
  for_each_subject(world, condition_.object, [&](Index i) {
    objects_[i][x] = world.bodies().x[i];
    objects_[i][y] = world.bodies().y[i];
    objects_[i][theta] = world.bodies().theta[i];
  });
}

std::span<const Index> Watch::look(const World& world, double start) {
  met_.clear();
  const bool due = has_passed(world.clock(), start, condition_.time.value_or(0));
  if (!condition_.is_about_objects()) {
    if (due) met_.push_back(condition_.object.empty() ? nobody : world.find(condition_.object));
    return met_;
  }

  const auto count_anew = [&](Index i) {
    objects_[i][moved] = objects_[i][turned] = 0;
    if (condition_.moved || condition_.turned) objects_[i][held] = 0;
  };
  std::size_t subjects = 0, holding = 0;
  for_each_subject(world, condition_.object, [&](Index i) {
    const bool holds = follow(world, i) && due;
    ++subjects;
    holding += holds ? 1 : 0;
    if (std::exchange(objects_[i][held], holds ? 1 : 0) != 0 || !holds || condition_.all) return;
    met_.push_back(i);
    count_anew(i);
  });
  const bool all_hold = condition_.all && subjects > 0 && holding == subjects;
  if (std::exchange(all_held_[0][0], all_hold ? 1 : 0) == 0 && all_hold) {
    met_.push_back(nobody);
    for_each_subject(world, condition_.object, count_anew);
  }
  return met_;
}

}  // namespace scenario
