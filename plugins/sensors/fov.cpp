#include <algorithm>
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

/// Nothing occludes, and `unobstructed` objects are seen too.
struct FieldOfView {
  std::optional<double> fov, fov_radius;
  int max_seen = 16;
  Input<double> lidar_view;
  Channel<std::int32_t> count, seen;

  static constexpr std::array params{
      param<&FieldOfView::fov>(
          "fov", "Full angle of the field of view; by default that of the first lidar")
          .in("rad")
          .at_least(0),
      param<&FieldOfView::fov_radius>(
          "fov_radius", "Range of the field of view; by default that of the first lidar")
          .in("m")
          .at_least(0),
      param<&FieldOfView::max_seen>(
          "max_seen", "Maximum number of nearest objects listed in the 'seen' channel")
          .between(1, 65536)};

  struct Sighting {
    double distance;
    ObjectId id;

    auto operator<=>(const Sighting&) const = default;
  };

  void build(Setup& setup) {
    lidar_view = setup.input<double>(view::channel, Setup::Need::optional);
    setup.shared<double>("sector",
                         std::array{fov.value_or(std::nan("")), fov_radius.value_or(std::nan(""))});
    if (fov && fov_radius)
      setup.shared<double>(view::channel,
                           std::array<double, view::size>{std::min(*fov, 2 * pi), 0, *fov_radius});
    count = setup.reading<std::int32_t>("count");
    seen = setup.reading<std::int32_t>("seen", static_cast<std::size_t>(max_seen));
  }

  void sense(const Sensors& sensors) const {
    const Bodies& bodies = sensors.bodies;
    const std::span<Sighting> nearest =
        sensors.world.scratch<Sighting>(static_cast<std::size_t>(max_seen));
    for (std::size_t i = 0; i < sensors.size; ++i) {
      const std::span<const double> lidar = lidar_view.of(sensors, i);
      if (lidar.empty() && !(fov && fov_radius))
        throw Error("without a lidar it needs both 'fov' and 'fov_radius'", "fov");
      const double half_angle = (fov ? *fov : lidar[view::angle]) / 2;
      const double reach = fov_radius ? *fov_radius : lidar[view::range_max];
      const Index self = sensors.carrier[i];

      std::size_t total = 0, kept = 0;
      sensors.geometry.neighbors(
          bodies.position(self), reach, {.ignore = self, .skip = 0}, [&](Index other) {
            const Vec2 center = sensors.world.center_of(other);
            const Vec2 way = unrotate(center - bodies.position(self), bodies.heading(self));
            const Sighting sighting{length(way), bodies.id[other]};
            const double half_width =
                std::asin(std::fmin(1, bodies.radius[other] / sighting.distance));
            if (std::abs(std::atan2(way.y, way.x)) - half_width > half_angle) return;
            ++total;
            if (kept == nearest.size() && nearest.back() < sighting) return;
            // An insertion sort, in which the furthest drops out of a full list.
            if (kept < nearest.size()) ++kept;
            std::size_t place = kept - 1;
            for (; place > 0 && sighting < nearest[place - 1]; --place)
              nearest[place] = nearest[place - 1];
            nearest[place] = sighting;
          });
      count.of(sensors)[i][0] = static_cast<std::int32_t>(total);
      for (std::size_t k = 0; k < nearest.size(); ++k)
        seen.of(sensors)[i][k] = k < kept ? static_cast<std::int32_t>(nearest[k].id) : -1;
    }
  }
};

}  // namespace

PADDOCK_EXPORT(
    sensor<FieldOfView>("fov", "Counts the objects in a sector, and lists the ids of the nearest"))
