// The checksum is put right, so that a change gets past it.
#include <zlib.h>

#include <cstring>

#include "fuzz.hpp"

void fuzz::try_input(std::string_view input) {
  static const auto worlds = [] {
    std::vector<std::unique_ptr<Simulation>> all;
    for (const char* name :
         {"tests/core/storage/v1", "worlds/pushing", "worlds/mujoco", "worlds/vacuum",
          "worlds/patrol", "worlds/warehouse", "worlds/circle", "worlds/scenario"})
      all.push_back(load({.path = source_dir + '/' + name + ".yaml", .seed = 7}));
    return all;
  }();
  constexpr std::size_t checksum_size = sizeof(std::uint32_t);
  if (input.size() < checksum_size) return;
  std::string state(input);
  const auto checksum = static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(state.data()), state.size() - checksum_size));
  std::memcpy(&state[state.size() - checksum_size], &checksum, checksum_size);
  for (const std::unique_ptr<Simulation>& world : worlds) {
    const std::uint64_t fingerprint = world->fingerprint();
    if (state.find(reinterpret_cast<const char*>(&fingerprint), 0, sizeof fingerprint) ==
        std::string::npos)
      continue;
    world->restore(state);
    world->step(2);
    world->picture();
    world->save();
  }
}
