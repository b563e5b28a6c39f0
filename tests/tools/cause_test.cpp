// Finding out why a run went wrong: statuses, stopping at an event, plots and logs.
#include <paddock/text.hpp>

#include "support/catch.hpp"
#include "support/json.hpp"

namespace test {
namespace {

/// The robot drives at 1 m/s, and its front meets the wall after 4.25 m, in step 43.
struct Crash {
  TempDir folder;
  std::string world = folder.write("w.yaml", R"(robot:
  - {name: hare, kinematics: omni, shape: {radius: 0.25}, state: [1, 5, 0], goal: [9, 5],
     behavior: dash, plot: {show_trajectory: true}}
  - {name: tortoise, kinematics: omni, shape: {radius: 0.25}, state: [1, 1, 0], goal: [7, 1],
     behavior: dash}
obstacle:
  - {name: wall_2, shape: {name: rectangle, length: 1, width: 2}, state: [6, 5, 0]}
)");
};

TEST_CASE("a status says what a robot is doing, or what it has crashed into") {
  const Crash crash;
  CHECK(sim_json({"run", crash.world, "--steps", "10"})["statuses"] ==
        Json{{"hare", "driving"}, {"tortoise", "driving"}});
  const Json at_end{{"hare", "crashed into wall_2"}, {"tortoise", "arrived"}};
  const std::string state = crash.folder / "end.state";
  CHECK(sim_json({"run", crash.world, "--save-state", state})["statuses"] == at_end);
  CHECK(sim_json({"run", crash.world, "--load-state", state, "--steps", "0"})["statuses"] ==
        at_end);
  CHECK_THAT(succeeds(sim({"run", crash.world})), has("hare: crashed into wall_2"));
  succeeds(sim({"render", crash.world, "-o", crash.folder / "end.pdf"}));
  CHECK_THAT(succeeds(run({"pdftotext", crash.folder / "end.pdf", "-"})),
             has("crashed into wall_2") && !has("arrived"));
}

TEST_CASE("a status is not cut off at the edge of a picture") {
  const Crash crash;
  const auto start_of_label = [&](const std::string& width) {
    succeeds(sim({"render", crash.world, "--set", "world.width=" + width, "--set", "world.height=8",
                  "-o", crash.folder / "end.svg"}));
    const std::string svg = read(crash.folder / "end.svg");
    const auto x_of = [&](const std::string& text) {
      return std::stod(svg.substr(svg.find('"', svg.rfind("<text", svg.find(text))) + 1));
    };
    const double origin = x_of(">0<");  // the first tick of the x axis
    return (x_of("crashed into") - origin) / (x_of(">4<") - origin) * 4;  // m
  };
  CHECK(start_of_label("8") == near(5.65, 0.02));  // 0.1 m beside the robot
  CHECK(start_of_label("6") < 5);
}

TEST_CASE("a run of no steps is summed up as ready") {
  CHECK_THAT(succeeds(sim({"run", Crash().world, "--steps", "0"})), has("Ready after 0 steps"));
}

TEST_CASE("a robot that is walled in has no path") {
  const TempDir folder;
  const std::string world = folder.write("w.yaml", R"(
robot: {kinematics: diff, shape: {radius: 0.2}, state: [1, 1, 0], goal: [8, 8], behavior: navigate}
obstacle: {shape: {name: linestring, vertices: [[6, 6], [9.5, 6], [9.5, 9.5], [6, 9.5], [6, 6]]},
           state: [0, 0, 0]}
)");
  const Json result = Json::parse(sim({"run", world, "--steps", "30", "--json"}).out);
  CHECK_THAT(result["statuses"]["robot_0"].get<std::string>(), has("no path"));
}

TEST_CASE("a fleet's statuses tell of queues and batteries, and its summary of a standstill") {
  const TempDir folder;
  const std::string fleet = source_dir / "worlds/fulfilment.yaml";
  succeeds(sim({"run", fleet, "--steps", "2000", "--set", "plugins.battery.c_v=0.4", "--set",
                "plugins+={name: log, every: 10, steps: '" + (folder / "s.csv") + "'}"}));
  const std::string log = read(folder / "s.csv");
  CHECK_THAT(log, has(",charging\n") && has(",loading\n") && has("waiting for robot_"));

  const std::string flat = folder.write("w.yaml", R"(
robot: {number: 2, kinematics: omni, shape: {radius: 0.2}, state: [[1, 1, 0], [1, 5, 0]],
        goal: [[[2, 1], [1, 1]], [[2, 5], [1, 5]]], behavior: {name: dash, loop: true}}
plugins: [{name: battery, c_v: 5}]
)");
  CHECK_THAT(succeeds(sim({"run", flat, "--steps", "3000"})),
             has("robots 2, flat 2; earlier, 2 reached a goal") && !has("arrived 2"));
}

TEST_CASE("a run stops at the first event of a kind, or some time before it") {
  const Crash crash;
  const auto steps = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"run", crash.world});
    return sim_json(options)["steps"];
  };
  CHECK(steps({"--until", "collision"}) == 43);
  CHECK(steps({"--until", "collision:wall_2", "--before", "2"}) == 23);
  CHECK(steps({"--until", "collision", "--before", "99"}) == 0);
  CHECK(steps({"--until", "arrival:tortoise"}) == steps({}));
  CHECK(steps({"--until", "collision", "--steps", "5"}) == 5);
  CHECK_THAT(sim({"run", crash.world, "--until", "crash"}).err,
             has("no such event") && has("collision"));
  CHECK_THAT(sim({"run", crash.world, "--until", "collision:fox"}).err, has("no object named"));
  CHECK_THAT(sim({"run", crash.world, "--before", "2"}).err, has("needs --until"));
  CHECK(sim({"run", crash.world, "--until", "collision:tortoise", "--before", "1"}).status == 2);
}

