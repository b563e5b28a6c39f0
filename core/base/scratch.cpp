#include "base/scratch.hpp"

#include <array>
#include <exception>
#include <vector>

namespace paddock::core {
namespace {

struct alignas(64) CacheLine {
  std::array<std::byte, 64> bytes;
};

thread_local std::vector<std::vector<CacheLine>> buffers;

}  // namespace

void* ScratchScope::allocate(std::size_t bytes) noexcept try {
  if (buffers_in_use == buffers.size()) buffers.emplace_back();
  std::vector<CacheLine>& buffer = buffers[buffers_in_use];
  ++buffers_in_use;
  const std::size_t lines = bytes / sizeof(CacheLine) + 1;
  if (buffer.size() < lines) buffer.resize(lines);
  return buffer.data();
} catch (const std::exception&) {
  return nullptr;
}

}  // namespace paddock::core
