// What the libFuzzer targets share. Each may throw `Error`; anything else that happens is a fault.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <paddock/engine.hpp>
#include <paddock/text.hpp>

namespace fuzz {

using namespace paddock;

inline const std::string source_dir = PADDOCK_SOURCE_DIR;

/// Each target defines this.
void try_input(std::string_view input);

/// With every plugin loaded, so that the fuzzer knows all code from the start.
Host& host();

/// Without warnings, and without the plugins that open files or sockets.
std::unique_ptr<Simulation> load(LoadOptions options);

/// Steps, draws and saves it, unless it is large.
void exercise(Simulation& world);

/// The path of a file that holds these bytes until the next call.
std::string as_file(std::string_view bytes);

/// Calls `body`, and lets it refuse its input.
void allowing_errors(const auto& body) try { body(); } catch (const Error&) {
}

}  // namespace fuzz
