// The charts of `sim batch report --plot`, as other programs read them.
#include <regex>

#include "tools/batch/sweep_folder.hpp"

namespace test {
namespace {

/// Each piece of text in an SVG file, a line each, as Python's XML parser reads it.
std::string svg_text(const std::string& file) {
  return succeeds(run({"python3", "-X", "utf8", "-c", R"(
import sys, xml.etree.ElementTree as tree
for text in tree.parse(sys.argv[1]).iterfind(".//{*}text"): print("".join(text.itertext())))",
                       file}));
}

std::string pdf_text(const std::string& file) { return succeeds(run({"pdftotext", file, "-"})); }

TEST_CASE("a plot has a panel for each metric with its unit, and a legend") {
  const SweepFolder bench;
  succeeds(run(bench.sweep({"--seeds", "1..3", "--steps", "2", "--vary", "robot.color=red,blue",
                            "--vary", "robot.number=2,4"})));
  for (const char* name : {"p.png", "p.svg", "p.PDF"}) {
    const Outcome outcome = sim({"batch", "report", bench.file, "--metric", "path_length",
                                 "--metric", "verdict", "--plot", bench.folder / name});
    CHECK(outcome.status == 0);
    CHECK(outcome.err.empty());
  }
  CHECK_THAT(succeeds(run({"file", bench.folder / "p.png"})), has("PNG image data, 2100 x 622"));
  for (const std::string& text :
       {svg_text(bench.folder / "p.svg"), pdf_text(bench.folder / "p.PDF")}) {
    CHECK_THAT(text, has("Path length (m)") && has("Passed") && has("Robots") && has("red") &&
                         has("blue") && !has("robot."));
  }
}

TEST_CASE("a plot draws each mean at its place on the axes") {
  const SweepFolder bench;
  succeeds(run(bench.sweep({"--steps", "1", "--vary", "robot.number=5,1,2"})));
  sql(bench.file, R"(UPDATE runs SET path_length = "robot.number" * "robot.number")");
  succeeds(sim({"batch", "report", bench.file, "--metric", "path_length", "--plot",
                bench.folder / "p.svg"}));
  const std::string svg = read(bench.folder / "p.svg");
  const std::regex marker(R"(#gpPt[^>]*translate\(([\d.]+),([\d.]+)\))");
  std::vector<double> x, y;
  for (std::sregex_iterator at(svg.begin(), svg.end(), marker), end; at != end; ++at) {
    x.push_back(std::stod((*at)[1]));
    y.push_back(std::stod((*at)[2]));
  }
  REQUIRE(x.size() == 3);
  CHECK((x[1] - x[0]) / (x[2] - x[0]) == near(1.0 / 4, 1e-3));
  CHECK((y[1] - y[0]) / (y[2] - y[0]) == near(3.0 / 24, 1e-3));
  CHECK(y[2] < y[0]);  // an SVG's y points down
}

TEST_CASE("a plot shows users' text letter for letter") {
  const SweepFolder bench;
  succeeds(run(bench.sweep({"--steps", "1", "--set", "robot.number=1", "--vary", "robot.name=a,b",
                            "--vary", "robot.mass=1,2"})));
  const std::string first = R"(`echo x` @a %s "'\n)", second = "<b>&#x;]]> a_b^{é}";
  sql(bench.file,
      fmt::format(
          R"(UPDATE runs SET "robot.name" = CAST(iif("robot.name" = 'a', x'{:02x}', x'{:02x}') AS TEXT))",
          fmt::join(std::basic_string<unsigned char>(first.begin(), first.end()), ""),
          fmt::join(std::basic_string<unsigned char>(second.begin(), second.end()), "")));
  // They stand in the legend, and then along the x axis.
  for (const char* key : {"robot.mass", "robot.name"}) {
    for (const char* name : {"p.svg", "p.pdf"})
      succeeds(sim({"batch", "report", bench.file, "--against", key, "--metric", "path_length",
                    "--size", "7x3", "--plot", bench.folder / name}));
    CHECK_THAT(svg_text(bench.folder / "p.svg"), has(first) && has(second));
    CHECK_THAT(pdf_text(bench.folder / "p.pdf"), has(first) && has(second));
  }
}

TEST_CASE("a plot that can't be drawn says why, and writes nothing") {
  const SweepFolder bench;
  succeeds(run(bench.sweep({"--steps", "1"})));
  const Words report{"batch", "report", bench.file, "--csv", bench.folder / "t.csv", "--plot"};
  CHECK_THAT(sim(report + Words{bench.folder / "p.jpg"}).err, has(".png, .svg or .pdf"));
  CHECK_THAT(sim(report + Words{bench.folder / "p.png"},
                 {.environment = {"PATH=" + bench.folder.path().string()}})
                 .err,
             has("needs the program gnuplot"));
  CHECK(!fs::exists(bench.folder / "t.csv"));
  CHECK(!fs::exists(bench.folder / "p.png"));
  succeeds(
      sim(report + Words{bench.folder / "p.png"}));  // one setting of one run, with no key varied
}

}  // namespace
}  // namespace test
