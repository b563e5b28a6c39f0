// `sim coverage`.
#pragma once

#include <nlohmann/json.hpp>

#include "study.hpp"

namespace coverage {

struct ListTypes {
  bool json = false;

  static constexpr std::array params{param<&ListTypes::json>("json", "Print one JSON object")};

  static bool suits_a_wall(const PlacedSensor& sensor) {
    constexpr double rounding = 1e-6;  // rad
    return sensor.angle <= pi + rounding;
  }

  static void print_json(std::span<const PlacedSensor> sensors) {
    using Json = nlohmann::ordered_json;
    Json list = Json::array();
    for (const PlacedSensor& sensor : sensors) {
      const Json mounts =
          suits_a_wall(sensor) ? Json::array({"wall", "ceiling"}) : Json::array({"ceiling"});
      list.push_back({{"type", printable(sensor.type)},
                      {"angle", sensor.angle},
                      {"range_min", sensor.range_min},
                      {"range_max", sensor.range_max},
                      {"cost", sensor.cost},
                      {"mounts", mounts}});
    }
    fmt::print("{}\n", Json{{"sensors", list}}.dump());
  }

  static void print_table(std::span<const PlacedSensor> sensors) {
    for (const PlacedSensor& sensor : sensors)
      fmt::print("{:<16} {:.0f} degrees, {} to {} m; cost {}; {}ceiling\n", sensor.type,
                 sensor.angle * 180 / pi, sensor.range_min, sensor.range_max, sensor.cost,
                 suits_a_wall(sensor) ? "wall or " : "");
  }

  int run(Host& host) const {
    std::vector<std::string> types;
    host.plugins(
        [&](const PluginInfo& plugin) {
          if (plugin.kind == Kind::sensor) types.emplace_back(plugin.name);
        },
        {});
    Catalog catalog(host);
    std::vector<PlacedSensor> sensors;
    for (const std::string& type : types) {
      try {
        sensors.push_back(catalog.place(type, "{}", {}));
      } catch (const Error&) {  // it has no view, or none without parameters
      }
    }
    if (json) print_json(sensors);
    else print_table(sensors);
    return 0;
  }
};

struct Estimate {
  StudyOptions options;
  std::string placements;

  static constexpr std::array params{
      include<&Estimate::options>(),
      param<&Estimate::placements>("placements",
                                   "A JSON list of sensors; by default the world's own")
          .in("FILE")};

  int run(Host& host) const {
    Study study(host, options, placements);
    for (PlacedSensor& sensor : placements.empty() ? mounted_sensors(*study.world)
                                                   : read_placements(placements, study.catalog)) {
      if (sensor.carrier == nobody && !is_free(*study.world, sensor.position))
        fmt::print(stderr, "warning: sensor {} is in or on an obstacle, and sees nothing\n",
                   study.cover.sensors.size());
      study.cover.add(sensor, study.seen_by(sensor));
    }
    return study.finish();
  }
};

struct Greedy {
  StudyOptions options;
  std::string candidates;
  std::optional<std::string> types;
  std::optional<double> spacing;
  int max_sensors = 10;

  static constexpr std::array params{
      include<&Greedy::options>(),
      param<&Greedy::candidates>("candidates", "A JSON list of sensors to pick from").in("FILE"),
      param<&Greedy::types>("types", "Or else these (lidar2d), on a grid, facing four ways")
          .in("A,B"),
      param<&Greedy::spacing>("spacing", "Of that grid (3)").in("M").above(0),
      param<&Greedy::max_sensors>("max_sensors", "The most to pick").in("N").at_least(0)};

  std::vector<PlacedSensor> grid_of_candidates(Study& study) const {
    constexpr double default_spacing = 3;  // m
    constexpr double most_places = 100'000;
    const double apart = spacing.value_or(default_spacing);
    const std::string names = types.value_or("lidar2d");
    const auto [low, high] = study.survey.extent;
    const Vec2 count{std::max(std::round((high.x - low.x) / apart), 1.0),
                     std::max(std::round((high.y - low.y) / apart), 1.0)};
    if (count.x * count.y > most_places)
      throw Error(
          "sim coverage greedy: error: that is more than the limit of 100000 places; give a larger "
          "--spacing");
    std::vector<PlacedSensor> sensors;
    for (int place = 0; place < count.x * count.y; ++place) {
      const Vec2 in_grid{std::fmod(place, count.x), std::floor(place / count.x)};
      const Vec2 at = 0.5 * (low + high) + apart * (in_grid - 0.5 * (count - Vec2{1, 1}));
      if (!is_free(*study.world, at)) continue;
      if (options.restrict && !is_in_any(study.regions, at)) continue;
      for (const std::string_view type : split(names, ',')) {
        for (int quarter = 0; quarter < 4; ++quarter) {
          const Pose pose{at.x, at.y, quarter * pi / 2};
          sensors.push_back(study.catalog.place(std::string(trim(type)), "{}", pose));
          if (sensors.back().sees_all_round()) break;
        }
      }
    }
    return sensors;
  }

  int run(Host& host) const {
    if (!candidates.empty() && (types || spacing))
      throw Error(
          "sim coverage greedy: error: --types and --spacing have no effect with --candidates");
    Study study(host, options, candidates);
    Counts& cover = study.cover;
    std::vector<PlacedSensor> sensors =
        candidates.empty() ? grid_of_candidates(study) : read_placements(candidates, study.catalog);
    // A gain only ever falls, so an old one is a bound: only the leader has to be looked at again.
    std::vector<double> gains(sensors.size(), infinity);
    while (!sensors.empty() && std::ssize(cover.sensors) < max_sensors && !cover.meets_target()) {
      const auto best = static_cast<std::size_t>(std::ranges::max_element(gains) - gains.begin());
      if (gains[best] == 0) break;
      std::vector<std::uint32_t> seen = study.seen_by(sensors[best]);
      const auto gained_points = std::ranges::count_if(
          seen, [&](std::uint32_t point) { return cover.counts[point] < cover.target.k; });
      const double gain = static_cast<double>(gained_points) / sensors[best].cost;
      if (gain != gains[best]) {
        gains[best] = gain;
        continue;
      }
      cover.add(sensors[best], std::move(seen));
      gains[best] = 0;
    }
    return study.finish();
  }
};

}  // namespace coverage
