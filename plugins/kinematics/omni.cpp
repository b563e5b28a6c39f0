#include <algorithm>
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

template <bool Turns>
struct Omni {
  static constexpr std::size_t axes = Turns ? 3 : 2;

  bool noise = false;
  std::vector<double> alpha = std::vector<double>(axes, 0.03);

  // Files often carry the four values of a differential drive's `alpha` over.
  static constexpr std::array params{
      param<&Omni::noise>("noise", "Add Gaussian noise to each command, even at rest"),
      param<&Omni::alpha>("alpha", "Variance of the noise on each component of the command")
          .at_least(0)
          .items(axes, 4)};
  static constexpr Layout layout{
      .command = {Axis::forward, Axis::leftward, Turns ? Axis::turn_rate : Axis::none}};

  void build(Setup& setup) const {
    const auto is_set = [](double variance) { return variance > 0; };
    if (noise && std::ranges::any_of(std::span(alpha).subspan(axes), is_set)) {
      setup.warn("'alpha' has one variance for each of the " + std::to_string(axes) +
                     " components of the command, so the extra values have no effect",
                 "alpha");
    }
  }

  void move(const Drive& drive) const {
    for (std::size_t i = 0; i < drive.size; ++i) {
      std::array<double, axes> command{};
      for (std::size_t k = 0; k < axes; ++k) command[k] = drive.command[k][i];
      if (noise && !drive.is_rollout) {
        Random random = drive.random(i);
        for (std::size_t k = 0; k < axes; ++k)
          command[k] = random.normal(command[k], std::sqrt(alpha[k]));
      }
      const Vec2 world = rotate({command[0], command[1]}, {drive.cos[i], drive.sin[i]});
      drive.x[i] += world.x * drive.dt;
      drive.y[i] += world.y * drive.dt;
      if constexpr (Turns) drive.theta[i] = wrap_angle(drive.theta[i] + command[2] * drive.dt);
    }
  }

  void velocity(const Drive& drive) const {
    for (std::size_t i = 0; i < drive.size; ++i) {
      const Vec2 world =
          rotate({drive.command[0][i], drive.command[1][i]}, {drive.cos[i], drive.sin[i]});
      drive.vx[i] = world.x;
      drive.vy[i] = world.y;
    }
  }

  void command_for(const Steering& steering) const {
    for (std::size_t i = 0; i < steering.agents.size; ++i) {
      const Vec2 wanted = steering.in_body_frame(i);
      steering.agents.command[0][i] = wanted.x;
      steering.agents.command[1][i] = wanted.y;
    }
  }
};

}  // namespace

PADDOCK_EXPORT(
    kinematics<Omni<false>>(
        "omni",
        "Moves in any direction without turning; the command is forward and leftward speed"),
    kinematics<Omni<true>>(
        "omni_angular",
        "Moves in any direction and turns; the command is forward, leftward and turning speed"))
