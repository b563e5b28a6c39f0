#include "common/builtin.hpp"
#include "fuzz.hpp"

void fuzz::try_input(std::string_view input) {
  const std::string file = as_file(input);
  host().run(tools::world_import_tool,
             std::array<Argument, 2>{{{"file", file}, {"output", "/dev/null"}}});
}
