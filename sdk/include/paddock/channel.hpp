// Channels: named, typed arrays that the engine holds for a plugin. What a plugin keeps there is
// reset, cloned and hashed with the world, and other plugins can read it by name.
#pragma once

#include "paddock/basics.hpp"

namespace paddock {

/// The types of value that a channel can hold.
enum class Scalar : std::uint8_t { u8, i32, i64, f32, f64, u16 };

template <class T>
constexpr Scalar scalar_of() {
  if constexpr (std::is_same_v<T, std::uint8_t>) return Scalar::u8;
  else if constexpr (std::is_same_v<T, std::uint16_t>) return Scalar::u16;
  else if constexpr (std::is_same_v<T, std::int32_t>) return Scalar::i32;
  else if constexpr (std::is_same_v<T, std::int64_t>) return Scalar::i64;
  else if constexpr (std::is_same_v<T, float>) return Scalar::f32;
  else {
    static_assert(std::is_same_v<T, double>,
                  "a channel holds uint8_t, uint16_t, int32_t, int64_t, float or double");
    return Scalar::f64;
  }
}

/// A channel as the engine stores it: contiguous rows of `width` values.
struct ChannelData {
  enum class Role : std::uint8_t {
    state,    ///< It has one row for each of the plugin's objects.
    reading,  ///< It is state that is also written to traces.
    shared,   ///< It has a single row for all the objects.
    target    ///< It is state that others may set with `World::write`.
  };

  std::string_view name;
  Role role = Role::state;
  Scalar scalar = Scalar::f64;
  std::size_t width = 0, rows = 0;
  void* data = nullptr;
  /// The dimensions of a row, up to the first 0. They are all 0 if a row is a plain list.
  std::array<std::size_t, 3> shape{};
  mutable std::string_view unit;  ///< The unit, which is used only for display.

  /// Calls `visitor` with one row, as a span of the channel's value type.
  template <class Visitor>
  void visit_row(std::size_t row, const Visitor& visitor) const {
    const auto as = [&]<class T>(T) {
      visitor(std::span<const T>(static_cast<const T*>(data) + row * width, width));
    };
    switch (scalar) {
      case Scalar::u8: return as(std::uint8_t{});
      case Scalar::u16: return as(std::uint16_t{});
      case Scalar::i32: return as(std::int32_t{});
      case Scalar::i64: return as(std::int64_t{});
      case Scalar::f32: return as(float{});
      case Scalar::f64: return as(double{});
    }
  }
};

/// A range of consecutive objects in a plugin's batch, which is also a range of its channels' rows.
struct Rows {
  std::size_t first_row = 0, size = 0;
};

/// A plugin's handle on one of its own channels. The handle can be kept, but the spans that it
/// returns are valid only during the current hook.
template <class T>
class Channel {
 public:
  Channel() = default;
  explicit Channel(const ChannelData* data) : data_(data) {}

  explicit operator bool() const { return data_ != nullptr; }

  /// Sets the unit, which must be a string literal: `setup.reading<double>("depth").in("m")`.
  Channel in(std::string_view unit) const {
    if (data_ != nullptr) data_->unit = unit;
    return *this;
  }

  std::span<T> operator[](std::size_t row) const {
    return {static_cast<T*>(data_->data) + row * data_->width, data_->width};
  }

  /// Returns the rows of a chunk: `channel.of(agents)[i]` belongs to the chunk's object i.
  Table<T> of(Rows rows) const {
    return {(*this)[rows.first_row].data(), rows.size, data_->width, data_->width};
  }

 private:
  const ChannelData* data_ = nullptr;
};

/// The data behind an `Input`: for each object, its row in another plugin's channel.
struct InputData {
  struct Row {
    const void* data = nullptr;
    std::size_t width = 0;
  };

  std::span<const Row> rows;
};

/// A handle on another plugin's channel, from `Setup::input`.
template <class T>
class Input {
 public:
  Input() = default;
  explicit Input(const InputData* data) : data_(data) {}

  /// Returns an object's values. The span is empty if the object lacks an optional input.
  std::span<const T> operator[](std::size_t row) const {
    return {static_cast<const T*>(data_->rows[row].data), data_->rows[row].width};
  }

  std::span<const T> of(Rows rows, std::size_t i) const { return (*this)[rows.first_row + i]; }

 private:
  const InputData* data_ = nullptr;
};

}  // namespace paddock
