#include <cstdio>
#include <paddock/sdk.hpp>

struct MyPlugin {
  int every = 20;

  static constexpr std::array params{
      paddock::param<&MyPlugin::every>("every", "Steps between lines").at_least(1)};

  // A picture holds shapes, lines, text and images; a renderer knows nothing of robots.
  void draw(const paddock::Picture& picture) const {
    if (picture.step % static_cast<std::uint64_t>(every) != 0) return;
    std::string line(60, '.');
    const auto [low, high] = picture.extent;
    for (const paddock::Primitive* primitive : picture.primitives) {
      if (primitive->object == paddock::nobody) continue;
      for (const paddock::Vec2 point : primitive->points) {
        const double share = (point.x - low.x) / (high.x - low.x);
        if (share >= 0 && share < 1) line.at(static_cast<std::size_t>(share * 60)) = 'o';
      }
    }
    std::fprintf(stderr, "%6.1f s %s\n", picture.time, line.c_str());
  }
};

PADDOCK_EXPORT(paddock::renderer<MyPlugin>("my.plugin", "Prints the world as seen from the side"))
