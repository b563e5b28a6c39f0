// Comparing methods: robots' outcomes, tables for papers, and picking a row.
#include "tools/batch/sweep_folder.hpp"

namespace test {
namespace {

const Words crowded{
    "--seeds", "1..12",
    "--steps", "70",
    "--set",   "robot.number=8",
    "--vary",  "robot.behavior=dash,{name: navigate, avoid: orca},{name: navigate, avoid: sfm}"};

TEST_CASE("each robot has one outcome, and a run's rates and times are those of its robots") {
  const SweepFolder bench;
  succeeds(run(bench.sweep(crowded)));
  CHECK(sql(bench.file, "SELECT count(*), count(DISTINCT outcome) FROM robots") == "288|3\n");
  CHECK(sql(bench.file, R"(SELECT count(*) FROM runs JOIN (
      SELECT run, avg(outcome = 'success') AS s, avg(outcome = 'collision') AS c,
             avg(outcome = 'timeout') AS t, avg(iif(outcome = 'success', arrival_time, NULL)) AS seconds,
             avg(iif(outcome = 'success', path_length, NULL)) AS metres
      FROM robots GROUP BY run) USING (run)
    WHERE s = success_rate AND c = collision_rate AND t = timeout_rate AND s + c + t = 1
      AND round(seconds, 9) IS round(success_time, 9)
      AND round(metres, 9) IS round(success_path, 9))") == "36\n");
}

TEST_CASE("a paper's table has short names, labels and units, and keeps text as text") {
  const SweepFolder bench;
  succeeds(run(bench.sweep(crowded)));
  const std::string latex = bench.folder / "t.tex", markdown = bench.folder / "t.md";
  succeeds(sim({"batch", "report", bench.file, "--latex", latex, "--markdown", markdown, "--label",
                R"(dash=\input{x} 5% | <b>_)", "--label", "success_path=Way", "--unit",
                "success_path=metres", "--baseline", "orca"}));
  CHECK_THAT(read(latex), has(R"(\textbackslash{}input\{x\} 5\% \textbar{} \textless{}b)") &&
                              has("\norca & ") && has("\nsfm & ") && has("Way (metres)") &&
                              has(R"(Success (\%))") && has("Differs from orca"));
  CHECK_THAT(read(markdown), has(R"(| \\input{x} 5% \| \<b\>\_ |)") && !has("navigate"));
  CHECK_THAT(sim({"batch", "report", bench.file, "--label", "rvo=RVO"}).err,
             has("no such name") && has("sfm"));
}

TEST_CASE("a rerun picks its row by conditions, and takes the options of a run") {
  const SweepFolder bench;
  succeeds(run(bench.sweep(crowded)));
  const auto picked = [&](const Words& options) {
    return sim_json(Words{"batch", "rerun", bench.file} + options)["hash"].get<std::string>() +
           '\n';
  };
  const auto first = [&](const std::string& rest) {
    return sql(bench.file, "SELECT hash FROM runs " + rest + ", run LIMIT 1");
  };
  CHECK(picked({"--highest", "path_length"}) == first("ORDER BY path_length DESC"));
  CHECK(picked({"--where", "robot.behavior=sfm", "--where", "seed>=4", "--lowest", "spl"}) ==
        first("WHERE setting = 3 AND seed >= 4 ORDER BY spl"));
  CHECK(sql(bench.file, "SELECT max(collision_rate) FROM runs") ==
        sql(bench.file, "SELECT collision_rate FROM runs WHERE hash || char(10) = '" +
                            picked({"--worst"}) + "'"));
  const Json stopped = sim_json({"batch", "rerun", bench.file, "--worst", "--until", "collision",
                                 "--trace", bench.folder / "t.jsonl"});
  CHECK(stopped["collided"] > 0);
  CHECK(read_trace(bench.folder / "t.jsonl").back()["step"] == stopped["steps"]);
  for (const auto& [condition, cause] : {std::pair("seed>99", "no run meets"),
                                         {"1=1; DROP TABLE runs", "no column"},
                                         {"spl>0 OR 1", "is not a number"}})
    CHECK_THAT(sim({"batch", "rerun", bench.file, "--where", condition}).err, has(cause));
}

TEST_CASE("a sweep doesn't go on with a library that has changed") {
  const SweepFolder bench;
  const fs::path library = bench.folder / "own.so";
  fs::copy_file(build_dir / "tests/stranger/stranger.so", library);
  const Words options{"--seeds",       "1..2", "--steps", "5", "--set", "plugins=[acme.impatient]",
                      "--plugin-path", library};
  succeeds(run(bench.sweep(options)));
  CHECK_THAT(succeeds(run(bench.sweep(options))), has("0 new"));
  bench.folder.write("own.so", read(library) + "rebuilt");
  CHECK_THAT(run(bench.sweep(options)).err, has("acme.") && has("--redo"));
  CHECK_THAT(succeeds(run(bench.sweep(options + Words{"--redo"}))),
             has("2 of 2 runs, 0 failed; 2 new"));
}

}  // namespace
}  // namespace test
