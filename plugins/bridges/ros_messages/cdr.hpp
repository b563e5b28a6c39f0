// Paddock's values as the fields of ROS 2 messages, which Fast CDR encodes.
#pragma once

#include <fastcdr/Cdr.h>

#include <algorithm>
#include <paddock/rotation.hpp>
#include <paddock/sdk.hpp>

namespace ros {

using namespace paddock;
using eprosima::fastcdr::Cdr;
using eprosima::fastcdr::FastBuffer;

inline constexpr std::string_view map_frame = "map";

inline bool is_map_frame(std::string_view frame) {
  return frame.empty() || frame == map_frame || frame == "world";
}

/// Nanoseconds, as `builtin_interfaces/Time`.
struct Stamp {
  static constexpr std::int64_t second = 1'000'000'000;
  std::int64_t nanoseconds = 0;

  static Stamp at(double seconds) {
    constexpr double latest = 2e9;  // s, as a message has 31 bits for them
    return {std::llround(std::fmin(seconds, latest) * second)};
  }
  double seconds() const { return static_cast<double>(nanoseconds) / second; }
};

/// A velocity in the plane, in the body frame.
struct Twist {
  Vec2 linear;
  double angular = 0;

  bool operator==(const Twist&) const = default;
};

/// A position and a quaternion, as a `geometry_msgs/Pose` or `Transform` has them.
using PoseFields = std::array<double, 7>;
/// Linear and angular, as a `geometry_msgs/Twist` or `Accel` has them.
using TwistFields = std::array<double, 6>;

class Writer {
 public:
  Writer() { restart(); }

  /// Begins another message, with these fields.
  void restart(const auto&... fields) {
    cdr_.reset();
    cdr_.serialize_encapsulation();
    append(fields...);
  }
  /// Each value goes in as the ROS type that it stands for.
  void append(const auto&... fields) { (put(fields), ...); }

  std::string_view bytes() const { return {buffer_.getBuffer(), cdr_.getSerializedDataLength()}; }

 private:
  /// Fast CDR steps over padding, which would then send out whatever the memory held before.
  void serialize(const auto& value, std::size_t size) {
    const std::size_t start = cdr_.getSerializedDataLength();
    cdr_ << value;
    const std::size_t padding = cdr_.getSerializedDataLength() - start - size;
    std::fill_n(buffer_.getBuffer() + start, padding, '\0');
  }

  template <class T>
  requires std::is_arithmetic_v<T>
  void put(T value) { serialize(value, sizeof value); }

  template <class T, std::size_t Count>
  void put(const std::array<T, Count>& items) {
    serialize(items, sizeof items);
  }

  /// A sequence.
  template <class T>
  void put(std::span<T> items) {
    put(static_cast<std::uint32_t>(items.size()));
    // Small numbers need no padding after the count, so they go in one piece.
    if constexpr (std::is_arithmetic_v<T> && sizeof(T) <= sizeof(std::uint32_t)) {
      if (!items.empty()) cdr_.serializeArray(items.data(), items.size());
    } else {
      for (const T& item : items) put(item);
    }
  }

  template <class T>
  void put(const std::vector<T>& items) {
    put(std::span(items));
  }

  void put(std::string_view text) {
    const std::string own(text.substr(0, text.find('\0')));
    serialize(own, sizeof(std::uint32_t) + own.size() + 1);  // its length, itself and a NUL
  }

  void put(Stamp stamp) {
    put(static_cast<std::int32_t>(stamp.nanoseconds / Stamp::second));
    put(static_cast<std::uint32_t>(stamp.nanoseconds % Stamp::second));
  }

  void put(Pose pose) {
    put(PoseFields{pose.x, pose.y, 0, 0, 0, std::sin(pose.theta / 2), std::cos(pose.theta / 2)});
  }

  void put(Vec3 vector) { put(std::array{vector.x, vector.y, vector.z}); }
  void put(Quaternion turn) { put(std::array{turn.x, turn.y, turn.z, turn.w}); }
  void put(const Pose3& pose) { append(pose.position, pose.rotation); }

  void put(Twist twist) {
    put(TwistFields{twist.linear.x, twist.linear.y, 0, 0, 0, twist.angular});
  }

  FastBuffer buffer_;
  Cdr cdr_{buffer_, Cdr::LITTLE_ENDIANNESS, Cdr::DDS_CDR};
};

inline void require_finite(std::span<const double> values) {
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    throw Error("a number in it is not finite");
}

/// Its shadow on the floor. It throws what is wrong with the fields.
inline Pose planar_pose(const PoseFields& fields) {
  constexpr double tolerance = 0.1;  // of the squared length, for quaternions typed by hand
  require_finite(fields);
  const auto [px, py, pz, x, y, z, w] = fields;
  if (std::abs(x * x + y * y + z * z + w * w - 1) > tolerance)
    throw Error("its quaternion is not of unit length");
  return {px, py, std::atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)};
}

/// Each call throws what is wrong with the message. Fast CDR compares a string's length with the
/// bytes that are left before it spends memory on it.
class Reader {
 public:
  explicit Reader(std::string_view message)
      : buffer_(const_cast<char*>(message.data()), message.size()) {  // it is only read
    try {
      cdr_.read_encapsulation();
      if (cdr_.getDDSCdrPlFlag() == Cdr::DDS_CDR_WITHOUT_PL) return;
    } catch (const eprosima::fastcdr::exception::Exception&) {  // refused below
    }
    throw Error("it is not plain CDR");
  }

  /// A number, or an array of them.
  template <class T>
  requires std::is_trivially_copyable_v<T> T read() { return deserialize<T>(); }

  /// The length of a list, which can't be more than the bytes that are left.
  std::size_t count() {
    const std::size_t items = read<std::uint32_t>();
    if (items > left()) throw Error("it is cut short");
    return items;
  }

  bool boolean() { return read<std::uint8_t>() != 0; }

  std::string text() {
    auto text = deserialize<std::string>();
    const bool is_terminated = *(cdr_.getCurrentPosition() - 1) == '\0';
    if (!is_terminated || text.find('\0') != std::string::npos)
      throw Error("a string in it is malformed");
    return text;
  }

  Stamp stamp() {
    const std::int64_t seconds = read<std::int32_t>();
    return {seconds * Stamp::second + read<std::uint32_t>()};
  }

  /// Reads a `std_msgs/Header`, and gives its frame.
  std::string frame() {
    stamp();
    return text();
  }

  Twist twist() {
    const auto fields = read<TwistFields>();
    require_finite(fields);
    return {{fields[0], fields[1]}, fields[5]};
  }

  Pose pose() { return planar_pose(read<PoseFields>()); }

  std::size_t left() const { return buffer_.getBufferSize() - cdr_.getSerializedDataLength(); }

 private:
  template <class T>
  T deserialize() {
    T value{};
    try {
      cdr_ >> value;
    } catch (const eprosima::fastcdr::exception::NotEnoughMemoryException&) {
      throw Error("it is cut short");
    }
    return value;
  }

  FastBuffer buffer_;
  Cdr cdr_{buffer_, Cdr::DEFAULT_ENDIAN, Cdr::DDS_CDR};
};

}  // namespace ros
