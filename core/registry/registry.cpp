#include "registry/registry.hpp"

#include <fmt/format.h>

#include <cstring>

#include "registry/instance.hpp"
#include "registry/shared_library.hpp"

namespace paddock::core {
namespace {

namespace fs = std::filesystem;

/// Descriptors only grow, so what an older library lacks stays zero.
Descriptor descriptor_at(const Library& library, std::size_t i) {
  Descriptor descriptor;
  const auto* const first = reinterpret_cast<const std::byte*>(library.descriptors);
  std::memcpy(static_cast<void*>(&descriptor), first + i * library.descriptor_size,
              std::min<std::size_t>(sizeof descriptor, library.descriptor_size));
  return descriptor;
}

std::string_view origin(const std::string& library) {
  return library.empty() ? std::string_view("the program itself") : library;
}

}  // namespace

std::string Plugin::title() const {
  return fmt::format("{} '{}'", name_of(descriptor.kind), descriptor.name);
}

Registry::Registry(std::span<const std::string_view> folders) {
  for (const std::string_view folder : folders) {
    std::error_code error;
    if (fs::is_regular_file(folder, error)) {
      enter(folder);
    } else if (fs::is_directory(folder, error)) {
      scan(folder);
    } else {
      throw Error(fmt::format("error: the plugin folder {} does not exist", shown(folder)));
    }
  }
  if (const char* const path = std::getenv("PADDOCK_PLUGIN_PATH")) {
    for (const std::string_view folder : split(path, ':')) {
      if (!folder.empty()) scan(folder);
    }
  }
  const fs::path home = engine_folder();
  shipped_plugins_ = home / "paddock";
  scan(shipped_plugins_);
  shipped_files_ = home.parent_path() / "share/paddock/assets";
}

void Registry::scan(const fs::path& folder) {
  std::error_code error;
  const std::string name = fs::weakly_canonical(fs::absolute(folder), error).string();
  if (std::ranges::find(folders_, name) != folders_.end()) return;
  folders_.push_back(name);

  std::vector<fs::path> libraries;
  for (const fs::directory_entry& file : fs::directory_iterator(name, error)) {
    if (file.path().extension() == ".so" && file.is_regular_file(error))
      libraries.push_back(file.path());
  }
  std::sort(libraries.begin(), libraries.end());
  for (const fs::path& library : libraries) enter(library);
}

void Registry::enter(const fs::path& file) {
  const std::string library = fs::canonical(file);
  if (!libraries_.insert(library).second) return;
  Manifest manifest = read_manifest(library);
  if (!manifest.problem.empty())
    broken_.push_back(fmt::format("cannot load {}: {}", library, manifest.problem));
  for (Listing& listing : manifest.plugins)
    entries_.push_back({std::move(listing), library, manifest.problem, std::nullopt});
}

void Registry::add(const Library& library) {
  const std::scoped_lock lock(mutex_);
  all_by_kind_.clear();
  for (std::size_t i = 0; i < library.count; ++i) {
    const Descriptor descriptor = descriptor_at(library, i);
    const Listing listing{descriptor.kind,
                          parse_names(fmt::format("{},{}", descriptor.name, descriptor.aliases))};
    if (descriptor.name.empty()) throw Error("error: a plugin needs a name");
    entries_.push_back({listing, "", "", Plugin{descriptor, ""}});
  }
}

std::vector<Registry::Entry*> Registry::matches(std::optional<Kind> kind, std::string_view name) {
  std::vector<Entry*> named, aliased;
  for (Entry& entry : entries_) {
    if (kind && entry.listing.kind != *kind) continue;
    const std::vector<std::string>& names = entry.listing.names;
    const auto found = std::ranges::find_if(
        names, [&](const std::string& n) { return equal_ignoring_case(n, name); });
    if (found == names.end()) continue;
    if (found == names.begin()) named.push_back(&entry);
    else aliased.push_back(&entry);
  }
  return named.empty() ? aliased : named;
}

const Plugin& Registry::choose(std::optional<Kind> kind, std::string_view name) {
  std::vector<Entry*> found = matches(kind, name);
  if (found.empty() && kind) found = matches(kind, alias::for_any_name);
  if (found.empty()) fail_unknown(kind, name);
  // A broken copy must not put a sound plugin of the same name out of use.
  if (std::ranges::any_of(found, [](const Entry* entry) { return entry->problem.empty(); })) {
    std::erase_if(found, [](const Entry* entry) { return !entry->problem.empty(); });
  } else {
    found.erase(found.begin() + 1, found.end());
  }
  Entry& first = *found.front();
  if (found.size() > 1) {
    const Entry& second = *found[1];
    if (first.listing.kind != second.listing.kind) {
      throw Error(fmt::format("{0} could be {1}/{3} or {2}/{3}; say which", shown(name),
                              name_of(first.listing.kind), name_of(second.listing.kind), name));
    }
    throw Error(fmt::format(
        "there are two {} plugins named {}, in {} and in {}; remove or rename one",
        name_of(first.listing.kind), shown(name), origin(first.library), origin(second.library)));
  }
  if (!first.loaded) load(first);
  return *first.loaded;
}

const Plugin& Registry::get(Kind kind, std::string_view name) {
  const std::scoped_lock lock(mutex_);
  return choose(kind, name);
}

const Plugin& Registry::get(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  const std::size_t slash = name.find('/');
  if (slash == std::string_view::npos) return choose(std::nullopt, name);
  for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
    if (equal_ignoring_case(kind_names[kind], name.substr(0, slash))) {
      return choose(static_cast<Kind>(kind), name.substr(slash + 1));
    }
  }
  throw Error(fmt::format("unknown kind {}; the kinds are {}", shown(name.substr(0, slash)),
                          fmt::join(kind_names, ", ")));
}

