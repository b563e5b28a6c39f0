// Includes everything that a basic plugin needs. Start reading with plugin.hpp and kinds.hpp.
// Headers whose first comment begins with "Opt-in" are not included here.
#pragma once

#include "paddock/host.hpp"
#include "paddock/plugin.hpp"
