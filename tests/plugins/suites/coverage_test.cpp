#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

std::string lidar(double x, double y, double range, double angle = 2 * pi, double yaw = 0) {
  return fmt::format(
      R"({{"type": "lidar2d", "pos": [{}, {}], "rpy": [0, 0, {}],
           "config": {{"range_max": {}, "angle_range": {}}}}})",
      x, y, yaw, range, angle);
}

/// The report on a world of 10 by 10 m.
Json estimate(const std::string& world, const std::string& sensors,
              const std::vector<std::string>& options = {}) {
  const TempDir dir;
  std::vector<std::string> words{"coverage",
                                 "estimate",
                                 dir.write("w.yaml", world),
                                 "--json",
                                 "--resolution",
                                 "0.02",
                                 "--placements",
                                 dir.write("p.json", "[" + sensors + "]")};
  words.insert(words.end(), options.begin(), options.end());
  const Outcome outcome = sim(words);
  INFO(outcome.err);
  REQUIRE(outcome.status <= 1);
  Json report = Json::parse(outcome.out);
  CHECK(outcome.status == (report["target_met"] == true ? 0 : 1));
  return report;
}

double area_of(const Json& report, const char* share = "fraction_covered_k1") {
  return report["achieved"][share].get<double>() * report["achieved"]["n_points"].get<double>() *
         0.02 * 0.02;
}

TEST_CASE("coverage gives the areas of a disc, a sector, a lens and a shadow") {
  CHECK(area_of(estimate("{}", lidar(5, 5, 3))) == near(9 * pi, 0.02));
  CHECK(area_of(estimate("{}", lidar(0.5, 5, 4, 1))) == near(8, 0.02));
  CHECK(area_of(estimate("{}", lidar(0.5, 5, 4, 1, pi))) == near(0.25 * std::tan(0.5), 0.02));
  CHECK(area_of(estimate("{}", lidar(4, 5, 2) + "," + lidar(6, 5, 2)), "fraction_covered_k2") ==
        near(8 * pi / 3 - 2 * std::sqrt(3.0), 0.02));
  // A disc of radius 1 at a distance of 2 hides a sixth of the turn, but for what lies before it.
  CHECK(area_of(estimate("obstacle: {shape: {radius: 1}, state: [7, 5, 0]}", lidar(5, 5, 4))) ==
        near(16 * pi * 5 / 6 + std::sqrt(3.0) - pi / 3, 0.03));
}

TEST_CASE("coverage judges any k, and tells regions, gaps and redundant sensors") {
  const TempDir dir;
  const std::string all = lidar(5, 5, 20), four = all + "," + all + "," + all + "," + all;
  CHECK(estimate("{}", four, {"--target", "k=4,frac=1"})["target_met"] == true);
  CHECK(estimate("{}", four, {"--target", "k=5,frac=0.1"})["target_met"] == false);

  const Json report = estimate(
      "obstacle: {shape: {name: linestring, vertices: [[6, -1], [6, 11]]}, state: [0, 0, 0]}",
      lidar(1, 1, 20) + "," + lidar(2, 2, 1),
      {"--regions", dir.write("r.json", R"([{"name": "door", "bbox": [5, 0, 7, 2]}])")});
  CHECK(report["per_region"][0]["fraction_covered_k1"].get<double>() == near(0.5, 1e-3));
  CHECK(report["per_sensor_contribution"][1]["unique_points"] == 0);
  REQUIRE(report["uncovered_regions"].size() == 1);
  CHECK(report["uncovered_regions"][0]["centroid"][0].get<double>() == near(8, 0.02));
}

TEST_CASE("greedy meets a target with a sensor in each closed room, and draws the heat map") {
  const TempDir dir;
  const std::string world = dir.write(
      "w.yaml",
      "obstacle: {shape: {name: linestring, vertices: [[4, -1], [4, 11]]}, state: [0, 0, 0]}");
  const std::string candidates = dir.write(
      "c.json", "[" + lidar(1, 1, 20) + "," + lidar(2, 2, 20) + "," + lidar(8, 8, 20) + "]");
  succeeds(sim({"coverage", "greedy", world, "--candidates", candidates, "-o", dir / "out"}));
  const Json placements = Json::parse(read(dir / "out/report.json"))["placements"];
  REQUIRE(placements.size() == 2);
  CHECK(placements[0]["pos"][0] == 8);
  CHECK(placements[1]["pos"][0] == 1);
  CHECK(read(dir / "out/heatmap.png").substr(1, 3) == "PNG");
  CHECK(sim({"coverage", "greedy", world, "--max-sensors", "1"}).status == 1);
  CHECK_THAT(sim({"coverage", "estimate", world, "--placements",
                  dir.write("p.json", "[\n{\"type\": \"lidar2d\", \"pos\": [1]}]")})
                 .err,
             has("p.json:2: error: 'pos'"));
}

struct Camera {
  void build(Setup& setup) {
    setup.shared<double>(view::channel, std::array<double, view::size>{pi / 2, 1, 3});
  }
  void sense(const Sensors&) const {}
};

TEST_CASE("the probe covers a stranger's sensor by the view that it states") {
  const auto host = host_with({sensor<Camera>("acme.camera", "Sees a quarter of a ring")});
  const WorldPtr world =
      load(*host,
           "robot: {state: [5, 5, 1], shape: {radius: 0.1}, sensors: acme.camera}\n"
           "plugins: [{name: coverage_probe, resolution: 0.02}]");
  double share = 0;
  world->metrics([&](std::string_view, double value) { share = value; });
  CHECK(100 * share == near(2 * pi, 0.03));
  CHECK_THAT(succeeds(sim({"coverage", "catalog"})), has("lidar2d") && !has("contact2d"));
}

TEST_CASE("a null or a bad field in a regions file is named, with its line") {
  const auto [item, message] = GENERATE(table<std::string, std::string>({
      {"null", "item 2 of the regions is null"},
      {R"({"name": null, "bbox": [0, 0, 1, 1]})", "'name' is missing or null"},
      {R"({"name": 7, "bbox": [0, 0, 1, 1]})", "'name' takes text in quotes, not 7"},
      {R"({"name": "b", "bbox": [0, null, 1, 1]})", "not [0,null,1,1]"},
      {R"({"name": "b", "polygon": null})", "both missing or null"},
      {R"({"name": "b", "polygon": "square"})", "'polygon' takes a list of corners"},
      {R"({"name": "b", "box": [0, 0, 1, 1]})", "did you mean 'bbox'?"},
  }));
  const TempDir dir;
  const std::string sound = R"({"name": "a", "bbox": [0, 0, 1, 1], "polygon": null})";
  const Outcome outcome =
      sim({"coverage", "estimate", dir.write("w.yaml", "robot: {}"), "--regions",
           dir.write("r.json", "[" + sound + ",\n\n " + item + "]")});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has("r.json:3: error: ") && has(message));
}

}  // namespace
}  // namespace test
