// The readers that work together on one file or one request.
#pragma once

#include "model/extensions.hpp"
#include "model/plugin_reader.hpp"

namespace paddock::core {

struct Reading {
  /// `origin` gives the plugins and the world's path, and must outlive this.
  Reading(const Origin& origin, Diagnostics& own_diagnostics)
      : registry(*origin.registry),
        diagnostics(own_diagnostics),
        binder(diagnostics, origin.context, document.get()),
        plugins(registry, binder, document),
        keys(registry, binder, *document) {}

  /// Has each translator, and then the world's physics, rewrite a file or the keys of one object.
  const Node& translate(const Node& root, Section section);

  Registry& registry;
  Diagnostics& diagnostics;
  /// Lasts as long as what was read from it.
  std::shared_ptr<Document> document = std::make_shared<Document>();
  Binder binder;
  PluginReader plugins;
  KeyReader keys;
};

}  // namespace paddock::core
