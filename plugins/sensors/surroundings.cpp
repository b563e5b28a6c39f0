// What is round an object, known exactly: for rewards, observations and plots.
#include <algorithm>
#include <paddock/clearance.hpp>
#include <paddock/sdk.hpp>

#include "sensor_filter.hpp"

namespace {

using namespace paddock;

struct ClearanceSensor {
  double range = 10;
  Channel<double> gap;

  static constexpr std::array params{
      param<&ClearanceSensor::range>(
          "range", "Maximum range, which is also the reading if nothing is nearer")
          .in("m")
          .between(0, 1e8)};

  void build(Setup& setup) { gap = setup.reading<double>("clearance", 1).in("m"); }

  void sense(const Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i)
      gap.of(sensors)[i][0] = clearance_of(sensors.world, sensors.carrier[i], range);
  }
};

struct NeighborSensor {
  /// Of a neighbour's row. All but the radius are relative to the carrier, and in its frame.
  enum Column : std::uint8_t { x, y, vx, vy, radius, is_there, columns };

  int number = 5;
  double range = 5;
  Channel<float> rows;
  SensorFilter filter;

  static constexpr std::array params{
      param<&NeighborSensor::number>("number", "Number of nearest objects to list")
          .between(1, 4096),
      param<&NeighborSensor::range>(
          "range", "Maximum distance from this object's position to a neighbour's position")
          .in("m")
          .between(0, 1e8)};

  void build(Setup& setup) {
    rows = setup.array<float>("neighbors", {static_cast<std::size_t>(number), columns});
    filter.build(setup);
  }

  void sense(const Sensors& sensors) const {
    thread_local std::vector<std::tuple<double, ObjectId, Index>> near;
    const Bodies& bodies = sensors.bodies;
    for (std::size_t i = 0; i < sensors.size; ++i) {
      const Index self = sensors.carrier[i];
      Filter movers = filter.of(sensors, i);
      movers.skip |= flag::fixed | flag::unobstructed;
      near.clear();
      sensors.geometry.neighbors(bodies.position(self), range, movers, [&](Index other) {
        const double distance = length(bodies.position(other) - bodies.position(self));
        if (distance <= range) near.emplace_back(distance, bodies.id[other], other);
      });
      std::ranges::sort(near);
      near.resize(std::min(near.size(), static_cast<std::size_t>(number)));

      const std::span<float> own = rows.of(sensors)[i];
      auto next = own.begin();
      for (const auto& [distance, id, other] : near) {
        const Vec2 offset =
            unrotate(bodies.position(other) - bodies.position(self), bodies.heading(self));
        const Vec2 velocity =
            unrotate({bodies.vx[other] - bodies.vx[self], bodies.vy[other] - bodies.vy[self]},
                     bodies.heading(self));
        next = std::ranges::transform(std::array{offset.x, offset.y, velocity.x, velocity.y,
                                                 bodies.radius[other], 1.0},
                                      next, [](double value) { return static_cast<float>(value); })
                   .out;
      }
      std::fill(next, own.end(), 0.0F);
    }
  }
};

}  // namespace

PADDOCK_EXPORT(
    sensor<ClearanceSensor>("clearance",
                            "Measures the gap to the nearest outline that the object could hit"),
    sensor<NeighborSensor>(
        "neighbors",
        "Lists the nearest objects that can move: x, y, vx, vy, radius and 1 for each"))
