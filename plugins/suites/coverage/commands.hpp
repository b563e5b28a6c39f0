// `sim coverage`.
#pragma once

#include <nlohmann/json.hpp>
#include <paddock/physics3d.hpp>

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
      if (sensor.is_3d()) list.back()["elevation"] = sensor.in_3d.elevation;
    }
    fmt::print("{}\n", Json{{"sensors", list}}.dump());
  }

  static void print_table(std::span<const PlacedSensor> sensors) {
    for (const PlacedSensor& sensor : sensors) {
      const auto [lowest, highest] = sensor.in_3d.elevation;
      fmt::print("{:<16} {:.0f}{} degrees, {} to {} m; cost {}; {}ceiling\n", sensor.type,
                 sensor.angle * 180 / pi,
                 sensor.is_3d() ? fmt::format(" by {:.0f}", (highest - lowest) * 180 / pi) : "",
                 sensor.range_min, sensor.range_max, sensor.cost,
                 suits_a_wall(sensor) ? "wall or " : "");
    }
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
        sensors.push_back(catalog.place(type, "{}"));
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
    std::vector<PlacedSensor> sensors = placements.empty()
                                            ? mounted_sensors(*study.world)
                                            : read_placements(placements, study.catalog);
    study.sample_for(sensors);
    for (PlacedSensor& sensor : sensors) {
      const Vec3 place = study.survey->is_3d() ? sensor.in_3d.pose.position
                                               : Vec3{sensor.position.x, sensor.position.y};
      if (sensor.carrier == nobody && !study.is_free(place, study.survey->is_3d()))
        fmt::print(stderr, "warning: sensor {} is in or on an obstacle, and sees nothing\n",
                   study.cover->sensors.size());
      study.cover->add(sensor, study.seen_by(sensor));
    }
    return study.finish();
  }
};

struct Greedy {
  StudyOptions options;
  std::string candidates;
  std::optional<std::string> types;
  std::optional<double> spacing, mount_z;
  int max_sensors = 10;

  static constexpr std::array params{
      include<&Greedy::options>(),
      param<&Greedy::candidates>("candidates", "A JSON list of sensors to pick from").in("FILE"),
      param<&Greedy::types>("types",
                            "Sensor types to try on a grid, instead of --candidates (default "
                            "lidar2d; in 3D livox_mid360,oakd_camera)")
          .in("A,B"),
      param<&Greedy::spacing>("spacing", "Spacing of the grid of candidate places (default 3)")
          .in("M")
          .above(0),
      param<&Greedy::mount_z>("mount_z",
                              "Height of the candidate places above the floor in 3D (default 1.9)")
          .in("M")
          .at_least(0),
      param<&Greedy::max_sensors>("max_sensors", "Maximum number of sensors to place")
          .in("N")
          .at_least(0)};

  /// The roll, pitch and yaw that a sensor is tried at.
  static std::vector<std::array<double, 3>> attitudes_of(const PlacedSensor& sensor) {
    constexpr double slant = pi / 6;  // of one that looks down from a wall or a ceiling
    if (sensor.sees_all_round() && sensor.is_3d()) return {{0, 0, 0}, {pi, 0, 0}};
    if (sensor.sees_all_round()) return {{0, 0, 0}};
    std::vector<std::array<double, 3>> all;
    for (int quarter = 0; quarter < 4; ++quarter)
      all.push_back({0, sensor.is_3d() ? slant : 0, quarter * pi / 2});
    if (sensor.is_3d()) all.push_back({0, pi / 2, 0});
    return all;
  }

  std::vector<PlacedSensor> grid_of_candidates(Study& study) const {
    constexpr double default_spacing = 3;  // m
    constexpr double most_places = 100'000;
    const double apart = spacing.value_or(default_spacing);
    constexpr double default_height = 1.9;  // m, just under the top of the usual walls
    const bool wants_3d = mount_z || !options.keys.sampling.heights.empty();
    const std::string names = types.value_or(
        wants_3d || study.world->service<Physics3d>() != nullptr ? "livox_mid360,oakd_camera"
                                                                 : "lidar2d");
    std::vector<PlacedSensor> kinds;
    for (const std::string_view type : split(names, ','))
      kinds.push_back(study.catalog.place(std::string(trim(type)), "{}"));
    const bool is_3d =
        !options.keys.sampling.heights.empty() || std::ranges::any_of(kinds, &PlacedSensor::is_3d);
    if (mount_z && !is_3d)
      throw Error(
          "sim coverage greedy: error: --mount-z has no effect on 2D sensors without --heights");
    const double z =
        is_3d ? study.world->geometry().scenery().ground + mount_z.value_or(default_height) : 0;
    const auto [low, high] = study.world->extent();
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
      if (!study.is_free({at.x, at.y, z}, is_3d)) continue;
      if (options.restrict && !is_in_any(study.regions, at)) continue;
      for (const PlacedSensor& kind : kinds) {
        for (const std::array<double, 3>& rpy : attitudes_of(kind))
          sensors.push_back(moved(kind, {at.x, at.y, z}, rpy));
      }
    }
    return sensors;
  }

  int run(Host& host) const {
    if (!candidates.empty() && (types || spacing || mount_z))
      throw Error(
          "sim coverage greedy: error: --types, --spacing and --mount-z have no effect with "
          "--candidates");
    Study study(host, options, candidates);
    std::vector<PlacedSensor> sensors =
        candidates.empty() ? grid_of_candidates(study) : read_placements(candidates, study.catalog);
    study.sample_for(sensors);
    Counts& cover = *study.cover;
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
