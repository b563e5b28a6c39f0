// Reads all of a world but its objects and its renderers.
#pragma once

#include "model/reading.hpp"

namespace paddock::core {

class SettingsReader {
 public:
  /// Reads the sections `world` and `plugins` and those that plugins add, and reports unknown ones.
  SettingsReader(const Node& root, Reading& reading);

  /// Lets `keys` plugins check what refers to objects.
  void finish(std::span<const Object> objects);

  Settings settings;
  const Node* renderers = nullptr;

 private:
  void read_systems(const Node* list);
  void add_asked_systems();
  void read_map(const Node* map);

  Reading& reading_;
  SectionKeys file_keys_, world_keys_;
  KeyEffects effects_;
};

/// Whether a section of the file is one of those that `SettingsReader` reads.
bool is_settings_section(std::string_view key, const KeyReader& keys);
/// `root` with only those sections and, if asked, the objects.
const Node& known_sections(const Node& root, Reading& reading, bool with_objects);
/// Saved settings with the external systems of `present` in place of their own, as a run that goes
/// on may have its logs and bridges elsewhere.
const Node& with_externals_of(const Settings& present, const Node& saved, Reading& reading);

}  // namespace paddock::core
