#include <algorithm>

#include "floor.hpp"

namespace lines {
namespace {

/// What a TCRT5000 reads over a floor of this darkness, both from 0 to 1.
double response_to(double darkness) {
  constexpr double least_reading = 0.03, swing = 0.94, gamma = 0.65;
  constexpr double absorbed_by_white = 0.08, absorbed_by_ink = 0.92;  // shares of its light
  return least_reading + swing * std::pow(absorbed_by_white + absorbed_by_ink * darkness, gamma);
}

/// What a sensor picks up of its neighbours' readings.
double crosstalk(std::span<const double> raw, std::size_t k) {
  constexpr double share = 0.05;
  if (raw.size() <= 2) return 0;
  const double right = k > 0 ? raw[k - 1] : 0, left = k + 1 < raw.size() ? raw[k + 1] : 0;
  return share * (right + left);
}

struct LineBar {
  int number = 5;
  double offset = 0.05, span = 0.06, aperture = 0.004, deviation = 0, threshold = 0.5;
  bool plain = false;
  Service<Floor> floor;
  Channel<double> values, error;
  Channel<std::uint8_t> lost;
  const std::span<const Index>* carriers = nullptr;

  static constexpr std::array params{
      param<&LineBar::number>("number", "Number of sensors, ordered from right to left")
          .between(1, 1024),
      param<&LineBar::offset>("offset", "Distance of the bar ahead of the robot's position")
          .in("m"),
      param<&LineBar::span>("span", "Distance from the first sensor to the last")
          .in("m")
          .at_least(0),
      param<&LineBar::aperture>("aperture",
                                "Half the side length of the square of floor that each sensor sees")
          .in("m")
          .between(1e-6, 1),
      param<&LineBar::deviation>("std", "Standard deviation of the noise on each reading")
          .at_least(0),
      param<&LineBar::threshold>("threshold",
                                 "A reading above this value counts as seeing the line")
          .between(0, 1),
      param<&LineBar::plain>("plain",
                             "Read the floor's darkness directly, without the response curve and "
                             "crosstalk of a TCRT5000")};

  void build(Setup& setup) {
    floor = setup.service<Floor>();
    values = setup.reading<double>("line", static_cast<std::size_t>(number));
    error = setup.reading<double>("line_error");
    lost = setup.reading<std::uint8_t>("line_lost");
    carriers = &setup.members();
  }

  /// From -1 on the right to 1.
  double side_of(std::size_t k) const {
    return number > 1 ? 2 * static_cast<double>(k) / (number - 1) - 1 : 0;
  }
  Vec2 place_of(const Bodies& bodies, Index i, std::size_t k) const {
    return bodies.position(i) + rotate({offset, side_of(k) * span / 2}, bodies.heading(i));
  }

  void sense(const Sensors& sensors) const {
    const auto count = static_cast<std::size_t>(number);
    const std::span<double> raw = sensors.world.scratch<double>(count);
    for (std::size_t i = 0; i < sensors.size; ++i) {
      Random random = sensors.random(i);
      for (std::size_t k = 0; k < count; ++k) {
        const double dark =
            floor->darkness(place_of(sensors.bodies, sensors.carrier[i], k), aperture);
        raw[k] = random.normal(plain ? dark : response_to(dark), deviation);
      }
      double weight = 0, moment = 0;
      for (std::size_t k = 0; k < count; ++k) {
        const double value = std::clamp(raw[k] + (plain ? 0 : crosstalk(raw, k)), 0.0, 1.0);
        values.of(sensors)[i][k] = value;
        if (value > threshold) {
          weight += value;
          moment += value * side_of(k);
        }
      }
      lost.of(sensors)[i][0] = weight > 0 ? 0 : 1;
      if (weight > 0) error.of(sensors)[i][0] = moment / weight;
    }
  }

  void render(const World& world, Frame& frame) const {
    constexpr Color on_line = rgb(0xD55E00), off_line = rgb(0xBBBBBB);
    const double radius = 1.5 * aperture;  // which covers the square that it sees
    for (std::size_t row = 0; row < carriers->size(); ++row) {
      const Index i = (*carriers)[row];
      if (!frame.shows_sensors(i)) continue;
      for (std::size_t k = 0; k < values[row].size(); ++k)
        frame.add({Primitive::Form::discs,
                   {.fill = values[row][k] > threshold ? on_line : off_line},
                   std::array{place_of(world.bodies(), i, k)},
                   radius});
    }
  }
};

}  // namespace
}  // namespace lines

PADDOCK_EXPORT(paddock::sensor<lines::LineBar>(
    "line_bar", "A row of sensors that look at the floor, and find a line on it"))
