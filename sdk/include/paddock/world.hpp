// The world as a plugin sees it: arrays to read, services to call, and a queue for changes.
#pragma once

#include <atomic>
#include <compare>
#include <exception>

#include "paddock/channel.hpp"
#include "paddock/error.hpp"
#include "paddock/frame.hpp"
#include "paddock/geometry.hpp"
#include "paddock/random.hpp"

namespace paddock {

struct Clock {
  std::uint64_t step = 0;  ///< Steps finished since the load or the last reset.
  double time = 0, dt = 0;
  std::uint64_t seed = 0;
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

/// What only a `set` request changes about an object.
struct ObjectInfo {
  std::string_view name;
  std::string_view kinematics;  ///< Empty if it has none.
  int group = 0;
  std::size_t state_size = 3, command_size = 2, sensor_count = 0;
  double mass = infinity, friction = 0, restitution = 0;
  std::optional<double> inertia;  ///< If the world gives one.
  double wheelbase = 0;
  double drive_lag = 0;            ///< s
  const Layout* layout = nullptr;  ///< Null without kinematics.
  Color color;
  std::string_view model_file;  ///< For physics that has a format of its own; perhaps empty.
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

/// A change for the next step boundary. Requests are carried out in the order of their posting.
struct Request {
  enum class Kind : std::uint8_t {
    drive,      ///< `values` is the object's command for one step, in place of its behavior's.
    teleport,   ///< `values` is the new state: x, y, theta and perhaps more.
    set_goals,  ///< `values` holds x, y and theta (or NaN) for each waypoint; none clears the goal.
    spawn,      ///< `text` is YAML with `robot` or `obstacle` sections, as in a world file.
    remove,
    /// `text` is a YAML mapping from dotted paths to values, as "{behavior.loop: true}". They are
    /// the object's keys, unless they begin with `world.`, `gui.` or `plugins.`.
    set,
    set_last_command  ///< `values` takes the place of the object's last command.
  };
  Kind kind = Kind::drive;
  ObjectId object = nobody;
  std::span<const double> values;
  std::string_view text;
};

/// Spans and views from here last until the step ends, unless a call says otherwise.
class World {
 public:
  virtual const Clock& clock() const noexcept = 0;
  virtual Box extent() const noexcept = 0;
  virtual double gravity() const noexcept = 0;  ///< m/s^2
  virtual const Bodies& bodies() const noexcept = 0;
  virtual const Geometry& geometry() const noexcept = 0;
  virtual ObjectInfo object(Index index) const noexcept = 0;
  virtual SensorInfo sensor(Index index, std::size_t slot) const noexcept = 0;
  /// The first channel of this name among those of the physics and the systems, or null.
  virtual const ChannelData* channel(std::string_view name) const noexcept = 0;

  /// Every object's index, in the order of their ids.
  virtual std::span<const Index> in_id_order() const noexcept = 0;
  /// Each gives `nobody` if there is no such object.
  virtual Index index_of(ObjectId id) const noexcept = 0;
  virtual Index find(std::string_view name) const noexcept = 0;
  /// Whether the world was made from this file: its own, one that it extends, a map and the like,
  /// be it at the load or by a later request.
  virtual bool has_input(std::string_view path) const noexcept = 0;

  /// Those after the present goal, with the next one last.
  virtual std::span<const Pose> waypoints(Index index) const noexcept = 0;
  /// In order. In a heap, a body is listed with at most 16 that move.
  virtual std::span<const CollisionPair> collisions() const noexcept = 0;

  virtual std::span<const Event> events() const noexcept = 0;
  /// On the stepping thread only.
  virtual void emit(const Event& event) noexcept = 0;

  /// Passes on what a person did; any thread may call this. `Simulation::poll_controls` deals with
  /// it.
  virtual void send(const InputEvent& gesture) noexcept = 0;

  /// This step's stream for an object, or for the world if `index` is `nobody`.
  Random random(Index index, std::string_view purpose) const {
    return Random(derive_key(random_key(index), purpose));
  }

  /// Copies a request into the queue; any thread may call this. It throws, and queues nothing, if
  /// the object is unknown or the request doesn't suit it. A spawn gives the id of its first
  /// object, which later requests may use at once.
  ObjectId post(const Request& request) {
    return detail::checked([&](Faults& faults) { return try_post(request, faults); });
  }
  /// Throws what `post` would, but queues nothing, and lets a spawn use names that are taken.
  void check(const Request& request) const {
    detail::checked([&](Faults& faults) { try_check(request, faults); });
  }

  /// Calls `body(begin, end)` on parts of [0, count), in parallel where that pays. `grain` is the
  /// number of items that are worth a thread: about 20 microseconds of work.
  template <class Body>
  void parallel_for(std::size_t count, std::size_t grain, const Body& body) const {
    std::exception_ptr error;
    std::atomic<bool> failed = false;
    run_parallel(count, grain, [&](std::size_t begin, std::size_t end) noexcept {
      try {
        body(begin, end);
      } catch (...) {
        if (!failed.exchange(true)) error = std::current_exception();
      }
    });
    if (error) std::rethrow_exception(error);
  }

  /// Uninitialised memory of this thread's, good until the hook or `parallel_for` body returns.
  template <class T>
  std::span<T> scratch(std::size_t count) const {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 64);
    void* memory = allocate_scratch(count * sizeof(T));
    if (memory == nullptr) throw std::bad_alloc();
    return {static_cast<T*>(memory), count};
  }

  /// A service that a plugin offers through `Setup::offer`, or null. `T::service_name` names it.
  template <class T>
  T* service() const {
    return static_cast<T*>(find_service(T::service_name));
  }

 protected:
  ~World() = default;

  virtual std::uint64_t random_key(Index index) const noexcept = 0;
  virtual ObjectId try_post(const Request& request, Faults& faults) noexcept = 0;
  virtual void try_check(const Request& request, Faults& faults) const noexcept = 0;
  virtual void run_parallel(std::size_t count, std::size_t grain,
                            FunctionRef<void(std::size_t, std::size_t)> body) const noexcept = 0;
  virtual void* allocate_scratch(std::size_t bytes) const noexcept = 0;
  virtual void* find_service(std::string_view name) const noexcept = 0;
};

}  // namespace paddock
