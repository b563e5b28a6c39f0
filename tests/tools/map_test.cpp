// What `sim map` and `sim plan scenarios` say of bad files and options.
#include <array>

#include "support/catch.hpp"
#include "support/process.hpp"

namespace test {
namespace {

using namespace std::string_literals;

const std::string header = "type octile\nheight 2\nwidth 3\nmap\n", grid = header + "..@\n...\n";

TEST_CASE("a bad map is blamed with its file, line and cause") {
  const TempDir dir;
  dir.write("good.pgm", "P2 2 1 255 0 255");
  dir.write("cut.pgm", "P5 9 9 255 abc");
  const std::string ros =
      "image: good.pgm\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: "
      "0.2\n";
  for (const auto& [name, text, start] : std::vector<std::array<std::string, 3>>{
           {"m.map", "", "m.map:1: error: the file is empty"},
           {"m.map", header + "..@\n", "m.map:5: error: the file ends after 1 of its 2 rows"},
           {"m.map", header + "..@\n..\n", "m.map:6: error: this row has 2 cells"},
           {"m.map", header + "..é\n...\n", "m.map:5: error: \"é\" is no kind of cell"},
           {"m.map", "height 2\nwidth null\n", "m.map:2: error: the width must be"},
           {"m.png", "GIF89a", "m.png: error: it is not a PNG"},
           {"m.pgm", "P2 2 1 255 0 x", "m.pgm: error: \"x\" stands where a whole number"},
           {"m.pgm", "P2 2 2 255 0 0 0 9 9 9", "m.pgm: error: it has more pixels"},
           {"m.pgm", "P2 1 1 255 255", "m.pgm: error: this map has no occupied cell"},
           {"m.txt", grid, "m.txt: error: its ending is that of no known format"},
           {"m.yaml", ros + "resolution:", "m.yaml:6: error: 'resolution' has no value"},
           {"m.yaml", ros + "resolution: 0,05", "m.yaml:6: error: 'resolution' takes a number"},
           {"m.yaml", ros + "resolution:\u00A01", "m.yaml:6: error: this line has a no-break"},
           {"m.yaml", ros + "origin: [1,5, 2,5, 0]",
            "m.yaml:6: error: 'origin' takes [x, y, yaw], with decimal"},
           {"m.yaml", ros + "mode: binary", "m.yaml:6: error: 'mode' takes one of trinary"},
           {"m.yaml", ros + "image: gone.pgm", "m.yaml:6: error: 'image' names \"gone.pgm\""},
           {"m.yaml", ros + "image: cut.pgm", "m.yaml: error: cannot use \"" + dir / "cut.pgm"},
           {"m.yaml", "resolution: 1\norigin: [0, 0, 0]", "m.yaml:1: error: 'image' is missing"},
           {"m.yaml", "robot: {}  # occupied_thresh", "m.yaml: error: this world has no map"}}) {
    dir.write(name, text);
    for (const Outcome& outcome : {sim({"map", "info", name}, {dir.path()}),
                                   sim({"map", "convert", name, "-o", "out.png"}, {dir.path()})}) {
      CHECK(outcome.status == 2);
      CHECK(outcome.err.substr(0, start.size()) == start);
    }
  }
  CHECK_THAT(sim({"map", "info", "cave.png"}, {dir.path()}).err,
             has("cave.png: error: cannot open the file: No such file"));
}

TEST_CASE("sim map refuses options that would have no effect, and writes all its files or none") {
  const TempDir dir;
  const std::string map = dir.write("m.map", grid), old = dir.write("old.png", "old");
  CHECK_THAT(sim({"map", "info", map, "--width", "9"}).err, has("a scale of its own"));
  CHECK_THAT(sim({"map", "info", map, "--seed", "1"}).err, has("has no seed"));
  CHECK(sim({"map", "info", map, "--set", "size=1"}).err.starts_with("--set 'size=1': error:"));
  CHECK_THAT(sim({"map", "convert", map, "-o", old, "--picture", old}).err, has("same path"));
  // The map fits within the limit, and the picture doesn't.
  CHECK(run({"bash", "-c", R"(ulimit -f 1; exec "$@")", "bash", sim_path, "map", "convert", map,
             "-o", old, "--picture", dir / "p.svg"})
            .status == 2);
  CHECK(read(old) == "old");
  CHECK(std::distance(fs::directory_iterator(dir.path()), {}) == 2);
}

TEST_CASE("scenarios on a map without obstacles have their octile lengths") {
  const TempDir dir;
  const std::string map =
      dir.write("m.map", "type octile\nheight 3\nwidth 4\nmap\n....\n....\n....\n");
  const std::string scenarios =
      dir.write("s.scen", "0 m.map 4 3 0 0 3 2 3.82842712\n0 m.map 4 3 3 0 3 2 2\n");
  for (const char* planner : {"astar", "jps"}) {
    CHECK_THAT(succeeds(sim({"plan", "scenarios", map, scenarios, "--planner", planner})),
               has("2 at the published length"));
  }
}

TEST_CASE("a bad scenario is blamed with its line and field") {
  const TempDir dir;
  const std::string map = dir.write("m.map", grid);
  const auto solve = [&](const std::string& line) {
    return sim({"plan", "scenarios", map, dir.write("s.scen", "version 1\n" + line)});
  };
  for (const char* name : {"m.map", "my map 2"})
    CHECK_THAT(succeeds(solve("0\t"s + name + "\t3\t2\t0\t1\t2\t1\t2")),
               has("1 at the published length"));
  for (const auto& [line, cause] : std::vector<std::array<std::string, 2>>{
           {"0 m.map 3 2 null 1 2 1 2",
            "the start x must be a whole number from 0 up, not \"null\""},
           {"0 m.map 3 2 0 1 2 0.5 2", "the goal y must be a whole number"},
           {"0 m.map 3 2 0 1 2 1 2,5",
            "the length must be a number from 0 up, not \"2,5\"; write a decimal point"},
           {"0 m.map 3 2 0 1 2 1 inf", "the length must be"},
           {"0 m.map 3 2 0 1 2 1 2\0"s, "this line has a NUL byte"},
           {"0 m.map 3 2 0 1 2 1", "this line has 8 fields"},
           {"0 m.map 3 2 0 1 2 1 2 7", "this line has 10 fields"},
           {"0 m.map 3 2 0 1 3 1 2", "the goal (3, 1) is outside the map"}}) {
    const Outcome outcome = solve(line);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has("s.scen:2: error: " + cause));
  }
}

}  // namespace
}  // namespace test
