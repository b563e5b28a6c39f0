// What a person's edits do to the world. A refusal is thrown as an `Error`.
#pragma once

#include <paddock/sdk.hpp>

namespace teleoperation {

using namespace paddock;

/// The robot at a place, or else the obstacle if those count, or else nobody. What robots
/// drive over, such as a zone, is no obstacle here.
Index object_at(const World& world, Vec2 place, bool with_obstacles);
/// Unless it would lie on a robot; `is_forced`, even then.
void add_obstacle(World& world, Vec2 place, bool is_forced);
/// `is_queued` after the goals that it has, or else in their place.
void send_robot(World& world, Index robot, Vec2 place, bool is_queued);

/// From `KEY=VALUE`, as `--set` takes it. A key that isn't the world's is the object's.
void change_setting(World& world, Index object, std::string_view text);
/// Into a new file in the working folder, whose name it gives.
std::string save_world(const World& world);

/// For the object itself, and for each of its goals.
void add_handles(const World& world, Index object, Frame& frame);
void drag_handle(World& world, Index object, std::string_view handle, Vec2 place);

}  // namespace teleoperation
