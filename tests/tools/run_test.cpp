#include <csignal>

#include "support/catch.hpp"
#include "support/json.hpp"

namespace test {
namespace {

constexpr std::string_view dasher = "robot: {kinematics: diff, behavior: dash, goal: [9, 9, 0]}";

TEST_CASE("a run ends when the world is done, or after exactly the steps asked for") {
  const TempDir dir;
  const std::string world = dir.write("w.yaml", dasher);
  Json result = sim_json({"run", world, "--seed", "3"});
  CHECK(result["hash"].get<std::string>().size() == 16);
  result.erase("hash");
  CHECK(result["trips"]["time_to_goal"] == 11.5);
  result.erase("trips");
  CHECK(result == Json{{"steps", 115},
                       {"time", 11.5},
                       {"status", "Arrived"},
                       {"seed", 3},
                       {"robots", 1},
                       {"arrived", 1},
                       {"collided", 0},
                       {"checks", Json::array()},
                       {"metrics", Json::object()},
                       {"statuses", {{"robot_0", "arrived"}}}});
  CHECK(sim_json({"run", world, "--steps", "300"})["steps"] == 300);
  CHECK(sim_json({"run", world, "--set", "robot.number=2"})["collided"] == 2);
  CHECK_THAT(sim({"run", world, "--set", "robot.behavior=null"}).err,
             has("not done after 10000 steps"));
}

TEST_CASE("bad input or usage exits with 2, and writes nothing") {
  const TempDir dir;
  const std::string world = dir.write("w.yaml", dasher),
                    typo = dir.write("typo.yaml", "world: {widht: 1}");
  for (const auto& [words, message] : std::vector<std::pair<Words, std::string>>{
           {{"run"}, "WORLD is missing"},
           {{"rnu"}, "did you mean 'run'?"},
           {{"run", world, "--step", "3"}, "did you mean --steps?"},
           {{"run", world, "--steps", "-1"}, "whole number from 0"},
           {{"run", typo, "--strict", "--trace", dir / "t"}, "typo.yaml:1:9: error"},
           {{"run", world, "--trace", world}, "would overwrite"},
           {{"run", world, "--trace", dir / "no/t"}, "cannot write"},
           {{"world", "check", dir / "none.yaml"}, "cannot open"}}) {
    const Outcome outcome = sim(words);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, has(message));
  }
  CHECK(std::distance(fs::directory_iterator(dir.path()), {}) == 2);
}

TEST_CASE("no output replaces a file that its world was made from") {
  const TempDir dir;
  for (const char* name : {"map.yaml", "plan.png"})
    succeeds(sim({"map", "generate", "rooms", "-o", dir / name}));
  const std::string base = dir.write("base.yaml", dasher),
                    image = dir.write("image.yaml",
                                      "{extends: base.yaml, world: {obstacle_map: plan.png}}"),
                    ros =
                        dir.write("ros.yaml", "world: {obstacle_map: {name: ros, path: map.yaml}}");
  fs::create_symlink(dir / "plan.png", dir / "link.png");
  const auto contents = [&] {
    std::map<fs::path, std::string> files;
    for (const fs::path& file : fs::directory_iterator(dir.path())) files[file] = read(file);
    return files;
  };
  const auto before = contents();
  for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
           {"run", image, "--save-state", base},
           {"run", ros, "--trace", dir / "map.pgm"},
           {"run", image, "--set", "plugins=[{name: log, events: " + base + "}]"},
           {"run", image, "--set", "plugins=[{name: mcap, file: " + image + "}]"},
           {"render", image, "-o", dir / "plan.png"},
           {"plan", "path", image, "-o", dir / "link.png"},
           {"map", "info", dir / "plan.png", "--picture", dir / "plan.png"},
           {"map", "convert", dir / "map.yaml", "-o", dir / "map.pgm"},
           {"world", "export", image, "-o", base}}) {
    CAPTURE(words);
    const Outcome outcome = sim(words);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has("would overwrite an input"));
    CHECK(contents() == before);
  }
}

TEST_CASE("a saved state is refused once the image of its ROS map has changed") {
  const TempDir dir;
  const std::string world = dir.write("w.yaml", "world: {obstacle_map: {name: ros, path: m.yaml}}");
  succeeds(sim({"map", "generate", "rooms", "-o", dir / "m.yaml"}));
  succeeds(sim({"run", world, "--steps", "1", "--save-state", dir / "s"}));
  succeeds(sim({"run", world, "--steps", "1", "--load-state", dir / "s"}));
  const std::string description = read(dir / "m.yaml");
  succeeds(sim({"map", "generate", "rooms", "--seed", "1", "-o", dir / "m.yaml"}));
  REQUIRE(read(dir / "m.yaml") == description);
  CHECK_THAT(sim({"run", world, "--steps", "1", "--load-state", dir / "s"}).err,
             has("another world"));
}

TEST_CASE("a name stays text in the trace") {
  const TempDir dir;
  succeeds(sim({"run", dir.write("w.yaml", R"(robot: {name: "a\"b\\c\n\e[2Jé"})"), "--steps", "1",
                "--trace", dir / "t"}));
  CHECK(read_trace(dir / "t").at(1)["objects"][0]["name"] == "a\"b\\c\n\x1B[2Jé");
}

