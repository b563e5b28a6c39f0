// What `sim coverage estimate` and `greedy` share.
#pragma once

#include <fmt/core.h>

#include <paddock/output_file.hpp>
#include <paddock/text.hpp>
#include <paddock/world_options.hpp>

#include "counts.hpp"
#include "inputs.hpp"

namespace coverage {

struct StudyOptions {
  std::string world, out, regions, region_names;
  WorldOptions loading;
  ReportKeys keys;
  std::optional<double> max_range;
  bool restrict = false, json = false;

  using S = StudyOptions;
  static constexpr std::array params{
      param<&S::world>("world", "The world file").positional().required(),
      param<&S::out>("output", "Write report.json and heatmap.png into this folder")
          .in("DIR")
          .short_option('o'),
      include<&S::keys>(),
      param<&S::regions>("regions", "A JSON list of named polygons or boxes").in("FILE"),
      param<&S::region_names>("region_names", "Use only the regions that have these names")
          .in("A,B"),
      param<&S::restrict>("restrict", "Sample and search only inside the regions"),
      param<&S::max_range>("max_range", "Limit the range of every sensor to this distance")
          .in("M")
          .above(0),
      include<&S::loading>(),
      param<&S::json>("json", "Print the report as JSON")};
};

class Study {
 public:
  /// `sensors_path` is the file of placements or candidates, if there is one.
  Study(Host& host, const StudyOptions& options, const std::string& sensors_path)
      : catalog(host),
        regions(chosen_regions(options)),
        world(load(host, options)),
        target_(Target::parse(options.keys.target)),
        options_(options) {
    for (const std::string& input : {options.regions, sensors_path})
      world->service<Outputs>()->protect(input);
    if (!options.out.empty()) report_file_.emplace(options.out + "/report.json", *world);
  }

  /// Lays out the points: in 3D if any of the sensors is a 3D one, or if heights are given.
  void sample_for(std::span<const PlacedSensor> sensors) {
    const SampleKeys& keys = options_.keys.sampling;
    const bool is_3d = !keys.heights.empty() || std::ranges::any_of(sensors, &PlacedSensor::is_3d);
    survey = std::make_unique<Survey>(*world, keys,
                                      options_.restrict ? regions : std::span<const Region>(),
                                      is_3d ? &world->require<Rays3d>() : nullptr);
    cover = std::make_unique<Counts>(*survey, target_);
  }

  bool is_free(Vec3 point, bool in_3d) const {
    if (!in_3d) return coverage::is_free(*world, {point.x, point.y});
    return coverage::is_free(*world, world->require<Rays3d>().scene(Surfaces::collisions), point);
  }

  std::vector<std::uint32_t> seen_by(PlacedSensor& sensor) {
    sensor.range_max = std::min(sensor.range_max, options_.max_range.value_or(infinity));
    return survey->seen_by(sensor, [&](std::size_t count, double range) -> const Fan& {
      return world->fan(count, 2 * pi, range);
    });
  }

  /// Writes the results, and gives the exit status.
  int finish() {
    const std::string report = cover->report(options_.world, regions);
    if (!options_.out.empty()) {
      world->overlay("coverage", [&](Frame& frame) { cover->draw(frame, options_.keys.palette); });
      report_file_->commit_at_shutdown(report);
    }
    world->shutdown();
    if (options_.json) fmt::print("{}", report);
    else
      fmt::print("{} sensors see {:.1f}% of the {} with k = {}; the target of {:.1f}% is {}\n",
                 cover->sensors.size(), 100 * cover->main_share(),
                 survey->cells.empty() ? "objects" : "area", cover->target.k,
                 100 * cover->target.fraction, outcome());
    return cover->meets_target() ? 0 : 1;
  }

  Catalog catalog;
  std::vector<Region> regions;
  std::unique_ptr<Simulation> world;
  std::unique_ptr<Survey> survey;
  std::unique_ptr<Counts> cover;

 private:
  std::string_view outcome() const {
    if (cover->meets_target()) return "met";
    return cover->main_share() < cover->target.fraction ? "missed" : "missed on the objects";
  }

  static std::vector<Region> chosen_regions(const StudyOptions& options) {
    if (options.regions.empty()) return {};
    if (options.region_names.empty()) return read_regions(options.regions, {});
    return read_regions(options.regions, split(options.region_names, ','));
  }

  static std::unique_ptr<Simulation> load(Host& host, const StudyOptions& options) {
    if (options.regions.empty() && (options.restrict || !options.region_names.empty()))
      throw Error("sim coverage: error: --restrict and --region-names need --regions");
    std::error_code reported_by_the_renderer;
    if (!options.out.empty())
      std::filesystem::create_directories(options.out, reported_by_the_renderer);
    WorldOptions loading = options.loading;
    loading.set.emplace_back("world.plot.title=Sensor coverage");
    const std::string renderer =
        fmt::format("{{name: image, file: {}}}", quote(options.out + "/heatmap.png"));
    const std::array<std::string_view, 1> renderers{renderer};
    return loading.load(
        host, options.world,
        {.headless = true, .renderers = std::span(renderers).first(options.out.empty() ? 0 : 1)});
  }

  Target target_;
  const StudyOptions& options_;
  std::optional<OutputFile> report_file_;
};

}  // namespace coverage
