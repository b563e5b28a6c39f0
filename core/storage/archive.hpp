// The container of a state file: a header, named sections, and a checksum.
// docs/reference/formats.md has it.
#pragma once

#include <bit>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "paddock/basics.hpp"
#include "paddock/error.hpp"

namespace paddock::core {

static_assert(std::endian::native == std::endian::little, "state files are little-endian");

/// Why a state can't be restored. Whoever catches it knows the file's name.
struct BadState : Error {
  using Error::Error;
};

[[noreturn]] inline void fail_damaged() { throw BadState("the state is damaged"); }

/// Only for types without padding, so that equal states give equal bytes.
class Writer {
 public:
  template <class T>
  void put(const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <class T>
  void put_list(std::span<T> values) {
    put(std::uint64_t{values.size()});
    if (!values.empty())
      bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  }
  void put_text(std::string_view text) { put_list(std::span(text)); }
  void put_count(std::size_t count) { put(std::uint64_t{count}); }

  std::string bytes;
};

/// Throws where the bytes run out.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  template <class T>
  T get() {
    T value;
    std::memcpy(static_cast<void*>(&value), take(1, sizeof value).data(), sizeof value);
    return value;
  }
  template <class T>
  std::vector<T> get_list() {
    const std::string_view bytes = take(get<std::uint64_t>(), sizeof(T));
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
    return values;
  }
  std::string_view get_text() { return take(get<std::uint64_t>(), 1); }
  /// Of items that each take a byte or more.
  std::size_t get_count() {
    const auto count = get<std::uint64_t>();
    if (count > bytes_.size()) fail_damaged();
    return count;
  }
  bool at_end() const { return bytes_.empty(); }

 private:
  std::string_view take(std::uint64_t count, std::size_t size) {
    if (count > bytes_.size() / size) fail_damaged();
    const std::string_view taken = bytes_.substr(0, count * size);
    bytes_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view bytes_;
};

std::string pack_sections(const std::map<std::string_view, Writer>& sections);

class Sections {
 public:
  /// Checks the header and the checksum. `file` must outlive this.
  explicit Sections(std::string_view file);
  Reader operator[](std::string_view name) const;
  std::uint32_t version() const { return version_; }

 private:
  std::uint32_t version_ = 0;
  std::map<std::string_view, std::string_view> sections_;
};

}  // namespace paddock::core
