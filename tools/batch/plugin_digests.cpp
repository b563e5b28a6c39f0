#include "batch/plugin_digests.hpp"

#include <fmt/format.h>

#include <map>
#include <paddock/plugins_in_use.hpp>
#include <paddock/text.hpp>

#include "common/hash_text.hpp"

namespace paddock::tools {

std::vector<PluginDigest> digest_plugins(const World& world, std::string_view version) {
  constexpr std::size_t largest_library = std::size_t{1} << 32;
  std::map<std::pair<std::string, std::string>, PluginDigest> found;
  world.service<PluginsInUse>()->for_each([&](const PluginInUse& plugin) {
    PluginDigest own{std::string(name_of(plugin.descriptor.kind)),
                     std::string(plugin.descriptor.name), std::string(plugin.descriptor.digest)};
    if (found.contains({own.kind, own.name})) return;
    if (plugin.is_shipped) {
      own.digest = fmt::format("Paddock {}", version);
    } else if (!plugin.library.empty()) {
      own.file = plugin.library;
      own.digest = hex(derive_key(0, read_file(own.file, largest_library)));
    }
    found[{own.kind, own.name}] = own;
  });
  std::vector<PluginDigest> digests;
  digests.reserve(found.size());
  for (const auto& [key, digest] : found) digests.push_back(digest);
  return digests;
}

std::string find_changed(std::span<const PluginDigest> before, std::span<const PluginDigest> now) {
  for (const auto& [some, others] : {std::pair(before, now), {now, before}}) {
    for (const PluginDigest& plugin : some) {
      const auto is_same = [&](const PluginDigest& other) {
        return other.kind == plugin.kind && other.name == plugin.name &&
               other.digest == plugin.digest;
      };
      if (!plugin.is_shipped() && std::ranges::none_of(others, is_same))
        return fmt::format("{} {}", plugin.kind, quote(plugin.name));
    }
  }
  return {};
}

}  // namespace paddock::tools
