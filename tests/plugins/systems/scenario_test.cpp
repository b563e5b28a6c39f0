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

TEST_CASE("displacement counts in a straight line, from where the wait began") {
  using Steps = std::vector<std::uint64_t>;
  CHECK(firings("when: {displaced: 2.5}, repeat: true") == Steps{26, 51});
  CHECK(firings("when: {displaced: 1, along: x}") == Steps{11});
  CHECK(firings("when: {displaced: -1, along: x}").empty());
  CHECK(firings("when: {displaced: 0.01, along: y}").empty());
  // It backs away from x = 2 at 1 m/s, and so is 1.5 m from its start after a path of 3.5 m.
  const std::string back =
      "{name: back, when: {time: 1}, do: [{object: r, set: {vel_min: [-1, 0], vel_max: [-1, "
      "0]}}]}, ";
  CHECK(firings("when: {displaced: 1.5}", back) == Steps{36});
  CHECK(firings("when: {displaced: -1.5, along: x}, after: back", back) == Steps{26});
  const std::string jump =
      "{name: jump, when: {time: 1}, do: [{object: r, teleport: [4, 1, 0]}]}, ";
  CHECK(firings("when: {displaced: 1}, after: jump", jump) == Steps{21});
  CHECK(firings("when: {rotated: 1}", "{when: {time: 1}, do: [{object: r, set_goal: [2, 9]}]}, ") ==
        Steps{21});
}

TEST_CASE("a condition can ask for nearness, and for a value of any plugin's channel") {
  using Steps = std::vector<std::uint64_t>;
  // At x = 3.25 it is 1.25 m from the post's centre.
  CHECK(firings("when: {near: {object: post, distance: 1.25}}") == Steps{24});
  CHECK(firings("when: {near: {object: post, offset: [0, -1, 0], distance: 0.5}}") == Steps{26});
  CHECK(firings("when: {near: {offset: [2, 1, 0], distance: 0.01}}") == Steps{11});
  CHECK(firings("when: {near: {object: r, distance: 1}}").empty());

  const auto first_step_of = [](const std::string& reading) {
    const WorldPtr world = load(
        "robot: {kinematics: omni, goal: [[[2, 1, 0], [9, 1, 0]]], behavior: {name: dash, pause: "
        "1}}\n"
        "plugins: [{name: scenario, expect: [{eventually: {reading: " +
        reading + "}}]}]");
    bool has_passed = false;
    while (!has_passed && world->clock().step < 50) {
      world->step();
      world->checks(
          [&](const Check& check) { has_passed = check.result == Check::Result::passed; });
    }
    return world->clock().step;
  };
  CHECK(first_step_of("{channel: paused_at_waypoint, item: 0, equals: 1}") < 15);
  CHECK(first_step_of("{channel: paused_at_waypoint, equals: 2}") == 50);
}

TEST_CASE("with a dwell, a condition has to hold without a break") {
  using Steps = std::vector<std::uint64_t>;
  // The robot is in this region from 0.95 s to 2.08 s.
  const std::string region = "when: {enters: [1.95, 0, 3.08, 2], ";
  CHECK(firings(region + "dwell: 0.5}, repeat: true") == Steps{16});
  CHECK(firings(region + "dwell: 1.12}") == Steps{22});
  CHECK(firings(region + "dwell: 1.14}").empty());
  CHECK(firings(region + "dwell: 1.12, all: true}") == Steps{22});
  CHECK(firings(region + "dwell: 1.14, all: true}").empty());
  CHECK(firings(region + "dwell: 1.1}",
                "{when: {time: 1.5}, do: [{object: r, teleport: [1.7, 1, 0]}]}, ") == Steps{30});
  CHECK(firings("when: {arrives: true, dwell: 1}") == Steps{71});
  CHECK(firings("when: {time: 1, dwell: 2}") == Steps{31});
}

