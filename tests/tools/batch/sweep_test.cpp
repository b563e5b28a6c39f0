#include <fmt/format.h>

#include <csignal>
#include <paddock/text.hpp>
#include <random>
#include <thread>

#include "support/catch.hpp"
#include "support/extremes.hpp"
#include "support/json.hpp"

namespace test {
namespace {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

/// Asks SQLite's own shell.
std::string sql(const std::string& file, const std::string& query) {
  return succeeds(run({"sqlite3", "-cmd", ".timeout 30000", file, query}));
}

std::string rows(const std::string& file) { return sql(file, "SELECT * FROM runs ORDER BY run"); }

struct Bench {
  TempDir folder;
  std::string world = folder.write("w.yaml", R"(robot:
  number: 3
  distribution: {name: random}
  kinematics: {name: diff, noise: true}
  shape: {radius: 0.2}
  behavior: dash
  sensors: [{name: lidar2d, number: 20}]
)"),
              file = folder / "r.db";

  Words sweep(const Words& options, const std::string& output = "") const {
    return Words{sim_path,
                 "batch",
                 "sweep",
                 world,
                 "-o",
                 output.empty() ? file : folder / output,
                 "--plugin-path",
                 build_dir / "tests/flawed"} +
           options;
  }
  /// The rows of a sweep that nothing disturbs.
  std::string clean_rows(const Words& options) const {
    succeeds(run(sweep(options + Words{"--workers", "1"}, "clean.db")));
    return rows(folder / "clean.db");
  }
  long count() const {
    return std::atol(
        fs::exists(file) ? run({"sqlite3", file, "SELECT count(*) FROM runs"}).out.c_str() : "0");
  }
};

TEST_CASE("a sweep has a row for each seed and setting, with the hash of sim run") {
  const Bench bench;
  succeeds(run(bench.sweep({"--seeds", "7,1..2", "--vary", "robot.number=1..2", "--vary",
                            "robot.vel_max=[1, 1],[0.5, 2]", "--steps", "30"})));
  const Json all =
      Json::parse(succeeds(run({"sqlite3", "-json", bench.file, "SELECT * FROM runs"})));
  REQUIRE(all.size() == 12);
  for (const Json& row : all) {
    const Json alone = sim_json({"run", bench.world, "--steps", "30", "--seed", row["seed"].dump(),
                                 "--set", "robot.number=" + row["robot.number"].dump(), "--set",
                                 "robot.vel_max=" + row["robot.vel_max"].get<std::string>()});
    CHECK(row["hash"] == alone["hash"]);
  }
  CHECK(sql(bench.file, "SELECT count(DISTINCT hash), group_concat(DISTINCT seed) FROM runs") ==
        "12|1,2,7\n");

  fs::remove(bench.world);
  CHECK(sim_json({"batch", "rerun", bench.file, "11", "-o", bench.folder / "run.png"})["hash"] ==
        all[10]["hash"]);
  CHECK(read(bench.folder / "run.png").starts_with("\x89PNG"));
  CHECK_THAT(sim({"batch", "rerun", bench.file, "13"}).err, has("there is no run 13"));
  sql(bench.file, "UPDATE runs SET hash = '0'");
  CHECK(sim({"batch", "rerun", bench.file, "1"}).status == 1);
}

TEST_CASE("a sweep's metrics follow their closed forms, and plugins add theirs") {
  const Bench bench;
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
  const Bench bench;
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

TEST_CASE("a sweep that is killed at any moment goes on, and loses and repeats nothing") {
  const Bench bench;
  const Words options{"--seeds", "1..300", "--vary", "robot.number=2,3", "--steps", "4000"};
  std::mt19937 random(1);
  for (unsigned round = 0; round < 12; ++round) {
    Process sweep(bench.sweep(options));
    std::this_thread::sleep_for(std::chrono::microseconds(random() % (200U << round)));
    sweep.signal(SIGKILL);
    sweep.finish();  // which waits for its workers too, as they hold its pipes
  }
  const long kept = bench.count();
  const Json result = Json::parse(succeeds(run(bench.sweep(options + Words{"--json"}))));
  CHECK(result["new"] == 600 - kept);
  CHECK(rows(bench.file) == bench.clean_rows(options));
  CHECK(sql(bench.file, "PRAGMA integrity_check") == "ok\n");
}

TEST_CASE("a sweep that runs out of room says so, and then goes on") {
  const Bench bench;
  const Words options{"--seeds", "1..3000", "--steps", "5"};
  for (const char* blocks : {"1", "100"}) {
    const Outcome outcome =
        run(Words{"bash", "-c", "ulimit -f $0; exec \"$@\"", blocks} + bench.sweep(options));
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has("r.db: error:") && has("disk"));
  }
  succeeds(run(bench.sweep(options)));
  CHECK(rows(bench.file) == bench.clean_rows(options));
}

TEST_CASE("runs that crash, hang or throw are kept as failed, and the rest go on") {
  const Bench bench;
  bench.folder.write("w.yaml", "robot: {}\nplugins: [{name: mishap, seed: 2}]");
  const Words options{"--seeds", "1..3", "--vary",    "plugins.mishap.kind=crash,hang,throw,exit",
                      "--steps", "5",    "--timeout", "3"};
  const Outcome outcome = run(bench.sweep(options));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, has("12 of 12 runs, 4 failed"));
  CHECK_THAT(sql(bench.file, "SELECT run, error FROM runs WHERE hash IS NULL"),
             has("2|it crashed: Aborted\n5|it hung") && has("on purpose") &&
                 has("11|it exited with status 3"));
  CHECK_THAT(run(bench.sweep(options)).out, has("4 failed; 0 new"));
  sql(bench.file,
      "UPDATE runs SET error = 'by chance' WHERE run = 1; UPDATE runs SET error = NULL WHERE run = "
      "5");
  CHECK_THAT(run(bench.sweep(options + Words{"--retry"})).out, has("3 failed; 4 new"));
  CHECK_THAT(run(bench.sweep({"--set", "robot.sensors=crash"}, "other.db")).err, has("it crashed"));
}

TEST_CASE("two sweeps never share a file") {
  const Bench bench;
  const Words endless{"--seeds", "1..100000000", "--steps", "1000", "--workers", "1"};
  Process first(bench.sweep(endless));
  await([&] { return bench.count() > 0; }, "the first rows");
  CHECK_THAT(run(bench.sweep(endless)).err, has("another sweep is writing"));
  CHECK_THAT(sim({"batch", "report", bench.file}).err, has("runs still to do"));
  first.signal(SIGINT);
  CHECK(first.finish().status == 130);

  const std::string before = read(bench.file);
  for (const Words& other : std::vector<Words>{{"--seeds", "1..5"},
                                               {"--steps", "9"},
                                               {"--vary", "robot.number=3"},
                                               {"--set", "robot.number=4"}}) {
    const Outcome outcome = run(bench.sweep(endless + other));
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has("holds another sweep"));
  }
  CHECK((read(bench.file) == before));
  sql(bench.folder / "mine.db", "CREATE TABLE mine (x)");
  CHECK_THAT(run(bench.sweep({}, "mine.db")).err, has("holds no sweep's results"));
  CHECK_THAT(run(bench.sweep({}, "w.yaml")).err, has("not a database"));
}

