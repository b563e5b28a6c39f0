// No run loses a file.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <paddock/output_file.hpp>

#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

using Contents = std::map<std::string, std::string>;

/// A folder with a world that writes both logs and a bag.
class Recorded : public TempDir {
 public:
  Recorded() {
    write("w.yaml", R"(
robot: {kinematics: diff, shape: {radius: 0.2}, behavior: dash, goal: [[[2, 1], [9, 1]]], sensors: [{noise: true}]}
plugins: [{name: log, steps: s.csv, events: e.csv}, {name: mcap, file: b.mcap, chunk_size: 2000}])");
  }

  Outcome sim(const Words& words) const { return test::sim(words, {.folder = path()}); }
  Outcome shell(const std::string& line) const {
    return run({"bash", "-c", line, sim_path}, {.folder = path()});
  }

  Contents contents() const {
    Contents files;
    for (const fs::path& file : fs::recursive_directory_iterator(path())) {
      if (fs::is_regular_file(file)) files[file.lexically_relative(path())] = read(file);
    }
    return files;
  }

  std::string logged_world() const {
    return write("logged.yaml", fmt::format("robot: {{kinematics: diff, behavior: dash}}\n"
                                            "plugins: [{{name: log, steps: {}}}]",
                                            *this / "s.csv"));
  }
};

long lines_in(const std::string& text) { return std::ranges::count(text, '\n'); }

const Words all_outputs{
    "run",   "w.yaml",       "--trace", "t.jsonl",  "--junit",
    "j.xml", "--save-state", "state",   "--render", "{name: image, file: p.png}"};

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

TEST_CASE("a run that is refused, or fails at its start, leaves every earlier output") {
  const Recorded dir;
  succeeds(dir.sim(all_outputs));
  dir.write("bad.csv", "step,object,u0,u1\n1,nobody,0,0\n");
  const Contents before = dir.contents();
  for (const auto& [more, message] : std::vector<std::pair<Words, std::string>>{
           {{"--actions", "missing.csv"}, "cannot open"},
           {{"--actions", "bad.csv"}, "no object named"},
           {{"--actions", "s.csv"}, "would overwrite an input"},
           {{"--load-state", "bad.csv"}, "not a Paddock state"},
           {{"--record", "no/such/folder"}, "No such file"},
           {{"--record", "./s.csv"}, "another output has the same path"},
           {{"--record", "t.jsonl"}, "another output has the same path"},
           {{"--set", "plugins.log.events=s.csv"}, "another output has the same path"},
           {{"--set", "plugins.mcap.file=p.png"}, "another output has the same path"},
           {{"--set", "robot.behavior=line_pid"}, "needs the channel"},
           {{"--set", "robot.vel_min=[inf,0]", "--set", "robot.vel_max=[inf,0]"}, "not finite"}}) {
    CAPTURE(more);
    const Outcome outcome = dir.sim(all_outputs + more);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has(message));
    CHECK((dir.contents() == before));
  }
}

TEST_CASE("a command that takes no step leaves the world's logs and bag") {
  const Recorded dir;
  succeeds(dir.sim({"run", "w.yaml", "--record", "r.jsonl"}));
  dir.write("s.csv", "of another run\n");
  const Contents before = dir.contents();
  for (const Words& words : std::vector<Words>{{"run", "w.yaml", "--steps", "0"},
                                               {"render", "w.yaml", "--steps", "0", "-o", "p.png"},
                                               {"plan", "path", "w.yaml", "-o", "p.png"},
                                               {"coverage", "estimate", "w.yaml", "-o", "out"},
                                               {"batch", "replay", "r.jsonl", "-o", "p.png"}}) {
    CAPTURE(words);
    CHECK(dir.sim(words).status != 2);
    for (const auto& [name, bytes] : before) CHECK((read(dir / name) == bytes));
  }
}

