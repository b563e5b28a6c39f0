#include "model/source.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/limits.hpp"
#include "config/overrides.hpp"
#include "model/merge.hpp"
#include "paddock/text.hpp"

namespace paddock::core {
namespace {

namespace fs = std::filesystem;

/// Reads a file and, before it, those that it extends. Each is laid over the last, and only once.
class ExtendsReader {
 public:
  ExtendsReader(Document& document, Diagnostics& diagnostics)
      : document_(document), diagnostics_(diagnostics) {}

  const Node& read(const std::string& path, std::string_view text) {
    const Node* file = &document_.parse(text, path);
    if (!file->is_mapping()) {
      fail_at(file->location,
              (file->is_null() ? "the file is empty" : "the file holds " + describe(*file)) +
                  "; a world has sections such as 'world:', 'robot:' and 'obstacle:'");
    }
    open_.push_back(path);
    for (const Node* const names = file->find("extends"); const Node* name : as_list(names))
      read_base(path, *name);
    open_.pop_back();
    if (file->find("extends") != nullptr && merged_ != nullptr) {
      for (const Node* const names = file->find("disable"); const Node* name : as_list(names))
        disable(*name);
      file = &without_key(document_, *file, "disable");
    }
    file = &without_key(document_, *file, "extends");
    merged_ = merged_ == nullptr ? file : &merge_worlds(document_, *merged_, *file, diagnostics_);
    return *merged_;
  }

 private:
  /// Drops the inherited plugins of this name. One may also be written `TYPE: {name: NAME}`.
  void disable(const Node& name) {
    const auto has_name = [&](const Node* item) {
      for (std::size_t k = 0; item->is_mapping() && k < item->size(); ++k) {
        const Node& value = item->value(k);
        if (value.is_null() || value.is_mapping()) {
          if (item->key(k).text == name.text || label_of(value) == name.text) return true;
        }
      }
      return label_of(*item) == name.text;
    };
    const Node* const list = merged_->find("plugins");
    std::vector<const Node*> kept(as_list(list).begin(), as_list(list).end());
    if (name.text.empty() || std::erase_if(kept, has_name) == 0)
      fail_at(name.location,
              fmt::format("no extended file has a plugin {} to disable", shown(name.text)));
    merged_ = &with_key(document_, *merged_, document_.scalar("plugins", list->location),
                        document_.collection(Node::Form::list, kept, list->location));
  }

  void read_base(const fs::path& holder, const Node& name) {
    if (!name.is_scalar())
      fail_at(name.location,
              "'extends' takes a file name or a list of them, not " + describe(name));
    std::error_code error;
    fs::path path = holder.parent_path() / name.text;
    if (fs::equivalent(path, path.lexically_normal(), error)) path = path.lexically_normal();
    if (!fs::is_regular_file(path, error))
      fail_at(name.location,
              fmt::format("cannot find the file {} to extend", shown(path.string())));

    const auto again = std::ranges::find_if(
        open_, [&](const std::string& other) { return fs::equivalent(other, path, error); });
    if (again != open_.end()) {
      fail_at(name.location, fmt::format("these files extend each other in a cycle: {} -> {}",
                                         fmt::join(again, open_.end(), " -> "), path.string()));
    }
    if (!read_.insert(fs::canonical(path)).second) return;
    if (read_.size() > limit::extended_files)
      fail_at(name.location,
              fmt::format("a world may extend up to {} files", limit::extended_files));
    document_.parsed_files.push_back(path);
    read(path, read_file(path, limit::file_bytes));
  }

  Document& document_;
  Diagnostics& diagnostics_;
  std::vector<std::string> open_;
  std::set<fs::path> read_;
  const Node* merged_ = nullptr;
};

}  // namespace

const Node& read_source(Document& document, const LoadOptions& options, Diagnostics& diagnostics) {
  const std::string path(options.path.empty() && !options.text.empty() ? "(text)" : options.path);
  if (options.text.empty()) document.parsed_files.push_back(path);
  const Node* root =
      &ExtendsReader(document, diagnostics)
           .read(path, options.text.empty() ? read_file(path, limit::file_bytes) : options.text);
  for (const std::string_view assignment : options.set)
    root = &apply_override(document, *root, assignment);
  if (const Node* const late = root->find("extends"))
    fail_at(late->location, "'extends' can be used only in a file, not in an override");
  return drop_disabled(document, *root, diagnostics);
}

}  // namespace paddock::core
