#pragma once

#include <paddock/keys.hpp>

/// An object's field of view, which gives it the sensor of that name.
struct SectorKeys {
  static constexpr paddock::Section section = paddock::Section::object;
  std::optional<double> fov, fov_radius;

  static constexpr std::array params{
      paddock::param<&SectorKeys::fov>("fov", "Full angle of the field of view")
          .in("rad")
          .at_least(0),
      paddock::param<&SectorKeys::fov_radius>(
          "fov_radius", "Range of the field of view; by default that of the first lidar")
          .in("m")
          .at_least(0)};

  void apply(paddock::KeyReading& reading) const {
    constexpr std::array parameters{paddock::Forwarded{"fov", "fov"},
                                    paddock::Forwarded{"fov_radius", "fov_radius"}};
    if (fov) reading.add_plugin(paddock::Kind::sensor, "fov", "fov", parameters);
  }
};