TEST_CASE("the stages of a sequence take turns, and start again if it repeats") {
  const std::string spawn = "do: [{spawn: {obstacle: {state: [50, 50]}}}]";
  const std::string stages = "when: {time: 0.5}, then: [{when: {displaced: 1}, " + spawn +
                             "}, {when: {time: 0}}, {when: {moved: 1}, " + spawn + "}]";
  using Steps = std::vector<std::uint64_t>;
  CHECK(firings(stages) == Steps{6, 16, 26});
  CHECK(firings(stages + ", repeat: true") == Steps{6, 16, 26, 31, 41, 51, 56});
  CHECK(firings("when: {time: 0}, repeat: true, then: [{when: {time: 0}}]").size() == 80);
  CHECK(firings("after: second, when: {time: 1}",
                "{when: {time: 1}, then: [{name: second, when: {time: 1}}]}, ") == Steps{31});
  CHECK(firings("object: post, when: {displaced: 0.5}").empty());
  CHECK(firings("when: {object: post, displaced: 0.5}",
                "{object: post, when: {time: 1}, do: [{teleport: [4, 3, 0]}]}, ") == Steps{12});

  const std::string text = with_scenario(
      "triggers: [{repeat: true, when: {displaced: 0.3, dwell: 0.3}, then: [{when: {time: 0.4}, " +
      spawn + "}]}]");
  const WorldPtr straight = load(text);
  WorldPtr hopping = load(text);
  for (int step = 0; step < 40; ++step) {
    straight->step();
    const std::string state = hopping->save();
    hopping = load(text);
    hopping->restore(state);
    hopping->step();
    REQUIRE(hopping->hash() == straight->hash());
  }
  CHECK(straight->bodies().size == 5);
}

