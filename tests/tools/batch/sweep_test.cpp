#include <fmt/format.h>

#include <csignal>
#include <paddock/text.hpp>
#include <random>
#include <thread>

#include "tools/batch/sweep_folder.hpp"

namespace test {
namespace {

TEST_CASE("a sweep has a row for each seed and setting, with the hash of sim run") {
  const SweepFolder bench;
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

TEST_CASE("a sweep that is killed at any moment goes on, and loses and repeats nothing", "[slow]") {
  const SweepFolder bench;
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
  const SweepFolder bench;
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
  const SweepFolder bench;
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
  const SweepFolder bench;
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
  CHECK_THAT(run(bench.sweep({}, "mine.db")).err, has("not a sweep's results file"));
  CHECK_THAT(run(bench.sweep({}, "w.yaml")).err, has("would overwrite an input"));
  bench.folder.write("notes.txt", std::string(200, 'x'));
  CHECK_THAT(run(bench.sweep({}, "notes.txt")).err, has("not a database"));
}

TEST_CASE("a bad sweep is refused before any run, and leaves no file") {
  const SweepFolder bench;
  for (const auto& [option, value, cause] : std::vector<std::array<std::string, 3>>{
           {"--seeds", "5..1", "ascending"},
           {"--seeds", "1..", "ascending"},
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
  const SweepFolder bench;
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
      run(mpirun + Words{"-n", "1"} + bench.sweep(options + Words{"--json", "--workers", "2"}) +
          far + options + Words{"--workers", "3"})));
  CHECK(result["workers"] == 2 + 3 + 3);
  CHECK(rows(bench.file) == bench.clean_rows(options));
  const Outcome refused = run(mpirun + Words{"-n", "2"} + bench.sweep({"--seeds", "x"}));
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, has("--seeds \"x\": error"));
}

TEST_CASE("a lone MPI rank has as many workers as a plain sweep") {
  const SweepFolder bench;
  const auto workers = [&](const Words& options, const Words& environment) {
    fs::remove(bench.file);
    const Words alone{"OMPI_MCA_btl=self", "OMPI_MCA_pml=ob1", "OMPI_MCA_ess_singleton_isolated=1",
                      "LSAN_OPTIONS=detect_leaks=0"};
    const Words words = bench.sweep(options + Words{"--seeds", "1..9", "--steps", "5", "--json"});
    return Json::parse(succeeds(run(words, {.environment = alone + environment})))["workers"];
  };
  const Json cores = workers({}, {});
  CHECK(workers({"--workers", "3"}, {"PMI_RANK=0"}) == 3);
  CHECK(workers({}, {"PMI_RANK=0"}) == cores);
  CHECK(workers({}, {"PMI_RANK=0", "PMI_SIZE=1"}) == cores);
  CHECK(workers({}, {"PMI_RANK=0", "SLURM_CPUS_PER_TASK=1"}) == 1);
  CHECK(workers({}, {"PMI_RANK=0", "MPI_LOCALNRANKS=" + cores.dump()}) == 1);
}

TEST_CASE("a hangup of the whole process group ends a sweep as SIGTERM does") {
  const SweepFolder bench;
  const Words endless{"--seeds", "1..100000000", "--steps", "1000", "--workers", "1"};
  Process sweep(Words{"bash", "-c", R"(echo $$; exec "$@")", "bash"} + bench.sweep(endless));
  await([&] { return bench.count() > 0; }, "the first rows");
  const int group = std::stoi(sweep.output().out);
  REQUIRE(kill(-group, SIGHUP) == 0);
  const Outcome outcome = sweep.finish();
  CHECK(outcome.status == 128 + SIGHUP);
  CHECK_THAT(outcome.out, has(fmt::format("{} of 100000000 runs, 0 failed", bench.count())));
}

TEST_CASE("a value that another option replaces is refused, however the key is spelled") {
  const SweepFolder bench;
  bench.folder.write("w.yaml", R"(robot:
  - {name: scout, kinematics: diff, shape: {radius: 0.2}, behavior: dash}
  - {name: mule, kinematics: diff, state: [5, 5, 0]})");
  const std::string by_name = "robot.scout.shape.radius=", by_number = "robot.0.shape.radius=";
  for (const auto& [options, cause] : std::vector<std::pair<Words, std::string>>{
           {{"--vary", by_name + "0.1,0.3", "--vary", by_number + "0.1,0.4"},
            R"(a value that --vary "robot.scout.shape.radius" gives)"},
           {{"--vary", by_name + "0.1", "--vary", by_number + "0.3,0.4"}, "no effect"},
           {{"--set", by_name + "0.1", "--vary", by_number + "0.3,0.4"}, "a value that --set"},
           {{"--set", by_name + "0.1", "--vary", by_name + "0.3,0.4"}, "a value that --set"},
           {{"--set", by_name + "0.1", "--vary", "robot.0.shape={name: circle}"}, "no effect"},
           {{"--vary", by_name + "0.1,0.3", "--vary", "robot.0.shape={name: circle}"}, "no effect"},
           {{"--vary", "robot.0.shape={radius: 0.1, center: [0, 0]},{radius: 0.3, center: [1, 0]}",
             "--vary", by_name + "0.4"},
            "no effect"},
           {{"--vary", "robot.scout.name=a,b", "--vary", "robot.0.name=c,d"}, "the same world"},
           {{"--set", "robot.mule.enabled=false", "--vary", "robot.1.mass=1,2"}, "the same world"},
           {{"--set", "robot.0.shape.wheelbase=1", "--vary", "robot.0.shape.wheel_base=2,3"},
            "old spelling"}}) {
    CAPTURE(options);
    const Outcome outcome = run(bench.sweep(options + Words{"--steps", "1"}));
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has("--vary") && has(cause));
    CHECK_FALSE(fs::exists(bench.file));
  }
  for (const Words& options : std::vector<Words>{
           {"--vary", by_name + "0.1,0.3", "--vary", "robot.1.shape.radius=0.1,0.3"},
           {"--vary", "robot.0.behavior=orca,rvo", "--vary",
            "robot.scout.behavior.loop=true,false"},
           {"--set", "robot.0.shape={name: circle}", "--vary", by_name + "0.1,0.3"},
           {"--set", "plugins=[{name: fog}]", "--vary", "plugins.fog.enabled=true,false"},
           {"--vary", "robot.mule.mass=1,2", "--vary", "robot.mule.enabled=true,false"}}) {
    CAPTURE(options);
    succeeds(run(bench.sweep(options + Words{"--steps", "1"})));
    fs::remove(bench.file);
  }
}

TEST_CASE("a sweep shows its progress and the time left, on a terminal only", "[slow]") {
  const SweepFolder bench;
  Process sweep(bench.sweep({"--seeds", "1..100000000", "--steps", "10"}), {.terminal = true});
  for (const char* text : {"] run ", " of 100000000 (0%), ", " left, ", " runs/s"})
    sweep.await_output(text);
  sweep.signal(SIGINT);
  CHECK(sweep.finish().status == 128 + SIGINT);
  CHECK(run(bench.sweep({"--steps", "1000000"}, "quiet.db")).err.empty());
}

}  // namespace
}  // namespace test
