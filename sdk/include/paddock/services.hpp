// The small services that a `World` is made of. Plugins call them through `World`, which turns
// their faults back into exceptions.
#pragma once

#include "paddock/bodies.hpp"
#include "paddock/error.hpp"
#include "paddock/input.hpp"
#include "paddock/params.hpp"
#include "paddock/requests.hpp"

namespace paddock {

/// The places in a world file where a `keys` plugin can add keys.
enum class Section : std::uint8_t { file, world, object, shape, kinematics, behavior };

namespace service {

/// Looks up objects by id, name or index.
class Objects {
 public:
  virtual std::uint64_t revision() const noexcept = 0;
  virtual std::span<const Index> in_id_order() const noexcept = 0;
  virtual Index index_of(ObjectId id) const noexcept = 0;
  virtual Index find(std::string_view name) const noexcept = 0;
  virtual ObjectInfo object(Index index) const noexcept = 0;

 protected:
  ~Objects() = default;
};

/// Finds the channels of sensors, the physics and the systems.
class Channels {
 public:
  virtual SensorInfo sensor(Index index, std::size_t slot) const noexcept = 0;
  virtual const ChannelData* channel(std::string_view name) const noexcept = 0;

 protected:
  ~Channels() = default;
};

/// Gives each object's waypoints and planned path.
class Routes {
 public:
  virtual std::span<const Pose> waypoints(Index index) const noexcept = 0;
  virtual void path(Index index, FunctionRef<void(Pose)> add, Faults&) const noexcept = 0;

 protected:
  ~Routes() = default;
};

/// Holds the collisions and events of the last step.
class Events {
 public:
  virtual std::span<const CollisionPair> collisions() const noexcept = 0;
  virtual std::span<const Event> events() const noexcept = 0;
  virtual void emit(const Event& event) noexcept = 0;

 protected:
  ~Events() = default;
};

/// Reads the keys of the world and of its objects.
class Keys {
 public:
  virtual void read(Section, Index, std::span<const Param>, void* keys, Faults&) const noexcept = 0;
  virtual const void* source(Section, Index) const noexcept = 0;

 protected:
  ~Keys() = default;
};

/// Checks and queues requests.
class Edits {
 public:
  virtual ObjectId post(const Request& request, Faults&) noexcept = 0;
  virtual void check(const Request& request, Faults&) const noexcept = 0;

 protected:
  ~Edits() = default;
};

/// Queues input events.
class Inbox {
 public:
  virtual void send(const InputEvent& event) noexcept = 0;

 protected:
  ~Inbox() = default;
};

/// Runs work in parallel, and provides scratch memory.
class Threads {
 public:
  virtual int count() const noexcept = 0;
  virtual void run(std::size_t count, std::size_t grain,
                   FunctionRef<void(std::size_t, std::size_t)> body) const noexcept = 0;
  virtual void* allocate_scratch(std::size_t bytes) const noexcept = 0;

 protected:
  ~Threads() = default;
};

/// Finds every other service by its name.
class Directory {
 public:
  virtual void* find(std::string_view name) const noexcept = 0;

 protected:
  ~Directory() = default;
};

}  // namespace service
}  // namespace paddock
