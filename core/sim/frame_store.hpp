// Keeps the primitives of one frame for the renderers.
#pragma once

#include <memory_resource>
#include <vector>

#include "paddock/frame.hpp"
#include "paddock/world.hpp"

namespace paddock::core {

class FrameStore final : public Frame {
 public:
  /// Starts with every object's body.
  explicit FrameStore(const World& world);

  void add(const Primitive& primitive) noexcept override;
  /// It lasts as long as this store.
  Picture finish();

 private:
  template <class T>
  std::span<T> allocate(std::size_t count) {
    return {std::pmr::polymorphic_allocator<T>(&memory_).allocate(count), count};
  }

  const World& world_;
  std::pmr::monotonic_buffer_resource memory_;
  std::vector<const Primitive*> primitives_;
};

}  // namespace paddock::core
