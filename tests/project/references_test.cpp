// Reference traces, and other people's files.
#include <regex>

#include "support/catch.hpp"
#include "support/process.hpp"

namespace test {
namespace {

TEST_CASE("the conformance cases pass") {
  if (!has_shared()) return;
  CHECK_THAT(succeeds(run({"python3", shared_dir / "conformance/check", sim_path})),
             has(" 0 failed"));
}

TEST_CASE("every corpus world runs from any folder, or says why not") {
  if (!has_shared()) return;
  const std::vector<fs::path> worlds = files_under(shared_dir / "corpus/worlds", ".yaml");
  REQUIRE(worlds.size() > 70);
  for (const fs::path& world : worlds) {
    const Outcome outcome = sim({"run", world, "--steps", "200"});
    CAPTURE(world, outcome.err);
    std::smatch unknown;
    if (world.string().find("KbeFr") != std::string::npos) {
      CHECK(outcome.status == 2);
      CHECK_THAT(outcome.err, has("unknown section 'ugv'"));
    } else if (std::regex_search(outcome.err, unknown,
                                 std::regex(R"(error: unknown behavior plugin '(\w+)')"))) {
      CHECK(outcome.status == 2);
      CHECK(unknown[1] == "rvo_custom");
    } else {
      CHECK(outcome.status == 0);
      CHECK_THAT(outcome.out, has("after 200 steps"));
    }
  }
}

TEST_CASE("every example says what it shows, and runs without a warning") {
  const std::vector<fs::path> worlds = example_worlds();
  REQUIRE(!worlds.empty());
  for (const fs::path& world : worlds) {
    CAPTURE(world);
    CHECK(read(world).starts_with("# "));
    CHECK(sim({"run", world, "--steps", "100", "--strict", "--set", "gui.speed=inf"}).status == 0);
  }
}

}  // namespace
}  // namespace test
