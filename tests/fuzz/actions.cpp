#include "run/actions.hpp"

#include "fuzz.hpp"

void fuzz::try_input(std::string_view input) {
  static const std::unique_ptr<Simulation> world =
      load({.text = "robot: [{kinematics: diff}, {kinematics: omni, state: [4, 4]}]\nobstacle: "
                    "{state: [8, 8]}"});
  world->reset();
  tools::Actions actions(as_file(input), *world);
  for (int step = 0; step < 4; ++step) {
    actions.post(*world);
    world->step();
  }
}
