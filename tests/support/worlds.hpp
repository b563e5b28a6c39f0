// Loading worlds from text, and reading them back.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <paddock/engine.hpp>

#include "support/catch.hpp"

namespace test {

using namespace paddock;
using WorldPtr = std::unique_ptr<Simulation>;

/// A host with the built-in plugins, and these.
std::unique_ptr<Host> host_with(std::initializer_list<Descriptor> plugins = {});

/// Loads `text` as the file "w.yaml". Unless `options` takes them, a warning fails the test.
WorldPtr load(Host& host, const std::string& text, LoadOptions options = {});
WorldPtr load(const std::string& text, LoadOptions options = {});

/// What loading throws; the test fails if it doesn't.
std::string error_of(const std::string& text, LoadOptions options = {});
/// The warnings and notices of a load that succeeds, a line each.
std::string warnings_of(const std::string& text);

/// A named object's index; the test fails if there is none.
Index index_of(const World& world, std::string_view name);
Pose pose_of(const World& world, std::string_view name);
bool has_flag(const World& world, std::string_view name, Flags flags);
/// A channel of one of the object's sensors.
std::vector<double> reading(const World& world, std::string_view name,
                            std::string_view channel = "ranges", std::size_t slot = 0);

void drive(World& world, std::string_view name, const std::vector<double>& command);

/// Calls `body` under each vector instruction set that this processor has.
void for_each_target(const std::function<void()>& body);

}  // namespace test
