#include <nlohmann/json.hpp>
#include <paddock/text.hpp>

#include "counts.hpp"

namespace coverage {
namespace {

using Json = nlohmann::ordered_json;

Json figures_of(std::span<const std::uint32_t> counts, std::uint32_t target_k) {
  const auto mean = [&](const auto& value) {
    double sum = 0;
    for (const std::uint32_t count : counts) sum += value(count);
    return counts.empty() ? 0 : sum / static_cast<double>(counts.size());
  };
  Json figures{{"n_points", counts.size()}};
  for (const auto& [key, k] : {std::pair("fraction_covered", target_k),
                               {"fraction_covered_k1", 1U},
                               {"fraction_covered_k2", 2U},
                               {"fraction_covered_k3", 3U}}) {
    figures[key] = mean([least = k](std::uint32_t count) { return count >= least ? 1 : 0; });
  }
  figures["mean_count"] = mean([](std::uint32_t count) { return count; });
  figures["max_count"] = counts.empty() ? 0 : std::ranges::max(counts);
  return figures;
}

Json named(const std::string& name, const Json& figures) {
  Json row{{"name", name}};
  row.update(figures);
  return row;
}

/// The ten largest clusters of area points below the target, with eight neighbours to a point.
Json uncovered_of(const Counts& cover) {
  const Survey& survey = cover.survey;
  constexpr std::uint32_t none = nobody;
  std::vector<std::uint32_t> open(survey.columns * survey.rows, none), cluster;
  for (std::uint32_t k = 0; k < survey.cells.size(); ++k)
    open[survey.cells[k]] = cover.counts[k] < cover.target.k ? k : none;
  struct Gap {
    std::size_t size;
    Vec2 sum;
    Box box;
  };
  std::vector<Gap> gaps;
  for (const std::uint32_t seed : survey.cells) {
    if (open[seed] == none) continue;
    cluster = {std::exchange(open[seed], none)};
    Gap gap{0, {}, {survey.points[cluster[0]], survey.points[cluster[0]]}};
    for (; gap.size < cluster.size(); ++gap.size) {
      const Vec2 point = survey.points[cluster[gap.size]];
      gap.sum = gap.sum + point;
      gap.box = gap.box.including(point);
      const std::size_t cell = survey.cells[cluster[gap.size]];
      for (std::size_t move = 0; move < 9; ++move) {
        const std::size_t column = cell % survey.columns + move % 3 - 1,
                          row = cell / survey.columns + move / 3 - 1;  // -1 wraps out of range
        if (column < survey.columns && row < survey.rows &&
            open[row * survey.columns + column] != none)
          cluster.push_back(std::exchange(open[row * survey.columns + column], none));
      }
    }
    gaps.push_back(gap);
  }
  std::ranges::stable_sort(gaps, std::greater(), &Gap::size);
  Json list = Json::array();
  for (const Gap& gap : std::span(gaps).first(std::min<std::size_t>(gaps.size(), 10))) {
    const Vec2 middle = 1 / static_cast<double>(gap.size) * gap.sum;
    list.push_back({{"centroid", {middle.x, middle.y}},
                    {"n_points", gap.size},
                    {"bbox_min", {gap.box.low.x, gap.box.low.y}},
                    {"bbox_max", {gap.box.high.x, gap.box.high.y}}});
  }
  return list;
}

}  // namespace

std::string Counts::report(std::string_view world, std::span<const Region> regions) const {
  const std::span<const std::uint32_t> all = counts, area = all.first(survey.cells.size()),
                                       objects = all.subspan(area.size());
  Json placements = Json::array(), contributions = Json::array(), per_region = Json::array();
  for (std::size_t k = 0; k < eyes.size(); ++k) {
    const Eye& eye = eyes[k];
    placements.push_back({{"type", eye.type},
                          {"pos", {eye.placed.x, eye.placed.y, 0}},
                          {"rpy", {0, 0, eye.placed.theta}},
                          {"config", Json::parse(eye.config)},
                          {"label", eye.label}});
    // The range is the sensor's own claim, so it stands beside what was counted with it.
    contributions.push_back(
        {{"id", k},
         {"type", eye.type},
         {"label", eye.label},
         {"total_points", seen[k].size()},
         {"unique_points",
          std::ranges::count_if(seen[k], [&](std::uint32_t point) { return counts[point] == 1; })},
         {"range_max", eye.far},
         {"cost", eye.cost}});
  }
  std::vector<Json> per_object;
  for (const Survey::Surface& surface : survey.surfaces)
    per_object.push_back(
        named(surface.name, figures_of(all.subspan(surface.first, surface.count), target.k)));
  std::stable_sort(per_object.begin(), per_object.end(), [](const Json& a, const Json& b) {
    return a["fraction_covered"] < b["fraction_covered"];
  });
  for (const Region& region : regions) {
    std::vector<std::uint32_t> inside;
    for (std::size_t k = 0; k < (area.empty() ? all : area).size(); ++k) {
      if (region.contains(survey.points[k])) inside.push_back(counts[k]);
    }
    per_region.push_back(named(region.name, figures_of(inside, target.k)));
  }
  return Json{{"world", printable(world)},
              {"target", {{"k", target.k}, {"frac", target.fraction}}},
              {"target_met", meets_target()},
              {"placements", placements},
              {"achieved", figures_of(area.empty() ? objects : area, target.k)},
              {"achieved_objects", figures_of(objects, target.k)},
              {"per_object", per_object},
              {"per_region", per_region},
              {"per_sensor_contribution", contributions},
              {"uncovered_regions", uncovered_of(*this)}}
             .dump(1, ' ', true, Json::error_handler_t::replace) +
         '\n';
}

}  // namespace coverage
