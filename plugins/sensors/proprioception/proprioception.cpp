// The sensors by which a 3D robot feels its own body, and the detector.
#include "contact_monitor.hpp"
#include "detector.hpp"
#include "force_torque.hpp"
#include "imu.hpp"
#include "joint_states.hpp"

PADDOCK_EXPORT(paddock::sensor<proprioception::JointStates>(
                   "joint_states", "The position, velocity and effort of a 3D robot's joints"),
               paddock::sensor<proprioception::Imu>(
                   "imu", "Orientation, angular velocity and specific force, in its own frame"),
               paddock::sensor<proprioception::ForceTorque>(
                   "force_torque", "What the surroundings apply to the links beyond a site"),
               paddock::sensor<proprioception::ContactMonitor>(
                   "contact_monitor", "Whether a 3D body has touched anything but the floor"),
               paddock::sensor<proprioception::Detector>(
                   "detector", "The poses of named objects in its own frame, with errors"))
