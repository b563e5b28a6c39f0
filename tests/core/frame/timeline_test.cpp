// The past that a live view shows is what happened, and the run can go on from any part of it.
#include <paddock/random.hpp>

#include "support/files.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

using Kind = InputEvent::Kind;

/// What a person would see of a picture.
struct Sight {
  std::uint64_t step = 0;
  std::vector<double> places;
  std::vector<std::string> statuses;

  explicit Sight(const Picture& picture) : step(picture.step) {
    for (const ListedObject& object : picture.objects) {
      places.insert(places.end(), {object.middle.x, object.middle.y});
      statuses.emplace_back(object.status);
    }
  }
  bool operator==(const Sight&) const = default;
};

/// A live renderer that keeps its last picture for the test.
struct Screen {
  static constexpr bool live = true;
  static inline KeptPicture shown;

  static void draw(const Picture& picture) { shown = KeptPicture(picture); }
  static void shutdown(World&) { shown = {}; }
};

/// Steers by a count that it doesn't save.
struct Forgetful {
  int count = 0;

  void decide(const Agents& agents) {
    ++count;
    agents.command[0][0] = count % 3 == 0 ? 1 : 0;
  }
};

/// Has 8 MiB of state, and needs an object named "vital".
struct Heavy {
  static void build(Setup& setup) {
    setup.shared<double>("ballast", std::vector<double>(std::size_t{1} << 20));
  }
  static void objects_changed(World& world) {
    if (world.find("vital") == nobody) throw Error("vital is gone");
  }
};

struct WatchedRun {
  std::unique_ptr<Host> host = host_with({renderer<Screen>("screen", "Keeps its last picture"),
                                          behavior<Forgetful>("forgetful", "Saves nothing"),
                                          system<Heavy>("heavy", "Has a large state")});
  std::array<std::string_view, 1> renderers{"screen"};
  WorldPtr world;
  Timeline& timeline = *world->service<Timeline>();

  explicit WatchedRun(const std::string& text, const std::string& path = "w.yaml")
      : world(host->load({.path = path,
                          .text = text,
                          .headless = true,
                          .set = std::array<std::string_view, 1>{"gui.paused=true"},
                          .renderers = renderers})) {
    settle();
  }

  /// Takes the steps that the controls ask for, until the view is up to date.
  void settle() const {
    for (int waits = 0; waits < 2;) {
      if (world->poll_controls(false) == NextAction::step) world->step();
      else ++waits;
    }
  }
  void send(const InputEvent& event) const {
    world->send(event);
    settle();
  }
  void press(std::string_view button) const { send({Kind::button, button}); }
  void seek(std::uint64_t moment) const {
    send({.kind = Kind::seek, .position = {static_cast<double>(moment), 0}});
  }
  static std::string panel() {
    return fmt::format("{} {}", fmt::join(Screen::shown->notes, " "),
                       fmt::join(Screen::shown->warnings, " "));
  }
};

const std::string busy_world = R"(world: {width: 20, height: 20}
robot:
  - {name: driven, kinematics: {name: diff, noise: true}, state: [2, 2, 0], shape: {radius: 0.3}}
  - {number: 5, kinematics: diff, shape: {radius: 0.3}, sensors: [{name: lidar2d, noise: true}],
     distribution: {name: circle, radius: 4}, behavior: {name: navigate, avoid: orca}}
obstacle:
  - {number: 3, kinematics: omni, shape: {radius: 0.2}, distribution: {name: random},
     behavior: {name: dash, wander: true}}
plugins: [battery]
)";

TEST_CASE("every moment is shown as it was, after commands, edits, driving and a reset") {
  const WatchedRun run(busy_world);
  Simulation& world = *run.world;
  std::vector<Sight> sights;
  std::vector<std::uint64_t> hashes;
  for (int moment = 0; moment <= 90; ++moment) {
    if (moment == 20) run.send({Kind::click, "right", {15, 3}});
    if (moment == 30) run.send({Kind::key_down, "x"});
    if (moment == 31) run.send({Kind::key_down, "w"});
    if (moment == 40) run.send({Kind::key_down, "x"});
    if (moment == 50) world.set_pose(ObjectId{2}, {18, 18, 0});
    if (moment == 50) world.refresh();
    if (moment == 70) run.press("reset");
    sights.emplace_back(*world.picture());
    hashes.push_back(world.hash());
    if (moment == 90) break;
    if (moment % 2 == 0) drive(world, "driven", {0.5, 0.01 * moment});
    world.step();
  }

  Random random(1);
  for (int k = 0; k < 60; ++k) {
    const auto moment = static_cast<std::size_t>(random.uniform(0, 90.9));
    CAPTURE(moment);
    run.seek(moment);
    REQUIRE(Sight(*Screen::shown) == sights[moment]);
    REQUIRE(Screen::shown->warnings.empty());
  }
  CHECK(world.hash() == hashes.back());

  for (const std::size_t moment : {75U, 55U, 35U, 20U, 0U}) {
    CAPTURE(moment);
    run.seek(moment);
    run.press("go_on");
    CHECK(run.timeline.moments().present == moment);
    CHECK(world.hash() == hashes[moment]);
  }
}

