#include <sstream>

#include "support/fleets.hpp"
#include "support/process.hpp"

namespace test {
namespace {

const std::string header = "time,pickup_x,pickup_y,dropoff_x,dropoff_y\n";

std::string one_robot_with(const std::string& jobs_file,
                           const std::string& behavior = "group_behavior: traffic") {
  return fmt::format(
      "world: {{width: 12, height: 6}}\nobstacle: {}\nrobot: {{kinematics: omni, shape: {{radius: "
      "0.2}}, state: [1, 1, 0], "
      "{}}}\n"
      "plugins: [{{name: dispatch, jobs: {}, load_time: 4, unload_time: 2}}]",
      block({4, 4}, {5, 5}), behavior, jobs_file);
}

/// A small floor with too many jobs, and batteries that last a few of them.
const std::string shift = fmt::format(R"(
world: {{width: 22, height: 12, step_time: 0.2, obstacle_map: {{name: warehouse, shelf_length: 4, aisle: 2, resolution: 0.1}}}}
robot: {{number: 16, distribution: {{name: random, non_overlapping: true}}, {}, shape: {{radius: 0.35}}, group_behavior: traffic}}
plugins:
  - {{name: dispatch, rate: 3000, dropoffs: [[1, 2], [1, 6], [1, 10]], load_time: 2, unload_time: 2, duration: 900}}
  - {{name: battery, c_v: 0.3, critical: 50, charge_rate: 4, places: [[21, 2], [21, 6], [21, 10]]}})",
                                      warehouse_drive);

TEST_CASE("dispatch's figures are those of the jobs that were driven") {
  const std::string behavior = GENERATE("group_behavior: traffic", "behavior: dash");
  CAPTURE(behavior);
  const TempDir folder;
  // At 1 m/s, the first is picked up at 13 s and done at 24 s. The second has waited since 15 s.
  const WorldPtr world = load(
      one_robot_with(folder.write("jobs.csv", header + "15,11,1,11,4\n10,4,1,9,1\n"), behavior));
  std::map<std::string, int> events = run_until_done(*world, 100);
  CHECK(events["job_loaded"] == 2);
  CHECK(events["job_delivered"] == 2);
  CHECK(world->clock().time == Approx(35).margin(1.5));
  CHECK(metric_of(*world, "jobs_per_hour") == Approx(2 * 3600 / world->clock().time));
  CHECK(metric_of(*world, "job_wait") == Approx((3 + 11) / 2.0).margin(1));
  CHECK(metric_of(*world, "longest_job_wait") == Approx(11).margin(1));
  CHECK(metric_of(*world, "job_time") == Approx((14 + 20) / 2.0).margin(1));
  CHECK(metric_of(*world, "makespan") == Approx(world->clock().time).margin(0.11));
  CHECK(metric_of(*world, "distance") == Approx(13).margin(0.3));
  CHECK(metric_of(*world, "utilization") == Approx(1 - 10 / world->clock().time).margin(0.01));
  CHECK(metric_of(*world, "jobs_failed") == 0);
}

TEST_CASE("jobs come at the rate asked for, and are the same for any fleet") {
  const auto ordered = [](int robots, std::uint64_t seed) {
    const WorldPtr world = load(fmt::format("world: {{step_time: 10}}\nrobot: {{number: {}, "
                                            "kinematics: diff, distribution: {{name: circle}}}}\n"
                                            "plugins: [{{name: dispatch, rate: 3600}}]",
                                            robots),
                                {.seed = seed});
    world->step(1001);
    return metric_of(*world, "jobs_waiting") + robots;  // they have no behavior, so each keeps one
  };
  CHECK(ordered(2, 1) == Approx(10000).margin(400));  // four standard deviations
  CHECK(ordered(2, 1) == ordered(5, 1));
  CHECK(ordered(2, 1) != ordered(2, 2));
}

TEST_CASE("in an overloaded shift all robots work and charge, and its state doesn't grow") {
  const WorldPtr world = load(shift);
  run_until_done(*world, 300);
  const std::size_t early_size = world->save().size();
  std::map<std::string, int> events = run_until_done(*world, 2000);
  CHECK(world->clock().time == Approx(900));
  CHECK(world->robot_counts().collided == 0);
  CHECK(events["charged"] >= 16);
  CHECK(events["queued"] > 0);
  CHECK(metric_of(*world, "least_battery") > 0);
  CHECK(metric_of(*world, "fewest_jobs") >= 5);
  CHECK(metric_of(*world, "jobs_waiting") > 200);
  CHECK(metric_of(*world, "jobs_failed") == 0);
  CHECK(world->save().size() < early_size + early_size / 20);

  // The map of congestion has all the time that robots have stood.
  double mapped = 0;
  for (const double seconds : Channel<double>(world->channel("congestion"))[0]) mapped += seconds;
  CHECK(mapped > 0);
  CHECK(mapped == Approx(metric_of(*world, "blocked_share") * 16 * 900));
}

TEST_CASE("a shift that is saved or cloned at any time goes on with the same bits", "[threads]") {
  const WorldPtr world = load(shift), restored = load(shift, {.threads = 2});
  for (const std::uint64_t steps : {0U, 1U, 7U, 450U, 900U}) {
    world->step(steps);
    if (steps == 450) world->post({Request::Kind::remove, ObjectId{3}});
    if (steps == 7) {
      world->post(
          {.kind = Request::Kind::spawn, .text = "obstacle: " + block({10.9, 0.2}, {11.1, 0.4})});
      world->apply_posted();
    }
    restored->restore(world->save());
    const WorldPtr clone = world->clone();
    for (Simulation* copy : {world.get(), restored.get(), clone.get()}) copy->step(150);
    CAPTURE(steps);
    CHECK(restored->hash() == world->hash());
    CHECK(clone->hash() == world->hash());
  }
}

TEST_CASE("a job goes to another robot if its own goes flat, and fails if there is no way") {
  const TempDir folder;
  const WorldPtr world = load(fmt::format(
      R"(
world: {{width: 14, height: 10}}
obstacle: [{}]
robot: [{{kinematics: diff, shape: {{radius: 0.2}}, state: [4, 1, 0], group_behavior: traffic}}, {{kinematics: diff, shape: {{radius: 0.2}}, state: [1, 9, 0], group_behavior: traffic}}]
plugins:
  - {{name: dispatch, jobs: {}, load_time: 1, unload_time: 1}}
  - {{name: battery, initial: 1, c_v: 1, robots: [robot_0]}})",
      fence({10, 6}, {12, 8}), folder.write("jobs.csv", header + "0,9,1,9,3\n40,5,5,11,7\n")));
  std::map<std::string, int> events = run_until_done(*world, 200);
  CHECK(world->done());
  CHECK(events["job_assigned"] == 3);
  CHECK(metric_of(*world, "jobs_delivered") == 1);
  CHECK(metric_of(*world, "jobs_failed") == 1);
}

