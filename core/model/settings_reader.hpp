#pragma once

#include "model/plugin_reader.hpp"

namespace paddock::core {

/// Reads the sections `world`, `gui` and `plugins`, and reports unknown ones. It leaves out the
/// renderers, which a world keeps for life.
Settings read_settings(const Node& root, Document& document, Binder& binder, PluginReader& plugins);

/// `root` with only the sections that `read_settings` reads and, if asked, the objects.
const Node& known_sections(Document& document, const Node& root, bool with_objects);

/// Saved settings with the external systems of `present` in place of their own, as a run that goes
/// on may have its logs and bridges elsewhere.
const Node& with_externals_of(const Settings& present, const Node& saved, Document& document,
                              PluginReader& plugins);

}  // namespace paddock::core
