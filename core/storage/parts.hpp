// The sections of a state file. Objects are in the order of their ids, and plugin data goes by
// name, so that a file doesn't depend on how the engine lays out its arrays.
#pragma once

#include "step/batch_set.hpp"
#include "step/state.hpp"
#include "storage/archive.hpp"

namespace paddock::core {

/// How `model` differs from the one that was loaded.
void write_model(Writer& out, const Model& model, const Model& first);
std::shared_ptr<const Model> read_model(Reader in, std::uint32_t version,
                                        const std::shared_ptr<const Model>& first);

void write_bodies(Writer& out, const Model& model, State& state);
/// `state` has been started for `model`.
void read_bodies(Reader in, std::uint32_t version, const Model& model, State& state);

void write_overrides(Writer& out, const State& state);
void read_overrides(Reader in, const Model& model, State& state);

void write_files(Writer& out, const std::set<std::string>& paths);
/// Throws unless each file is as it was.
void check_files(Reader in);

void write_plugins(Writer& out, const Model& model, const BatchSet& batches);
void read_plugins(Reader in, std::uint32_t version, const Model& model, const BatchSet& batches);

/// What the external systems' `save` hooks write. A run that goes on may have other such systems.
void write_externals(Writer& out, const Model& model, const BatchSet& batches, bool only_cosmetic);
void read_externals(Reader in, const Model& model, const BatchSet& batches);

}  // namespace paddock::core