TEST_CASE("a list of jobs is read as spreadsheets save it, and a bad one is refused by its line") {
  const TempDir folder;
  const auto world_of = [&](const std::string& text) {
    return one_robot_with(folder.write("jobs.csv", text));
  };
  const auto end_of = [&](const std::string& text) {
    const WorldPtr world = load(world_of(text));
    run_until_done(*world, 100);
    return world->clock().time;
  };
  const double clean = end_of(header + "1.5,2,1,3,1\n");
  CHECK(end_of("\xEF\xBB\xBFPickup X;Pickup Y;Dropoff X;Dropoff "
               "Y;Time\r\n2;1;\"3\";1;1,5\r\n;;;;\r\n") == clean);
  CHECK(end_of("pickup_x,pickup_y,dropoff_x,dropoff_y,time,load_time\n2,1,3,1,1.5,9\n") ==
        Approx(clean + 5));
  const WorldPtr numbered =
      load(world_of("#," + header + "#1001,0,2,1,3,1\n#1002,0,3,1,2,1\n"), {.on_warning = discard});
  CHECK(run_until_done(*numbered, 100)["job_delivered"] == 2);
  CHECK(end_of("#monday,early\n" + header + "# a note\n#0,9,1,9,3\n1.5,2,1,3,1\n") == clean);
  CHECK_THAT(warnings_of(world_of("pickup_x,pickup_y,dropoff_x,dropoff_y,tme\n2,1,3,1,5\n")),
             has("jobs.csv:1: the column \"tme\" is ignored; did you mean 'time'?"));

  const auto check = [&](const std::string& text, const std::string& message) {
    CHECK_THAT(error_of(world_of(text)), has("jobs.csv" + message));
  };
  check(header, ": the file has no jobs");
  check("0,2,1,3,1\n0,2,1,3,1\n", ":1: the first row must be a header");
  check(header + "0,2,1,3,1\n8:30,2,1,3,1\n",
        ":3: time must be a number of seconds from 0 up, not \"8:30\"");
  for (const char* error_value : {"#N/A", "#NV", "#####", "#REF!"})
    check(header + "0,2,1,3,1\n" + error_value + ",2,1,3,1\n", ":3: time must be a number");
  check("time;pickup_x;pickup_y;dropoff_x;dropoff_y\n1.200;2,5;1;3;1\n",
        ":2: \"1.200\" may have a thousands separator");
  check(std::string("PK\3\4\0", 5), ":1: error: this is not a text file");
  check(header + "0,2,1,3,1\n,2,1,3,1\n", ":3: time must be a number");
  check(header + "0,2,1,3\n", ":2: dropoff_y must be a number of metres");
  check(header + "0,2,5,1,3,1\n", ":2: \"1\" is in a column that has no header");
  check(header + "0,4.5,4.5,3,1\n", ":2: the pickup (4.5, 4.5) is in an obstacle");
  check(header + "0,2,1,30,1\n", ":2: the dropoff (30, 1) is outside the world");
  CHECK_THAT(error_of("plugins: [dispatch]"), has("give either a 'rate' or a file of 'jobs'"));
}

