// The key of a shape that makes it a car's. Read it with `world.keys<WheelbaseKey>(index)`.
#pragma once

#include <paddock/keys.hpp>

namespace paddock {

struct WheelbaseKey {
  static constexpr Section section = Section::shape;
  double wheelbase = 0;  ///< m; 0 if the shape has none.

  static constexpr std::array params{
      param<&WheelbaseKey::wheelbase>("wheelbase",
                                      "Distance between the axles; a circle or rectangle is "
                                      "shifted forward by half this distance")
          .in("m")
          .between(0, 1e8)};

  /// A car without one turns as if it had 1 m.
  double or_default() const { return wheelbase > 0 ? wheelbase : 1; }

  /// A car's position is that of its rear axle.
  void apply(KeyReading& reading) const { reading.shift_shape({wheelbase / 2, 0}); }
};

}  // namespace paddock
