#pragma once

#include "model/model.hpp"

namespace paddock::core {

/// Reads the world that `options` names. It throws every error in it at once.
Model load_model(std::shared_ptr<Registry> registry, const LoadOptions& options,
                 Diagnostics& diagnostics);

}  // namespace paddock::core
