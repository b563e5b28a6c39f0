// A compiled plugin with a target channel, which test_plugins.py builds and writes to.
#include <paddock/sdk.hpp>

struct Throttle {
  paddock::Channel<double> speed;

  void build(paddock::Setup& setup) { speed = setup.target<double>("speed"); }

  void decide(const paddock::Agents& agents) const {
    for (std::size_t i = 0; i < agents.size; ++i) agents.command[0][i] = speed.of(agents)[i][0];
  }
};

PADDOCK_EXPORT(paddock::behavior<Throttle>("test.throttle", "Drives at the speed that it is given"))
