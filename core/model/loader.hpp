#pragma once

#include "model/model.hpp"

namespace paddock::core {

/// Gives the bytes that each object has in channels, by id, or nothing if the model can't be built.
using Weigh = std::vector<std::size_t> (*)(Model model);

/// Reads the world that `options` names. It throws every error in it at once.
Model load_model(std::shared_ptr<Registry> registry, const LoadOptions& options,
                 Diagnostics& diagnostics, Weigh weigh);

/// Reads it again, as its files are now, but with the renderers that it has.
Model reload_model(const Origin& origin, std::uint64_t seed);

/// Makes it again from the tree that was read.
Model reseed_model(const Origin& origin, std::uint64_t seed);

}  // namespace paddock::core
