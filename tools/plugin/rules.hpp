// What a descriptor must be like.
#pragma once

#include <paddock/sdk.hpp>

namespace paddock::tools {

/// Empty for a name that will do.
std::string_view name_problem(Kind kind, std::string_view name);

/// Throws all that is wrong with it.
void check_descriptor(Host& host, const Descriptor& plugin);

}  // namespace paddock::tools
