// What the map commands share.
#pragma once

#include <paddock/sdk.hpp>

#include "common/limits.hpp"

namespace paddock::tools {

struct MapOptions {
  std::vector<std::string> set;
  std::optional<double> width, height;
  std::optional<std::int64_t> seed;
  std::string picture;
  int threads = 1;
  bool may_be_empty = false;  // the world of a map with no occupied cell has no grid

  static constexpr std::array params{
      param<&MapOptions::set>("set", "A parameter of the map plugin, as in resolution=0.05")
          .in("KEY=VALUE"),
      param<&MapOptions::width>(
          "width", "Width in metres of a map that has no scale of its own (default 20)")
          .in("M")
          .above(0),
      param<&MapOptions::height>(
          "height", "Height in metres of a map that has no scale of its own (default 20)")
          .in("M")
          .above(0),
      param<&MapOptions::seed>("seed", "Random seed for a map generator (default 0)")
          .in("S")
          .between(0, largest_seed),
      param<&MapOptions::picture>("picture", "Also draw the map with axes, as .png, .svg or .pdf")
          .in("FILE")};

  /// Each gives a world of just the map. This one is from a generator.
  std::unique_ptr<Simulation> generate(Host& host, const std::string& plugin) const;
  /// From a file of any format that a map plugin reads, or from a world's.
  std::unique_ptr<Simulation> read(Host& host, const std::string& path) const;
  std::unique_ptr<Simulation> read_with(Host& host, std::string_view plugin,
                                        const std::string& path) const;
};

/// In small letters, with its dot.
std::string ending_of(const std::string& path);

/// In the format that the file's ending names. The files appear when the world is shut down.
void write_map(const World& world, const std::string& path);

void print_facts(const Grid& grid, bool json);

}  // namespace paddock::tools
