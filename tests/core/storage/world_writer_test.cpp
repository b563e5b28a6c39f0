// A world that is written out loads as the same world.
#include <paddock/world_writer.hpp>

#include "support/files.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

/// Each object's name, group, pose, goals, plugins and outline.
std::vector<std::string> describe(const World& world) {
  std::vector<std::string> objects;
  for (const Index i : world.in_id_order()) {
    const ObjectInfo info = world.object(i);
    const Bodies& bodies = world.bodies();
    if (bodies.is(i, flag::map)) continue;
    const auto rounded = [](double value) { return std::round(1e9 * value) + 0.0; };
    std::string text =
        fmt::format("{} {} {} {} at {} {} {}", info.name, info.group, info.kinematics,
                    info.sensor_count, bodies.x[i], bodies.y[i], rounded(bodies.theta[i]));
    for (const Pose& goal : info.has_last_goal ? world.goals(i) : std::vector<Pose>())
      text += fmt::format(" to {} {} {}", goal.x, goal.y, goal.theta);
    for (const Part& part : world.geometry().shape(i).parts) {
      text += fmt::format(" part {}", part.radius);
      for (const Vec2 point : part.points)
        text += fmt::format(" {} {}", rounded(point.x), rounded(point.y));
    }
    objects.push_back(text);
  }
  std::ranges::sort(objects);
  return objects;
}

TEST_CASE("every example and real world, once written out, has the same objects") {
  const auto host = make_host();
  std::vector<fs::path> files = example_worlds();
  if (has_shared())
    std::ranges::copy(files_under(shared_dir / "corpus/worlds", ".yaml"),
                      std::back_inserter(files));
  const TempDir folder;
  std::size_t count = 0;
  for (const fs::path& file : files) {
    CAPTURE(file);
    WorldPtr world;
    try {
      world = host->load({.path = file.string(), .headless = true, .on_warning = discard});
    } catch (const Error&) {
      continue;  // some real files are faulty
    }
    const std::string text = world->service<WorldWriter>()->yaml();
    const std::string path = folder.write("saved.yaml", text);
    const WorldPtr again = host->load({.path = path, .headless = true, .on_warning = discard});
    CHECK(describe(*again) == describe(*world));
    CHECK(again->keys_of(nobody).size() >= world->keys_of(nobody).size());
    ++count;
  }
  CHECK(count >= example_worlds().size());
}

TEST_CASE("a world that was edited as it ran goes on from its file as it does itself") {
  const WorldPtr world = load(R"(world: {width: 20, height: 20}
robot:
  - {number: 4, kinematics: omni, distribution: {name: circle, radius: 5}, shape: {radius: 0.3},
     behavior: dash}
  - {name: car, kinematics: acker, behavior: dash, state: [2, 2, 0, 0], goal: [[[18, 2], [18, 6]]],
     shape: {name: rectangle, length: 1.6, width: 0.8, wheelbase: 1}}
obstacle: {shape: {name: polygon, random_shape: true}, state: [2, 17, 1]}
)");
  world->step(5);
  world->post({Request::Kind::remove, ObjectId{0}});
  world->post({.kind = Request::Kind::set, .object = ObjectId{2}, .text = "{vel_max: [0.2, 0.2]}"});
  world->post({.kind = Request::Kind::set, .text = "{world.collision_mode: unobstructed}"});
  world->post({.kind = Request::Kind::spawn, .text = "robot: {name: 'a: b', state: [17, 17]}"});
  world->set_goals(ObjectId{3}, std::array{Pose{3, 3, 0}});
  world->apply_posted();

  const std::string text = world->service<WorldWriter>()->yaml();
  CHECK_THAT(text, has("{name: rectangle, length: 1.6, width: 0.8, wheelbase: 1}"));
  const WorldPtr again = load(text, {.strict = true});
  world->step(30);
  again->step(30);
  CHECK(describe(*again) == describe(*world));
}

}  // namespace
}  // namespace test
