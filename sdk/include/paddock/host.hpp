// The host, which finds plugins and loads worlds. A tool is given one, and a program gets one from
// `make_host`.
#pragma once

#include <memory>

#include "paddock/simulation.hpp"

namespace paddock {

/// Tells `Host::load` which world to load, and how.
struct LoadOptions {
  std::size_t size = sizeof(LoadOptions);  ///< Lets later versions add fields.
  std::string_view path;
  /// The world as YAML text. If it is given, `path` is only used as the world file's name.
  std::string_view text;
  std::uint64_t seed = 0;
  int threads = 1;  ///< The number of threads, or 0 for one per core. Results don't depend on it.
  bool strict = false;  ///< If true, warnings are treated as errors.
  /// If true, the world's external plugins are checked but left out, as in a clone. The renderers
  /// listed in `renderers` still run.
  bool headless = false;
  std::span<const std::string_view> set;        ///< Overrides of keys, each as "dotted.path=value".
  std::span<const std::string_view> renderers;  ///< Renderers to use instead of the world's own.
  TextSink on_warning;  ///< Receives each warning and notice. By default they go to standard error.
  std::string_view state_path;  ///< A state file to continue from. Its seed replaces `seed`.
  /// The contents of a state file. If they are given, `state_path` is only used as its name.
  std::string_view state;
  /// The map for a world that names none. It is used only if it has cells. Its extent may be empty.
  Grid grid;
};

/// One row of a parameter table, described as text for help and reference pages.
struct ParamInfo {
  const Param* param = nullptr;
  std::string_view name;  ///< The key, as a dotted path if it is nested.
  std::string_view type, default_value, range;
};

/// An entry in the list that `Host::plugins` gives.
struct PluginInfo {
  Kind kind = Kind::system;
  std::string_view name;
  /// The plugin's library. It is empty if the program added the plugin itself.
  std::string_view library;
};

/// A command-line option's name and one value for it.
struct Argument {
  std::string_view name, value;
};

/// Finds plugins and loads worlds. Any thread may use it. Callbacks must not throw.
class Host {
 public:
  virtual ~Host() = default;

  /// Loads a world. If the world is invalid, this throws an `Error` with one line for each problem.
  std::unique_ptr<Simulation> load(const LoadOptions& options) {
    return std::unique_ptr<Simulation>(
        detail::checked([&](Faults& f) { return try_load(options, f); }));
  }

  /// Adds a plugin that is compiled into the program itself.
  void add(const Descriptor& descriptor) {
    detail::checked([&](Faults& f) { try_add({.descriptors = &descriptor, .count = 1}, f); });
  }

  /// Calls `visit` for every plugin, by kind and name, and `on_broken` for every library that can't
  /// be used. It loads no library.
  virtual void plugins(FunctionRef<void(const PluginInfo&)> visit,
                       TextSink on_broken) const noexcept = 0;

  /// Loads a plugin named "NAME" or "KIND/NAME".
  const Descriptor& plugin(std::string_view name) {
    return *detail::checked([&](Faults& faults) { return try_plugin(name, faults); });
  }

  /// Calls `visit` for each of the plugin's parameters.
  void describe(const Descriptor& plugin, FunctionRef<void(const ParamInfo&)> visit) {
    detail::checked([&](Faults& faults) { try_describe(plugin, visit, faults); });
  }

  /// Calls `visit` for each key of a world file, including those that `keys` plugins add. `table`
  /// is "file", "entry" or "shape". For a key that stands beside a plugin's parameters, `table` is
  /// the plugin's kind.
  void describe_keys(FunctionRef<void(std::string_view table, const ParamInfo&)> visit) {
    detail::checked([&](Faults& faults) { try_describe_keys(visit, faults); });
  }

  /// Runs a tool and returns its exit status.
  int run(const Descriptor& tool, std::span<const Argument> arguments) {
    return detail::checked([&](Faults& faults) { return try_run(tool, arguments, faults); });
  }

  /// Reads any YAML file into a struct that has a parameter table, with the same checks as for a
  /// world file. The struct's `Setting` members can't be used afterwards.
  template <class Keys>
  void read(std::string_view path, Keys& keys, TextSink on_warning = {}) const {
    detail::checked(
        [&](Faults& faults) { try_read(path, Keys::params, &keys, on_warning, faults); });
  }
  /// Parses a colour in any form that a world file accepts.
  Color color(std::string_view yaml) const {
    return detail::checked([&](Faults& faults) { return try_color(yaml, faults); });
  }

  virtual std::string_view version() const noexcept = 0;
  /// Returns the vector instruction set in use, such as "AVX2".
  virtual std::string_view simd() const noexcept = 0;

 protected:
  virtual Simulation* try_load(const LoadOptions&, Faults&) noexcept = 0;
  virtual void try_add(const Library&, Faults&) noexcept = 0;
  virtual const Descriptor* try_plugin(std::string_view name, Faults&) noexcept = 0;
  virtual void try_describe(const Descriptor&, FunctionRef<void(const ParamInfo&)>,
                            Faults&) noexcept = 0;
  virtual void try_describe_keys(FunctionRef<void(std::string_view, const ParamInfo&)>,
                                 Faults&) noexcept = 0;
  virtual int try_run(const Descriptor&, std::span<const Argument>, Faults&) noexcept = 0;
  virtual void try_read(std::string_view path, std::span<const Param>, void* keys, TextSink,
                        Faults&) const noexcept = 0;
  virtual Color try_color(std::string_view yaml, Faults&) const noexcept = 0;
};

}  // namespace paddock
