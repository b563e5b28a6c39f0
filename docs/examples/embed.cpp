#include <cstdio>
#include <paddock/engine.hpp>

int main() try {
  const auto host = paddock::make_host();
  const auto world =
      host->load({.text = "robot: {kinematics: diff, behavior: dash, goal: [5, 1]}"});
  world->step(10);

  const auto what_if = world->clone();
  what_if->post({.kind = paddock::Request::Kind::spawn, .text = "obstacle: {state: [4.5, 1, 0]}"});
  for (paddock::Simulation* run : {world.get(), what_if.get()}) {
    while (!run->done()) run->step();
    std::printf("%s at x = %.1f\n", std::string(run->status()).c_str(), run->bodies().x[0]);
  }
} catch (const paddock::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
