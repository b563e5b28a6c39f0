#include "commands.hpp"

namespace coverage {
namespace {

struct Probe {
  static constexpr bool external = true;

  std::string file;
  ReportKeys keys;
  const World* world = nullptr;
  Target target;
  Service<Rays3d> rays;
  std::optional<OutputFile> report_file;
  std::unique_ptr<Survey> survey;
  std::unique_ptr<Counts> cover;

  static constexpr std::array params{param<&Probe::file>("file", "Where to write the report"),
                                     include<&Probe::keys>()};

  void build(Setup& setup) {
    world = &setup.world();
    target = Target::parse(keys.target);
    if (!file.empty()) report_file.emplace(file, *world, "file");
    const bool is_3d = !keys.sampling.heights.empty() ||
                       std::ranges::any_of(mounted_sensors(*world), &PlacedSensor::is_3d);
    if (is_3d) {
      rays = setup.service<Rays3d>();
      return;
    }
    count([&](std::size_t ray_count, double range) -> const Fan& {
      return setup.fan(ray_count, 2 * pi, range);
    });
  }

  void pre_step(World&) { counts(); }
  void shutdown(World&) { counts(); }
  void measure(Metrics report) { report("coverage", counts().main_share()); }
  void render(const World&, Frame& frame) { counts().draw(frame, keys.palette); }

  /// 3D sensors tell where they are only once they have sensed, which is after every `build`.
  const Counts& counts() {
    if (!cover) count({});
    return *cover;
  }

  void count(Survey::MakeFan make_fan) {
    survey = std::make_unique<Survey>(*world, keys.sampling, std::span<const Region>(),
                                      rays ? world->service<Rays3d>() : nullptr);
    cover = std::make_unique<Counts>(*survey, target);
    for (const PlacedSensor& sensor : mounted_sensors(*world))
      cover->add(sensor, survey->seen_by(sensor, make_fan));
    if (report_file) report_file->commit(cover->report("", {}));
  }
};

}  // namespace
}  // namespace coverage

PADDOCK_EXPORT(
    paddock::tool<coverage::ListTypes>("coverage catalog",
                                       "List the sensors that state a field of view"),
    paddock::tool<coverage::Estimate>("coverage estimate",
                                      "Count how many sensors see each point of a world"),
    paddock::tool<coverage::Greedy>("coverage greedy",
                                    "Place sensors, each where it gains the most for its cost"),
    paddock::system<coverage::Probe>(
        "coverage_probe", "Reports and draws what the world's sensors cover at the start of a run"))
