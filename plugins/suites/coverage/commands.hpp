// `sim coverage`.
#pragma once

#include "study.hpp"

namespace coverage {

struct ListTypes {
  bool json = false;

  static constexpr std::array params{param<&ListTypes::json>("json", "Print one JSON object")};

  int run(Host& host) const {
    std::vector<std::string> types;
    host.plugins(
        [&](const PluginInfo& plugin) {
          if (plugin.kind == Kind::sensor) types.emplace_back(plugin.name);
        },
        {});
    Catalog catalog(host);
    std::string rows;
    for (const std::string& type : types) {
      try {
        const Eye eye = catalog.place(type, "{}", {});
        const bool faces_one_way = eye.angle <= pi + 1e-6;
        rows +=
            json
                ? fmt::format(
                      R"({}{{"type":{},"angle":{},"range_min":{},"range_max":{},"cost":{},"mounts":[{}"ceiling"]}})",
                      rows.empty() ? "" : ",", quote(type), eye.angle, eye.near, eye.far, eye.cost,
                      faces_one_way ? R"("wall",)" : "")
                : fmt::format("{:<16} {:.0f} degrees, {} to {} m; cost {}; {}ceiling\n", type,
                              eye.angle * 180 / pi, eye.near, eye.far, eye.cost,
                              faces_one_way ? "wall or " : "");
      } catch (const Error&) {  // it has no view, or none without parameters
      }
    }
    fmt::print("{}", json ? fmt::format("{{\"sensors\":[{}]}}\n", rows) : rows);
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
    for (Eye& eye : placements.empty() ? mounted_eyes(*study.world)
                                       : read_placements(placements, study.catalog)) {
      if (eye.carrier == nobody && !is_open(*study.world, eye.position))
        fmt::print(stderr, "warning: sensor {} is in or on an obstacle, and sees nothing\n",
                   study.cover.eyes.size());
      study.cover.add(eye, study.look(eye));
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

  std::vector<Eye> grid_of_candidates(Study& study) const {
    const double apart = spacing.value_or(3);  // m
    const std::string names = types.value_or("lidar2d");
    const auto [low, high] = study.survey.extent;
    const Vec2 count{std::max(std::round((high.x - low.x) / apart), 1.0),
                     std::max(std::round((high.y - low.y) / apart), 1.0)};
    if (count.x * count.y > 1e5)
      throw Error(
          "sim coverage greedy: error: that is more than the limit of 100000 places; give a larger "
          "--spacing");
    std::vector<Eye> eyes;
    for (int place = 0; place < count.x * count.y; ++place) {
      const Vec2 at = 0.5 * (low + high) +
                      apart * (Vec2{std::fmod(place, count.x), std::floor(place / count.x)} -
                               0.5 * (count - Vec2{1, 1}));
      if (!is_open(*study.world, at) ||
          (options.restrict && std::ranges::none_of(study.regions, [&](const Region& region) {
             return region.contains(at);
           })))
        continue;
      for (const std::string_view type : split(names, ',')) {
        for (int quarter = 0; quarter < 4; ++quarter) {
          if (eyes.emplace_back(study.catalog.place(std::string(trim(type)), "{}",
                                                    {at.x, at.y, quarter * pi / 2}))
                  .angle >= 2 * pi - 0.01)
            break;
        }
      }
    }
    return eyes;
  }

  int run(Host& host) const {
    if (!candidates.empty() && (types || spacing))
      throw Error(
          "sim coverage greedy: error: --types and --spacing have no effect with --candidates");
    Study study(host, options, candidates);
    Counts& cover = study.cover;
    std::vector<Eye> eyes =
        candidates.empty() ? grid_of_candidates(study) : read_placements(candidates, study.catalog);
    // A gain only ever falls, so an old one is a bound: only the leader has to be looked at again.
    std::vector<double> gains(eyes.size(), infinity);
    while (!eyes.empty() && std::ssize(cover.eyes) < max_sensors && !cover.meets_target()) {
      const auto best = static_cast<std::size_t>(std::ranges::max_element(gains) - gains.begin());
      if (gains[best] == 0) break;
      std::vector<std::uint32_t> seen = study.look(eyes[best]);
      const double gain =
          static_cast<double>(std::ranges::count_if(
              seen, [&](std::uint32_t point) { return cover.counts[point] < cover.target.k; })) /
          eyes[best].cost;
      if (std::exchange(gains[best], gain) != gain) continue;
      cover.add(eyes[best], std::move(seen));
      gains[best] = 0;
    }
    return study.finish();
  }
};

}  // namespace coverage
