// What a sweep measures, and what a report makes of it.
#include <random>

#include "support/extremes.hpp"
#include "tools/batch/sweep_folder.hpp"

namespace test {
namespace {

TEST_CASE("a sweep's metrics follow their closed forms, and plugins add theirs") {
  const SweepFolder bench;
  bench.folder.write("w.yaml", R"(
world: {collision_mode: unobstructed}
robot: {kinematics: diff, shape: {radius: 0.2}, state: [1, 5, 0], goal: [5.05, 5], behavior: dash}
obstacle: {shape: {radius: 0.5}, state: [3, 6, 0]}
plugins: [fog, {name: scenario, expect: [{never_closer_than: 0.1}]}])");
  succeeds(run(bench.sweep({"--vary", "obstacle.state=[3,6,0],[3,5.5,0]"})));
  CHECK(sql(bench.file,
            "SELECT arrival_rate, collision_rate, collisions, round(time_to_goal, 9), "
            "round(path_length, 9), round(least_clearance, 9), verdict FROM runs WHERE run = 1") ==
        "1.0|0.0|0.0|4.0|4.0|0.3|1.0\n");
  CHECK(sql(bench.file, "SELECT collisions, least_clearance, verdict FROM runs WHERE run = 2") ==
        "1.0|0.0|0.0\n");
  const Json metrics = sim_json({"run", bench.world})["metrics"];
  REQUIRE(!metrics.empty());
  for (const auto& [name, value] : metrics.items())
    CHECK(std::stod(sql(bench.file, "SELECT \"" + name + "\" FROM runs WHERE run = 1")) ==
          near(value));
}

TEST_CASE("a sweep's least clearance is that of every step of the trace") {
  const SweepFolder bench;
  succeeds(run(bench.sweep({"--seeds", "1..8", "--steps", "80"})));
  for (int seed = 1; seed <= 8; ++seed) {
    succeeds(sim({"run", bench.world, "--seed", std::to_string(seed), "--steps", "80", "--trace",
                  bench.folder / "t"}));
    double least = 1e9;
    for (const Json& step : read_trace(bench.folder / "t")) {
      for (std::size_t k = 0; k < 3; ++k) {
        const std::vector<double> a = step["objects"][k]["state"],
                                  b = step["objects"][(k + 1) % 3]["state"];
        least = min_or_nan({least, max_or_nan({std::hypot(a[0] - b[0], a[1] - b[1]) - 0.4, 0.0})});
      }
    }
    CHECK(std::stod(sql(bench.file, fmt::format("SELECT least_clearance FROM runs WHERE seed = {}",
                                                seed))) == near(least));
  }
}

TEST_CASE("a report has Student's intervals, and keeps text as text") {
  const SweepFolder bench;
  succeeds(run(bench.sweep({"--seeds", "1..5", "--set", "robot.number=1", "--vary",
                            "robot.name==1+1,\"<b>';--\"", "--steps", "1"})));
  sql(bench.file, "UPDATE runs SET path_length = seed");
  const Json mean =
      sim_json({"batch", "report", bench.file})["settings"][1]["metrics"]["path_length"];
  CHECK(mean["mean"] == 3);
  CHECK(mean["margin"].get<double>() == near(2.776445 * std::sqrt(0.5), 1e-6));
  CHECK_THAT(succeeds(sim({"batch", "report", bench.file, "--metric", "path_length", "--csv",
                           bench.folder / "t.csv", "--plot", bench.folder / "p.svg"})),
             has("=1+1     5       0    3.0 ± 2.0"));
  CHECK_THAT(read(bench.folder / "t.csv"), has("\n'=1+1,5,0,3,1.03675684,4.96324316,5\n"));
  CHECK_THAT(read(bench.folder / "p.svg"), has("Path length") && !has("<b>"));
  CHECK_THAT(sim({"batch", "report", bench.file, "--metric", "speed"}).err,
             has("there is no metric"));
  CHECK_THAT(sim({"batch", "report", bench.file, "--csv", bench.file}).err, has("overwrite"));
}

const std::string measures =
    "SELECT arrival_rate, collision_rate, collisions, round(time_to_goal, 9), "
    "round(path_length, 9), round(least_clearance, 9) FROM runs";

/// The measures of a world's run for each of these counts of steps.
Words measures_after(const std::string& world, const Words& step_counts) {
  const SweepFolder bench;
  bench.folder.write("w.yaml", world);
  Words all;
  for (const std::string& steps : step_counts) {
    fs::remove(bench.file);
    succeeds(run(bench.sweep({"--steps", steps, "--workers", "1"})));
    all.push_back(sql(bench.file, measures));
    const Json alone = sim_json({"run", bench.world, "--steps", steps});
    CHECK(sql(bench.file,
              fmt::format("SELECT round(arrival_rate * {0}), round(collision_rate * {0}) FROM runs",
                          alone["robots"].dump())) ==
          fmt::format("{}.0|{}.0\n", alone["arrived"].dump(), alone["collided"].dump()));
  }
  return all;
}

TEST_CASE("nothing after the end of a robot's trip changes its measures") {
  // It arrives after 2 m, 3.6 m from an obstacle that drives through it later.
  CHECK(measures_after(R"(world: {collision_mode: unobstructed}
robot: {kinematics: diff, shape: {radius: 0.2}, state: [1, 5, 0], goal: [3.05, 5], behavior: dash}
obstacle: {kinematics: diff, shape: {radius: 0.2}, state: [9, 5, 3.141592653589793], goal: [0, 5], behavior: dash})",
                       {"20", "200"}) == Words(2, "1.0|0.0|0.0|2.0|2.0|3.6\n"));

