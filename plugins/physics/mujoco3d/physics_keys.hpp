// The parameters of `mujoco3d`.
#pragma once

#include <paddock/sdk.hpp>

#include "../common/substeps.hpp"

namespace mujoco3d {

using namespace paddock;

struct PhysicsKeys {
  enum class Integrator { implicitfast, implicit, euler };
  enum class Solver { newton, cg, pgs };
  enum class Cone { pyramidal, elliptic };

  double timestep = 0.002, impratio = 1, floor_friction = 1;
  Integrator integrator = Integrator::implicitfast;
  Solver solver = Solver::newton;
  Cone cone = Cone::pyramidal;
  int iterations = 100, ls_iterations = 50, noslip_iterations = 0;
  std::optional<std::array<double, 3>> gravity;
  bool floor = true;

  using K = PhysicsKeys;
  static constexpr std::array params{
      param<&K::timestep>("timestep", "Maximum length of a MuJoCo sub-step")
          .in("s")
          .between(1e-5, 0.1),
      param<&K::integrator>("integrator",
                            "MuJoCo's integrator; wheel servos are unstable with euler")
          .one_of("implicitfast implicit euler"),
      param<&K::solver>("solver", "MuJoCo's solver for contacts and joint limits")
          .one_of("newton cg pgs"),
      param<&K::iterations>("iterations", "Maximum number of solver iterations").between(1, 10'000),
      param<&K::ls_iterations>("ls_iterations",
                               "Maximum number of iterations in the solver's line search")
          .between(1, 10'000),
      param<&K::noslip_iterations>(
          "noslip_iterations",
          "Iterations of MuJoCo's no-slip solver; about 10 keep a held object from slipping")
          .between(0, 10'000),
      param<&K::impratio>("impratio",
                          "Ratio of the stiffness of friction to that of the normal force")
          .between(1e-3, 1e6),
      param<&K::cone>("cone", "The shape of the friction cone").one_of("pyramidal elliptic"),
      param<&K::gravity>("gravity", "Gravity vector; by default the world's gravity, pointing down")
          .in("m/s^2"),
      param<&K::floor>("floor", "Add an infinite floor plane at the height of the ground"),
      param<&K::floor_friction>("floor_friction", "Friction coefficient of the floor and the map")
          .at_least(0)};

  std::size_t substeps(double dt) const {
    return static_cast<std::size_t>(contact::substep_count(dt, timestep));
  }
};

}  // namespace mujoco3d