std::string_view Registry::find_name(Kind kind, std::string_view name) {
  const std::scoped_lock lock(mutex_);
  const std::vector<Entry*> found = matches(kind, name);
  return found.empty() ? std::string_view() : found.front()->listing.names.front();
}

std::vector<const Plugin*> Registry::get_all(Kind kind) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = all_by_kind_.find(kind); known != all_by_kind_.end()) return known->second;
  std::set<std::string_view> names;
  for (const Entry& entry : entries_) {
    if (entry.listing.kind == kind) names.insert(entry.listing.names.front());
  }
  std::vector<const Plugin*> plugins;
  plugins.reserve(names.size());
  for (const std::string_view name : names) plugins.push_back(&choose(kind, name));
  all_by_kind_[kind] = plugins;
  return plugins;
}

ReadingContext Registry::reading_context(std::string path) {
  const auto read_color = [this](ColorName& name) {
    for (const Plugin* translator : get_all(Kind::translator)) {
      if (name.color || translator->descriptor.read_color == nullptr) continue;
      Instance({translator, &name.node}).call(&Descriptor::read_color, name, "read_color");
    }
  };
  return {std::move(path), shipped_files_, read_color};
}

void Registry::load(Entry& entry) {
  try {
    if (!entry.problem.empty()) throw Error(entry.problem);
    const Library& library = open_library(entry.library);
    for (std::size_t i = 0; i < library.count; ++i) {
      const Descriptor descriptor = descriptor_at(library, i);
      if (descriptor.kind == entry.listing.kind && descriptor.name == entry.listing.names.front()) {
        entry.loaded = {descriptor, entry.library};
        return;
      }
    }
    throw Error("it has changed since the program started; start the program again");
  } catch (const Error& error) {
    throw Error(fmt::format("cannot load {} '{}' from {}: {}", name_of(entry.listing.kind),
                            entry.listing.names.front(), entry.library, error.what()));
  }
}

void Registry::fail_unknown(std::optional<Kind> kind, std::string_view name) const {
  std::vector<std::string_view> known;
  for (const Entry& entry : entries_) {
    if (!kind || entry.listing.kind == *kind) known.emplace_back(entry.listing.names.front());
  }
  std::ranges::sort(known);
  std::string message =
      fmt::format("unknown {}plugin {}{}", kind ? fmt::format("{} ", name_of(*kind)) : "",
                  shown(name), suggestion(name, known));
  if (kind)
    message += known.empty() ? "\n  installed: none"
                             : fmt::format("\n  installed: {}", fmt::join(known, ", "));
  message +=
      fmt::format("\n  searched: {} (add a folder with --plugin-path or PADDOCK_PLUGIN_PATH)",
                  fmt::join(folders_, ", "));
  for (const std::string& problem : broken_) message += "\n  " + problem;
  throw Error(message);
}

bool Registry::is_shipped(const Plugin& plugin) const {
  return fs::path(plugin.library).parent_path() == shipped_plugins_;
}

void Registry::list(FunctionRef<void(const PluginInfo&)> visit, TextSink on_broken) const {
  std::vector<PluginInfo> plugins;
  {
    const std::scoped_lock lock(mutex_);
    for (const Entry& entry : entries_) {
      if (entry.problem.empty())
        plugins.push_back({entry.listing.kind, entry.listing.names.front(), entry.library});
    }
  }
  std::ranges::stable_sort(plugins, {},
                           [](const PluginInfo& p) { return std::pair(p.kind, p.name); });
  for (const PluginInfo& plugin : plugins) visit(plugin);
  for (const std::string& problem : broken_) {
    if (on_broken) on_broken(problem);
  }
}

}  // namespace paddock::core
