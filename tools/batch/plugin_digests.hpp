// Which code a sweep's runs went through.
#pragma once

#include <paddock/sdk.hpp>

namespace paddock::tools {

struct PluginDigest {
  std::string kind, name;
  std::string digest;  // "Paddock" and the version for one of Paddock's own
  std::string file;    // of a library that isn't one of those

  bool is_shipped() const { return digest.starts_with("Paddock "); }
  void fields(auto& archive) { archive(kind, name, digest, file); }
};

/// Each once, in the order of their kinds and names.
std::vector<PluginDigest> digest_plugins(const World& world, std::string_view version);

/// The first plugin that isn't Paddock's own, and that one list lacks or has with other code, as in
/// "behavior 'mine'". It is empty if there is none.
std::string find_changed(std::span<const PluginDigest> before, std::span<const PluginDigest> now);

}  // namespace paddock::tools
