// Loading and running worlds: what a tool is handed, and what `make_host` gives a program.
#pragma once

#include <memory>

#include "paddock/simulation.hpp"

namespace paddock {

struct LoadOptions {
  std::size_t size = sizeof(LoadOptions);  ///< Lets later versions add fields.
  std::string_view path;
  std::string_view text;  ///< If given, the world itself; `path` then only names it.
  std::uint64_t seed = 0;
  int threads = 1;      ///< 0 for one on each core. Results don't depend on it.
  bool strict = false;  ///< Makes warnings errors.
  /// Checks the world's external plugins but leaves them out, as a clone does. `renderers` stay.
  bool headless = false;
  std::span<const std::string_view> set;        ///< Each as "dotted.path=value".
  std::span<const std::string_view> renderers;  ///< In place of the world's own.
  TextSink on_warning;          ///< Gets each warning and notice; by default, standard error does.
  std::string_view state_path;  ///< A state file to go on from. Its seed takes the place of `seed`.
  std::string_view state;       ///< If given, the state itself; `state_path` then only names it.
  Grid grid;  ///< If it has cells, the map of a world that names none. Its extent may be empty.
};

/// A row of a parameter table, in words.
struct ParamInfo {
  const Param* param = nullptr;
  std::string_view name;  ///< Dotted if nested.
  std::string_view type, default_value, range;
};

struct PluginInfo {
  Kind kind = Kind::system;
  std::string_view name;
  std::string_view library;  ///< Empty if the program registered it.
};

/// A command-line option's name and one value for it.
struct Argument {
  std::string_view name, value;
};

/// The plugins that can be found, and the way to worlds made of them. Any thread may use it.
/// Callbacks must not throw.
class Host {
 public:
  virtual ~Host() = default;

  /// Throws an `Error` that lists all that is wrong with the world, a line for each.
  std::unique_ptr<Simulation> load(const LoadOptions& options) {
    return std::unique_ptr<Simulation>(
        detail::checked([&](Faults& f) { return try_load(options, f); }));
  }

  /// Adds a plugin that lives in the program itself.
  void add(const Descriptor& descriptor) {
    detail::checked([&](Faults& f) { try_add({.descriptors = &descriptor, .count = 1}, f); });
  }

  /// Lists every plugin by kind and name, and every library that can't be used. It loads nothing.
  virtual void plugins(FunctionRef<void(const PluginInfo&)> visit,
                       TextSink on_broken) const noexcept = 0;

  /// Loads a plugin named "NAME" or "KIND/NAME".
  const Descriptor& plugin(std::string_view name) {
    return *detail::checked([&](Faults& faults) { return try_plugin(name, faults); });
  }

  void describe(const Descriptor& plugin, FunctionRef<void(const ParamInfo&)> visit) {
    detail::checked([&](Faults& faults) { try_describe(plugin, visit, faults); });
  }

  /// Describes the keys of a world file, those of `keys` plugins too, table by table: "file",
  /// "entry", "shape", and those that stand beside a plugin's parameters, under its kind's name.
  void describe_keys(FunctionRef<void(std::string_view table, const ParamInfo&)> visit) {
    detail::checked([&](Faults& faults) { try_describe_keys(visit, faults); });
  }

  /// Runs a tool and returns its exit status.
  int run(const Descriptor& tool, std::span<const Argument> arguments) {
    return detail::checked([&](Faults& faults) { return try_run(tool, arguments, faults); });
  }

  /// Fills a struct that has a parameter table from a YAML file of any kind, with the checks that a
  /// world file gets. Its `Setting`s are of no use afterwards.
  template <class Keys>
  void read(std::string_view path, Keys& keys, TextSink on_warning = {}) const {
    detail::checked(
        [&](Faults& faults) { try_read(path, Keys::params, &keys, on_warning, faults); });
  }
  /// Reads a colour as a world file gives it.
  Color color(std::string_view yaml) const {
    return detail::checked([&](Faults& faults) { return try_color(yaml, faults); });
  }

  virtual std::string_view version() const noexcept = 0;
  /// The vector instruction set in use, such as "AVX2".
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
