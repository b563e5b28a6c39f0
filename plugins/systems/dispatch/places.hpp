// Where random jobs are picked up and dropped off.
#pragma once

#include <paddock/traffic.hpp>

#include "job.hpp"

namespace dispatch {

using Stations = std::vector<std::array<double, 2>>;

/// One of the stations, or without any a place that a robot of this radius fits.
inline Vec2 draw_place(const Stations& stations, Random& random, const World& world,
                       const Service<Traffic>& traffic, double radius) {
  if (!stations.empty()) {
    const auto [x, y] =
        stations[static_cast<std::size_t>(random.uniform() * static_cast<double>(stations.size()))];
    return {x, y};
  }
  if (traffic) {
    if (const Vec2 place = traffic->place_at_share(random.uniform()); !std::isnan(place.x))
      return place;
  }
  constexpr int most_draws = 1000;
  constexpr double room = 1.5;  // radii
  const Box area = world.extent();
  const Filter walls{.skip = flag::unobstructed | flag::mobile};
  for (int draw = 0; draw < most_draws; ++draw) {
    const double x = random.uniform(area.low.x + radius, area.high.x - radius);
    const double y = random.uniform(area.low.y + radius, area.high.y - radius);
    if (world.geometry().clearance(point_shape, {x, y}, room * radius, walls).object == nobody)
      return {x, y};
  }
  throw Error("there is no room for a random job; list 'pickups' and 'dropoffs'");
}

inline void check_stations(const Stations& stations, const std::string& key, const World& world) {
  for (std::size_t k = 0; k < stations.size(); ++k) {
    const std::string_view why = objection_to({stations[k][0], stations[k][1]}, world);
    if (!why.empty()) throw Error("this place " + std::string(why), key + '.' + std::to_string(k));
  }
}

}  // namespace dispatch
