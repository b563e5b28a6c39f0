// Reading the sensors.
#pragma once

#include "step/live_world.hpp"

namespace paddock::core {

/// At the end of a step: those whose `rate` makes them due.
void read_due_sensors(LiveWorld& live);
void read_all_sensors(LiveWorld& live);
/// For the objects of one chunk.
void read_sensor(LiveWorld& live, const Batch& sensor, const Chunk& chunk);

}  // namespace paddock::core
