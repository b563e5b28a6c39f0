// `sim world export`.
#pragma once

#include <paddock/output_file.hpp>
#include <paddock/world_options.hpp>

#include "engine.hpp"
#include "scene.hpp"

namespace extruded {

struct Export {
  std::string path, output;
  WorldOptions options;

  static constexpr std::array params{
      param<&Export::path>("world", "The world file").positional().required(),
      param<&Export::output>("output", "The MJCF file").in("FILE").short_option('o').required(),
      include<&Export::options>()};

  int run(Host& host) const {
    const std::unique_ptr<Simulation> world = options.load(host, path, {.headless = true});
    const SceneKeys* const keys = world->service<SceneKeys>();
    Scene scene(keys != nullptr ? *keys : SceneKeys());
    std::string mjcf;
    try {
      mjcf = scene.mjcf(*world, usual_contacts(*world), true);
      compile(mjcf);
    } catch (const Error& error) {
      throw Error(path + ": error: " + error.what());
    }
    for (const std::string& input : scene.further_files(*world)) refuse_overwrite(output, input);
    OutputFile(output, *world).commit(mjcf);
    std::puts(output.c_str());
    return 0;
  }
};

}  // namespace extruded