TEST_CASE("one sweep shows what a larger fleet gets done") {
  const TempDir folder;
  const std::string table =
      succeeds(sim({"batch", "sweep", folder.write("w.yaml", shift), "-o", folder / "runs.db",
                    "--steps", "500", "--vary", "robot.number=1,6", "--metric", "jobs_delivered"}));
  std::istringstream rows(table.substr(table.find("jobs_delivered\n") + 15));
  std::array<std::array<double, 4>, 2> numbers{};  // robots, runs, failed runs and jobs
  for (auto& row : numbers) rows >> row[0] >> row[1] >> row[2] >> row[3];
  CHECK(numbers[0][3] > 0);
  CHECK(numbers[1][3] > 2 * numbers[0][3]);
}

TEST_CASE("dispatch_report has a row for each robot") {
  const TempDir folder;
  const std::string world =
      folder.write("w.yaml", fmt::format(R"(
robot: [{{name: =A1, kinematics: omni, shape: {{radius: 0.2}}, state: [1, 1, 0], behavior: dash}}, {{name: far, kinematics: omni, shape: {{radius: 0.2}}, state: [9, 9, 0], behavior: dash}}]
plugins: [{{name: dispatch, jobs: {}}}, {{name: dispatch_report, file: {}}}])",
                                         folder.write("jobs.csv", header + "0,2,1,5,1\n"),
                                         folder / "robots.csv"));
  succeeds(sim({"run", world}));
  const std::string rows = read(folder / "robots.csv");
  CHECK_THAT(rows, has("robot,jobs,distance,utilization,blocked_time\n'=A1,1,"));
  CHECK_THAT(rows, has("\nfar,0,0,0.0000,0\n"));
}

}  // namespace
}  // namespace test
