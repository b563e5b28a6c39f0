// Fills C++ structs from YAML by their parameter tables, and reports what doesn't fit.
#pragma once

#include <functional>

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

/// The row of a key, in any letter case, among a table and those that it includes; or null.
const Param* find_param(std::span<const Param> params, std::string_view key);

/// What reading needs beside the tree.
struct ReadingContext {
  std::string world_path;     // a file named on the command line is also looked for beside it
  std::string shipped_files;  // the folder of the files that come with Paddock
  std::function<void(ColorName&)> read_color;
};

class Binder {
 public:
  /// Files that are found are noted in `document`. `context` must outlive the binder.
  Binder(Diagnostics& diagnostics, const ReadingContext& context, Document* document = nullptr)
      : diagnostics_(diagnostics), context_(context), document_(document) {}

  /// Fills `target` from a part of `owner` that has been checked, and passes over the keys that it
  /// has no place for. It throws if a value doesn't fit.
  static void fill(Target target, const Node& mapping, const Document* owner,
                   const ReadingContext& context);

  /// Reads a mapping whose keys the targets share between them; `owner` names it in messages.
  /// Anything but a mapping counts as an empty one. Returns false after reporting an error.
  bool bind(const Node& mapping, std::span<const Target> targets, std::string_view owner);
  bool bind(const Node& mapping, std::initializer_list<Target> targets, std::string_view owner) {
    return bind(mapping, std::span(targets), owner);
  }

  /// The same for a key's value, which must be a mapping.
  bool bind_section(const Node& node, Target target, std::string_view key);

  /// Reads a value that no table holds, as `rule` describes it.
  template <class T>
  bool read(const Node& node, const Param& rule, T& value) {
    return read(node, rule, detail::type_of<T>, &value, true);
  }

  bool read(const Node& node, const Param& param, const ParamType& type, void* value,
            bool outermost);

  const ReadingContext& context() const { return context_; }
  Diagnostics& diagnostics() { return diagnostics_; }

 private:
  bool read_color(const Node& node, const Param& param, Color& color);
  bool read_number(const Node& node, const Param& param, const ParamType& type, void* value);
  bool read_choice(const Node& node, const Param& param, void* value);
  /// The full path of the file that a scalar names, or nothing if there is none.
  std::string find_file(const Node& node);
  std::string find_shipped_file(const Node& node);
  bool read_file_name(const Node& node, const Param& param, const ParamType& type, void* value);
  bool read_list(const Node& node, const Param& param, const ParamType& type, void* value,
                 bool outermost);
  bool mismatch(const Node& node, const Param& param, std::string_view expected);
  void report_unknown(const Node& key, std::span<const Slot> slots, std::string_view owner);

  Diagnostics& diagnostics_;
  const ReadingContext& context_;
  Document* document_;
  bool is_filling_ = false;
  const Document* checked_ = nullptr;  // while filling, it knows where the files are
};

}  // namespace paddock::core