TEST_CASE(
    "the option --json prints one line of ASCII, with decimal times and whole numbers as they are "
    "typed") {
  const TempDir dir;
  const std::string world = dir.write("w.yaml", R"(
robot: {name: "a\"\e[2J\u009b\u202eé", kinematics: diff}
plugins: [{name: scenario, expect: [{name: "a\"\e[2J\u009b\u202eé", never_closer_than: 0.1}]}])");
  const std::string text = succeeds(sim({"run", world, "--steps", "3", "--json"}));
  CHECK(std::ranges::count_if(text, [](char byte) { return byte < ' ' || byte > '~'; }) == 1);
  CHECK(Json::parse(text)["checks"][0]["name"] == "a\"\x1B[2J\xC2\x9B\xE2\x80\xAEé");
  CHECK(text.starts_with(R"({"steps":3,"time":0.3,"status":)"));
  CHECK_THAT(succeeds(sim({"run", world, "--steps", "10", "--json"})), has(R"("time":1,)"));
}

TEST_CASE("an actions file reads alike however it was saved") {
  const TempDir dir;
  const std::string world = dir.write("w.yaml", dasher);
  const std::string text =
      GENERATE("step,object,u0,u1,u2\n1,robot_0,0.5,0,\n3,robot_0,-1,0,\n",
               "\xEF\xBB\xBFStep, Object, U0, U1\r\n\r\n3,\"robot_0\",-1,0\r\n1,robot_0,5e-1,0",
               "object;step;u0;u1;note\nrobot_0;1;0,5;0;slow\nrobot_0;3;-1;0\n;;;\n");
  succeeds(sim(
      {"run", world, "--steps", "5", "--actions", dir.write("a.csv", text), "--trace", dir / "t"}));
  CHECK(read_trace(dir / "t").back()["objects"][0]["state"][0].get<double>() == near(0.8));
}

TEST_CASE("every bad row of an actions file is reported with its line") {
  const TempDir dir;
  const Outcome outcome =
      sim({"run", dir.write("w.yaml", dasher), "--actions",
           dir.write(
               "a.csv",
               "step,object,u0,u1\n0,robot_0,1,0\n1,nobody,1,0\n1,robot_0,nan,0\n2,robot_0,1\n")});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has("a.csv:2:") && has("a.csv:3:") && has("a.csv:4:") && has("a.csv:5:"));
}

TEST_CASE("an actions file may have cells of several lines, and says what is odd about a name") {
  const TempDir dir;
  const std::string world = dir.write("w.yaml", R"(robot: {name: "=a\nb", kinematics: diff})");
  const std::string rows = "step,object,u0,u1,note\n1,\"'=a\nb\",1,0,\"two\r\nlines\"\n";
  succeeds(sim(
      {"run", world, "--steps", "5", "--actions", dir.write("a.csv", rows), "--trace", dir / "t"}));
  CHECK(read_trace(dir / "t").back()["objects"][0]["state"][0].get<double>() == near(1.5));
  const Outcome bad =
      sim({"run", world, "--actions",
           dir.write("a.csv", rows + "2,a\tb,1,0\n2,\"a\nc\",1,0\n2,caf\xE9,1,0\n")});
  CHECK_THAT(
      bad.err,
      has(R"(a.csv:5: error: the world has no object named "a\u0009b"; this cell holds a tab)") &&
          has("a.csv:6:") && has("holds a line break") && has("a.csv:8:") && has("as UTF-8"));
  CHECK_THAT(sim({"run", world, "--actions", dir.write("a.csv", rows + "2,cafe\u0301,1,0")}).err,
             has("a.csv:5:") && has("holds an accent"));
}

TEST_CASE("a misplaced quote in an actions file never swallows the rows after it") {
  const TempDir dir;
  const std::string world = dir.write("w.yaml", dasher);
  const auto run_with_note = [&](const std::string& note) {
    const std::string file =
        dir.write("a.csv", "step,object,u0,u1,note\n# it's \"odd\n1,robot_0,1,0," + note +
                               "\n3,robot_0,0,0,stop\n");
    return sim({"run", world, "--steps", "5", "--actions", file, "--trace", dir / "t"});
  };
  for (const char* note : {R"(5" by 2" wheel)", R"( "a ""b""" )", "\"a\n\n# b\""}) {
    CAPTURE(note);
    succeeds(run_with_note(note));
    CHECK(read_trace(dir / "t").back()["objects"][0]["state"][0].get<double>() == near(1.2));
  }
  CHECK_THAT(run_with_note(R"("slow)").err, has("a.csv:3: error: this quote is never closed"));
  CHECK_THAT(run_with_note(R"("slow" now)").err,
             has("a.csv:3: error: text follows a closing quote"));
}

TEST_CASE("a long run shows progress on a terminal, and Ctrl-C leaves its trace whole") {
  const TempDir dir;
  const std::string world = dir.write("w.yaml", dasher);
  Process process({sim_path, "run", world, "--steps", "1000000000", "--trace", dir / "t"},
                  {.terminal = true});
  process.await_output("of 1000000000");
  process.type("\x03");
  const Outcome outcome = process.finish();
  CHECK(outcome.status == 128 + SIGINT);
  const std::string trace = read(dir / "t");
  const Json last = Json::parse(trace.substr(trace.rfind('\n', trace.size() - 2)));
  CHECK(last["step"] == std::ranges::count(trace, '\n') - 1);
  CHECK_THAT(outcome.out, has("interrupted after " + last["step"].dump() + " steps"));
}

TEST_CASE("bench step reports the mean range after the last step") {
  const TempDir dir;
  const Json result = sim_json({"bench", "step", dir.write("w.yaml", R"(
robot: {kinematics: diff, behavior: dash, goal: [9, 1], sensors: [{number: 3}]}
obstacle: {state: [9, 1]})"),
                                "--steps", "30"});
  CHECK(result["mean_range"].get<double>() == near(8, 1e-5));
  for (const char* key : {"ms_per_step", "load_ms", "simd", "threads", "phases"})
    CHECK(result.contains(key));
}

}  // namespace
}  // namespace test