TEST_CASE("each example goes on from its past exactly as it did the first time") {
  for (const fs::path& file : example_worlds()) {
    CAPTURE(file);
    const WatchedRun run("", file);
    run.world->step(12);
    const std::uint64_t first_time = run.world->hash();
    run.seek(5);
    CHECK(Screen::shown->step == 5);
    CHECK(run.timeline.problem().empty());
    run.press("go_on");
    run.world->step(7);
    CHECK(run.world->hash() == first_time);
  }
}

const std::string crash_course = R"(robot:
  - {name: fast, kinematics: diff, behavior: dash, state: [1, 1, 0], goal: [9, 1], shape: {radius: 0.5}}
  - {name: near, kinematics: diff, behavior: dash, state: [1, 5, 0], goal: [2.05, 5], shape: {radius: 0.5}}
obstacle: {name: vital, state: [5.05, 1], shape: {radius: 0.5}}
)";

TEST_CASE("a person jumps to a crash, steps back, and avoids it with another setting") {
  const WatchedRun run(crash_course);
  run.world->step(50);
  run.press("last_event");
  CHECK_THAT(run.panel(), has("step 31,") && has("collision of fast and vital"));
  run.press("last_event");
  CHECK_THAT(run.panel(), has("step 10,") && has("arrival of near") && has("40 steps ago"));
  run.send({.kind = Kind::select, .object = ObjectId{0}});
  run.press("last_event");  // the selected robot has had none yet
  run.press("next_event");
  run.press("back");
  CHECK(Screen::shown->step == 30);
  CHECK(run.world->clock().step == 50);
  CHECK(run.timeline.interventions() == 0);

  run.send({.kind = Kind::enter, .name = "set", .text = "vel_mix=[1]; 2"});
  CHECK(run.world->clock().step == 50);
  run.send({.kind = Kind::enter, .name = "set", .text = "vel_max=[0.01, 1]"});
  CHECK(run.world->clock().step == 30);
  run.world->step(20);
  CHECK(pose_of(*run.world, "fast").x == near(4.02));
  CHECK(run.world->robot_counts().collided == 0);
  CHECK(run.timeline.events().size() == 1);
}

TEST_CASE("undo takes back one edit after another, and a drag as a whole") {
  const WatchedRun run(crash_course);
  std::vector<std::uint64_t> hashes;
  const auto edit = [&](const InputEvent& event) {
    hashes.push_back(run.world->hash());
    run.send(event);
    CHECK(run.world->hash() != hashes.back());
  };
  run.send({Kind::click, "left", {5, 1}});
  CHECK(!run.timeline.can_undo());
  edit({Kind::drag, "object", {6, 2}});
  run.send({.kind = Kind::drag, .name = "object", .position = {7, 3}, .continues = true});
  edit({Kind::key_down, "delete"});
  CHECK(run.world->find("vital") == nobody);
  run.world->step(8);
  edit({Kind::button, "reset"});
  run.world->step(3);
  edit({Kind::click, "right", {8, 8}});
  run.world->step(3);
  run.seek(2);
  for (; !hashes.empty(); hashes.pop_back()) {
    run.press("undo");
    CHECK(run.world->hash() == hashes.back());
  }
  CHECK(!run.timeline.can_undo());
}

TEST_CASE("an edit that a plugin can't work with is taken back") {
  const WatchedRun run(crash_course + "plugins: [heavy]");
  run.send({Kind::click, "left", {5, 1}});
  run.press("delete");
  CHECK_THAT(run.panel(), has("was undone") && has("vital is gone"));
  run.world->step(50);
  CHECK(run.world->robot_counts().collided == 1);
}

TEST_CASE("the timeline drops its oldest part to stay within its memory") {
  const WatchedRun run(crash_course + "plugins: [heavy]");
  for (int k = 0; k < 12; ++k) {
    run.world->step(2);
    run.send({Kind::click, "left", {9, 9.0 - 0.1 * k}});
  }
  // An edit keeps two states, and so 128 MiB hold fewer than eight.
  const std::uint64_t first = run.timeline.moments().first;
  CHECK((first >= 8 && first <= 12));
  run.seek(0);
  CHECK(Screen::shown->step == first);
}

TEST_CASE("a past that can't be repeated is not passed off as what happened") {
  const WatchedRun run("robot: {kinematics: diff, behavior: forgetful}");
  run.world->step(10);
  std::string said;
  for (const std::uint64_t moment : {8U, 7U, 6U, 5U}) {
    run.seek(moment);
    said += run.panel();
  }
  CHECK_THAT(said, has("differs from the real run"));
}

TEST_CASE("a person can skip ahead in a run whose length is known") {
  const WatchedRun run(crash_course);
  run.timeline.expect_steps(40);
  run.seek(25);
  CHECK(run.world->clock().step == 25);
  run.seek(1000);
  CHECK(run.world->clock().step == 40);
}

}  // namespace
}  // namespace test
