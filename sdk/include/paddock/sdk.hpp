// All that a plugin needs. Start with plugin.hpp and kinds.hpp.
// Headers that begin with "Opt-in" are not included here.
#pragma once

#include "paddock/host.hpp"
#include "paddock/plugin.hpp"
