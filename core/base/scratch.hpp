// Each thread's scratch memory.
#pragma once

#include <cstddef>

namespace paddock::core {

/// Takes back, when it ends, the scratch memory that its thread has taken since it began.
class ScratchScope {
 public:
  ScratchScope();
  ~ScratchScope();
  ScratchScope(const ScratchScope&) = delete;
  ScratchScope& operator=(const ScratchScope&) = delete;

  /// Aligned to 64 bytes, or null. The memory is kept for the next scope.
  static void* allocate(std::size_t bytes) noexcept;

 private:
  std::size_t& in_use_;
  std::size_t in_use_before_;
};

}  // namespace paddock::core
