// The parts of the extension module.
#pragma once

#include <paddock/plugin.hpp>

#include "arrays.hpp"

namespace paddock::python {

/// A plugin that Python has registered: its kind, name and digest, whether it keeps state, and its
/// state size and the command's axes.
using Registration =
    std::tuple<std::string, std::string, std::string, bool, std::size_t, std::vector<int>>;
Descriptor describe(const Registration& plugin);

class WorldView;
class OwnedWorld;

void bind_view(nb::module_& module);
void bind_objects(nb::class_<WorldView>& view);
void bind_multibody(nb::class_<WorldView>& view);
void bind_world(nb::module_& module);
void bind_drawing(nb::module_& module, nb::class_<OwnedWorld, WorldView>& world);
void bind_world_batch(nb::module_& module);
void bind_navigation_batch(nb::module_& module);
void bind_hooks(nb::module_& module);
void bind_staging(nb::module_& module);
void bind_planning(nb::module_& module);

}  // namespace paddock::python
