#include <fmt/core.h>

#include <paddock/outputs.hpp>
#include <paddock/text.hpp>

#include "common/builtin.hpp"
#include "common/exit_status.hpp"
#include "common/options.hpp"
#include "run/loop.hpp"

namespace paddock::tools {
namespace {

struct Render {
  static constexpr std::uint64_t step_limit = 1000;

  std::string path, output, size, state_path;
  UntilOptions until;
  std::optional<std::int64_t> steps;
  std::optional<double> fps;
  ViewOption view;
  WorldOptions world_options;
  int threads = 0;

  static constexpr std::array params{
      param<&Render::path>("world", "The world file").positional().required(),
      param<&Render::output>(
          "output", "A .png, .svg or .pdf of the last step, or a .gif or .mp4 of the whole run")
          .in("FILE")
          .short_option('o')
          .required(),
      param<&Render::steps>(
          "steps", "Run exactly N steps; by default, until the world is done or 1000 have run")
          .in("N")
          .between(0, most_steps),
      include<&Render::until>(),
      param<&Render::state_path>(
          "load_state",
          "Draw a saved state; for a film, --steps or --until, run on from that state")
          .in("FILE"),
      include<&Render::view>(),
      param<&Render::size>("size",
                           "Size in pixels, as in 1920x1080; by default the world's figure_pixels")
          .in("WxH"),
      param<&Render::fps>("fps",
                          "Frames per second of a film; by default the film plays in real time")
          .in("N")
          .between(0.01, 1000),
      include<&Render::world_options>(),
      threads_option<&Render::threads>()};

  RunLength length_for(const Simulation& world) const {
    if (until.before)
      return {steps_before_event(world, until, steps.value_or(default_step_limit),
                                 steps.has_value(), [](Simulation& ahead) { ahead.step(); })};
    const bool is_film =
        lower_case(output).ends_with(".gif") || lower_case(output).ends_with(".mp4");
    if (!state_path.empty() && !steps && until.until.empty() && !is_film) return {0};
    return {steps, until.until.empty() ? step_limit : default_step_limit, until.until};
  }

  int run(Host& host) const {
    WorldOptions options = view.added_to(world_options);
    if (!size.empty()) {
      const std::vector<std::string_view> sides = split(size, 'x');
      if (sides.size() != 2 || !parse_number(sides[0]) || !parse_number(sides[1]))
        throw Error("--size takes a width and a height, as in 1920x1080");
      options.set.push_back(fmt::format("world.plot.figure_pixels=[{}, {}]", sides[0], sides[1]));
    }
    const std::string renderer = image_renderer(output, fps ? fmt::format(", fps: {}", *fps) : "");
    const std::array<std::string_view, 1> renderers{renderer};
    const std::unique_ptr<Simulation> world = options.load(
        host, path, {.threads = threads, .renderers = renderers, .state_path = state_path});
    world->service<Outputs>()->protect(state_path);
    const RunLength length = length_for(*world);
    const Interruption interruption;
    const std::string remark =
        run_loop(*world, length, interruption, [&] { world->step(); }).remark;
    world->shutdown();
    fmt::print(stderr, "{}", remark);
    fmt::print("{}\n", output);
    return interruption.signal() != 0 ? exit_status::interrupted + interruption.signal()
                                      : exit_status::success;
  }
};

}  // namespace

constexpr Descriptor render_tool =
    tool<Render>("render", "Run a world, and draw it into a picture or a film");

}  // namespace paddock::tools
