// Each model under a held command, against the sum of its Euler steps in closed form.
#include <complex>

#include "support/worlds.hpp"

namespace test {
namespace {

using Complex = std::complex<double>;  // x + iy

constexpr double dt = 0.1;
constexpr int steps = 40;
constexpr Pose start{2, -1, 0.7};

/// 1 + ratio + ... + ratio^(count - 1).
Complex geometric_sum(Complex ratio, int count = steps) {
  return ratio == 1.0 ? Complex(count) : (1.0 - std::pow(ratio, count)) / (1.0 - ratio);
}

Complex turn_by(double angle) { return std::polar(1.0, angle); }

/// How far a body moves, in its first frame, at a velocity in its own frame and a turn rate.
Complex arc(Complex velocity, double turn_rate, int count = steps) {
  return velocity * dt * geometric_sum(turn_by(turn_rate * dt), count);
}

WorldPtr run(const std::string& model, const std::vector<double>& command, int count = steps) {
  const std::vector<double> most(command.size(), 20), least(command.size(), -20);
  WorldPtr world = load(fmt::format(
      "robot: {{kinematics: {{name: {}}}, state: [{}, {}, {}], vel_min: [{}], vel_max: [{}]}}",
      model, start.x, start.y, start.theta, fmt::join(least, ", "), fmt::join(most, ", ")));
  for (int step = 0; step < count; ++step) {
    drive(*world, "robot_0", command);
    world->step();
  }
  return world;
}

/// `shift` and `turn` are from the start, in its frame.
void check_pose(const World& world, Complex shift, double turn) {
  const Complex end = Complex(start.x, start.y) + turn_by(start.theta) * shift;
  const Pose pose = world.bodies().pose(0);
  CHECK(pose.x == near(end.real()));
  CHECK(pose.y == near(end.imag()));
  CHECK(pose.theta == near(std::remainder(start.theta + turn, 2 * pi)));
}

void check_velocity(const World& world, Complex velocity) {
  CHECK(world.bodies().vx[0] == near(velocity.real()));
  CHECK(world.bodies().vy[0] == near(velocity.imag()));
}

/// For a model whose world velocity follows from its command and its present heading.
void check_arc(const World& world, Complex velocity, double turn_rate) {
  const double turn = turn_rate * dt * steps;
  check_pose(world, arc(velocity, turn_rate), turn);
  check_velocity(world, velocity * turn_by(start.theta + turn));
}

TEST_CASE("diff, omni and omni_angular drive along an arc") {
  const double speed = GENERATE(0.8, -0.3), turn_rate = GENERATE(0.0, 0.9, -1.7);
  CAPTURE(speed, turn_rate);
  check_arc(*run("diff", {speed, turn_rate}), speed, turn_rate);
  check_arc(*run("omni", {speed, 0.4}), {speed, 0.4}, 0);
  check_arc(*run("omni_angular", {speed, 0.4, turn_rate}), {speed, 0.4}, turn_rate);
}

TEST_CASE("a car drives straight for a step, and then along the arc of its steering angle") {
  const double speed = GENERATE(1.5, -0.5), steer = GENERATE(0.0, 0.6, -0.3);
  const WorldPtr world = run("acker, wheelbase: 2", {speed, steer});
  const double turn_rate = speed * std::tan(steer) / 2, turn = turn_rate * dt * (steps - 1);
  check_pose(*world, speed * dt + arc(speed, turn_rate, steps - 1), turn);
  check_velocity(*world, speed * turn_by(start.theta + turn));
  CHECK(world->bodies().extra[0][0] == steer);
}

TEST_CASE("a car in angular mode integrates its steering rate") {
  const WorldPtr world = run("acker, wheelbase: 2, mode: angular", {1.5, 2}, 3);
  const double second_turn = 1.5 * dt * std::tan(0.2) / 2,
               third_turn = 1.5 * dt * std::tan(0.4) / 2;
  check_pose(*world, 1.5 * dt * (2.0 + turn_by(second_turn)), second_turn + third_turn);
  CHECK(world->bodies().extra[0][0] == near(0.6));
}

TEST_CASE("holonomic moves in the world frame, and faces its way unless it rests") {
  const Complex velocity(-0.6, 0.8);
  const WorldPtr world = run("holonomic", {velocity.real(), velocity.imag()});
  check_pose(*world, arc(velocity, 0) / turn_by(start.theta), std::arg(velocity) - start.theta);
  check_velocity(*world, velocity);
  check_pose(*run("holonomic", {0, 0}), 0, 0);
}

TEST_CASE("omni3 moves so that none of its wheels slips") {
  const Complex velocity = GENERATE(Complex(0.3, 0), Complex(-0.1, 0.25));
  const double turn_rate = GENERATE(0.0, -1.1);
  constexpr double wheel_radius = 0.04, base_radius = 0.2;
  std::vector<double> wheels;
  for (const double place : {pi / 3, pi, 5 * pi / 3}) {
    const double rim_speed = (velocity / turn_by(place)).imag() + base_radius * turn_rate;
    wheels.push_back(rim_speed / wheel_radius);
  }
  const WorldPtr world = run("omni3, wheel_radius: 0.04, base_radius: 0.2", wheels);
  check_pose(*world, arc(velocity, turn_rate), turn_rate * dt * steps);
}

TEST_CASE("diff_lag's speed closes on its command exponentially") {
  const double tau = GENERATE(0.0, 1.5), turn_rate = GENERATE(0.0, 0.9);
  constexpr double speed = 0.8;
  const WorldPtr world = run(fmt::format("diff_lag, tau_v: {}", tau), {speed, turn_rate});
  const double decay = tau > 0 ? std::exp(-dt / tau) : 0;
  const Complex shortfall = speed * dt * decay * geometric_sum(decay * turn_by(turn_rate * dt));
  check_pose(*world, arc(speed, turn_rate) - shortfall, turn_rate * dt * steps);
  CHECK(world->bodies().extra[0][0] == near(speed * (1 - std::pow(decay, steps))));
}

TEST_CASE("a boat drifts with the current, and gathers way as a first-order lag") {
  constexpr double speed = 0.8, turn_rate = 0.9;
  const Complex drift = arc({0.2, -0.1}, 0) / turn_by(start.theta), turn = turn_by(turn_rate * dt);
  check_pose(*run("boat, current: [0.2, -0.1]", {speed, turn_rate}), arc(speed, turn_rate) + drift,
             turn_rate * dt * steps);

  // With equal time constants, the velocity through the water lags the turning command as a whole.
  const double decay = std::exp(-dt / 1.5);
  const Complex gain = speed * (1 - decay) / (turn - decay);
  check_pose(*run("boat, tau_v: 1.5, tau_slip: 1.5", {speed, turn_rate}),
             gain * dt * (turn * geometric_sum(turn) - decay * geometric_sum(decay)),
             turn_rate * dt * steps);
}

TEST_CASE("a boat's speed and its sideways slip die away, each in its own time") {
  const WorldPtr world =
      load("robot: {kinematics: {name: boat, tau_v: 2, tau_slip: 0.5}, state: [0, 0, 0, 1, 1]}");
  world->step(10);
  CHECK(world->bodies().extra[0][0] == near(std::exp(-1 / 2.0)));
  CHECK(world->bodies().extra[1][0] == near(std::exp(-1 / 0.5)));
}

TEST_CASE("a command is held to the limits of speed and acceleration") {
  const WorldPtr world =
      load("robot: {kinematics: diff, state: [0, 0, 0], vel_max: [1, 1], acce: [2, 2]}");
  for (int step = 0; step < 10; ++step) {
    drive(*world, "robot_0", {5, 0});
    world->step();
  }
  CHECK(pose_of(*world, "robot_0").x == near(dt * (0.2 + 0.4 + 0.6 + 0.8 + 6)));
}

}  // namespace
}  // namespace test
