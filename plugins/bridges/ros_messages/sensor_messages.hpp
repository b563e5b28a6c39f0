// The topics of each kind of sensor. A sensor's kind follows from its channels, and not its name.
#pragma once

#include "outlets.hpp"

namespace ros {

/// One reading on its way out.
struct SensorReport {
  const SensorInfo& sensor;
  const std::string& suffix;  // of its topics: nothing for the first of its kind, then "_2"
  const std::string& frame;
  Stamp stamp;
  double dt;
  Outlets& topics;
  Writer& out;
};

struct SensorKind {
  std::string_view frame;  // empty if its readings have none
  void (*publish)(const SensorReport&);
};

/// Null if ROS has no topic for it.
const SensorKind* kind_of(const SensorInfo& sensor);
bool is_planar_lidar(const SensorInfo& sensor);
bool reads_joints(const SensorInfo& sensor);

}  // namespace ros
