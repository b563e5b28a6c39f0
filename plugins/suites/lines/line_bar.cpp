#include <algorithm>

#include "floor.hpp"

namespace lines {
namespace {

struct LineBar {
  int number = 5;
  double offset = 0.05, span = 0.06, aperture = 0.004, deviation = 0, threshold = 0.5;
  bool plain = false;
  Service<Floor> floor;
  Channel<double> values, error;
  Channel<std::uint8_t> lost;
  const std::span<const Index>* carriers = nullptr;

  static constexpr std::array params{
      param<&LineBar::number>("number", "Sensors, from right to left").between(1, 1024),
      param<&LineBar::offset>("offset", "Of the bar, ahead of the robot's position").in("m"),
      param<&LineBar::span>("span", "From the first sensor to the last").in("m").at_least(0),
      param<&LineBar::aperture>("aperture", "Half the side of the square that each sees")
          .in("m")
          .between(1e-6, 1),
      param<&LineBar::deviation>("std", "Of the noise on each reading").at_least(0),
      param<&LineBar::threshold>("threshold", "A reading above this sees the line").between(0, 1),
      param<&LineBar::plain>("plain",
                             "Read the darkness itself, without a TCRT5000's curve and crosstalk")};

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
        raw[k] = random.normal(plain ? dark : 0.03 + 0.94 * std::pow(0.08 + 0.92 * dark, 0.65),
                               deviation);
      }
      double weight = 0, moment = 0;
      for (std::size_t k = 0; k < count; ++k) {
        const double beside =
            plain || count <= 2 ? 0 : (k > 0 ? raw[k - 1] : 0) + (k + 1 < count ? raw[k + 1] : 0);
        const double value = values.of(sensors)[i][k] =
            std::clamp(raw[k] + 0.05 * beside, 0.0, 1.0);
        weight += value > threshold ? value : 0;
        moment += value > threshold ? value * side_of(k) : 0;
      }
      lost.of(sensors)[i][0] = weight > 0 ? 0 : 1;
      if (weight > 0) error.of(sensors)[i][0] = moment / weight;
    }
  }

  void render(const World& world, Frame& frame) const {
    for (std::size_t row = 0; row < carriers->size(); ++row) {
      const Index i = (*carriers)[row];
      for (std::size_t k = 0; k < values[row].size() && frame.shows_sensors(i); ++k)
        frame.add({Primitive::Form::discs,
                   {.fill = rgb(values[row][k] > threshold ? 0xD55E00 : 0xBBBBBB)},
                   std::array{place_of(world.bodies(), i, k)},
                   1.5 * aperture});
    }
  }
};

}  // namespace
}  // namespace lines

PADDOCK_EXPORT(paddock::sensor<lines::LineBar>(
    "line_bar", "A row of sensors that look at the floor, and find a line on it"))
