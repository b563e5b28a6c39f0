#pragma once

#include "common.hpp"

namespace paddock::python {

/// What Python can read of a world, and post to it. All that it gives are copies.
class View {
 public:
  /// How much of what was posted a caller needs carried out.
  enum class Fresh : std::uint8_t { any, objects, readings };

  explicit View(World* world = nullptr) : world_(world) {}
  virtual ~View() = default;

  virtual World& world(Fresh fresh = Fresh::objects);
  virtual ObjectId post(const Request& request) { return world(Fresh::any).post(request); }
  void expire() { world_ = nullptr; }

 private:
  World* world_;
};

/// Throws if there is no such object.
Index index_of(const World& world, std::int64_t id);

/// An object's row of a sensor's channel.
struct Reading {
  const ChannelData* channel = nullptr;
  std::size_t row = 0;
};
/// From the first sensor that has it, or the one in `slot`; else from the physics or a system.
Reading find_reading(const World& world, Index index, std::string_view name,
                     std::optional<std::size_t> slot = {});

}  // namespace paddock::python
