// Opt-in: the engine's service that lists the plugins which a world runs.
#pragma once

#include "paddock/plugin.hpp"

namespace paddock {

struct PluginInUse {
  const Descriptor& descriptor;
  std::string_view library;                  ///< Empty if the program registered it.
  bool is_shipped = false;                   ///< With this Paddock.
  std::span<const std::string_view> inputs;  ///< The channels of others that it has asked for.
};

class PluginsInUse {
 public:
  static constexpr std::string_view service_name = "paddock.plugins_in_use";

  /// Visits those that have read the world's file or made its map, and then those that run, in the
  /// order of their hooks. One that runs with several sets of parameters comes once for each.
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
