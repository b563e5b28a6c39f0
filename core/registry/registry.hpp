// Knows which plugins exist, and loads a library when one of its plugins is first asked for.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "config/binder.hpp"
#include "registry/manifest.hpp"

namespace paddock::core {

struct Plugin {
  Descriptor descriptor;
  std::string library;  // empty if the program registered it

  /// "behavior 'name'", for messages.
  std::string title() const;
};

class Registry {
 public:
  /// Lists `folders`, then those of PADDOCK_PLUGIN_PATH, then the engine's own.
  explicit Registry(std::span<const std::string_view> folders);

  /// Registers plugins that live in the program.
  void add(const Library& library);

  /// By name or alias, in any letter case. The error says what was tried and what is near.
  const Plugin& get(Kind kind, std::string_view name);
  /// By "NAME" or "KIND/NAME".
  const Plugin& get(std::string_view name);

  /// The own name of the plugin that a name or an alias finds, or nothing. It loads no library.
  std::string_view find_name(Kind kind, std::string_view name);
  /// Loads every plugin of a kind that serves all worlds, and gives them in the order of their
  /// names.
  std::vector<const Plugin*> get_all(Kind kind);
  /// For reading a file at `path`, with the colours that the translators know.
  ReadingContext reading_context(std::string path);

  /// Whether it comes with this Paddock.
  bool is_shipped(const Plugin& plugin) const;

  void list(FunctionRef<void(const PluginInfo&)> visit, TextSink on_broken) const;

 private:
  struct Entry {
    Listing listing;
    std::string library, problem;
    std::optional<Plugin> loaded;
  };

  void scan(const std::filesystem::path& folder);
  void enter(const std::filesystem::path& file);
  std::vector<Entry*> matches(std::optional<Kind> kind, std::string_view name);
  const Plugin& choose(std::optional<Kind> kind, std::string_view name);
  void load(Entry& entry);
  [[noreturn]] void fail_unknown(std::optional<Kind> kind, std::string_view name) const;

  mutable std::mutex mutex_;
  std::deque<Entry> entries_;
  std::vector<std::string> folders_, broken_;
  std::set<std::string> libraries_;
  std::string shipped_files_;
  std::filesystem::path shipped_plugins_;
  std::map<Kind, std::vector<const Plugin*>> all_by_kind_;  // what `get_all` has found
};

}  // namespace paddock::core
