// A dispatcher's list of jobs.
#include <fmt/core.h>

#include "fuzz.hpp"

void fuzz::try_input(std::string_view input) {
  load({.text = fmt::format("robot: {{kinematics: omni, behavior: dash, shape: {{radius: 0.2}}}}\n"
                            "plugins: [{{name: dispatch, jobs: {}}}]",
                            as_file(input))})
      ->step(3);
}
