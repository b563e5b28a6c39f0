#pragma once

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <paddock/error.hpp>
#include <system_error>

namespace paddock::tools {

/// A file without a name on any disk, for code that takes only a path or a descriptor.
class MemoryFile {
 public:
  MemoryFile() {
    if (descriptor_ < 0) fail();
  }
  ~MemoryFile() { close(descriptor_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int descriptor() const { return descriptor_; }
  /// Holds only within this process.
  std::string path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

  void replace_content(std::string_view bytes) const {
    if (ftruncate(descriptor_, 0) != 0) fail();
    for (off_t written = 0; written < std::ssize(bytes);) {
      const std::string_view rest = bytes.substr(static_cast<std::size_t>(written));
      const ssize_t count = pwrite(descriptor_, rest.data(), rest.size(), written);
      if (count < 0) fail();
      written += count;
    }
  }

 private:
  [[noreturn]] static void fail() {
    throw Error("cannot hold a file in memory: " + std::generic_category().message(errno));
  }

  int descriptor_ = memfd_create("paddock", MFD_CLOEXEC);
};

}  // namespace paddock::tools
