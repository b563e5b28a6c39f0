#pragma once

#include <paddock/sdk.hpp>

/// What a sensor leaves out: its carrier, and whatever that passes through.
class SensorFilter {
 public:
  void build(paddock::Setup& setup) {
    passing_ = setup.input<std::int32_t>(paddock::passing_channel, paddock::Setup::Need::optional);
  }

  paddock::Filter of(const paddock::Sensors& sensors, std::size_t i) const {
    paddock::Filter filter{sensors.carrier[i]};
    // An object passes through those that share one of these roles with it.
    for (const std::int32_t roles : passing_.of(sensors, i))
      filter.skip |= static_cast<paddock::Flags>(roles & sensors.bodies.flags[filter.ignore]);
    return filter;
  }

 private:
  paddock::Input<std::int32_t> passing_;
};