TEST_CASE("without 'until', what must never happen is judged over each robot's trip") {
  // The robot arrives after 2 s, and the obstacle runs into it after 5.6 s.
  const auto fails = [](const std::string& keys) {
    const WorldPtr world = load(
        "robot: {name: r, kinematics: omni, shape: {radius: 0.2}, state: [1, 5], goal: [3, 5], "
        "behavior: dash}\n"
        "obstacle: {name: o, kinematics: omni, shape: {radius: 0.2}, state: [9, 5], goal: [0, 5], "
        "behavior: dash}\n"
        "plugins: [{name: scenario, " +
        keys + "}]");
    world->step(400);
    bool failed = false;
    world->checks([&](const Check& check) { failed = check.result == Check::Result::failed; });
    return failed;
  };
  for (const std::string expect :
       {"expect: [{never_closer_than: 0.1}]", "expect: [{never: {collides: true}}]",
        "expect: [{never: {collides: true, all: true}}]"}) {
    CAPTURE(expect);
    CHECK_FALSE(fails(expect));
    CHECK(fails(expect + ", until: 30"));
    CHECK(fails(expect + ", triggers: [{when: {time: 3}, do: [{object: r, set_goal: [9, 5]}]}]"));
  }
  CHECK(fails("expect: [{never: {arrives: true}}]"));
  CHECK(fails("expect: [{never: {object: o, collides: true}}]"));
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

TEST_CASE("triggers fire in the file's order, and a chain with no delay in one step") {
  const auto spawn = [](const char* name) {
    return fmt::format("do: [{{spawn: {{obstacle: {{name: {}, state: [50, 50]}}}}}}]", name);
  };
  const WorldPtr world = load(with_scenario(fmt::format(
      "triggers: [{{name: x, when: {{time: 0.29}}, {}}}, {{after: x, when: {{time: 0}}, {}}}, "
      "{{when: {{time: 0.21}}, {}}}]",
      spawn("a"), spawn("b"), spawn("c"))));
  const std::string start = world->save();
  for (int round = 0; round < 2; ++round) {
    world->step(4);
    for (std::uint32_t id = 2; const char* name : {"a", "b", "c"})
      CHECK(world->bodies().id[index_of(*world, name)] == ObjectId{id++});
    world->restore(start);
  }
}

/// The verdict on one expectation after some steps. The robot goes along y = 1 from x = 1, by 1 m
/// in each step. Another comes the other way along y = 1.5, and they meet at x = 3.5.
Check::Result verdict_on(const std::string& expectation, std::uint64_t steps = 5,
                         const std::string& keys = "") {
  const WorldPtr world = load(
      "robot: {number: 2, name: [r, s], kinematics: diff, shape: {radius: 0.1}, state: [[1, 1, 0], "
      "[6, 1.5, 0]], vel_min: [[10, 0], [-10, 0]], vel_max: [[10, 0], [-10, 0]]}\n"
      "obstacle: {shape: {radius: 0.1}, state: [5.5, 0.4]}\n"
      "plugins: [{name: scenario, expect: [" +
      expectation + "], " + keys + "}]");
  world->step(steps);
  auto result = Check::Result::undecided;
  world->checks([&](const Check& check) { result = check.result; });
  return result;
}

TEST_CASE("what a robot passes through between two steps counts") {
  for (const auto& [condition, happens] :
       {std::pair("enters: [2.5, 1, 0.1]", true),
        {"enters: [2.5, 1.11, 0.1]", false},
        {"object: r, enters: [2.4, 0, 2.6, 1.1]", true},
        {"object: r, enters: [2.4, 0, 2.6, 0.9]", false},
        {"object: r, enters: [2.4, 0, 2.6, 2], time: 0.155", true},
        {"object: r, enters: [2.4, 0, 2.6, 2], time: 0.165", false},
        {"object: r, enters: [2.4, 0, 2.6, 2], moved: 1.55", true},
        {"object: r, enters: [2.4, 0, 2.6, 2], moved: 1.65", false},
        {"all: true, enters: [3.4, 0, 3.6, 2]", true},
        {"all: true, enters: [3.1, 0, 3.4, 2]", false},
        {"collides: false", true}}) {
    CAPTURE(condition);
    CHECK((verdict_on(fmt::format("{{never: {{{}}}}}", condition)) == Check::Result::failed) ==
          happens);
  }
  CHECK(verdict_on("{never: {object: r, enters: [2.5, 1, 0.1]}}", 5,
                   "triggers: [{when: {time: 0.1}, do: [{object: r, teleport: [3, 1, 0]}]}]") ==
        Check::Result::passed);
  CHECK(firings("when: {enters: [2.02, 0, 2.04, 2]}, repeat: true") ==
        std::vector<std::uint64_t>{12});
}

TEST_CASE("a near miss between two steps counts") {
  CHECK(verdict_on("{never_closer_than: 0.299}") == Check::Result::passed);
  CHECK(verdict_on("{never_closer_than: 0.301}") == Check::Result::failed);
  const std::string alone = "triggers: [{when: {time: 0}, do: [{object: s, remove: true}]}]";
  CHECK(verdict_on("{never_closer_than: 0.399}", 5, alone) == Check::Result::passed);
  CHECK(verdict_on("{never_closer_than: 0.401}", 5, alone) == Check::Result::failed);
}

TEST_CASE("a verdict is open before 'until', and final from then on") {
  for (const std::uint64_t steps : {1U, 2U, 9U}) {
    CHECK(verdict_on("{never: {enters: [5, 1, 0.1]}}", steps, "until: 0.2") ==
          (steps == 1 ? Check::Result::undecided : Check::Result::passed));
    CHECK(verdict_on("{eventually: {enters: [5, 1, 0.1]}}", steps, "until: 0.2") ==
          (steps == 1 ? Check::Result::undecided : Check::Result::failed));
  }
}

TEST_CASE("a robot that has crashed does not arrive within any time") {
  const WorldPtr world = load(with_scenario(
      "triggers: [{when: {time: 0}, do: [{object: post, teleport: [4, 1, 0]}]}, {when: {time: 4}, "
      "do: [{object: post, remove: true}]}], expect: [{all_arrive_within: 9}]"));
  world->step(90);
  REQUIRE(has_flag(*world, "r", flag::arrived));
  auto result = Check::Result::undecided;
  world->checks([&](const Check& check) { result = check.result; });
  CHECK(result == Check::Result::failed);
}

TEST_CASE("an action writes to the target channel of anyone's plugin") {
  struct Throttle {
    Channel<double> speed;
    void build(Setup& setup) { speed = setup.target<double>("speed"); }
    void update(const Control& c) const {
      for (std::size_t i = 0; i < c.size; ++i) c.command[0][c.objects[i]] = speed.of(c)[i][0];
    }
  };
  const auto host = host_with({controller<Throttle>("acme.throttle", "")});
  const WorldPtr world = load(*host, R"(
robot: {name: r, kinematics: diff, state: [1, 1, 0], controllers: [acme.throttle]}
plugins:
  - name: scenario
    triggers:
      - object: r
        when: {time: 1}
        do: [{write: {channel: speed, values: 0.5}}]
        then:
          - when: {reading: {channel: speed, above: 0.4}, dwell: 1.9}
            do: [{write: {channel: speed, values: [0]}}]
)");
  world->step(50);
  CHECK(pose_of(*world, "r").x == near(2));
}

TEST_CASE("a scenario's key that can have no effect is reported") {
  for (const char* keys :
       {"triggers: [{when: {time: 1, all: true}}]",
        "triggers: [{when: {time: 1}, do: [{object: r, spawn: {obstacle: {state: [9, 9]}}}]}]",
        "triggers: [{when: {time: 1}, do: [{object: r, set: {world.friction: 1}}]}]",
        "triggers: [{when: {moved: 1}, do: [{set_goal: [1, 1], set_waypoints: [[2, 2]]}]}]",
        "expect: [{eventually: {object: r, time: 1}}]"}) {
    CHECK_THAT(warnings_of(with_scenario(keys)), has("w.yaml:3:") && has("no effect"));
  }
}

TEST_CASE("a state of format version 1 knows which regions have fired") {
  const std::string path = source_dir / "tests/plugins/systems/v1_regions.yaml",
                    state = source_dir / "tests/plugins/systems/v1_regions.state";
  const WorldPtr world = make_host()->load({.path = path, .state_path = state});
  CHECK(world->bodies().size == 2);
  world->step(30);
  CHECK(world->bodies().size == 3);
  CHECK(world->find("second") != nobody);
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
           {"expect: [{never: {reading: {channel: ranges, item: 9999, below: 1}}}]", "from 0"},
           {"expect: [{never: {dwell: 1}}]", "a condition needs"},
           {"expect: [{never: {displaced: -1}}]", "with 'along'"},
           {"expect: [{never: {moved: 1, along: x}}]", "goes with 'displaced'"},
           {"expect: [{never: {height: [0, 1]}}]", "needs 3D physics"},
           {"expect: [{never: {gripper: stalled}}]", "has the controller \"gripper\""},
           {"expect: [{never: {near: {object: pots, distance: 1}}}]", "did you mean \"post\"?"},
           {"triggers: [{object: pots, when: {moved: 1}}]", "did you mean \"post\"?"},
           {"triggers: [{when: {time: 1}, then: [{when: {}}]}]", "a condition needs"},
           {"triggers: [{when: {moved: 1}, do: [{z: 1}]}]", "go with 'teleport'"},
           {"triggers: [{when: {moved: 1}, do: [{joints: [1]}]}]", "not a robot with a joints"},
           {"triggers: [{when: {moved: 1}, do: [{joints: [up]}]}]", "a finite number"},
           {"triggers: [{when: {time: 1}, do: [{fault: ice}]}]", "needs an 'object'"},
           {"triggers: [{when: {moved: 1}, do: [{fault: ice}]}]", "has no fault \"ice\""},
           {"triggers: [{when: {moved: 1}, do: [{tool: {follow: true}}]}]", "with 'relative_to'"},
           {"triggers: [{when: {moved: 1}, do: [{write: {channel: ranges, values: 1}}]}]",
            "no target channel"},
           {"expect: [{all_arrive_within: 1, never_closer_than: 1}]",
            "an expectation is one of"}}) {
    CHECK_THAT(error_of(with_scenario(keys)), has("w.yaml:3:") && has(message));
  }
}

}  // namespace
}  // namespace test
