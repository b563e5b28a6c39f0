#include <paddock/sdk.hpp>

struct MyPlugin {
  double reach = 3;
  paddock::Channel<double> gap;

  static constexpr std::array params{
      paddock::param<&MyPlugin::reach>("reach", "What it reads with nothing near")
          .in("m")
          .above(0)};

  // A reading goes into the trace, and other plugins can ask for it by name.
  void build(paddock::Setup& setup) { gap = setup.reading<double>("gap"); }

  void sense(const paddock::Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i) {
      const paddock::Index self = sensors.carrier[i];
      const paddock::Clearance nearest = sensors.geometry.clearance(
          sensors.geometry.shape(self), sensors.bodies.pose(self), reach, {.ignore = self});
      gap.of(sensors)[i][0] = std::fmin(nearest.distance, reach);
    }
  }
};

PADDOCK_EXPORT(paddock::sensor<MyPlugin>("my.plugin", "Reads the gap to the nearest thing"))
