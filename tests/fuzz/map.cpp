// Images, ROS maps, and Moving AI's maps and scenarios.
#include "fuzz.hpp"
#include "plan/scenario_file.hpp"

void fuzz::try_input(std::string_view input) {
  const std::string file = as_file(input);
  for (const char* format : {"image", "ros", "movingai"})
    allowing_errors([&] {
      load({.text = fmt::format("world: {{obstacle_map: {{name: {}, path: {}}}}}", format, file)});
    });
  tools::read_scenarios(file, {.columns = 161, .rows = 63});
}
