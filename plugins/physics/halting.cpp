// The collision modes in which nothing is pushed. They differ only in who stops.
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

template <Flags Halting>
struct Halt {
  void resolve(Motion& motion) const { motion.collide(Halting); }
};

}  // namespace

PADDOCK_EXPORT(
    physics<Halt<flag::robot | flag::obstacle>>("stop", "Objects stop when they collide")
        .also_named("default"),
    physics<Halt<flag::robot>>("unobstructed_obstacles",
                               "Robots stop when they collide, but obstacles keep moving"),
    physics<Halt<0>>("unobstructed", "Collisions are reported, and nothing stops")
        .also_named("reactive"))
