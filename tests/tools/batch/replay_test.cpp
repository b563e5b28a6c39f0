#include "support/catch.hpp"
#include "support/json.hpp"

namespace test {
namespace {

const fs::path first_format = source_dir / "tests/tools/batch/v1.jsonl";

TEST_CASE("a recording of each version replays") {
  for (const fs::path& file : {first_format, first_format.parent_path() / "v2.jsonl",
                               first_format.parent_path() / "v2_timeline.jsonl"}) {
    const Json result = sim_json({"batch", "replay", file});
    CHECK(result["steps"].get<int>() > 0);
    CHECK(result["hash"] == read_trace(file).back()["hash"]);
  }
}

TEST_CASE("a recording that was changed is refused, or ends with another hash") {
  const TempDir folder;
  const auto replay = [&](const std::string& from, const std::string& to) {
    std::string text = read(first_format);
    return sim({"batch", "replay",
                folder.write("r.jsonl", text.replace(text.find(from), from.size(), to))});
  };
  CHECK(replay(R"("name":"right")", R"("name":"middle")").status == 1);
  CHECK_THAT(replay(R"(recording":1)", R"(recording":3)").err,
             has("r.jsonl:1: error:") && has("newer version of Paddock"));
  CHECK_THAT(replay(R"("after":0)", R"("after":-1)").err, has("r.jsonl:2: error: 'after' must be"));
  CHECK_THAT(replay(R"("gesture":")", R"("gesture":"x)").err,
             has("r.jsonl:2: error: 'gesture' is not a known kind"));
  CHECK_THAT(replay("0.2", "0.3").err, has("has changed since"));
  CHECK_THAT(replay("0.2", "-1").err, has("r.jsonl (its world):"));
  const std::string text = read(first_format);
  CHECK_THAT(replay(text.substr(text.rfind('{')), "").err, has("cut short"));
}

TEST_CASE("a recording that is cut is refused, and --partial replays its whole lines") {
  const TempDir folder;
  const std::string text = read(first_format);
  const std::size_t line_of_step_22 = text.find(R"({"after":22)");
  for (const std::size_t size : {line_of_step_22, line_of_step_22 + 1, line_of_step_22 + 30}) {
    const std::string file = folder.write("r.jsonl", text.substr(0, size));
    const Outcome refused = sim({"batch", "replay", file});
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, has("cut short") && has("--partial"));
    CHECK(sim_json({"batch", "replay", file, "--partial"})["steps"] == 17);
  }
  std::string zeroed = text;
  zeroed.replace(line_of_step_22, 20, 20, '\0');
  const Outcome partial = sim({"batch", "replay", folder.write("r.jsonl", zeroed), "--partial"});
  CHECK_THAT(partial.err, has("r.jsonl:9: warning:") && has("ends after step 17"));
  CHECK_THAT(sim({"batch", "replay", folder.write("r.jsonl", text.substr(0, 50)), "--partial"}).err,
             has("r.jsonl:1: error: the recording is cut short") && !has("--partial"));
}

}  // namespace
}  // namespace test
