// The plain data that describes a world's objects.
#pragma once

#include <optional>
#include <string_view>

#include "paddock/channel.hpp"

namespace paddock {

struct Clock {
  std::uint64_t step = 0;  ///< Steps finished since the load or the last reset.
  double time = 0, dt = 0;
  std::uint64_t seed = 0;
  std::uint64_t random_key = 0;  ///< Of this step. `World::random` makes streams from it.
};

/// Every object's state, as one array for each field. The objects that can move come first.
struct Bodies {
  std::size_t size = 0, moving = 0;
  std::span<const ObjectId> id;
  std::span<const Flags> flags;
  std::span<const double> x, y, theta;
  std::span<const double> cos, sin;  ///< Of `theta`.
  std::span<const double> vx, vy;    ///< In the world frame.
  std::span<const double> radius;    ///< Of the smallest circle that encloses the shape.
  std::span<const double> goal_x, goal_y, goal_theta;  ///< NaN where not given.
  Table<const double> extra;         ///< `extra[k][i]` is state k + 3, such as a steering angle.
  Table<const double> last_command;  ///< `last_command[k][i]`, as the limits have clipped it.
  Table<const double> vel_min, vel_max, acce;
  std::span<const double> goal_threshold;
  std::span<const std::uint64_t> random_key;  ///< Keeps each object's noise apart from the others'.

  Vec2 position(Index i) const { return {x[i], y[i]}; }
  Vec2 heading(Index i) const { return {cos[i], sin[i]}; }
  Pose pose(Index i) const { return {x[i], y[i], theta[i]}; }
  bool is(Index i, Flags any) const { return (flags[i] & any) != 0; }
};

/// Two objects that collide.
struct CollisionPair {
  Index a, b;  ///< a < b, so `a` can move.

  auto operator<=>(const CollisionPair&) const = default;
};

struct Layout;

/// What only a request changes about an object. `World::keys` gives the keys that plugins add.
struct ObjectInfo {
  std::string_view name;
  std::string_view kinematics;  ///< Empty if it has none.
  int group = 0;
  std::size_t state_size = 3, command_size = 2, sensor_count = 0;
  const Layout* layout = nullptr;  ///< Null without kinematics.
  Color color;
  bool has_last_goal = true;  ///< False if it is given new goals for ever.
};

/// One sensor of one object.
struct SensorInfo {
  std::string_view type;
  bool listed = true;  ///< False if a key of the object, and not its `sensors`, asked for it.
  std::span<const ChannelData* const> channels;
  std::size_t row = 0;

  /// Its values in the channel of this name and type; none if it has no such channel.
  template <class T>
  std::span<const T> values(std::string_view name) const {
    for (const ChannelData* channel : channels) {
      if (channel->name == name && channel->scalar == scalar_of<T>())
        return Channel<T>(channel)[channel->role == ChannelData::Role::shared ? 0 : row];
    }
    return {};
  }
};

/// Something that happened in the last step.
struct Event {
  /// A literal. The engine's are "waypoint", "arrival", "collision", "spawn", "removal",
  /// "teleport" and "left_world".
  std::string_view kind;
  ObjectId object = nobody, other = nobody;
  double value = 0;
};

}  // namespace paddock
