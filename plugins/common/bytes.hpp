// Plain values in a plugin's saved state. They must have no padding, as that would be hashed.
#pragma once

#include <cstring>
#include <paddock/sdk.hpp>

class ByteWriter {
 public:
  explicit ByteWriter(paddock::ByteSink sink) : sink_(sink) {}

  template <class T>
  void put(const T& value) {
    sink_(std::as_bytes(std::span(&value, 1)));
  }
  template <class T>
  void put_list(std::span<const T> values) {
    put(std::uint64_t{values.size()});
    sink_(std::as_bytes(values));
  }

 private:
  paddock::ByteSink sink_;
};

class ByteReader {
 public:
  explicit ByteReader(std::span<const std::byte> bytes) : rest_(bytes) {}

  [[noreturn]] static void fail() { throw paddock::Error("its saved state is damaged", "."); }
  bool at_end() const { return rest_.empty(); }

  template <class T>
  T get() {
    T value;
    copy_to(&value, 1);
    return value;
  }
  template <class T>
  std::vector<T> get_many(std::uint64_t count) {
    if (count > rest_.size() / sizeof(T)) fail();
    std::vector<T> values(count);
    if (count > 0) copy_to(values.data(), count);
    return values;
  }
  template <class T>
  std::vector<T> get_list() {
    return get_many<T>(get<std::uint64_t>());
  }

 private:
  template <class T>
  void copy_to(T* values, std::size_t count) {
    if (rest_.size() < count * sizeof(T)) fail();
    std::memcpy(static_cast<void*>(values), rest_.data(), count * sizeof(T));
    rest_ = rest_.subspan(count * sizeof(T));
  }

  std::span<const std::byte> rest_;
};
