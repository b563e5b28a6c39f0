// The command lines of this library's tools, which its stand-in takes too.
#pragma once

#include <paddock/world_options.hpp>

namespace mujoco {

struct ExportOptions {
  std::string path, output;
  paddock::WorldOptions world_options;

  using K = ExportOptions;
  static constexpr std::array params{
      paddock::param<&K::path>("world", "The world file").positional().required(),
      paddock::param<&K::output>("output", "The MJCF file to write")
          .in("FILE")
          .short_option('o')
          .required(),
      paddock::include<&K::world_options>()};
};

struct BenchOptions {
  std::string path;
  std::int64_t steps = 50;
  int copies = 1;
  bool json = false;
  paddock::WorldOptions world_options;

  using K = BenchOptions;
  static constexpr std::array params{
      paddock::param<&K::path>("world", "A world with the physics mujoco3d")
          .positional()
          .required(),
      paddock::param<&K::steps>("steps", "Number of steps in each repeat")
          .in("N")
          .between(1, 10'000),
      paddock::param<&K::copies>("copies",
                                 "Also time this many clones, each on a thread of its own")
          .in("N")
          .between(1, 1024),
      paddock::param<&K::json>("json", "Print the result as one JSON object"),
      paddock::include<&K::world_options>()};
};

struct ModelInfoOptions {
  std::string path;
  bool json = false;
  std::vector<std::string> model_path;

  using K = ModelInfoOptions;
  static constexpr std::array params{
      paddock::param<&K::path>("model", "An MJCF or URDF file").positional().required(),
      paddock::param<&K::json>("json", "Print JSON"),
      paddock::param<&K::model_path>("model_path", "A folder in which to look for package:// names")
          .in("DIR")};
};

}  // namespace mujoco
