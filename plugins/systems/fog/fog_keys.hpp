#pragma once

#include <paddock/keys.hpp>

struct FogKeys {
  static constexpr paddock::Section section = paddock::Section::world;
  bool fog_map = false;
  std::optional<double> resolution;

  static constexpr std::array params{
      paddock::param<&FogKeys::fog_map>("fog_map", "Track which cells have been explored"),
      paddock::param<&FogKeys::resolution>("fog_map_resolution", "Size of a fog cell")
          .in("m")
          .above(0)
          .at_most(1e8)};

  void apply(paddock::KeyReading& reading) const {
    constexpr std::array parameters{paddock::Forwarded{"resolution", "fog_map_resolution"}};
    if (fog_map) reading.add_plugin(paddock::Kind::system, "fog", "fog_map", parameters);
  }
};
