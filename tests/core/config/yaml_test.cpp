// World files as people type, paste and save them.
#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

TEST_CASE("merges and scalars read as PyYAML reads them") {
  const std::string anchors = "a: &a {width: 3, height: 4}\nb: &b {width: 5, depth: 6}\n";
  const std::string text =
      GENERATE_COPY(anchors + "world: {<<: *a, <<: *b}", anchors + "world: {<<: [*a, *b]}",
                    anchors + "world: {width: 7, <<: *a, <<: [*b, *a]}",
                    anchors + "world:\n  <<: [*b, *a]\n  <<: {height: 8}\n  depth: 9",
                    std::string("world:\n  name: |\n    one\n    \ttwo\n  width: 3\n"),
                    std::string("world:\n  name: |-\n    \tone\n    \t# two\n"),
                    std::string("world:\n  name: >\n    one\n    \ttwo\n    three\n"),
                    std::string("world:\n  name: \"one\n  \ttwo\"\n  width: 3\n"),
                    std::string("world:\n  name: |\n    it's [one\n    \u00A0two:\u00A0\n"),
                    std::string("world: {name: a\u00A0b, status: '\u00A0'}  # \u00A0"));
  CAPTURE(text);
  const TempDir dir;
  const std::string script =
      "import json, sys, yaml\n"
      "print(json.dumps(yaml.safe_load(open(sys.argv[1], 'rb'))['world']))";
  const Json expected =
      Json::parse(succeeds(run({"/usr/bin/python3", "-c", script, dir.write("w.yaml", text)})));
  CHECK(Json::parse(load(text, {.on_warning = discard})->keys_of(nobody))["world"] == expected);
}

TEST_CASE("what looks right on the screen, and isn't, is an error that names the cause") {
  const auto [text, place, message] = GENERATE(table<std::string, std::string, std::string>({
      {"robot:\n\u00A0\u00A0kinematics: diff\n\u00A0\u00A0state: [1, 2]\n", "2:1", "no-break"},
      {"robot:\n  - kinematics: diff\n \u00A0  state: [1, 2]\n", "3:2", "no-break"},
      {"robot:\n  -\u00A0kinematics: diff\n", "2:4", "no-break"},
      {"world:\n  width:\u00A010\n  height: 3\n", "2:9", "no-break"},
      {"world:\n  height: 3\n  width:\u00A010\n", "3:9", "no-break"},
      {"world: {width:\u202F10}", "1:15", "no-break space (U+202F)"},
      {"world: {width: 10\u00A0}", "1:18", "no-break"},
      {"robot: {state: [1,\u00A02]}", "1:19", "no-break"},
      {"\u200Brobot: {kinematics: diff}", "1:1", "invisible character (U+200B)"},
      {"world:\n  name: 'a'\n\twidth: 3\n", "3:1", "a tab"},
      {"world:\n  name: |\n    a\n\twidth: 3\n", "4:1", "a tab"},
      {"robot: {kinematics: diff, state: [1,5, 2,5, 0]}", "1:34", "points: [1.5, 2.5, 0]"},
      {"robot: {goal: [[[1, 2], [8,5, -2,25]]]}", "1:25", "points: [8.5, -2.25]"},
      {"robot: {state: [1, \u22122, 0]}", "1:20", "not '\u22122'"},
      {"robot: {state: [1,5; 2,5; 0]}", "1:19", "separate a list's items with commas"},
      {"robot: {kinematics: diff, vel_max: [0,5, 1]}", "1:36", "points: [0.5, 1]"},
      {"robot: {shape: {name: polygon, vertices: [[0,5, 0], [1, 1], [0, 1]]}}", "1:43", "[0.5, 0]"},
  }));
  CAPTURE(text);
  CHECK_THAT(error_of(text), has("w.yaml:" + place) && has(message));
}

