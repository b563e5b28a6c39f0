#include "model/source.hpp"

#include "config/overrides.hpp"
#include "limits.hpp"
#include "paddock/text.hpp"

namespace paddock::core {
namespace {

/// Moves a top-level section of an old file into `parent`, unless that has its own.
const Node& move_section(Document& document, const Node& root, std::string_view key,
                         std::string_view parent, Diagnostics& diagnostics) {
  const Node* const home = root.find(parent);
  if (home != nullptr && !home->is_mapping()) return root;
  for (std::size_t i = 0; i < root.size(); ++i) {
    const Node& name = root.key(i);
    if (!equal_ignoring_case(name.text, key)) continue;
    const Node* const own = home != nullptr ? home->find(key) : nullptr;
    diagnostics.notice(name.location,
                       fmt::format("top-level '{0}' is an old spelling of '{1}.{0}'{2}", key,
                                   parent, own != nullptr ? ", which is used instead" : ""));
    const Node& rest = without_key(document, root, key);
    if (own != nullptr) return rest;
    const Node& empty = document.collection(Node::Form::mapping, {}, name.location);
    return with_key(document, rest, document.scalar(parent, name.location),
                    with_key(document, home != nullptr ? *home : empty, name, root.value(i)));
  }
  return root;
}

}  // namespace

const Node& read_source(Document& document, const LoadOptions& options, Diagnostics& diagnostics) {
  const std::string path(options.path.empty() && !options.text.empty() ? "(text)" : options.path);
  const Node* root = &document.parse(
      options.text.empty() ? read_file(path, limit::file_bytes) : options.text, path);
  if (!root->is_mapping()) {
    fail_at(root->location,
            (root->is_null() ? "the file is empty" : "the file holds " + root->description()) +
                "; a world has sections such as 'world:', 'robot:' and 'obstacle:'");
  }
  root = &move_section(document, *root, "plot", "world", diagnostics);
  root = &move_section(document, *root, "keyboard", "gui", diagnostics);
  for (const std::string_view assignment : options.set)
    root = &apply_override(document, *root, assignment);
  return *root;
}

}  // namespace paddock::core
