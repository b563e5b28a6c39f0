// Keys that IR-SIM accepts and then passes over. Its worlds must still run, so the user is told.
#pragma once

#include "model/entry.hpp"

namespace paddock::core {

/// `node` is the mapping that `entry` was read from.
void report_idle_keys(const Node& node, const Entry& entry, Diagnostics& diagnostics);

}  // namespace paddock::core
