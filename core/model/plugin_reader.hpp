// Reads the places where a world names a plugin, and gives equal ones one spec.
#pragma once

#include <functional>
#include <unordered_map>

#include "model/model.hpp"

namespace paddock::core {

/// The name that a world gives as `NAME` or `{name: NAME}`; null if there is none.
const Node* plugin_name(const Node& settings);

class PluginReader {
 public:
  struct Checked {
    Choice choice;
    std::string values;  // every parameter, defaults included
  };

  /// The specs that it makes keep `document`, which holds what it reads.
  PluginReader(Registry& registry, Binder& binder, std::shared_ptr<const Document> document)
      : registry_(registry), binder_(binder), document_(std::move(document)) {}

  /// Gives the spec with some key that exists already, or null. It may be left empty.
  std::function<PluginSpecPtr(std::string_view key)> find_existing;

  const std::shared_ptr<const Document>& document() const { return document_; }

  /// Finds the plugin, by default the kind's "default", and checks its parameters. `common` takes
  /// the keys that are the engine's own, or `keys` plugins'. Gives nothing after reporting an
  /// error.
  std::optional<Checked> read(Kind kind, const Node& settings, std::span<const Target> common = {});

  /// The spec of a plugin that has been read. Specs that differ in `role` never share a batch.
  PluginSpecPtr share(const Checked& checked, std::string_view role, PluginSpec details = {});

 private:
  Registry& registry_;
  Binder& binder_;
  std::shared_ptr<const Document> document_;
  std::unordered_map<std::string_view, PluginSpecPtr> by_key_;
};

}  // namespace paddock::core