TEST_CASE("a failed write leaves all of the earlier outputs, and no piece") {
  const Recorded dir;
  succeeds(dir.sim(all_outputs + Words{"--steps", "3"}));
  dir.sim({"coverage", "estimate", "w.yaml", "-o", "out"});
  const Contents before = dir.contents();
  REQUIRE(before.contains("out/heatmap.png"));
  const std::string command =
      GENERATE("run w.yaml --steps 2000 --set plugins.mcap.every=2000",
               "run w.yaml --steps 2000 --set plugins.log.every=2000",
               "run w.yaml --steps 60 --set plugins.mcap.every=2000 --trace t.jsonl --junit j.xml",
               "run w.yaml --steps 1 --save-state state --render '{name: image, file: p.png}'",
               "coverage estimate w.yaml --set robot.state=[5,5] -o out");
  const Outcome outcome = dir.shell("ulimit -f 10; exec $0 " + command);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has("File too large"));
  CHECK((dir.contents() == before));
}

TEST_CASE("a run that fails part way keeps its log beside the earlier one") {
  const Recorded dir;
  succeeds(dir.sim({"run", "w.yaml", "--steps", "7"}));
  const std::string earlier = read(dir / "s.csv");
  dir.write("a.csv", "step,object,u0,u1\n4,robot_0,1e300,0\n");
  const Outcome outcome = dir.sim({"run", "w.yaml", "--actions", "a.csv", "--set",
                                   "robot.vel_max=[inf,1]", "--set", "robot.behavior=null"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has("s.failed-1.csv"));
  CHECK(read(dir / "s.csv") == earlier);
  CHECK(lines_in(read(dir / "s.failed-1.csv")) == 1 + 3);
}

TEST_CASE("the legs of a resumed run make the logs and trace of an unbroken one") {
  const Recorded whole, broken;
  const Words traced{"run", "w.yaml", "--trace", "t.jsonl", "--save-state", "state"};
  succeeds(whole.sim(traced + Words{"--steps", "90"}));
  succeeds(broken.sim(traced + Words{"--steps", "30"}));
  const std::string first_bag = read(broken / "b.mcap");
  for (int leg = 0; leg < 2; ++leg)
    succeeds(broken.sim(traced + Words{"--steps", "30", "--load-state", "state"}));
  for (const char* name : {"s.csv", "e.csv", "t.jsonl", "state"})
    CHECK((read(broken / name) == read(whole / name)));
  CHECK((read(broken / "b.1.mcap") == first_bag));
  CHECK(fs::exists(broken / "b.2.mcap"));
  CHECK(broken.contents().size() == whole.contents().size() + 2);
}

TEST_CASE("a leg that is run again doesn't join, or replace, what came after its state") {
  const Recorded dir;
  succeeds(dir.sim({"run", "w.yaml", "--steps", "30", "--save-state", "state"}));
  const Words again{"run", "w.yaml", "--steps", "10", "--load-state", "state"};
  succeeds(dir.sim(again));
  const std::string both_legs = read(dir / "s.csv");
  CHECK_THAT(dir.sim(again).err, has("kept as") && has("s.1.csv"));
  CHECK(read(dir / "s.1.csv") == both_legs);
  CHECK(lines_in(read(dir / "s.csv")) == 1 + 10);
}

TEST_CASE("a leg doesn't join the log of another run that ended at the same step") {
  const Recorded dir;
  succeeds(dir.sim({"run", "w.yaml", "--steps", "10", "--save-state", "state"}));
  succeeds(dir.sim({"run", "w.yaml", "--steps", "10", "--set", "robot.state=[5,1,0]"}));
  const std::string other = read(dir / "s.csv");
  succeeds(dir.sim({"run", "w.yaml", "--steps", "2", "--load-state", "state"}));
  CHECK(read(dir / "s.1.csv") == other);
  CHECK(lines_in(read(dir / "s.csv")) == 1 + 2);
}

TEST_CASE("a state goes on whatever the world's outputs are") {
  const Recorded dir;
  // A state holds the world's settings, with its plugins, once a request has changed them.
  const std::string trigger = "{when: {time: 0.2}, do: [{set: {world.friction: 0.1}}]}";
  const std::string scenario =
      "{name: scenario, triggers: [" + GENERATE_COPY(std::string(), trigger) + "]}";
  dir.write("w.yaml", "robot: {}\nplugins: [{name: log, steps: s.csv}, " + scenario + "]");
  succeeds(dir.sim({"run", "w.yaml", "--steps", "5", "--save-state", "state"}));
  const std::string first_leg = read(dir / "s.csv");
  for (const char* change : {"plugins.log.steps=second.csv", "plugins.log.enabled=false"})
    succeeds(dir.sim({"run", "w.yaml", "--steps", "4", "--load-state", "state", "--set", change}));
  CHECK(read(dir / "s.csv") == first_leg);
  CHECK(lines_in(read(dir / "second.csv")) == 1 + 4);
  CHECK_THAT(dir.sim({"run", "w.yaml", "--load-state", "state", "--set", "plugins=[battery]"}).err,
             has("another world"));
}

TEST_CASE("every episode is logged, through reloads and changes of its own keys") {
  const Recorded dir;
  const auto host = make_host();
  const WorldPtr world = host->load({.path = dir.logged_world()});
  world->step(2);
  world->reload(1);
  world->step(3);
  world->post({.kind = Request::Kind::set, .text = "{plugins.log.events: /dev/null}"});
  world->step(4);
  world->reload(2);  // which gives the world another log, with the file's keys
  world->step(5);
  world->shutdown();
  CHECK(lines_in(read(dir / "s.1.csv")) == 1 + 2 + 3 + 4);
  CHECK(lines_in(read(dir / "s.csv")) == 1 + 5);
}

TEST_CASE("of two runs that write one log at the same time, neither's is lost") {
  const Recorded dir;
  const auto host = make_host();
  const std::string path = dir.logged_world();
  const WorldPtr first = host->load({.path = path}), second = host->load({.path = path});
  first->step(2);
  second->step(3);
  first->shutdown();
  second->shutdown();
  CHECK(lines_in(read(dir / "s.1.csv")) == 1 + 2);
  CHECK(lines_in(read(dir / "s.csv")) == 1 + 3);
}

TEST_CASE("a state is refused once a file that its MJCF includes has changed") {
  const Recorded dir;
  dir.write("body.xml", R"(<mujoco><include file="part.xml"/></mujoco>)");
  dir.write("m.yaml",
            "world: {collision_mode: mujoco}\nrobot: {kinematics: diff, model_file: body.xml}");
  const auto write_part = [&](const std::string& size) {
    dir.write("part.xml",
              R"(<mujoco><worldbody><geom size=")" + size + R"("/></worldbody></mujoco>)");
  };
  write_part("0.2");
  succeeds(dir.sim({"run", "m.yaml", "--steps", "1", "--save-state", "state"}));
  succeeds(dir.sim({"run", "m.yaml", "--steps", "1", "--load-state", "state"}));
  CHECK_THAT(dir.sim({"run", "m.yaml", "--trace", "part.xml"}).err,
             has("would overwrite an input"));
  write_part("0.3");
  CHECK_THAT(dir.sim({"run", "m.yaml", "--load-state", "state"}).err, has("another world"));
}

TEST_CASE("a program that gets over a failed write of a picture keeps its log") {
  const Recorded dir;
  fs::create_symlink("/dev/full", dir / "full.svg");
  const std::string renderer = "{name: image, file: " + dir / "full.svg" + "}";
  const auto host = make_host();
  const WorldPtr world = host->load({.path = dir.logged_world()});
  world->step(2);
  world->show(renderer);
  CHECK_THROWS_WITH(world->close(renderer), has("No space left"));
  world->shutdown();
  CHECK(lines_in(read(dir / "s.csv")) == 1 + 2);
}

TEST_CASE("what a killed run has left doesn't block one with the same process id") {
  const TempDir dir;
  const std::string left = dir.write(fmt::format("a.csv.{}.part", getpid()), "left");
  OutputFile(dir / "a.csv").commit("new");
  CHECK(read(dir / "a.csv") == "new");
  CHECK(read(left) == "left");
}

TEST_CASE("a file that is replaced keeps its permissions") {
  const TempDir dir;
  fs::permissions(dir.write("a.csv", "old"), fs::perms::owner_read | fs::perms::owner_write);
  OutputFile(dir / "a.csv").commit("new");
  CHECK(fs::status(dir / "a.csv").permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE("no output replaces a file that a request or a tool's option brings in") {
  const Recorded dir;
  succeeds(dir.sim({"map", "generate", "rooms", "-o", "later.png"}));
  fs::create_directory(dir / "out");
  dir.write("out/report.json", R"([{"name": "all", "bbox": [0, 0, 9, 9]}])");
  dir.write("later.yaml", R"(
robot: {kinematics: diff}
plugins: [{name: scenario, triggers: [{when: {time: 0.2}, do: [{set: {world.obstacle_map: later.png}}]}]}])");
  dir.write("floor.yaml", "plugins: [{name: floor, map: {name: image, path: later.png}}]");
  const Contents before = dir.contents();
  for (const Words& words : std::vector<Words>{
           {"run", "later.yaml", "--steps", "5", "--trace", "later.png"},
           {"render", "later.yaml", "--steps", "5", "-o", "later.png"},
           {"render", "later.yaml", "--steps", "1", "-o", "later.png"},  // before the trigger
           {"render", "floor.yaml", "--steps", "1", "-o", "later.png"},
           {"coverage", "estimate", "w.yaml", "--regions", "out/report.json", "-o", "out"},
           {"coverage", "greedy", "w.yaml", "--candidates", "out/report.json", "-o", "out"}}) {
    CAPTURE(words);
    const Outcome outcome = dir.sim(words);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has("would overwrite an input"));
    for (const auto& [name, bytes] : before) CHECK((read(dir / name) == bytes));
  }

  // Such a file shapes the world, so a state doesn't outlast a change to it.
  const std::string world = GENERATE("later.yaml", "floor.yaml");
  succeeds(dir.sim({"run", world, "--steps", GENERATE("1", "5"), "--save-state", "state"}));
  succeeds(dir.sim({"run", world, "--steps", "1", "--load-state", "state"}));
  succeeds(dir.sim({"map", "generate", "rooms", "--seed", "1", "-o", "later.png"}));
  CHECK_THAT(dir.sim({"run", world, "--steps", "1", "--load-state", "state"}).err,
             has("another world"));
}

TEST_CASE("a map that a program sets is an input from then on") {
  const Recorded dir;
  succeeds(dir.sim({"map", "generate", "rooms", "-o", "later.png"}));
  const std::string map = read(dir / "later.png"),
                    renderer = "{name: image, file: " + dir / "later.png" + "}";
  const WorldPtr world =
      load("robot: {}", {.renderers = std::array<std::string_view, 1>{renderer}});
  world->post(
      {.kind = Request::Kind::set, .text = "{world.obstacle_map: " + dir / "later.png" + "}"});
  world->step();
  const std::string state = world->save();
  CHECK_THROWS_WITH(world->shutdown(), has("would overwrite an input"));
  CHECK((read(dir / "later.png") == map));
  succeeds(dir.sim({"map", "generate", "rooms", "--seed", "1", "-o", "later.png"}));
  CHECK_THAT(error_of("robot: {}", {.state = state}), has("later.png', which has since changed"));
}

TEST_CASE("a signal that would end a run completes its files") {
  const int signal = GENERATE(SIGHUP, SIGTERM, SIGXCPU);
  const Recorded dir;
  Process process({sim_path, "run", "w.yaml", "--steps", "1000000000"}, {.folder = dir.path()});
  await([&] { return fs::exists(dir / "b.mcap"); }, "a chunk of the bag");
  process.signal(signal);
  const Outcome outcome = process.finish();
  CHECK(outcome.status == 128 + signal);
  CHECK_THAT(outcome.err,
             has(fmt::format("interrupted after {} steps", lines_in(read(dir / "s.csv")) - 1)));
  CHECK(dir.contents().size() == 4);
}

TEST_CASE("a run whose terminal closes completes its files") {
  const Recorded dir;
  Process process({sim_path, "run", "w.yaml", "--steps", "1000000000"},
                  {.folder = dir.path(), .terminal = true});
  process.await_output("of 1000000000");
  const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
  REQUIRE(dup2(nothing, process.terminal()) >= 0);  // which closes our end
  close(nothing);
  process.finish();
  const std::string log = read(dir / "s.csv");
  CHECK((lines_in(log) > 1 && log.ends_with('\n')));
  CHECK(dir.contents().size() == 4);
}

}  // namespace
}  // namespace test
