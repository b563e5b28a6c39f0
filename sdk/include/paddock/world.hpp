// The world as a plugin sees it: arrays to read, services to call, and a queue for changes.
#pragma once

#include <atomic>
#include <exception>
#include <new>
#include <vector>

#include "paddock/frame.hpp"
#include "paddock/geometry.hpp"
#include "paddock/random.hpp"
#include "paddock/services.hpp"

namespace paddock {

/// A plugin's view of the world. The spans and views that it returns are valid until the step ends,
/// unless a function says otherwise.
class World {
 public:
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  const Clock& clock() const { return *parts_.clock; }
  Box extent() const { return *parts_.extent; }
  const Bodies& bodies() const { return *parts_.bodies; }
  const Geometry& geometry() const { return *parts_.geometry; }

  // Objects.

  ObjectInfo object(Index index) const { return parts_.objects->object(index); }
  /// Returns the indices of all objects, in the order of their ids.
  std::span<const Index> in_id_order() const { return parts_.objects->in_id_order(); }
  /// Returns the index of the object with this id, or `nobody` if there is none.
  Index index_of(ObjectId id) const { return parts_.objects->index_of(id); }
  /// Returns the index of the object with this name, or `nobody` if there is none.
  Index find(std::string_view name) const { return parts_.objects->find(name); }
  /// Returns the centre of the smallest circle that encloses the object, in the world frame. It may
  /// differ from the object's position.
  Vec2 center_of(Index index) const {
    return bodies().position(index) +
           rotate(geometry().shape(index).center, bodies().heading(index));
  }
  /// Returns a number that changes whenever objects are added or removed, or a key is set. It is
  /// never 0.
  std::uint64_t revision() const { return parts_.objects->revision(); }

  /// Reads the keys in the parameter table of `T` from the section `T::section` of an object or of
  /// the world. Other keys are ignored. A call takes microseconds, so cache the result with
  /// `KeyRows` (paddock/keys.hpp).
  template <class T>
  T keys(Index index = nobody) const {
    T values;
    detail::checked(
        [&](Faults& f) { parts_.keys->read(T::section, index, T::params, &values, f); });
    return values;
  }
  /// Returns a pointer that is equal for objects whose section comes from the same place. Such
  /// objects have the same keys, so the keys need to be read only once.
  const void* source_of_keys(Section section, Index index) const {
    return parts_.keys->source(section, index);
  }

  // Channels.

  SensorInfo sensor(Index index, std::size_t slot) const {
    return parts_.channels->sensor(index, slot);
  }
  /// Returns the first channel of this name among those of the physics and the systems, or null.
  const ChannelData* channel(std::string_view name) const { return parts_.channels->channel(name); }

  // Routes.

  /// Returns the waypoints after the current goal in reverse order, so the next waypoint is last.
  std::span<const Pose> waypoints(Index index) const { return parts_.routes->waypoints(index); }
  /// Returns the current goal and the waypoints, in the order in which they are visited.
  std::vector<Pose> goals(Index index) const {
    const Bodies& b = bodies();
    if (std::isnan(b.goal_x[index])) return {};
    std::vector<Pose> all{{b.goal_x[index], b.goal_y[index], b.goal_theta[index]}};
    const std::span<const Pose> later = waypoints(index);
    all.insert(all.end(), later.rbegin(), later.rend());
    return all;
  }
  /// Returns the path that the object's behavior plans to take, if the behavior has a `path` hook.
  /// Don't call this while behaviors decide, because they change their paths then.
  std::vector<Pose> path(Index index) const {
    std::vector<Pose> poses;
    const auto add = [&](Pose pose) { poses.push_back(pose); };
    detail::checked([&](Faults& faults) { parts_.routes->path(index, add, faults); });
    return poses;
  }

  // What has happened in the last step.

  /// Returns the colliding pairs, sorted. In a pile-up, a body is paired with at most 16 moving
  /// bodies.
  std::span<const CollisionPair> collisions() const { return parts_.events->collisions(); }
  std::span<const Event> events() const { return parts_.events->events(); }
  /// Adds an event to this step's events. Call it only on the stepping thread.
  void emit(const Event& event) { parts_.events->emit(event); }

  // Changes. Any thread may ask for them.

