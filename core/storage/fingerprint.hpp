// The number by which a stored file knows its world.
#pragma once

#include "model/model.hpp"

namespace paddock::core {

/// Equal for worlds that differ only in spelling, in how they are drawn, in their external plugins
/// and in where their files lie. `plugin_inputs` are the files that plugins have told of.
std::uint64_t fingerprint(const Model& loaded, const std::set<std::string>& plugin_inputs);

/// Whether this release or an earlier one gives the world that fingerprint.
bool is_fingerprint_of(std::uint64_t stored, const Model& loaded,
                       const std::set<std::string>& plugin_inputs);

std::uint64_t digest_file(const std::string& path);

}  // namespace paddock::core
