// Keys that IR-SIM accepts and then passes over. Its worlds must still run, so the user is told.
#pragma once

#include <paddock/tree.hpp>

namespace irsim {

void report_idle_keys(const paddock::Node& entry, paddock::Messages& messages);

}  // namespace irsim
