// Adding, removing and changing things in a running world.
#include <paddock/body_properties.hpp>

#include "support/worlds.hpp"

namespace test {
namespace {

using Kind = Request::Kind;

ObjectId spawn(World& world, std::string_view text) {
  return world.post({.kind = Kind::spawn, .text = text});
}
void set(World& world, ObjectId id, std::string_view text) {
  world.post({.kind = Kind::set, .object = id, .text = text});
}

std::string events_of(const World& world) {
  std::string text;
  for (const Event& event : world.events()) text += fmt::format("{} {};", event.kind, event.object);
  return text;
}

const std::string runner =
    "{name: runner, kinematics: {name: diff, noise: true}, behavior: dash, goal: [90, 1], shape: "
    "{radius: 0.2}, sensors: [{number: 1, range_max: 50}]}";

TEST_CASE("objects come and go, and their ids are not used again") {
  const WorldPtr world = load("robot: {name: eye, kinematics: diff, sensors: [{number: 1}]}");
  const ObjectId wall = spawn(*world, "obstacle: {name: wall, state: [5, 1, 0]}");
  CHECK(wall == ObjectId{1});
  CHECK(world->find("wall") == nobody);
  world->step();
  CHECK(events_of(*world) == "spawn 1;");
  CHECK(reading(*world, "eye")[0] == near(3, 1e-5));

  world->post({Kind::remove, wall});
  const ObjectId again = spawn(*world, "obstacle: {name: wall, state: [5, 1, 0]}");
  world->post({Kind::teleport, again, std::array{7.0, 1.0, 0.0}});
  CHECK_THROWS_WITH(world->post({Kind::remove, wall}), has("no object with the id 1"));
  world->step();
  CHECK(events_of(*world) == "removal 1;spawn 2;teleport 2;");
  CHECK(reading(*world, "eye")[0] == near(5, 1e-5));

  world->reset();
  CHECK(world->bodies().size == 1);
  CHECK(reading(*world, "eye")[0] == 10);
}

TEST_CASE("what comes and goes far away changes nothing for the others") {
  const WorldPtr quiet = load("robot: " + runner), busy = quiet->clone();
  Random random(5);
  std::vector<ObjectId> guests;
  for (int step = 0; step < 200; ++step) {
    if (random.uniform() < 0.5) {
      const std::array models{"diff", "omni", "acker", "static"};
      guests.push_back(
          spawn(*busy, fmt::format("robot: {{kinematics: {}, state: [{}, 500], sensors: [{{number: "
                                   "{}, range_max: 50}}]}}",
                                   models.at(random.bits() % 4), 3 * step, 1 + random.bits() % 2)));
    } else if (!guests.empty()) {
      std::swap(guests[random.bits() % guests.size()], guests.back());
      busy->post({Kind::remove, guests.back()});
      guests.pop_back();
    }
    quiet->step();
    busy->step();
    REQUIRE(busy->bodies().size == 1 + guests.size());
    REQUIRE(pose_of(*busy, "runner").x == pose_of(*quiet, "runner").x);
  }
}

/// Counts each object's steps, and the calls that it gets.
struct Age {
  double rate = 1;
  Channel<double> age;
  static inline int changes = 0, shutdowns = 0;
  static constexpr std::array params{param<&Age::rate>("rate", "For each step")};

