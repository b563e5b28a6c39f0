// The plain data that describes a world's objects.
#pragma once

#include <optional>
#include <string_view>

#include "paddock/channel.hpp"

namespace paddock {

/// The simulated time, in s, and the keys from which random numbers are derived.
struct Clock {
  std::uint64_t step = 0;  ///< The number of steps finished since the load or the last reset.
  double time = 0, dt = 0;
  std::uint64_t seed = 0;
  std::uint64_t random_key = 0;  ///< This step's key, from which `World::random` derives streams.
};

/// Every object's state, as one array for each field. The objects that can move come first.
struct Bodies {
  std::size_t size = 0, moving = 0;
  std::span<const ObjectId> id;
  std::span<const Flags> flags;
  std::span<const double> x, y, theta;
  std::span<const double> cos, sin;  ///< The cosine and sine of `theta`.
  std::span<const double> vx, vy;    ///< The velocity in the world frame, in m/s.
  /// The radius of the smallest circle that encloses the shape, in m.
  std::span<const double> radius;
  /// The current goal. Missing values are NaN.
  std::span<const double> goal_x, goal_y, goal_theta;
  Table<const double> extra;  ///< `extra[k][i]` is state k + 3, such as a steering angle.
  /// `last_command[k][i]` is component k of object i's last command, after clipping to its limits.
  Table<const double> last_command;
  Table<const double> vel_min, vel_max, acce;
  std::span<const double> goal_threshold;
  /// A key for each object, which makes its noise independent of the other objects' noise.
  std::span<const std::uint64_t> random_key;

  Vec2 position(Index i) const { return {x[i], y[i]}; }
  Vec2 heading(Index i) const { return {cos[i], sin[i]}; }
  Pose pose(Index i) const { return {x[i], y[i], theta[i]}; }
  bool is(Index i, Flags any) const { return (flags[i] & any) != 0; }
};

/// Two objects that collide.
struct CollisionPair {
  Index a, b;  ///< `a` is less than `b`, so `a` is always an object that can move.

  auto operator<=>(const CollisionPair&) const = default;
};

struct Layout;

/// The properties of an object that change only through a request. For the keys that plugins add,
/// use `World::keys`.
struct ObjectInfo {
  std::string_view name;
  std::string_view kinematics;  ///< The name of the kinematics model, or empty if there is none.
  int group = 0;
  std::size_t state_size = 3, command_size = 2, sensor_count = 0;
  const Layout* layout = nullptr;  ///< The kinematics model's layout, or null if there is none.
  Color color;
  bool has_last_goal = true;  ///< False if the object keeps getting new goals, as in a loop.
};

/// One sensor of one object.
struct SensorInfo {
  std::string_view type;
  /// True if the sensor is listed in `sensors`, and false if another key of the object added it.
  bool listed = true;
  std::span<const ChannelData* const> channels;
  std::size_t row = 0;

  /// Returns the sensor's values in the channel of this name and type, or an empty span.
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
  /// The kind of event, as a string literal. The engine's own kinds are "waypoint", "arrival",
  /// "collision", "spawn", "removal", "teleport" and "left_world".
  std::string_view kind;
  ObjectId object = nobody, other = nobody;
  double value = 0;
};

}  // namespace paddock
