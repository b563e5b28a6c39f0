// The part of a condition that is about the values in a channel.
#pragma once

#include <paddock/object_channels.hpp>

#include "keys.hpp"
#include "names.hpp"

namespace scenario {

class ChannelCondition {
 public:
  /// One for each of the condition's keys that reads a channel.
  static std::vector<ChannelCondition> all_of(const Condition& condition, Setup& setup,
                                              const std::string& key);

  /// Throws if there are watched objects, and none has the channel.
  void check(const World& world, const std::string& object) const;
  bool holds(const World& world, Index i);

 private:
  enum class Needs : std::uint8_t { any_value, every_value };

  ChannelCondition(Reading wanted, Needs needs, std::string key, std::string provider = {})
      : wanted_(std::move(wanted)),
        needs_(needs),
        key_(std::move(key)),
        provider_(std::move(provider)) {}

  std::vector<ChannelRow> find_rows(const World& world, Index i) const;
  bool suits(double value) const;

  Reading wanted_;
  Needs needs_;
  bool is_optional_ = false;  // objects may lack the channel, and then have no such value
  bool is_negated_ = false;
  std::string key_;       // its place in the parameters, for errors
  std::string provider_;  // what an object needs to have the channel, if the user didn't name that
  ObjectCache<std::vector<ChannelRow>> rows_;
};

}  // namespace scenario
