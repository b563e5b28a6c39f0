#pragma once

#include <paddock/object_channels.hpp>

#include "module.hpp"

namespace paddock::python {

/// What must reflect the requests that have been posted. Each includes those before it.
enum class UpToDate : std::uint8_t { nothing, objects, readings };

/// What Python can read of a world, and post to it. All that it gives are copies.
class WorldView {
 public:
  explicit WorldView(World* world = nullptr) : world_(world) {}
  virtual ~WorldView() = default;

  virtual World& world(UpToDate needed = UpToDate::objects);
  virtual ObjectId post(const Request& request) { return world(UpToDate::nothing).post(request); }
  void expire() { world_ = nullptr; }

 private:
  World* world_;
};

/// Each throws if there is no such object. A `key` is an id or a name.
Index index_of(const World& world, ObjectId id);
Index index_of(const World& world, std::int64_t id);
Index index_of(const World& world, nb::handle key);

/// A tuple for each part, with the fields of `paddock.Part`.
nb::list parts_of(const Shape& shape);

/// The table of a field that has a number for each component of a command.
const Table<const double>& command_table(const Bodies& bodies, std::string_view field);

/// From the first sensor that has it, or the one in `slot`; else from the physics or a system, or
/// from another plugin of the object's.
ChannelRow find_reading(const World& world, Index index, std::string_view name,
                        std::optional<std::size_t> slot = {});

}  // namespace paddock::python
