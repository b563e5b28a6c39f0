// ROS 2's encoding: plain CDR, behind a header of four bytes that gives the byte order.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <paddock/sdk.hpp>
#include <utility>

namespace ros {

using namespace paddock;

static_assert(std::endian::native == std::endian::little);

/// Nanoseconds, as `builtin_interfaces/Time`.
struct Stamp {
  static constexpr std::int64_t second = 1'000'000'000;
  std::int64_t nanoseconds = 0;

  static Stamp at(double seconds) { return {std::llround(std::fmin(seconds, 2e9) * 1e9)}; }
};

/// A velocity in the plane, in the body frame.
struct Twist {
  Vec2 linear;
  double angular = 0;
};

class Writer {
 public:
  Writer() { restart(); }

  Writer& restart() {
    bytes_.assign("\0\1\0\0", 4);
    return *this;
  }
  std::string_view bytes() const { return bytes_; }

  /// Appends each value as the ROS type that it stands for.
  Writer& operator()(const auto&... values) {
    (put(values), ...);
    return *this;
  }

  /// Items without their count.
  template <class T>
  Writer& array(std::span<const T> items) {
    bytes_.append((sizeof(T) - (bytes_.size() - 4) % sizeof(T)) % sizeof(T), '\0');
    bytes_.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
    return *this;
  }

 private:
  template <class T>
  requires std::is_arithmetic_v<T>
  void put(T value) { array<T>({&value, 1}); }
  void put(std::string_view text) {
    put(static_cast<std::uint32_t>(text.size() + 1));
    bytes_.append(text).push_back('\0');
  }
  void put(Stamp stamp) {
    (*this)(static_cast<std::int32_t>(stamp.nanoseconds / Stamp::second),
            static_cast<std::uint32_t>(stamp.nanoseconds % Stamp::second));
  }
  /// A Pose and a Transform have one layout.
  void put(Pose pose) {
    array<double>(std::array{pose.x, pose.y, 0.0, 0.0, 0.0, std::sin(pose.theta / 2),
                             std::cos(pose.theta / 2)});
  }
  void put(Twist twist) {
    array<double>(std::array{twist.linear.x, twist.linear.y, 0.0, 0.0, 0.0, twist.angular});
  }

  std::string bytes_;
};

/// Each call throws what is wrong with the message.
class Reader {
 public:
  explicit Reader(std::string_view message) {
    if (message.size() < 4 || message[0] != 0 || (message[1] & ~1) != 0)
      throw Error("it is not plain CDR");
    is_big_endian_ = message[1] == 0;
    bytes_ = message.substr(4);
  }

  template <class T>
  T number() {
    at_ += (sizeof(T) - at_ % sizeof(T)) % sizeof(T);
    std::array<char, sizeof(T)> raw{};
    std::ranges::copy(take(sizeof(T)), raw.begin());
    if (is_big_endian_) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
  }
  bool truth() { return number<std::uint8_t>() != 0; }

  std::string text() {
    const std::string_view whole = take(number<std::uint32_t>());
    if (!whole.empty() && whole.find('\0') != whole.size() - 1)
      throw Error("a string in it is malformed");
    return std::string(whole.substr(0, whole.size() - 1));
  }

  Stamp stamp() {
    const std::int64_t seconds = number<std::int32_t>();
    return {seconds * Stamp::second + number<std::uint32_t>()};
  }

  Twist twist() {
    const auto values = finite<6>();
    return {{values[0], values[1]}, values[5]};
  }

  /// Its shadow on the floor.
  Pose pose() {
    const auto [px, py, pz, x, y, z, w] = finite<7>();
    if (std::abs(x * x + y * y + z * z + w * w - 1) > 0.1)
      throw Error("its quaternion is not of unit length");
    return {px, py, std::atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)};
  }

  void skip_doubles(int count) {
    while (count-- > 0) number<double>();
  }
  std::size_t left() const { return bytes_.size() - std::min(at_, bytes_.size()); }

 private:
  std::string_view take(std::size_t size) {
    if (at_ > bytes_.size() || size > left()) throw Error("it is cut short");
    return bytes_.substr(std::exchange(at_, at_ + size), size);
  }

  template <std::size_t Count>
  std::array<double, Count> finite() {
    std::array<double, Count> values{};
    for (double& value : values) {
      value = number<double>();
      if (!std::isfinite(value)) throw Error("a number in it is not finite");
    }
    return values;
  }

  std::string_view bytes_;
  std::size_t at_ = 0;
  bool is_big_endian_ = false;
};

}  // namespace ros
