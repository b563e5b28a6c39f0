#include "support/catch.hpp"
#include "support/process.hpp"

namespace test {
namespace {

TEST_CASE("an MP4 names its colour matrix, and has its colours when decoded with it") {
  const TempDir folder;
  const std::string film = folder / "a.mp4";
  const std::string world = folder.write("w.yaml", R"(world: {plot: {figure_pixels: [200, 200]}}
obstacle: {shape: {radius: 4}, state: [5, 5, 0], color: '#20c040'})");
  succeeds(sim({"render", world, "-o", film, "--steps", "1"}));
  CHECK(succeeds(run({"ffprobe", "-v", "error", "-show_entries",
                      "stream=color_range,color_space,color_primaries", "-of", "csv=p=0", film})) ==
        "tv,bt709,bt709\n");
  const std::string middle =
      succeeds(run({"ffmpeg", "-v", "error", "-i", film, "-vf", "format=rgb24,crop=1:1:110:90",
                    "-frames", "1", "-f", "rawvideo", "-"}));
  const std::vector<int> painted{0x20, 0xC0, 0x40};
  for (std::size_t k = 0; k < painted.size(); ++k)
    CHECK(static_cast<std::uint8_t>(middle.at(k)) == near(painted[k], 3));
}

}  // namespace
}  // namespace test
