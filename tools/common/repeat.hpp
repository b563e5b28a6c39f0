// What the commands that repeat an earlier run share.
#pragma once

#include <fmt/core.h>

#include <paddock/text.hpp>

#include "common/exit_status.hpp"
#include "common/hash_text.hpp"
#include "common/options.hpp"
#include "run/interruption.hpp"
#include "run/report.hpp"

namespace paddock::tools {

struct Repeat {
  std::vector<std::string> render;
  std::string output;
  bool json = false;

  static constexpr std::array params{
      param<&Repeat::render>("render", "Show the run: window, web or terminal").in("NAME"),
      param<&Repeat::output>("output", "Draw it into a .png, .svg, .pdf, .gif or .mp4")
          .in("FILE")
          .short_option('o'),
      param<&Repeat::json>("json", "Print the result as one JSON object")};

  std::unique_ptr<Simulation> load(Host& host, LoadOptions options) const {
    const std::string image = image_renderer(output);
    std::vector<std::string_view> renderers(render.begin(), render.end());
    if (!output.empty()) renderers.push_back(image);
    options.threads = 0;
    options.headless = true;  // the world's own logs are those of another run
    options.renderers = renderers;
    options.on_warning = discard;  // the first run has given them
    return host.load(options);
  }

  /// Prints how it ended, and gives the exit status. Without a `hash` there is none to compare.
  int conclude(Simulation& world, const std::string& hash, std::string_view version,
               const Interruption& interruption) const {
    const Report report(world, /*was_cut_short=*/true);
    const std::string own = hex(world.hash());
    world.shutdown();
    fmt::print("{}", json ? report.json() : report.text());
    if (interruption.signal() != 0) return exit_status::interrupted + interruption.signal();
    if (hash.empty() || hash == own) return exit_status::success;
    fmt::print(stderr, "the first run, with Paddock {}, ended with another hash: {}\n",
               printable(version), printable(hash));
    return exit_status::check_failed;
  }
};

}  // namespace paddock::tools
