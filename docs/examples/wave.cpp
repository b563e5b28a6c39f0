// A controller for a 3D robot, written without any header of MuJoCo's.
#include <paddock/multibody_plugin.hpp>

struct Wave : paddock::MultibodyPlugin {
  std::string actuator;
  std::size_t motor = 0;

  static constexpr std::array params{
      paddock::param<&Wave::actuator>("actuator", "The one that waves").required()};

  void build(paddock::Setup& setup) {
    connect(setup, "acme.wave");
    motor = find_actuator(actuator, "actuator");
    claim(motor);
  }

  void control(const paddock::Control& control) const {
    for (std::size_t i = 0; i < control.size; ++i)
      body(control, i).set_control(motor, std::sin(time(control)));
  }
};

PADDOCK_EXPORT(paddock::controller<Wave>("acme.wave", "Moves one actuator to and fro"))
