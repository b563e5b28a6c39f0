#include "lidar3d.hpp"

#include <fmt/core.h>

namespace sensors3d {
namespace {

constexpr double written_rounding = 0.02;  // rad; files write pi with few digits

/// Evenly spread, with one on each end unless the ends meet. A single one lies in the middle.
std::vector<double> spread(std::array<double, 2> ends, int count) {
  const double span = ends[1] - ends[0];
  const bool is_full_turn = span > 2 * pi - written_rounding;
  if (count == 1 && !is_full_turn) return {ends[0] + span / 2};
  const double step = is_full_turn ? 2 * pi / count : span / (count - 1);
  std::vector<double> angles;
  for (int k = 0; k < count; ++k) angles.push_back(ends[0] + k * step);
  return angles;
}

}  // namespace

void Lidar3d::check_keys() const {
  constexpr std::int64_t most_beams = std::int64_t{1} << 22;
  if (std::int64_t{keys.rows} * keys.columns > most_beams) {
    throw Error(fmt::format("{} by {} beams are more than the limit of {}", keys.columns, keys.rows,
                            most_beams),
                "columns");
  }
  const auto [first, last] = keys.azimuth;
  if (first > last || last - first > 2 * pi + written_rounding)
    throw Error("'azimuth' is [first, last] in radians, and covers at most a full turn", "azimuth");
  const auto [lowest, highest] = keys.elevation;
  if (lowest > highest || std::max(-lowest, highest) > pi / 2 + written_rounding)
    throw Error(
        "'elevation' is [lowest, highest] in radians, within a quarter turn of the horizontal",
        "elevation");
  if (keys.range_min > keys.range_max) throw Error("'range_min' is above 'range_max'", "range_min");
}

void Lidar3d::build(Setup& setup) {
  constexpr double relative_cost = 3;  // its price, a plain lidar's being 1
  check_keys();
  mount.build(setup, keys.mount);
  declare(setup,
          {0, keys.azimuth[0], keys.azimuth[1], keys.elevation[0], keys.elevation[1],
           keys.range_min, keys.range_max},
          relative_cost);
  const std::vector<double> azimuths = spread(keys.azimuth, keys.columns);
  const std::vector<double> elevations = spread(keys.elevation, keys.rows);
  setup.shared<double>("azimuths", azimuths);
  setup.shared<double>("elevations", elevations);
  ranges_ = setup.array<float>("range_image", {elevations.size(), azimuths.size()}).in("m");
  declare_points(setup, elevations.size() * azimuths.size());

  std::vector<Vec2> headings;
  std::ranges::transform(azimuths, std::back_inserter(headings), direction);
  for (const double elevation : elevations) {
    const auto [outward, upward] = direction(elevation);
    for (const auto [x, y] : headings)
      directions.push_back(to_float3({outward * x, outward * y, upward}));
  }
}

void Lidar3d::sense(const Sensors& sensors) const {
  constexpr float miss = std::numeric_limits<float>::infinity();
  const auto least = static_cast<float>(keys.range_min), most = static_cast<float>(keys.range_max);
  const auto rows = static_cast<std::size_t>(keys.rows),
             columns = static_cast<std::size_t>(keys.columns);
  const RayScene& scene = mount.scene(keys.surfaces);
  for (std::size_t i = 0; i < sensors.size; ++i) {
    const std::span<float> ranges = ranges_.of(sensors)[i];
    RayBundle rays = mount.bundle(sensors, scene, i);
    rays.directions = {directions.data(), rows, columns, columns};
    rays.range = keys.range_max;
    scene.cast(rays, {ranges});

    Random random = sensors.random(i);
    for (std::size_t k = 0; (keys.deviation > 0 || keys.dropout > 0) && k < ranges.size(); ++k) {
      if (ranges[k] == miss) continue;
      const bool is_lost = random.uniform() < keys.dropout;
      ranges[k] = is_lost ? miss : static_cast<float>(random.normal(ranges[k], keys.deviation));
    }
    for (float& range : ranges) range = ((range >= least) & (range <= most)) ? range : miss;
    note_frame(sensors, i, rays.pose);
    store_points(sensors, i, ranges);
  }
}

}  // namespace sensors3d
