// A recording's lines, and what its gestures do to a small world and its timeline.
#include "batch/recording_file.hpp"
#include "fuzz.hpp"

void fuzz::try_input(std::string_view input) {
  const tools::Recording recording = tools::read_recording(as_file(input), true);
  static const std::unique_ptr<Simulation> first =
      load({.text = "robot: {kinematics: diff, behavior: dash, shape: {radius: 0.2}}\n"
                    "obstacle: {state: [5, 5]}"});
  const std::unique_ptr<Simulation> world = first->clone();
  Timeline& timeline = *world->service<Timeline>();
  timeline.start();
  for (const tools::Recording::Gesture& gesture : recording.gestures) {
    if (gesture.moment) timeline.show(*gesture.moment);
    world->apply_input(gesture.event());
    timeline.show(timeline.moments().present);
    if (gesture.after % 2 == 0) world->step();
  }
}
