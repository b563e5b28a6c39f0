// `sim world import`: another simulator's file as a world.
#include <fmt/core.h>

#include <paddock/output_file.hpp>
#include <paddock/world_options.hpp>

#include "common/builtin.hpp"
#include "world/hivebr_converter.hpp"

namespace paddock::tools {
namespace {

/// The sections that tell a world of roqsim's from a config of hivebr's.
struct RoqsimSections {
  Setting sim, plugins, extends;

  using S = RoqsimSections;
  static constexpr std::array params{param<&S::sim>("sim", ""), param<&S::plugins>("plugins", ""),
                                     param<&S::extends>("extends", "")};
};

struct Import {
  std::string path, output;
  std::vector<std::string> model_path;

  static constexpr std::array params{
      param<&Import::path>("file", "A world of roqsim, or a config of hivebr")
          .positional()
          .required(),
      param<&Import::output>("output", "The world file to write")
          .in("FILE")
          .short_option('o')
          .required(),
      param<&Import::model_path>("model_path", "Look for 3D models in this folder too").in("DIR")};

  /// Paddock runs such a file as it is, so this only writes out what it makes of it.
  std::string from_roqsim(Host& host) const {
    WorldOptions options;
    // The new file may lie elsewhere.
    for (const std::string& folder : model_path)
      options.model_path.push_back(std::filesystem::absolute(folder));
    const std::unique_ptr<Simulation> world = options.load(host, path, {.headless = true});
    refuse_overwrite(output, *world);
    return world->resolved();
  }

  int run(Host& host) const {
    refuse_overwrite(output, path);
    RoqsimSections sections;
    host.read(path, sections, discard);
    const bool is_of_roqsim = sections.sim || sections.plugins || sections.extends;
    const auto [text, dropped] =
        is_of_roqsim ? hivebr::Converted{from_roqsim(host)} : hivebr::convert(host, path);
    // What is written must load.
    host.load({.path = output,
               .text = text,
               .headless = true,
               .on_warning = is_of_roqsim ? discard : TextSink()});
    OutputFile(output).commit(text);
    for (const std::string& line : dropped) fmt::print(stderr, "{}\n", line);
    fmt::print("{}\n", output);
    return 0;
  }
};

}  // namespace

constexpr Descriptor world_import_tool =
    tool<Import>("world import",
                 "Turn a roqsim world or a hivebr config into a world, and list what is dropped");

}  // namespace paddock::tools