  /// Copies a request into the queue. If the object is unknown or the request doesn't suit it, this
  /// throws and queues nothing. For a spawn, it returns the id of the first new object, which later
  /// requests may use at once.
  ObjectId post(const Request& request) {
    return detail::checked([&](Faults& faults) { return parts_.edits->post(request, faults); });
  }
  /// Checks a request as `post` does, without queuing it. A spawn may use names that are taken.
  void check(const Request& request) const {
    detail::checked([&](Faults& faults) { parts_.edits->check(request, faults); });
  }
  void set_pose(ObjectId id, Pose pose) {
    post({Request::Kind::teleport, id, std::array{pose.x, pose.y, pose.theta}});
  }
  void set_goals(ObjectId id, std::span<const Pose> goals) {
    std::vector<double> values;
    for (const Pose& goal : goals) values.insert(values.end(), {goal.x, goal.y, goal.theta});
    post({Request::Kind::set_goals, id, values});
  }
  /// Changes the object's limits. Each span needs one number per component of the command.
  void set_limits(ObjectId id, std::span<const double> vel_min, std::span<const double> vel_max,
                  std::span<const double> acce) {
    if (vel_min.size() != vel_max.size() || acce.size() != vel_max.size())
      throw Error("vel_min, vel_max and acce must be equally long");
    std::vector<double> values(vel_min.begin(), vel_min.end());
    values.insert(values.end(), vel_max.begin(), vel_max.end());
    values.insert(values.end(), acce.begin(), acce.end());
    post({Request::Kind::set_limits, id, values});
  }
  void set_color(ObjectId id, Color color) {
    post({Request::Kind::set_color, id, std::array<double, 4>{color.r, color.g, color.b, color.a}});
  }
  /// Fills the object's row of a channel that a plugin has declared with `Setup::target`.
  void write(ObjectId id, std::string_view channel, std::span<const double> values) {
    post({Request::Kind::write, id, values, channel});
  }
  /// Queues an input event, such as a key press. `Simulation::poll_controls` handles it.
  void send(const InputEvent& event) { parts_.inbox->send(event); }

  // Tools for a hook.

  /// Returns this step's random stream for an object, or for the world if `index` is `nobody`. Each
  /// `purpose` gives a different stream.
  Random random(Index index, std::string_view purpose) const {
    const std::uint64_t object_key = index == nobody ? 0 : bodies().random_key[index];
    return Random(derive_key(derive_key(clock().random_key, object_key), purpose));
  }

  int threads() const { return parts_.threads->count(); }

  /// Calls `body(begin, end)` on parts of [0, count), in parallel if that is faster. `grain` is the
  /// number of items that justify a thread, which is about 20 microseconds of work.
  template <class Body>
  void parallel_for(std::size_t count, std::size_t grain, const Body& body) const {
    std::exception_ptr error;
    std::atomic<bool> failed = false;
    parts_.threads->run(count, grain, [&](std::size_t begin, std::size_t end) noexcept {
      try {
        body(begin, end);
      } catch (...) {
        if (!failed.exchange(true)) error = std::current_exception();
      }
    });
    if (error) std::rethrow_exception(error);
  }

  /// Returns uninitialised memory for this thread. It is valid until the hook or the `parallel_for`
  /// body returns.
  template <class T>
  std::span<T> scratch(std::size_t count) const {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 64);
    void* memory = parts_.threads->allocate_scratch(count * sizeof(T));
    if (memory == nullptr) throw std::bad_alloc();
    return {static_cast<T*>(memory), count};
  }

  /// Returns the service named `T::service_name`, or null. Plugins offer services with
  /// `Setup::offer`.
  template <class T>
  T* service() const {
    return static_cast<T*>(parts_.directory->find(T::service_name));
  }

 protected:
  struct Parts {
    const Clock* clock = nullptr;
    const Box* extent = nullptr;
    const Bodies* bodies = nullptr;
    const Geometry* geometry = nullptr;
    const service::Objects* objects = nullptr;
    const service::Keys* keys = nullptr;
    const service::Channels* channels = nullptr;
    const service::Routes* routes = nullptr;
    service::Events* events = nullptr;
    service::Edits* edits = nullptr;
    service::Inbox* inbox = nullptr;
    const service::Threads* threads = nullptr;
    const service::Directory* directory = nullptr;
  };

  World() = default;
  /// Makes a view of `world` with other obstacles and bounds, such as those that a robot has seen.
  World(const World& world, const Geometry& geometry, const Box& extent) : parts_(world.parts_) {
    parts_.geometry = &geometry;
    parts_.extent = &extent;
  }
  ~World() = default;

  Parts parts_;
};

}  // namespace paddock