  // An obstacle hits it in the step that ends at 2.7 s, and goes on. It then drives to its goal.
  const Words crashed = measures_after(R"(world: {collision_mode: unobstructed_obstacles}
robot: {kinematics: diff, shape: {radius: 0.25}, state: [1, 5, 0], goal: [9, 5], behavior: dash}
obstacle: {kinematics: omni, shape: {radius: 0.25}, state: [4, 2, 0], goal: [4, 9], behavior: dash})",
                                       {"30", "200"});
  CHECK(crashed == Words(2, "0.0|1.0|1.0||2.7|0.0\n"));
}

TEST_CASE("a robot on its trip collides with one that has arrived, and only it has collided") {
  CHECK(measures_after(R"(world: {collision_mode: unobstructed}
robot: {number: 2, kinematics: diff, shape: {radius: 0.2}, behavior: dash,
        state: [[5, 5, 0], [1, 5, 0]], goal: [[6.05, 5], [8.05, 5]]})",
                       {"70", "200"}) == Words(2, "1.0|0.5|1.0|4.0|4.0|0.0\n"));
}

TEST_CASE("a robot that loops is measured for the whole run, and arrives once") {
  const Words rows = measures_after(
      "robot: {kinematics: omni, state: [1, 5, 0], goal: [3.05, 5], behavior: {name: dash, loop: "
      "true}}",
      {"100", "200"});
  // It drives at 1 m/s, but for the step in which its loop begins at the goal where it stands.
  CHECK(rows == Words{"1.0|0.0|0.0|2.0|9.9|\n", "1.0|0.0|0.0|2.0|19.9|\n"});
}

TEST_CASE("a rate of runs that succeed or fail has Wilson's interval in every output") {
  const SweepFolder bench;
  succeeds(run(bench.sweep({"--seeds", "1..30", "--steps", "0"})));
  sql(bench.file,
      "UPDATE runs SET arrival_rate = 1, collision_rate = seed <= 3, verdict = 0, collisions = "
      "seed = 1");
  const Json metrics = sim_json({"batch", "report", bench.file})["settings"][0]["metrics"];
  // Wilson's bounds are the roots of n (p - m)² = z² m (1 - m).
  for (const auto& [name, share] :
       {std::pair("arrival_rate", 1.0), {"collision_rate", 0.1}, {"verdict", 0.0}}) {
    const double low = metrics[name]["low"], high = metrics[name]["high"];
    for (const double bound : {low, high})
      CHECK(30 * std::pow(share - bound, 2) == near(3.8414588 * bound * (1 - bound), 1e-7));
    CHECK((0 <= low && low + 0.1 < high && high <= 1));
  }
  CHECK(metrics["collisions"]["low"] == 0);
  CHECK_THAT(succeeds(sim({"batch", "report", bench.file, "--csv", bench.folder / "t.csv"})),
             has("1.000 [0.886, 1.000]") && has("0.10 [0.03, 0.26]"));
  CHECK_THAT(read(bench.folder / "t.csv"), has(",1,0.886486607,1,30,"));
}

TEST_CASE("a rate's interval holds the true rate, even if robots fail together") {
  const SweepFolder bench;
  constexpr int studies = 200, runs = 20, robots = 40;
  succeeds(run(bench.sweep({"--seeds", "1..20", "--vary", "world.width=11..210", "--steps", "0"})));
  // A robot fails on its own one time in ten, and a jam stops all in one run of twenty.
  constexpr double truth = 0.9 * 0.95;
  std::mt19937 random(1);
  std::string updates = "BEGIN;";
  for (int number = 1; number <= studies * runs; ++number) {
    int arrived = 0;
    for (int robot = 0; robot < robots; ++robot) arrived += random() % 10 > 0 ? 1 : 0;
    const bool is_jammed = random() % 20 == 0;
    updates += fmt::format("UPDATE runs SET arrival_rate = {}.0 / {} WHERE run = {};\n",
                           is_jammed ? 0 : arrived, robots, number);
  }
  sql(bench.file, ".read " + bench.folder.write("updates.sql", updates + "COMMIT;"));
  int covered = 0;
  double widths = 0;
  const Json report = sim_json({"batch", "report", bench.file});
  for (const Json& setting : report["settings"]) {
    const double low = setting["metrics"]["arrival_rate"]["low"],
                 high = setting["metrics"]["arrival_rate"]["high"];
    covered += low <= truth && truth <= high ? 1 : 0;
    widths += high - low;
  }
  CHECK(covered >= 0.95 * studies);
  CHECK(widths / studies < 0.28);  // Wilson's for 20 runs that each succeed or fail is 0.31
}

TEST_CASE("a report writes all its files or none, and ignores no option") {
  const SweepFolder bench;
  succeeds(run(bench.sweep({"--steps", "1", "--vary", "robot.number=1,2"})));
  const std::string csv = bench.folder.write("t.csv", "old"),
                    plot = bench.folder.write("p.svg", "old");
  const Words report{sim_path, "batch", "report", bench.file};
  CHECK_THAT(run(report + Words{"--csv", plot, "--plot", bench.folder / "./p.svg"}).err,
             has("same path"));
  CHECK_THAT(run(report + Words{"--against", "robot.number"}).err, has("needs --plot"));
  CHECK(run(report + Words{"--csv", "/dev/full", "--plot", plot}).status == 2);
  CHECK(run(Words{"bash", "-c", R"(ulimit -f 2; exec "$@")", "bash"} + report +
            Words{"--csv", csv, "--plot", plot})
            .status == 2);
  CHECK(read(csv) + read(plot) == "oldold");

  const std::string disguised = bench.folder / "r.png";
  fs::copy_file(bench.file, disguised);
  CHECK_THAT(sim({"batch", "rerun", disguised, "1", "-o", disguised}).err,
             has("overwrite an input"));
}

}  // namespace
}  // namespace test
