#include "channel_condition.hpp"

#include "last_step.hpp"

namespace scenario {

std::vector<ChannelCondition> ChannelCondition::all_of(const Condition& condition, Setup& setup,
                                                       const std::string& key) {
  std::vector<ChannelCondition> tests;
  if (const std::optional<Reading>& reading = condition.reading) {
    if (!reading->below && !reading->above && !reading->equals)
      throw Error("a reading needs 'below', 'above' or 'equals'", key + ".reading");
    if (reading->above.value_or(-infinity) >= reading->below.value_or(infinity))
      setup.warn("no value is both above 'above' and below 'below'; make 'above' less than 'below'",
                 key + ".reading");
    tests.push_back({*reading, Needs::any_value, key + ".reading"});
  }
  if (condition.tipped) {
    tests.push_back({{.channel = "tipped", .equals = 1}, Needs::any_value, key + ".tipped"});
    tests.back().is_optional_ = true;
    tests.back().is_negated_ = !*condition.tipped;
  }
  if (condition.gripper) {
    tests.push_back(
        {{.channel = "gripper_status", .equals = static_cast<double>(*condition.gripper)},
         Needs::any_value,
         key + ".gripper",
         "gripper"});
  }
  if (condition.tool_within) {
    tests.push_back({{.channel = "cartesian_error", .below = condition.tool_within},
                     Needs::every_value,
                     key + ".tool_within",
                     "cartesian"});
  }
  if (condition.joints_within) {
    tests.push_back({{.channel = "joint_errors",
                      .below = condition.joints_within,
                      .above = -*condition.joints_within},
                     Needs::every_value,
                     key + ".joints_within",
                     "joints"});
  }
  return tests;
}

std::vector<ChannelRow> ChannelCondition::find_rows(const World& world, Index i) const {
  std::vector<ChannelRow> rows;
  world.service<ObjectChannels>()->owners(i, [&](const ChannelOwner& owner) {
    if (const ChannelRow row = owner.find(wanted_.channel)) rows.push_back(row);
  });
  return rows;
}

void ChannelCondition::check(const World& world, const std::string& object) const {
  if (is_optional_) return;
  Index first = nobody;
  std::optional<std::size_t> widest;
  for_each_subject(world, object, [&](Index i) {
    if (first == nobody) first = i;
    for (const ChannelRow row : find_rows(world, i))
      widest = std::max(widest.value_or(0), row.channel->width);
  });
  if (first == nobody) return;
  if (!widest && !provider_.empty())
    throw Error("none of the watched objects has the controller " + quote(provider_), key_);
  if (!widest) {
    std::vector<std::string_view> names;
    world.service<ObjectChannels>()->owners(first, [&](const ChannelOwner& owner) {
      for (const ChannelData* channel : owner.channels) names.push_back(channel->name);
    });
    throw Error(fmt::format("no sensor or other plugin of the watched objects has the channel {}{}",
                            quote(wanted_.channel), suggestion(wanted_.channel, names)),
                key_ + ".channel");
  }
  if (wanted_.item && static_cast<std::size_t>(*wanted_.item) >= *widest) {
    throw Error(
        fmt::format("{} has {} values, which are counted from 0", quote(wanted_.channel), *widest),
        key_ + ".item");
  }
}

bool ChannelCondition::suits(double value) const {
  return value < wanted_.below.value_or(infinity) && value > wanted_.above.value_or(-infinity) &&
         value == wanted_.equals.value_or(value);
}

bool ChannelCondition::holds(const World& world, Index i) {
  const auto it_suits = [&](auto value) { return suits(static_cast<double>(value)); };
  bool found = false;
  for (const ChannelRow row : rows_.get(world, i, [&] { return find_rows(world, i); })) {
    row.visit([&](auto values) {
      if (wanted_.item) {
        const auto item = static_cast<std::size_t>(*wanted_.item);
        found = item < values.size() && it_suits(values[item]);
      } else if (needs_ == Needs::every_value) {
        found = std::ranges::all_of(values, it_suits);
      } else {
        found = std::ranges::any_of(values, it_suits);
      }
    });
    if (found) break;
  }
  return found != is_negated_;
}

}  // namespace scenario