TEST_CASE("a bad sweep is refused before any run, and leaves no file") {
  const Bench bench;
  for (const auto& [option, value, cause] : std::vector<std::array<std::string, 3>>{
           {"--seeds", "5..1", "rising"},
           {"--seeds", "1..", "rising"},
           {"--seeds", "-1", "from 0"},
           {"--seeds", "1..5,3", "twice"},
           {"--seeds", "0..9000000000000", "up to"},
           {"--vary", "robot.number", "KEY=VALUE"},
           {"--vary", "robot.number=1,,2", "missing"},
           {"--vary", "robot.number=1,1.0", "twice"},
           {"--vary", "robot.number=0.1..0.5", "whole numbers"},
           {"--vary", "robot.number=1..900000000", "settings"},
           {"--vary", "robot.3.number=1", "no item 3"},
           {"--vary", "robot.numbr=1,2", "--vary 'robot.numbr=1': error: unknown key"},
           {"--vary", "robots.number=1", "error: unknown"},
           {"--vary", "robot.number=1,many", "'many'"}}) {
    const Outcome outcome = run(bench.sweep({option + '=' + value}));
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has(cause));
    CHECK_FALSE(fs::exists(bench.file));
  }
  CHECK_THAT(run(bench.sweep({}, "no/r.db")).err, has("cannot write the file"));
}

