// The keys of a scenario, in a small world.
#include "fuzz.hpp"

void fuzz::try_input(std::string_view input) {
  constexpr std::string_view world = R"(
robot: {name: a, kinematics: diff, behavior: dash, goal: [1.3, 1], shape: {radius: 0.2}}
obstacle: {name: b, state: [4, 1]}
plugins:
- name: scenario
  )";
  exercise(*load({.text = std::string(world).append(input)}));
}
