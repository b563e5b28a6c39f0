// Each thread's scratch memory.
#pragma once

#include <cstddef>

namespace paddock::core {

/// Takes back, when it ends, the scratch memory that its thread has taken since it began.
class ScratchScope {
 public:
  ScratchScope() : in_use_(buffers_in_use), in_use_before_(in_use_) {}
  ~ScratchScope() { in_use_ = in_use_before_; }
  ScratchScope(const ScratchScope&) = delete;
  ScratchScope& operator=(const ScratchScope&) = delete;

  /// Aligned to 64 bytes, or null. The memory is kept for the next scope.
  static void* allocate(std::size_t bytes) noexcept;

 private:
  // A thread's n-th live allocation always takes its n-th buffer, so a repeated step finds room.
  static constinit inline thread_local std::size_t buffers_in_use = 0;

  std::size_t& in_use_;
  std::size_t in_use_before_;
};

}  // namespace paddock::core
