#include <fmt/format.h>

#include <paddock/sdk.hpp>

#include "common/builtin.hpp"
#include "common/reference.hpp"

namespace paddock::tools {
namespace {

struct Show {
  std::string name;

  static constexpr std::array params{
      param<&Show::name>("name", "A plugin, as NAME or KIND/NAME").positional().required()};

  int run(Host& host) const {
    const Descriptor& plugin = host.plugin(name);
    fmt::print("{}/{}: {}\n", name_of(plugin.kind), plugin.name, plugin.summary);
    host.plugins(
        [&](const PluginInfo& info) {
          if (info.kind == plugin.kind && info.name == plugin.name && !info.library.empty())
            fmt::print("library: {}\n", info.library);
        },
        {});
    if (!plugin.aliases.empty()) fmt::print("also named: {}\n", plugin.aliases);
    if (plugin.kind == Kind::kinematics) {
      constexpr std::array axis_names{"", "forward", "leftward", "turn rate", "steer", "other"};
      std::vector<std::string_view> axes;
      for (std::size_t k = 0; k < plugin.layout.command_size(); ++k)
        axes.emplace_back(axis_names.at(static_cast<std::size_t>(plugin.layout.axis(k))));
      fmt::print("state: {} numbers; command: {}\n", plugin.layout.state_size,
                 fmt::join(axes, ", "));
    }
    fmt::print("{}", plugin.params.empty() ? "\nIt has no parameters.\n" : "\n");
    for (const Key& key : keys_of(host, plugin)) {
      std::string initial;
      if (key.param->is_required) initial = "; required";
      else if (!key.default_value.empty()) initial = "; default " + key.default_value;
      fmt::print("  {}: {}{}\n      {}\n", key.name, key.takes(), initial, key.param->help);
    }
    return 0;
  }
};

}  // namespace

constexpr Descriptor plugin_show_tool =
    tool<Show>("plugin show", "Describe a plugin and its parameters");

}  // namespace paddock::tools
