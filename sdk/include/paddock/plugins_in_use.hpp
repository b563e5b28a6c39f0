// Opt-in: the engine's service that lists the plugins which a world runs.
#pragma once

#include "paddock/plugin.hpp"

namespace paddock {

/// One plugin that a world uses, and where it comes from.
struct PluginInUse {
  const Descriptor& descriptor;
  /// The plugin's library. It is empty if the program added the plugin itself.
  std::string_view library;
  bool is_shipped = false;                   ///< True if the plugin comes with Paddock.
  std::span<const std::string_view> inputs;  ///< The other plugins' channels that it has asked for.
};

/// The service that lists a world's plugins.
class PluginsInUse {
 public:
  static constexpr std::string_view service_name = "paddock.plugins_in_use";

  /// Visits the plugins that read the world file or made its map, and then the running plugins in
  /// the order of their hooks. A plugin is visited once for each set of parameters that it runs
  /// with.
  template <class Visitor>
  void for_each(const Visitor& visit) const {
    detail::checked([&](Faults& faults) {
      visit_all([&](const PluginInUse& plugin) { detail::guard(faults, [&] { visit(plugin); }); },
                faults);
    });
  }

 protected:
  ~PluginsInUse() = default;

  virtual void visit_all(FunctionRef<void(const PluginInUse&)> visit,
                         Faults& faults) const noexcept = 0;
};

}  // namespace paddock
