// Sweep files that are damaged, or from an earlier release.
#include <random>

#include "tools/batch/sweep_folder.hpp"

namespace test {
namespace {

const fs::path samples = source_dir / "tests/tools/batch";
const Words kept_options{"--seeds", "1..3", "--vary", "robot.goal=[3.05, 1],[5.05, 1]"};

/// How many rows of `file` are not in `original`, and how many it has.
std::pair<int, int> count_strays(const std::string& file, const std::string& original) {
  const std::string counts = sql(file, "ATTACH '" + original +
                                           "' AS original; SELECT count(*) FROM "
                                           "(SELECT * FROM main.runs EXCEPT SELECT * FROM "
                                           "original.runs); SELECT count(*) FROM main.runs");
  return {std::stoi(counts), std::stoi(counts.substr(counts.find('\n')))};
}

TEST_CASE("a sweep's file that is cut is refused, and its whole rows are saved and go on") {
  const SweepFolder bench;
  const Words options{"--seeds", "1..100", "--vary", "robot.number=2,3", "--steps", "20"};
  const std::string clean = bench.clean_rows(options), whole = read(bench.folder / "clean.db");
  const std::string saved = bench.folder / "saved.db";
  constexpr int least_row_bytes = 50;
  for (const int cut : {1, 30, 1000, 4096, 4096 + 30}) {
    CAPTURE(cut);
    const std::string damaged = whole.substr(0, whole.size() - static_cast<std::size_t>(cut));
    bench.folder.write("r.db", damaged);
    for (const Words& command :
         {Words{sim_path, "batch", "report", bench.file},
          Words{sim_path, "batch", "rerun", bench.file, "1"}, bench.sweep(options)}) {
      const Outcome outcome = run(command);
      CHECK(outcome.status == 2);
      CHECK_THAT(outcome.err, has("r.db: error: the file is damaged") && has("sim batch salvage"));
    }
    fs::remove(saved);
    succeeds(sim({"batch", "salvage", bench.file, "-o", saved}));
    CHECK((read(bench.file) == damaged));
    const auto [strays, count] = count_strays(saved, bench.folder / "clean.db");
    CHECK(strays == 0);
    CHECK((count < 200 && count >= 199 - cut / least_row_bytes));
    succeeds(run(bench.sweep(options, "saved.db")));
    CHECK((rows(saved) == clean));
  }
  CHECK_THAT(sim({"batch", "salvage", bench.file, "-o", bench.file}).err,
             has("overwrite an input"));
  CHECK_THAT(sim({"batch", "salvage", bench.file, "-o", saved}).err, has("exists already"));
  CHECK_THAT(sim({"batch", "salvage", bench.folder.write("r.db", whole.substr(0, 2000)), "-o",
                  bench.folder / "x.db"})
                 .err,
             has("no row can be saved"));
  CHECK_FALSE(fs::exists(bench.folder / "x.db"));
}

TEST_CASE("no changed byte among a sweep's rows changes its report unnoticed") {
  const SweepFolder bench;
  bench.clean_rows({"--seeds", "1..100", "--steps", "20"});
  const std::string original = bench.folder / "clean.db", whole = read(original);
  const std::string report = succeeds(sim({"batch", "report", original, "--json"}));
  const std::vector<std::size_t> pages = Json::parse(sql(
      original,
      "SELECT json_group_array(pgoffset) FROM dbstat WHERE name = 'runs' AND pagetype = 'leaf'"));
  const std::size_t page_size = std::stoul(sql(original, "PRAGMA page_size"));
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 40; ++trial) {
    std::string damaged = whole;
    const std::size_t page = pages[random() % pages.size()];
    const std::size_t place = page + random() % page_size;
    damaged[place] = static_cast<char>(damaged[place] ^ (1 << random() % 8));
    CAPTURE(place);
    const Outcome outcome = sim({"batch", "report", bench.folder.write("r.db", damaged), "--json"});
    if (outcome.status == 0) {
      CHECK(outcome.out == report);
      continue;
    }
    ++refused;
    fs::remove(bench.folder / "saved.db");
    succeeds(sim({"batch", "salvage", bench.file, "-o", bench.folder / "saved.db"}));
    CHECK(count_strays(bench.folder / "saved.db", original).first == 0);
  }
  CHECK(refused > 10);
}

TEST_CASE("a sweep goes on after the end of its stored world was cut off") {
  const SweepFolder bench;
  bench.folder.write("w.yaml", "world: {name: " + std::string(20'000, 'x') + "}\nrobot: {}");
  const Words options{"--seeds", "1..3", "--steps", "2"};
  bench.clean_rows(options);
  const std::string whole = read(bench.folder / "clean.db");
  bench.folder.write("cut.db", whole.substr(0, whole.size() - 5000));
  CHECK_THAT(succeeds(sim({"batch", "salvage", bench.folder / "cut.db", "-o", bench.file})),
             has("3 of 3 runs"));
  CHECK_THAT(sim({"batch", "rerun", bench.file, "1"}).err, has("world of setting 1 is missing"));
  succeeds(run(bench.sweep(options)));
  succeeds(sim({"batch", "rerun", bench.file, "1"}));
}

TEST_CASE("results of schema version 1 are reported and rerun, and stay as they are") {
  const SweepFolder bench;
  fs::copy_file(samples / "v1.db", bench.file);
  const Json report = sim_json({"batch", "report", bench.file});
  CHECK(report["missing"] == 1);
  CHECK(report["settings"][1]["values"]["robot.goal"] == "[5.05, 1]");
  CHECK(report["settings"][1]["metrics"]["path_length"]["mean"].get<double>() == near(4));
  CHECK_THAT(sim({"batch", "report", bench.file}).err, has("from Paddock 1.0"));
  CHECK(sim_json({"batch", "rerun", bench.file, "2"})["arrived"] == 1);
  CHECK_THAT(run(bench.sweep(kept_options)).err, has("holds another sweep"));
  CHECK((read(bench.file) == read(samples / "v1.db")));
  sql(bench.file, "PRAGMA user_version = 999");
  CHECK_THAT(sim({"batch", "report", bench.file}).err, has("schema version 999"));
}

TEST_CASE("results of schema version 2 are reported and rerun") {
  const SweepFolder bench;
  fs::copy_file(samples / "v2.db", bench.file);
  const Json report = sim_json({"batch", "report", bench.file});
  CHECK(report["missing"] == 0);
  CHECK(report["settings"][1]["metrics"]["path_length"]["mean"].get<double>() == near(4));
  CHECK(sim_json({"batch", "rerun", bench.file, "6"})["arrived"] == 1);
}

TEST_CASE("a sweep of schema version 1 goes on without mixing two ways to measure") {
  const SweepFolder bench;
  fs::copy_file(samples / "v1.db", bench.file);
  fs::copy_file(samples / "v1.yaml", bench.world, fs::copy_options::overwrite_existing);
  sql(bench.file, "UPDATE runs SET path_length = 27.8");
  const std::string old_rows = rows(bench.file);
  const Outcome outcome = run(bench.sweep(kept_options));
  CHECK_THAT(succeeds(outcome), has("6 of 6 runs, 0 failed; 1 new"));
  CHECK_THAT(outcome.err, has("5 rows are from Paddock 1.0"));
  CHECK(sql(bench.file, "SELECT * FROM runs_v1") == old_rows);
  CHECK(sql(bench.file, "SELECT group_concat(round(path_length, 9)) FROM runs") ==
        "2.0,2.0,2.0,4.0,4.0,4.0\n");
  CHECK(sim({"batch", "report", bench.file}).err.empty());

  // One that is finished has nothing to go on with.
  fs::copy_file(samples / "v1.db", bench.file, fs::copy_options::overwrite_existing);
  sql(bench.file, "INSERT INTO runs (run, setting, seed) VALUES (6, 2, 3)");
  const std::string finished = read(bench.file);
  CHECK_THAT(succeeds(run(bench.sweep(kept_options))), has("0 new"));
  CHECK((read(bench.file) == finished));
}

TEST_CASE("results of schema version 1 are migrated without their world's file") {
  const SweepFolder bench;
  fs::copy_file(samples / "v1.db", bench.file);
  const std::string old_rows = rows(bench.file);
  succeeds(sim({"batch", "migrate", bench.file}));
  CHECK(sql(bench.file, "SELECT * FROM runs_v1") == old_rows);
  CHECK(
      sql(bench.file, "SELECT group_concat(outcome || round(arrival_time, 9), ' ') FROM robots") ==
      "success2.0 success2.0 success2.0 success4.0 success4.0 success4.0\n");
  CHECK(sim({"batch", "report", bench.file, "--metric", "success_rate"}).err.empty());
}

TEST_CASE("a sweep of schema version 1 knows its world when that has an old spelling") {
  const SweepFolder bench;
  fs::copy_file(samples / "v1_spellings.db", bench.file);
  fs::copy_file(samples / "v1_spellings.yaml", bench.world, fs::copy_options::overwrite_existing);
  CHECK_THAT(succeeds(run(bench.sweep({"--seeds", "1..2", "--steps", "20"}))),
             has("2 of 2 runs, 0 failed; 0 new"));
}

TEST_CASE("of a cut file of schema version 1, which has no checksums, only whole rows are saved") {
  const SweepFolder bench;
  const std::string original = bench.folder.write("v1.db", read(samples / "v1.db"));
  sql(original, "PRAGMA page_size = 4096; VACUUM");  // as a sweep writes it, with the rows last
  const std::string whole = read(original);
  for (const std::size_t cut : {5U, 30U, 100U}) {
    CAPTURE(cut);
    bench.folder.write("r.db", whole.substr(0, whole.size() - cut));
    CHECK_THAT(sim({"batch", "report", bench.file}).err, has("damaged"));
    fs::remove(bench.folder / "saved.db");
    succeeds(sim({"batch", "salvage", bench.file, "-o", bench.folder / "saved.db"}));
    CHECK(count_strays(bench.folder / "saved.db", original) == std::pair(0, cut < 100 ? 4 : 3));
  }
}

}  // namespace
}  // namespace test
