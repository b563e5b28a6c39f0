#include "fuzz.hpp"

void fuzz::try_input(std::string_view input) {
  if (!input.empty()) exercise(*load({.path = source_dir + "/worlds/input.yaml", .text = input}));
}
