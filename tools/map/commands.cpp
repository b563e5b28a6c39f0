#include "common/builtin.hpp"
#include "map/maps.hpp"

namespace paddock::tools {
namespace {

constexpr const char* output_help = "A .yaml (ROS, with its .pgm), .map (Moving AI), .png or .pgm";
constexpr const char* input_help = "A ROS map, a Moving AI map, an image, a 3D scene or a world";

struct Outputs {
  MapOptions options;
  bool json = false;

  static constexpr std::array params{
      include<&Outputs::options>(),
      param<&Outputs::json>("json", "Print the map's facts as one JSON object")};

  int finish(Simulation& world, const std::string& output) const {
    if (!output.empty()) write_map(world, output);
    world.shutdown();
    print_facts(world.geometry().grid(), json);
    return 0;
  }
};

struct Generate {
  std::string name, output;
  Outputs outputs;

  static constexpr std::array params{
      param<&Generate::name>("name", "A map plugin, such as maze, rooms, warehouse or perlin")
          .positional()
          .required(),
      param<&Generate::output>("output", output_help).in("FILE").short_option('o').required(),
      include<&Generate::outputs>()};

  int run(Host& host) const {
    return outputs.finish(*outputs.options.generate(host, name), output);
  }
};

struct Convert {
  std::string input, output;
  Outputs outputs;

  static constexpr std::array params{
      param<&Convert::input>("map", input_help).positional().required(),
      param<&Convert::output>("output", output_help).in("FILE").short_option('o').required(),
      include<&Convert::outputs>()};

  int run(Host& host) const { return outputs.finish(*outputs.options.read(host, input), output); }
};

struct Info {
  std::string input;
  Outputs outputs;

  static constexpr std::array params{param<&Info::input>("map", input_help).positional().required(),
                                     include<&Info::outputs>()};

  int run(Host& host) const { return outputs.finish(*outputs.options.read(host, input), ""); }
};

}  // namespace

constexpr Descriptor map_generate_tool =
    tool<Generate>("map generate", "Make a map with a generator, and write it to a file");
constexpr Descriptor map_convert_tool =
    tool<Convert>("map convert", "Write a map in another format");
constexpr Descriptor map_info_tool =
    tool<Info>("map info", "Print a map's size, scale and origin, and count its cells");

}  // namespace paddock::tools