TEST_CASE("a saved state is drawn as the run was, with its trails") {
  const Crash crash;
  const std::string state = crash.folder / "s.state";
  succeeds(sim({"run", crash.world, "--steps", "30", "--save-state", state}));
  const auto picture = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"render", crash.world, "-o", crash.folder / "p.png"});
    succeeds(sim(options));
    return read(crash.folder / "p.png");
  };
  const std::string restored = picture({"--load-state", state});
  CHECK((restored == picture({"--steps", "30"})));
  CHECK((restored != picture({"--steps", "30", "--set", "robot.hare.plot.show_trajectory=false"})));
  CHECK((picture({"--load-state", state, "--until", "collision"}) == picture({"--steps", "43"})));
}

TEST_CASE("a plot over time has a panel for each channel, and a line for each object") {
  const Crash crash;
  const std::string plot = crash.folder / "p.pdf";
  succeeds(sim({"run", crash.world, "--plot", plot}));
  CHECK_THAT(succeeds(run({"pdftotext", plot, "-"})),
             has("Speed (m/s)") && has("Clearance (m)") && has("hare") && has("tortoise"));
  // The axis spans the values, which are 1 to 5.3 m.
  succeeds(sim(
      {"run", crash.world, "--plot", plot, "--channel", "x", "--of", "hare", "--steps", "1000"}));
  const std::string text = succeeds(run({"pdftotext", plot, "-"}));
  CHECK_THAT(text, has("x (m)") && has("\n4\n") && !has("\n6\n") && !has("tortoise"));
  CHECK_THAT(sim({"run", crash.world, "--plot", plot, "--channel", "mood"}).err,
             has("no such channel") && has("speed"));
}

TEST_CASE("a log holds statuses, and on request obstacles and clearance") {
  const Crash crash;
  const std::string file = crash.folder / "s.csv";
  succeeds(sim({"run", crash.world, "--set",
                "plugins+={name: log, obstacles: true, clearance: true, steps: '" + file + "'}"}));
  const std::string log = read(file);
  const std::vector<std::string_view> lines = paddock::split(paddock::trim(log), '\n');
  const std::vector<std::string_view> header = paddock::split(lines[0], ',');
  const auto x = static_cast<std::size_t>(std::ranges::find(header, "x") - header.begin());
  int walls = 0, crashed = 0;
  for (const std::string_view line : lines) {
    if (line.find(",wall_2,") != std::string_view::npos &&
        line.find("hare") == std::string_view::npos)
      ++walls;
    if (line.find(",hare,") == std::string_view::npos) continue;
    const std::vector<std::string_view> cells = paddock::split(line, ',');
    const double to_wall = 5.25 - std::stod(std::string(cells.at(x)));
    if (to_wall < 3)
      CHECK(std::stod(std::string(cells.back())) == near(std::max(to_wall, 0.0), 1e-6));
    if (cells[cells.size() - 2] == R"("crashed into wall_2")") ++crashed;
  }
  CHECK(walls == 1);
  CHECK(crashed > 10);
}

TEST_CASE("a star in a key stands for every entry of a list") {
  const Crash crash;
  const Json result = sim_json({"run", crash.world, "--set", "robot.*.goal=[2, 3]", "--set",
                                "world.collision_mode=unobstructed"});
  CHECK(result["statuses"] == Json{{"hare", "arrived"}, {"tortoise", "arrived"}});
  CHECK(result["steps"] < 30);
}

}  // namespace
}  // namespace test