TEST_CASE("a sweep under mpirun gives the rows of a local one") {
  const Bench bench;
  const Words options{"--seeds", "1..40", "--vary", "robot.number=2,5", "--steps", "300"};
  // Open MPI leaks.
  const Words mpirun{"env",
                     "LSAN_OPTIONS=detect_leaks=0",
                     "mpirun",
                     "--allow-run-as-root",
                     "--oversubscribe",
                     "--mca",
                     "btl",
                     "self,tcp",
                     "--mca",
                     "pml",
                     "ob1",
                     "--mca",
                     "btl_tcp_if_include",
                     "lo",
                     "--mca",
                     "oob_tcp_if_include",
                     "lo"};
  // The other ranks are given a world and an output that don't exist, as if on other machines.
  const Words far{":", "-n", "2", sim_path, "batch", "sweep", "/none/w.yaml", "-o", "/none/r.db"};
  const Json result = Json::parse(succeeds(
      run(mpirun + Words{"-n", "1"} + bench.sweep(options + Words{"--json"}) + far + options)));
  CHECK(result["workers"] == 3);
  CHECK(rows(bench.file) == bench.clean_rows(options));
  const Outcome refused = run(mpirun + Words{"-n", "2"} + bench.sweep({"--seeds", "x"}));
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, has("--seeds \"x\": error"));
}

TEST_CASE("a report has Student's intervals, and keeps text as text") {
  const Bench bench;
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
  CHECK_THAT(read(bench.folder / "p.svg"), has("path_length") && !has("<b>"));
  CHECK_THAT(sim({"batch", "report", bench.file, "--metric", "speed"}).err,
             has("there is no metric"));
  CHECK_THAT(sim({"batch", "report", bench.file, "--csv", bench.file}).err, has("overwrite"));
}

TEST_CASE("a sweep shows its progress and the time left, on a terminal only") {
  const Bench bench;
  Process sweep(bench.sweep({"--seeds", "1..100000000", "--steps", "10"}), {.terminal = true});
  for (const char* text : {"] run ", " of 100000000 (0%), ", " left, ", " runs/s"})
    sweep.await_output(text);
  sweep.signal(SIGINT);
  CHECK(sweep.finish().status == 128 + SIGINT);
  CHECK(run(bench.sweep({"--steps", "1000000"}, "quiet.db")).err.empty());
}

TEST_CASE("results of schema version 1 are reported, rerun and resumed") {
  const Bench bench;
  const fs::path kept = source_dir / "tests/tools/batch";
  fs::copy_file(kept / "v1.db", bench.file);
  const Json report = sim_json({"batch", "report", bench.file});
  CHECK(report["missing"] == 1);
  CHECK(report["settings"][1]["values"]["robot.goal"] == "[5.05, 1]");
  CHECK(report["settings"][1]["metrics"]["path_length"]["mean"].get<double>() == near(4));
  CHECK(sim_json({"batch", "rerun", bench.file, "2"})["arrived"] == 1);
  fs::copy_file(kept / "v1.yaml", bench.world, fs::copy_options::overwrite_existing);
  CHECK_THAT(
      succeeds(run(bench.sweep({"--seeds", "1..3", "--vary", "robot.goal=[3.05, 1],[5.05, 1]"}))),
      has("6 of 6 runs, 0 failed; 1 new"));
  sql(bench.file, "PRAGMA user_version = 999");
  CHECK_THAT(sim({"batch", "report", bench.file}).err, has("schema version 999"));
}

}  // namespace
}  // namespace test
