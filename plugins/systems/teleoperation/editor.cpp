#include "editor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <paddock/output_file.hpp>
#include <paddock/text.hpp>
#include <paddock/world_writer.hpp>

namespace teleoperation {
namespace {

constexpr std::string_view own_handle = "object";
constexpr std::size_t most_goal_handles = 100;

/// In m. In a larger world, the person has probably zoomed in.
double size_in_view(const World& world) {
  constexpr double widest = 20;
  return std::min({world.extent().size().x, world.extent().size().y, widest});
}

/// Goals count from the last, so that a name still holds when the robot has passed a waypoint.
std::string handle_of_goal(std::size_t goal, std::size_t count) {
  return fmt::format("goal {}", count - goal);
}

Index nearest_to(const World& world, Vec2 place, double reach, Flags skipped) {
  return world.geometry()
      .clearance(point_shape, {place.x, place.y}, reach, {.skip = skipped})
      .object;
}

}  // namespace

Index object_at(const World& world, Vec2 place, bool with_obstacles) {
  const double tolerance = size_in_view(world) / 100;
  const Index robot = nearest_to(world, place, tolerance, flag::obstacle);
  return robot == nobody && with_obstacles
             ? nearest_to(world, place, tolerance, flag::map | flag::unobstructed)
             : robot;
}

void add_obstacle(World& world, Vec2 place, bool is_forced) {
  const double radius = size_in_view(world) / 30;
  if (const Index robot = nearest_to(world, place, radius, flag::obstacle);
      robot != nobody && !is_forced)
    throw Error(fmt::format("An obstacle here would lie on {}. Hold Shift if you want that.",
                            world.object(robot).name));
  world.post({.kind = Request::Kind::spawn,
              .text = fmt::format("obstacle: {{shape: {{radius: {}}}, state: [{}, {}, 0]}}", radius,
                                  place.x, place.y)});
}

void send_robot(World& world, Index robot, Vec2 place, bool is_queued) {
  std::vector<Pose> goals = is_queued ? world.goals(robot) : std::vector<Pose>();
  if (!goals.empty() && world.bodies().is(robot, flag::arrived)) goals.erase(goals.begin());
  goals.push_back({place.x, place.y, std::nan("")});
  world.set_goals(world.bodies().id[robot], goals);
}

void change_setting(World& world, Index object, std::string_view text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string_view::npos)
    throw Error(
        "Write a setting as KEY=VALUE, such as vel_max=[2, 1] or world.collision_mode=contact.");
  world.post({.kind = Request::Kind::set,
              .object = object != nobody ? world.bodies().id[object] : ObjectId{nobody},
              .text = fmt::format("{{{}: {}}}", quote(trim(text.substr(0, sign))),
                                  text.substr(sign + 1))});
}

std::string save_world(const World& world) {
  std::string path = detail::free_name_beside("edited.yaml");
  OutputFile(path).commit(world.service<WorldWriter>()->yaml());
  return path;
}

void add_handles(const World& world, Index object, Frame& frame) {
  constexpr double largest = 1;  // m, so that a drag beside a long wall still pans
  const double radius = std::min(world.geometry().shape(object).radius, largest);
  frame.add_handle({own_handle, world.center_of(object), radius});
  const std::vector<Pose> goals = world.goals(object);
  for (std::size_t k = 0; k < std::min(goals.size(), most_goal_handles); ++k)
    frame.add_handle({handle_of_goal(k, goals.size()), goals[k].position(), radius});
}

void drag_handle(World& world, Index object, std::string_view handle, Vec2 place) {
  const Bodies& bodies = world.bodies();
  if (handle == own_handle) {
    const Vec2 position = bodies.position(object) + place - world.center_of(object);
    return world.set_pose(bodies.id[object], {position.x, position.y, bodies.theta[object]});
  }
  std::vector<Pose> goals = world.goals(object);
  for (std::size_t k = 0; k < goals.size(); ++k) {
    if (handle != handle_of_goal(k, goals.size())) continue;
    goals[k] = {place.x, place.y, goals[k].theta};
    return world.set_goals(bodies.id[object], goals);
  }
}

}  // namespace teleoperation
