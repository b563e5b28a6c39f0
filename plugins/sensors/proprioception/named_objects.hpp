#pragma once

#include <paddock/setup.hpp>
#include <paddock/text.hpp>

namespace proprioception {

/// A name that no object has is a warning and no error, as such an object may be spawned later.
inline void warn_of_unknown_objects(paddock::Setup& setup, const std::vector<std::string>& names,
                                    const std::string& key) {
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (setup.world().find(names[k]) != paddock::nobody) continue;
    setup.warn("there is no object '" + paddock::printable(names[k]) + "' at the start",
               key + "." + std::to_string(k));
  }
}

}  // namespace proprioception
