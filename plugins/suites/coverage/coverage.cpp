#include "commands.hpp"

namespace coverage {
namespace {

struct Probe {
  static constexpr bool external = true;

  std::string file;
  ReportKeys keys;
  std::unique_ptr<Survey> survey;
  std::unique_ptr<Counts> cover;

  static constexpr std::array params{param<&Probe::file>("file", "Where to write the report"),
                                     include<&Probe::keys>()};

  void build(Setup& setup) {
    survey = std::make_unique<Survey>(setup.world(), keys.sampling, std::span<const Region>());
    cover = std::make_unique<Counts>(*survey, Target::parse(keys.target));
    for (const PlacedSensor& sensor : mounted_sensors(setup.world())) {
      cover->add(sensor,
                 survey->seen_by(sensor, [&](std::size_t count, double range) -> const Fan& {
                   return setup.fan(count, 2 * pi, range);
                 }));
    }
    if (!file.empty()) OutputFile(file, setup.world(), "file").commit(cover->report("", {}));
  }

  void measure(Metrics report) const { report("coverage", cover->main_share()); }
  void render(const World&, Frame& frame) const { cover->draw(frame, keys.palette); }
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
        "coverage_probe", "Reports and draws what the world's own sensors cover at its start"))
