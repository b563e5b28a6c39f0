// All that `sim run` can do with a loaded world, which `sim batch rerun` can too.
#pragma once

#include "common/options.hpp"
#include "run/frames.hpp"
#include "run/time_plot.hpp"
#include "run/until.hpp"

namespace paddock::tools {

struct RunOptions {
  std::optional<std::int64_t> steps;
  UntilOptions until;
  WorldOptions world_options;
  int threads = 0;
  std::vector<std::string> render;
  ViewOption view;
  TimePlotOptions plot;
  std::string output, trace_path, actions_path, save_path, load_path, junit_path, record_path;
  std::string frames_folder;
  std::optional<CloudFormat> clouds;
  bool json = false;

  static constexpr std::array params{
      param<&RunOptions::steps>(
          "steps", "Run exactly N steps; by default, until the world is done or 10000 have run")
          .in("N")
          .between(0, most_steps),
      include<&RunOptions::until>(),
      include<&RunOptions::world_options>(),
      threads_option<&RunOptions::threads>(),
      param<&RunOptions::render>("render", "Show the run: window, web, terminal or image")
          .in("NAME"),
      param<&RunOptions::output>("output", "Draw the run into a .png, .svg, .pdf, .gif or .mp4")
          .in("FILE")
          .short_option('o'),
      include<&RunOptions::view>(),
      include<&RunOptions::plot>(),
      param<&RunOptions::trace_path>("trace", "Write every step's state and readings as JSON lines")
          .in("FILE"),
      param<&RunOptions::frames_folder>("frames", "Write every frame of the cameras and 3D lidars")
          .in("DIR"),
      param<&RunOptions::clouds>("clouds", "Format of the point clouds from --frames (default ply)")
          .one_of("ply pcd")
          .in("FORMAT"),
      param<&RunOptions::actions_path>(
          "actions", "Take commands from a CSV file with the header step,object,u0,u1,u2")
          .in("FILE"),
      param<&RunOptions::save_path>("save_state", "Write the state at the end, for --load-state")
          .in("FILE"),
      param<&RunOptions::load_path>("load_state", "Continue from a saved state, using its seed")
          .in("FILE"),
      param<&RunOptions::record_path>("record",
                                      "Record your input in a live view, for 'sim batch replay'")
          .in("FILE"),
      param<&RunOptions::junit_path>("junit", "Write the scenario's checks as JUnit XML")
          .in("FILE"),
      param<&RunOptions::json>("json", "Print the result as one JSON object")};

  /// With these options added to `options`, which say where the world is.
  std::unique_ptr<Simulation> load(Host& host, LoadOptions options) const;
  /// Runs the world, writes its files, prints how it ended, and gives the exit status. It
  /// sets `hash`, if given, to the world's at the end.
  int execute(Host& host, Simulation& world, std::string_view name,
              std::uint64_t* hash = nullptr) const;

 private:
  void protect_inputs(const World& world) const;
  std::optional<std::int64_t> count_steps(const Simulation& world) const;
};

}  // namespace paddock::tools
