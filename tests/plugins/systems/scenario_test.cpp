#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

/// The robot drives along y = 1 at 1 m/s from x = 1, past a post that is 0.5 m from its side at x
/// = 4.
std::string with_scenario(const std::string& keys) {
  return "robot: {name: r, kinematics: diff, behavior: dash, goal: [7.05, 1], shape: {radius: "
         "0.2}, sensors: [lidar2d]}\n"
         "obstacle: {name: post, state: [4, 2, 0], shape: {radius: 0.3}}\n"
         "plugins: [{name: scenario, " +
         keys + "}]";
}

/// The steps in which objects were added.
std::vector<std::uint64_t> firings(const std::string& trigger, const std::string& earlier = "") {
  const WorldPtr world = load(with_scenario("triggers: [" + earlier + "{" + trigger +
                                            ", do: [{spawn: {obstacle: {state: [50, 50]}}}]}]"));
  std::vector<std::uint64_t> steps;
  while (world->clock().step < 80) {
    world->step();
    if (std::ranges::count(world->events(), "spawn", &Event::kind) > 0)
      steps.push_back(world->clock().step);
  }
  return steps;
}

TEST_CASE("a trigger's actions take effect in the step after its condition is met") {
  using Steps = std::vector<std::uint64_t>;
  CHECK(firings("when: {time: 0}") == Steps{1});
  CHECK(firings("when: {time: 0.3}") == Steps{4});
  CHECK(firings("when: {time: 3}, repeat: true") == Steps{31, 61});
  CHECK(firings("when: {enters: [2.95, 0, 4, 2]}, repeat: true") == Steps{21});
  CHECK(firings("when: {enters: [5, 1, 1.05]}") == Steps{31});
  CHECK(firings("when: {moved: 2.5}, repeat: true") == Steps{26, 51});
  CHECK(firings("when: {arrives: true, all: true}") == Steps{61});
  CHECK(firings("when: {collides: true}").empty());
  CHECK(firings("when: {moved: 1}, after: go", "{name: go, when: {time: 2}}, ") == Steps{31});
  CHECK(firings("when: {time: 1}, after: go", "{name: go, when: {moved: 2}}, ") == Steps{31});
  CHECK(firings("when: {moved: 2}",
                "{when: {time: 1}, do: [{object: r, teleport: [-9, 1, 0]}]}, ") == Steps{21});
  CHECK(firings("when: {turned: 1}", "{when: {time: 1}, do: [{object: r, set_goal: [2, 9]}]}, ") ==
        Steps{21});
  CHECK(firings("when: {moved: 3}",
                "{when: {time: 1}, do: [{object: r, set: {vel_max: [2, 1]}}]}, ") == Steps{21});
  CHECK(firings("when: {object: post, collides: true}",
                "{when: {time: 1}, do: [{object: post, teleport: [3.45, 1, 0]}]}, ") == Steps{21});
}

TEST_CASE("expectations set the exit status") {
  const TempDir folder;
  const auto verdict = [&](const std::string& keys, int status) {
    const Outcome outcome = sim({"run", folder.write("w.yaml", with_scenario(keys))});
    CAPTURE(keys, outcome.out, outcome.err);
    CHECK(outcome.status == status);
    return outcome.out;
  };
  CHECK_THAT(verdict("expect: [{all_arrive_within: 6}]", 0),
             has("after 60 steps") && has("passed: all arrive within 6 s"));
  CHECK_THAT(verdict("expect: [{all_arrive_within: 5.9}]", 1), has("at 5.9 s, r had not arrived"));
  verdict("expect: [{never_closer_than: 0.49}]", 0);
  CHECK_THAT(verdict("expect: [{never_closer_than: 0.501}]", 1),
             has("at 3 s, r was 0.5 m from post"));
  verdict(
      "expect: [{never: {collides: true}}, {eventually: {reading: {channel: ranges, below: "
      "0.75}}}]",
      0);
  verdict("expect: [{never: {enters: [3, 1, 0.5]}}]", 1);
  CHECK_THAT(verdict("expect: [{eventually: {collides: true}}]", 1), has("after 60 steps"));
  CHECK_THAT(verdict("expect: [{eventually: {collides: true}, within: 9}]", 1),
             has("after 90 steps"));
  CHECK_THAT(verdict("until: 2, expect: [{all_arrive_within: 9}]", 1), has("after 20 steps"));
  CHECK_THAT(verdict("triggers: [{when: {arrives: true}, do: [{remove: true}]}], expect: "
                     "[{all_arrive_within: 9}]",
                     0),
             has("robots 1, arrived 1"));
  CHECK_THAT(verdict("triggers: [{when: {time: 8}, do: [{object: r, set_goal: [9.05, 1]}]}]", 0),
             has("after 100 steps"));
}

TEST_CASE("the JUnit file is XML in which names stay text") {
  const TempDir folder;
  const std::string world = folder.write(
      "a&b.yaml",
      with_scenario(
          R"(expect: [{name: "<a href=\"x\">&\e", all_arrive_within: 1}, {never: {collides: true}}, {all_arrive_within: 9}])"));
  const Outcome outcome =
      sim({"run", world, "--steps", "20", "--junit", folder / "r.xml", "--json"});
  CHECK(outcome.status == 1);
  CHECK(Json::parse(outcome.out)["checks"][2]["result"] == "undecided");
  const char* const script =
      "import sys, xml.etree.ElementTree as t\nsuite = t.parse(sys.argv[1]).find('testsuite')\n"
      "print(*map(suite.get, ['tests', 'failures', 'skipped']), ascii(suite[0].get('name')), "
      "[[x.tag for x in c] for c in suite])";
  CHECK(succeeds(run({"python3", "-c", script, folder / "r.xml"})) ==
        R"(3 1 1 '<a href="x">&\ufffd' [['failure'], [], ['skipped']])"
        "\n");
}

TEST_CASE("a scenario's mistakes are errors at load, with their line") {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"triggers: [{when: {}}]", "a condition needs"},
           {"triggers: [{when: {enters: [3, 3, 1, 1]}}]", "region is empty"},
           {"triggers: [{when: {time: 1}, after: x}]", "no earlier trigger"},
           {"triggers: [{when: {time: 1}, do: [{remove: true}]}]", "needs an 'object'"},
           {"triggers: [{when: {time: 1}, do: [{object: pots, remove: true}]}]",
            "did you mean \"post\"?"},
           {"triggers: [{when: {time: 1}, do: [{spawn: {robot: {kinematics: dif}}}]}]",
            "did you mean 'diff'?"},
           {"triggers: [{when: {moved: 1}, do: [{set: {vel_mx: [1, 1]}}]}]",
            "did you mean 'vel_max'?"},
           {"expect: [{never: {reading: {channel: rnges, below: 1}}}]", "no sensor"},
           {"expect: [{all_arrive_within: 1, never_closer_than: 1}]",
            "an expectation is one of"}}) {
    CHECK_THAT(error_of(with_scenario(keys)), has("w.yaml:3:") && has(message));
  }
}

}  // namespace
}  // namespace test
