// Fills C++ structs from YAML by their parameter tables, and reports what doesn't fit.
#pragma once

#include "config/document.hpp"

namespace paddock::core {

/// A table, and the object that its values go to.
struct Target {
  std::span<const Param> params;
  void* object = nullptr;

  Target(std::span<const Param> table, void* values) : params(table), object(values) {}
  template <class T>
  requires(!std::is_same_v<T, Target>) Target(T& keys) : Target(T::params, &keys) {}
};

/// A parameter, and where its value lives.
struct Slot {
  const Param* param;
  void* value;
};

/// Appends the target's parameters, with those of included tables in their place.
void flatten(Target target, std::vector<Slot>& slots);

inline const Node* node_of(Setting setting) { return static_cast<const Node*>(setting.node); }

class Binder {
 public:
  explicit Binder(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}
  /// A file named on the command line is also looked for beside `world_path`. Files that are found
  /// are noted in `document`.
  Binder(Diagnostics& diagnostics, std::string world_path, Document* document = nullptr)
      : diagnostics_(diagnostics), world_path_(std::move(world_path)), document_(document) {}

  /// Reads a mapping whose keys the targets share between them; `owner` names it in messages.
  /// Anything but a mapping counts as an empty one. Returns false after reporting an error.
  bool bind(const Node& mapping, std::initializer_list<Target> targets, std::string_view owner);

  /// The same for a key's value, which must be a mapping.
  bool bind_section(const Node& node, Target target, std::string_view key);

  /// Reads a value that no table holds, as `rule` describes it.
  template <class T>
  bool read(const Node& node, const Param& rule, T& value) {
    return read(node, rule, detail::type_of<T>, &value, true);
  }

  /// The full path of the file that a scalar names, or nothing if there is none.
  std::string find_file(const Node& node);

  Diagnostics& diagnostics() { return diagnostics_; }

 private:
  bool read(const Node& node, const Param& param, const ParamType& type, void* value,
            bool outermost);
  bool read_number(const Node& node, const Param& param, const ParamType& type, void* value);
  bool read_choice(const Node& node, const Param& param, void* value);
  std::string find_shipped_file(const Node& node);
  bool read_file_name(const Node& node, const ParamType& type, void* value);
  bool read_list(const Node& node, const Param& param, const ParamType& type, void* value,
                 bool outermost);
  bool mismatch(const Node& node, const Param& param, std::string_view expected);
  void report_unknown(const Node& key, std::span<const Slot> slots, std::string_view owner);

  Diagnostics& diagnostics_;
  std::string world_path_;
  Document* document_ = nullptr;
};

}  // namespace paddock::core
