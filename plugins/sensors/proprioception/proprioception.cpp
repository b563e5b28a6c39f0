// The sensors by which a 3D robot feels its own body, and the detector.
#include "contact_monitor.hpp"
#include "detector.hpp"
#include "force_torque.hpp"
#include "imu.hpp"
#include "joint_states.hpp"

PADDOCK_EXPORT(
    paddock::sensor<proprioception::JointStates>(
        "joint_states", "The position, velocity and effort of a 3D robot's joints"),
    paddock::sensor<proprioception::Imu>(
        "imu", "Measures orientation, angular velocity and specific force in the sensor's frame"),
    paddock::sensor<proprioception::ForceTorque>(
        "force_torque", "Measures the external force and torque on the links beyond a site"),
    paddock::sensor<proprioception::ContactMonitor>(
        "contact_monitor", "Reports whether a 3D body has touched anything other than the floor"),
    paddock::sensor<proprioception::Detector>(
        "detector",
        "Measures the poses of named objects in the sensor's frame, with optional noise"))
