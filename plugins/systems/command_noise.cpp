#include <algorithm>
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

struct CommandNoise {
  double sigma_v = 0, sigma_omega = 0, most_sigmas = 3;

  static constexpr std::array params{
      param<&CommandNoise::sigma_omega>(
          "sigma_omega", "Standard deviation of the noise on a turn rate or steering command")
          .at_least(0),
      param<&CommandNoise::sigma_v>("sigma_v",
                                    "Standard deviation of the noise on the command's components "
                                    "other than turn rate and steering")
          .at_least(0),
      param<&CommandNoise::most_sigmas>("limit", "Limit on the noise, in standard deviations")
          .above(0)
          .or_infinite()};

  void limit(const Commands& commands) const {
    const World& world = commands.world;
    for (Index i = 0; i < world.bodies().moving; ++i) {
      const Layout& layout = *world.object(i).layout;
      if (!world.bodies().is(i, flag::robot) || !layout.driven) continue;
      // A robot that another system holds still must stay so, whichever of the two comes first.
      bool is_told_to_move = false;
      for (std::size_t k = 0; k < layout.command_size(); ++k)
        is_told_to_move = is_told_to_move || commands.command[k][i] != 0;
      if (!is_told_to_move) continue;
      Random random = world.random(i, "command_noise");
      for (std::size_t k = 0; k < layout.command_size(); ++k) {
        const bool turns = layout.axis(k) == Axis::turn_rate || layout.axis(k) == Axis::steer;
        commands.command[k][i] += (turns ? sigma_omega : sigma_v) *
                                  std::clamp(random.normal(), -most_sigmas, most_sigmas);
      }
    }
  }
};

}  // namespace

PADDOCK_EXPORT(paddock::system<CommandNoise>(
    "command_noise", "Adds Gaussian noise to each robot's command, unless the command is all zero"))
