// A world of roqsim's is translated and checked, but not built: its models take seconds to load.
#include "fuzz.hpp"

void fuzz::try_input(std::string_view input) {
  const std::string folder = source_dir + "/../shared/corpus/robots/roqsim";
  const std::string models = "world.model_path=" + folder + "/models";
  constexpr std::string_view mistake_that_stops_the_load = "world.width=-1";
  if (input.empty()) return;
  load({.path = folder + "/worlds/input.yaml",
        .text = input,
        .set = std::array<std::string_view, 2>{models, mistake_that_stops_the_load}});
}
