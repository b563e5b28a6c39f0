// Options that several commands which load a world have.
#pragma once

#include <paddock/text.hpp>
#include <paddock/world_options.hpp>

#include "common/limits.hpp"

namespace paddock::tools {

struct ViewOption {
  enum class View { two_d, three_d };
  std::optional<View> view;
  std::string follow, through;

  static constexpr std::array params{
      param<&ViewOption::view>("view", "How to look at the world").one_of("2d 3d").in("VIEW"),
      param<&ViewOption::follow>("follow", "Keep this object in the middle of the picture")
          .in("NAME"),
      param<&ViewOption::through>("through", "Look through this object's camera").in("NAME")};

  WorldOptions added_to(WorldOptions options) const {
    if (!follow.empty()) options.set.push_back("world.plot.viewpoint=" + quote(follow));
    if (!through.empty())
      options.set.insert(options.set.end(),
                         {"world.plot.view=3d", "world.plot.camera.through=" + quote(through)});
    if (view)
      options.set.emplace_back(view == View::three_d ? "world.plot.view=3d" : "world.plot.view=2d");
    return options;
  }
};

template <auto Member>
constexpr Param threads_option() {
  return param<Member>("threads", "Threads to step with; 0 for one on each core")
      .in("N")
      .between(0, most_threads);
}

/// The setting of the renderer that writes this file. `more` is further keys, each after a comma.
inline std::string image_renderer(const std::string& file, const std::string& more = {}) {
  return "{name: image, file: " + quote(file) + more + "}";
}

}  // namespace paddock::tools