TEST_CASE("a value that may be misread, or has no effect, is a warning") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"robot: {state: [1,5, 2]}", "read as 3 numbers; if these are decimal commas"},
      {"plugins: [{name: scenario, triggers: [{when: {time: 1}, do: [{spawn: {obstacle: {state: "
       "[1,5, 2]}}}]}]}]",
       "[1.5, 2]"},
      {"world: {plot: {saved_figure: {dip: 300, bbox_inches: tight}}}", "no option 'dip'"},
      {"robot: {state: [1,5,2,5,0]}", "has 5 numbers"},
      {"robot: {distribution: {name: circle}, goal: [5, 5]}", "'goal' has no effect"},
      {"robot: {distribution: {name: random}, state: [5, 5]}", "'state' has no effect"},
      {"robot: {sensors: [{name: lidar2d, type: fmcw_lidar2d}]}", "'type' has no effect"},
      {"robot: {behavior: dash}", "there is no 'kinematics'"},
      {"world: {control_mode: manual}", "'manual' is read as auto"},
  }));
  CAPTURE(text);
  CHECK_THAT(warnings_of(text), has("warning: ") && has(message));
  CHECK_THAT(error_of(text, {.strict = true}), has(message));
}

TEST_CASE("lists that can be read only one way get no remark") {
  for (const char* state : {"[1,5,2]", "[1, 5, 2]", "[1.5,2, 0]", "[1,-5, 2]", "[1, 2, 0, 0]"})
    CHECK(warnings_of(fmt::format("robot: {{kinematics: diff, state: {}}}", state)).empty());
}

TEST_CASE("an empty goal means none, whatever the distribution, and moves no start") {
  const std::string entry =
      "robot: {number: 3, kinematics: diff, shape: {radius: 0.1}, distribution: " +
      GENERATE(std::string("{name: circle}"), "{name: random, non_overlapping: true}");
  const WorldPtr with = load(entry + "}"), without = load(entry + ", goal: []}");
  for (Index i = 0; i < 3; ++i) {
    CHECK((std::isnan(without->bodies().goal_x[i]) && !std::isnan(with->bodies().goal_x[i])));
    CHECK(without->bodies().position(i) == with->bodies().position(i));
  }
}

TEST_CASE("a file other than the one beside the world is a warning, or an error if strict") {
  const TempDir dir;
  fs::create_directory(dir / "worlds");
  succeeds(sim({"map", "generate", "rooms", "-o", dir / "plan.png"}));
  const auto [name, message] = GENERATE(table<std::string, std::string>(
      {{"cave.png", "Paddock's own file"}, {"plan.png", "read from the working folder"}}));
  const std::string world = dir.write("worlds/w.yaml", "world: {obstacle_map: " + name + "}");
  const Outcome plain = sim({"world", "check", world}, {.folder = dir.path()});
  CHECK(plain.status == 0);
  CHECK_THAT(plain.err, has("w.yaml:1:23: warning: ") && has(message));
  CHECK(sim({"run", world, "--strict"}, {.folder = dir.path()}).status == 2);
  const std::string later = dir.write(
      "worlds/later.yaml",
      "plugins: [{name: scenario, triggers: [{when: {time: 9}, do: [{set: {world.obstacle_map: " +
          name + "}}]}]}]");
  CHECK_THAT(sim({"run", later, "--strict"}, {.folder = dir.path()}).err,
             has("error: in a later change") && has(message));
  fs::copy(dir / "plan.png", dir / ("worlds/" + name));
  succeeds(sim({"run", world, "--strict", "--steps", "1"}));
}

TEST_CASE("no message hands a terminal a control code from a name") {
  const TempDir dir;
  const std::string robots = R"(robot: {number: 2, name: "a\u009b2J\e[2J", kinematics: diff})";
  for (const std::string& text : {robots, std::string(R"(world: {"\u009bx": 1, "\e": 2})"),
                                  std::string(R"(world: {obstacle_map: "\u009b.png"})")}) {
    const std::string message = sim({"run", dir.write("\u009B.yaml", text), "--steps", "1"}).err;
    CHECK_THAT(message, has("\\u009b") && !has("\u009B") && !has("\x1B"));
  }
}

}  // namespace
}  // namespace test