  void build(Setup& setup) { age = setup.reading<double>("age"); }
  void sense(const Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i) age.of(sensors)[i][0] += rate;
  }
  static void objects_changed(World&) { ++changes; }
  static void shutdown(World&) { ++shutdowns; }
};

TEST_CASE("an object keeps its plugins' state when its keys or its neighbours change") {
  const auto host = host_with({sensor<Age>("age", "")});
  const WorldPtr world =
      load(*host, "robot: [{name: a, sensors: [age]}, {name: b, state: [5, 5], sensors: [age]}]");
  Age::changes = Age::shutdowns = 0;
  world->step(3);
  spawn(*world, "robot: {name: c, kinematics: diff, state: [9, 9], sensors: [age]}");
  world->post({Kind::remove, ObjectId{0}});
  set(*world, ObjectId{1}, "{sensors.age.rate: 10, kinematics: omni}");
  world->step();
  CHECK(reading(*world, "b", "age")[0] == 4 + 10);
  CHECK(reading(*world, "c", "age")[0] == 2);  // once as it came, and once in the step
  CHECK(Age::changes == 2);
  world->post({Kind::remove, ObjectId{2}});
  world->step();
  CHECK(Age::shutdowns == 1);
}

TEST_CASE("set changes an object's keys, a system's parameters and the map") {
  const WorldPtr world = load(
      "{robot: {name: r, kinematics: omni, behavior: dash, goal: [90, 1], shape: {radius: 0.2}}, "
      "plugins: [{name: scenario, until: 0.1}]}");
  world->step();
  CHECK(world->done());
  set(*world, ObjectId{0}, "{vel_max: [3, 3], color: red, shape: {radius: 0.5}}");
  set(*world, nobody, "{plugins.scenario.until: 9}");
  world->step();
  CHECK(pose_of(*world, "r").x == near(1.4));
  CHECK(world->bodies().radius[0] == 0.5);
  CHECK(world->object(0).color.r == 1);
  CHECK(!world->done());

  set(*world, ObjectId{0}, "{static: true}");
  set(*world, nobody, "{world.obstacle_map: {name: perlin, resolution: 0.5}}");
  world->step();
  CHECK(pose_of(*world, "r").x == near(1.4));
  CHECK(world->geometry().grid().columns == 20);
  set(*world, nobody, "{world.obstacle_map: null}");
  world->step();
  CHECK(world->bodies().size == 1);
}

TEST_CASE("a change of the world's keys keeps its systems, through a state too") {
  const std::string text = "plugins: [{name: scenario, until: 0.3}, {name: laps, enabled: false}]";
  const WorldPtr world = load(text), restored = load(text);
  for (const char* change : {"{world.fog_map: true}", "{world.gravity: 2}"}) {
    set(*world, nobody, change);
    world->step();
  }
  restored->restore(world->save());
  for (Simulation* run : {world.get(), restored.get()}) {
    CHECK((run->keys<WorldPhysicsKeys>().gravity == 2 && run->channel("explored") != nullptr &&
           !run->done()));
    set(*run, nobody, "{world.fog_map: false}");
    run->step();
    CHECK((run->channel("explored") == nullptr && run->done()));
  }
}

TEST_CASE("many spawns in one step heed each other's names and room") {
  const WorldPtr world = load("obstacle: {name: old, state: [5, 5], shape: {radius: 2}}");
  const auto add = [&](const std::string& name) {
    return spawn(*world, "robot: {name: " + name +
                             ", kinematics: diff, shape: {radius: 0.3}, distribution: {name: "
                             "random, non_overlapping: true}}");
  };
  for (int k = 0; k < 40; ++k) add(fmt::format("r{}", k));
  CHECK_THROWS_WITH(add("old"), has("more than one object"));
  CHECK_THROWS_WITH(add("r0"), has("more than one object"));
  for (const ObjectId id : {ObjectId{0}, ObjectId{1}}) world->post({Kind::remove, id});
  add("old");
  add("r0");
  world->step();
  CHECK(world->robot_counts().robots == 41);
  CHECK(world->robot_counts().collided == 0);
}

TEST_CASE("a spawn can find room among the objects as they stand") {
  const WorldPtr world = load("robot: {kinematics: omni, state: [50, 50], shape: {radius: 3}}");
  world->post({Kind::teleport, ObjectId{0}, std::array{5.0, 5.0, 0.0}});
  world->step();
  spawn(*world,
        "robot: {number: 30, kinematics: diff, shape: {radius: 0.2}, distribution: {name: random, "
        "min_distance: 0, non_overlapping: true}}");
  world->step();
  CHECK(world->robot_counts().robots == 31);
  CHECK(world->robot_counts().collided == 0);
}

TEST_CASE("a request that can't be carried out is refused as it is posted") {
  const WorldPtr world = load("robot: " + runner), untouched = world->clone();
  CHECK_THROWS_WITH(spawn(*world, "robot: {name: runner}"),
                    has("more than one object is named 'runner'"));
  CHECK_THROWS_WITH(spawn(*world, "robot: {kinematics: dif}"), has("did you mean 'diff'?"));
  CHECK_THROWS_WITH(spawn(*world, "robot: {gaol: [1, 1]}"), has("unknown key 'gaol'"));
  CHECK_THROWS_WITH(spawn(*world, "robot: {number: 4000000}"), has("limit"));
  CHECK_THROWS_WITH(spawn(*world, "{state: [1, 1]}"), has("the sections 'robot' and 'obstacle'"));
  CHECK_THROWS_WITH(spawn(*world, "[1"), has("not valid YAML"));
  CHECK_THROWS_WITH(set(*world, ObjectId{0}, "{vel_max: fast}"), has("'vel_max' takes"));
  CHECK_THROWS_WITH(set(*world, ObjectId{0}, "{shape.radius: 1}"), has("the whole 'shape'"));
  CHECK_THROWS_WITH(set(*world, ObjectId{7}, "{color: red}"), has("no robot or obstacle"));
  CHECK_THROWS_WITH(set(*world, nobody, "{world.step_time: 1}"),
                    has("'step_time' can't be changed"));
  world->step(5);
  untouched->step(5);
  CHECK(world->hash() == untouched->hash());
}

TEST_CASE("a reset mends a world in which a new plugin failed") {
  const WorldPtr world = load("robot: " + runner), fresh = world->clone();
  spawn(*world, "robot: {sensors: [{range_min: 5, range_max: 1}]}");
  CHECK_THROWS_WITH(world->step(), has("'range_min' is above"));
  CHECK_THROWS_WITH(world->save(), has("needs a reset"));
  for (Simulation* run : {world.get(), fresh.get()}) {
    run->reset();
    run->step(5);
  }
  CHECK(world->hash() == fresh->hash());
}

struct Tide {
  static constexpr std::string_view service_name = "test.tide";
  double level = 1;
  static constexpr std::array params{param<&Tide::level>("level", "Height")};
  void build(Setup& setup) { setup.offer(*this); }
};

struct Boat {
  Service<Tide> tide;
  void build(Setup& setup) { tide = setup.service<Tide>(); }
  void post_step(World& world) const { world.emit({"level", nobody, nobody, tide->level}); }
};

TEST_CASE("a plugin's need of a service is met by any other, or reported at load") {
  const auto host =
      host_with({paddock::system<Tide>("tide", ""), paddock::system<Boat>("boat", "")});
  CHECK_THROWS_WITH(load(*host, "plugins: [boat]"),
                    has("w.yaml:1:11: error: system 'boat' needs the service 'test.tide'"));
  const WorldPtr world = load(*host, "plugins: [boat, tide]");
  set(*world, nobody, "{plugins.tide.level: 4}");
  world->step();
  CHECK(world->events()[0].value == 4);
}

/// It counts each object's steps.
struct RisingTide : Tide {
  Channel<double> ages;
  static constexpr std::array<Param, 0> params{};
  void build(Setup& setup) {
    setup.offer<Tide>(*this);
    ages = setup.state<double>("age");
  }
  void pre_step(World& world) {
    for (Index i = 0; i < world.bodies().size; ++i) ++ages[i][0];
    level = ages[world.find("first")][0];
  }
};

TEST_CASE("a system that is started for its service keeps its state, as a listed one does") {
  const auto host =
      host_with({paddock::system<RisingTide>("tide", "").also_named(Tide::service_name),
                 paddock::system<Boat>("boat", "")});
  const std::string text = "robot: {name: first}\nplugins: [boat]";
  const WorldPtr world = load(*host, text), restored = load(*host, text);
  world->step(3);
  world->post({.kind = Request::Kind::spawn, .text = "obstacle: {state: [5, 5, 0]}"});
  world->step();
  restored->restore(world->save());
  const WorldPtr clone = world->clone();
  for (Simulation* copy : {world.get(), restored.get(), clone.get()}) {
    copy->step();
    CHECK(copy->events().back().value == 5);
  }
}

}  // namespace
}  // namespace test
