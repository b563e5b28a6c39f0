// Runs a plugin in a world, to see that it keeps the engine's promises.
#pragma once

#include <paddock/sdk.hpp>

namespace paddock::tools {

/// Throws the first promise that it breaks, and otherwise returns those that it kept. Unless the
/// file `world` names the plugin, a world is made up for it.
std::string try_plugin(Host& host, const Descriptor& plugin, const std::string& world);

}  // namespace paddock::tools
