// Small value types that every part of the SDK shares. Units are m, s, rad and kg throughout.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <type_traits>

namespace paddock {

inline constexpr double pi = 3.141592653589793;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Identifies an object permanently. Ids count up from 0, and are reused only after a reset.
enum class ObjectId : std::uint32_t {};
/// Returns an id as the number that files and messages show.
constexpr std::uint32_t to_number(ObjectId id) { return static_cast<std::uint32_t>(id); }
/// Lets the fmt library print an id.
constexpr std::uint32_t format_as(ObjectId id) { return to_number(id); }
/// An object's position in the arrays of `Bodies`. It is valid until an object is added or removed.
using Index = std::uint32_t;

/// Means "no object", as an `ObjectId` or as an `Index`. It is greater than every real id or index.
struct Nobody {
  constexpr operator Index() const { return 0x7FFF'FFFF; }
  constexpr operator ObjectId() const { return ObjectId{static_cast<Index>(*this)}; }
};
inline constexpr Nobody nobody;

/// What an object is and what has happened to it, as bits of `flag`.
using Flags = std::uint16_t;
namespace flag {
inline constexpr Flags robot = 1 << 0;
inline constexpr Flags obstacle = 1 << 1;
inline constexpr Flags map = 1 << 2;           ///< The obstacle that stands for the whole map.
inline constexpr Flags fixed = 1 << 3;         ///< The object never moves by itself.
inline constexpr Flags unobstructed = 1 << 4;  ///< Nothing collides with it, and no ray hits it.
inline constexpr Flags mobile = 1 << 5;        ///< In a `Filter`, matches all that is not `fixed`.
inline constexpr Flags arrived = 1 << 8;
inline constexpr Flags collided = 1 << 9;
inline constexpr Flags stopped = 1 << 10;  ///< The object is held still during the next step.
inline constexpr Flags ever_arrived = 1 << 11;
inline constexpr Flags ever_collided = 1 << 12;

// A robot's trip ends when it reaches its last goal, or when a collision stops it. New goals or a
// teleport begin another trip. A robot that loops or wanders has no last goal.
inline constexpr Flags finished = 1 << 13;      ///< Its trip has ended at its last goal.
inline constexpr Flags crashed = 1 << 14;       ///< Its trip has ended in a collision.
inline constexpr Flags trip_arrived = 1 << 6;   ///< It has arrived while on some trip.
inline constexpr Flags trip_collided = 1 << 7;  ///< It has collided while on some trip.
inline constexpr Flags outside = 1 << 15;       ///< The robot is outside the world's extent.
}  // namespace flag

/// A point or a vector in the plane.
struct Vec2 {
  double x = 0, y = 0;

  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator*(double k, Vec2 a) { return {k * a.x, k * a.y}; }
  friend constexpr bool operator==(Vec2, Vec2) = default;
};

constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline double length(Vec2 a) { return std::sqrt(dot(a, a)); }
/// Returns the unit vector at `angle` rad anticlockwise from +x.
inline Vec2 direction(double angle) { return {std::cos(angle), std::sin(angle)}; }
/// Turns `a` by the angle of the unit vector `by`; `unrotate` undoes it.
constexpr Vec2 rotate(Vec2 a, Vec2 by) {
  return {by.x * a.x - by.y * a.y, by.y * a.x + by.x * a.y};
}
constexpr Vec2 unrotate(Vec2 a, Vec2 by) { return {dot(by, a), cross(by, a)}; }

/// Returns the equivalent angle in [-pi, pi).
inline double wrap_angle(double angle) {
  double shifted = angle + pi;
  if (shifted < 0 || shifted >= 2 * pi) [[unlikely]] {
    shifted = std::fmod(shifted, 2 * pi);
    if (shifted < 0) shifted += 2 * pi;
  }
  return shifted - pi;
}

/// A position in m, and a heading in rad anticlockwise from +x.
struct Pose {
  double x = 0, y = 0, theta = 0;

  constexpr Vec2 position() const { return {x, y}; }
};

/// An axis-aligned rectangle, given by its lower-left and upper-right corners.
struct Box {
  Vec2 low, high;
  constexpr Vec2 size() const { return high - low; }
  /// Returns the corners anticlockwise, starting at `low`.
  constexpr std::array<Vec2, 4> corners() const {
    return {{low, {high.x, low.y}, high, {low.x, high.y}}};
  }
  /// Returns the smallest box that contains this box and the point.
  constexpr Box including(Vec2 point) const {
    return {{point.x < low.x ? point.x : low.x, point.y < low.y ? point.y : low.y},
            {point.x > high.x ? point.x : high.x, point.y > high.y ? point.y : high.y}};
  }
};

/// Red, green, blue and opacity, each from 0 to 1.
struct Color {
  float r = 0, g = 0, b = 0, a = 1;
};

/// Makes an opaque colour from 0xRRGGBB.
constexpr Color rgb(std::uint32_t hex) {
  const auto channel = [=](int shift) { return static_cast<float>((hex >> shift) & 255) / 255; };
  return {channel(16), channel(8), channel(0)};
}

/// A view of `count` rows of `length` values, which start `stride` values apart. `table[k]` is row
/// k.
template <class T>
struct Table {
  T* data = nullptr;
  std::size_t count = 0, length = 0, stride = 0;

  constexpr std::span<T> operator[](std::size_t k) const { return {data + k * stride, length}; }
  constexpr operator Table<const T>() const { return {data, count, length, stride}; }
};

/// A non-owning reference to a callable. The callable must outlive the reference.
template <class Signature>
class FunctionRef;

template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  FunctionRef() = default;

  template <class F>
  requires(!std::is_same_v<F, FunctionRef>) FunctionRef(const F& callable)
      : callable_(&callable), call_([](const void* f, Args... args) -> Result {
          return (*static_cast<const F*>(f))(static_cast<Args>(args)...);
        }) {}

  Result operator()(Args... args) const { return call_(callable_, static_cast<Args>(args)...); }
  explicit operator bool() const { return call_ != nullptr; }

 private:
  const void* callable_ = nullptr;
  Result (*call_)(const void*, Args...) = nullptr;
};

}  // namespace paddock
