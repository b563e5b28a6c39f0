// Parameter tables as the help and the reference pages give them.
#pragma once

#include <map>
#include <paddock/sdk.hpp>

namespace paddock::tools {

/// A `ParamInfo` that lasts.
struct Key {
  const Param* param;
  std::string name, type, default_value, range;

  /// "a number above 0, in m".
  std::string takes() const;
};

using Keys = std::vector<Key>;

Keys keys_of(Host& host, const Descriptor& plugin);
/// By the table names of `Host::describe_keys`.
std::map<std::string, Keys, std::less<>> engine_keys(Host& host);

struct Installed {
  const Descriptor* plugin;
  std::string library;
};

/// Loads every plugin, and warns of each that can't be loaded.
std::vector<Installed> load_all(Host& host);

std::string markdown_table(const Keys& keys);

}  // namespace paddock::tools
