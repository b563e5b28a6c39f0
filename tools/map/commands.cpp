#include "common/builtin.hpp"
#include "map/maps.hpp"

namespace paddock::tools {
namespace {

constexpr const char* output_help = "A .yaml (ROS, with its .pgm), .map (Moving AI), .png or .pgm";
constexpr const char* input_help = "A ROS map, a Moving AI map, an image, a 3D scene or a world";

/// The options and the ending that all three commands have.
struct MapCommand {
  MapOptions options;
  bool json = false;

  static constexpr std::array params{
      include<&MapCommand::options>(),
      param<&MapCommand::json>("json", "Print the map's facts as one JSON object")};

  int finish(Simulation& world, const std::string& output) const {
    if (!output.empty()) write_map(world, output);
    world.shutdown();
    print_facts(world.geometry().grid(), json);
    return 0;
  }
};

struct Generate {
  std::string name, output;
  MapCommand command;

  static constexpr std::array params{
      param<&Generate::name>("name", "A map plugin, such as maze, rooms, warehouse or perlin")
          .positional()
          .required(),
      param<&Generate::output>("output", output_help).in("FILE").short_option('o').required(),
      include<&Generate::command>()};

  int run(Host& host) const {
    return command.finish(*command.options.generate(host, name), output);
  }
};

struct Convert {
  std::string input, output;
  MapCommand command;

  static constexpr std::array params{
      param<&Convert::input>("map", input_help).positional().required(),
      param<&Convert::output>("output", output_help).in("FILE").short_option('o').required(),
      include<&Convert::command>()};

  int run(Host& host) const { return command.finish(*command.options.read(host, input), output); }
};

struct Info {
  std::string input;
  MapCommand command;

  static constexpr std::array params{param<&Info::input>("map", input_help).positional().required(),
                                     include<&Info::command>()};

  int run(Host& host) const { return command.finish(*command.options.read(host, input), ""); }
};

}  // namespace

constexpr Descriptor map_generate_tool =
    tool<Generate>("map generate", "Make a map with a generator, and write it to a file");
constexpr Descriptor map_convert_tool =
    tool<Convert>("map convert", "Write a map in another format");
constexpr Descriptor map_info_tool =
    tool<Info>("map info", "Print a map's size, scale and origin, and count its cells");

}  // namespace paddock::tools
