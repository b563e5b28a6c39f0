// Stored files hold these numbers, so what they are for a given world must never change.
#include "storage/fingerprint.hpp"

#include "paddock/text.hpp"

namespace paddock::core {
namespace {

// These keep values of different kinds apart.
constexpr std::uint64_t file_tag = 1, number_tag = 2, text_tag = 3, item_tag = 4;

/// This list is a part of the stored format, whichever plugins read those keys.
bool is_drawing_key(std::string_view key) {
  return key == "plot" || key == "color" || key == "description" || key == "gui" ||
         key == "renderers";
}

struct TreeDigest {
  const Document& document;
  std::set<const Node*> left_out;

  /// 0 for what is as good as absent.
  std::uint64_t of(const Node& node) const {
    if (left_out.contains(&node)) return 0;
    if (const auto file = document.files.find(&node); file != document.files.end())
      return digest_file(file->second);
    if (const std::optional<double> number = node.number())
      return derive_key(number_tag, std::bit_cast<std::uint64_t>(*number));
    if (const std::optional<bool> truth = node.boolean())
      return derive_key(number_tag, std::bit_cast<std::uint64_t>(*truth ? 1.0 : 0.0));
    if (node.is_scalar()) return derive_key(text_tag, lower_case(node.text));
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < node.size(); ++i) {
      if (node.is_list()) {
        if (!left_out.contains(node.items[i])) sum = derive_key(sum + item_tag, of(*node.items[i]));
      } else if (const std::string key = lower_case(node.key(i).text); !is_drawing_key(key)) {
        if (const std::uint64_t value = of(node.value(i)))
          sum += derive_key(value, key);  // in any order
      }
    }
    return sum;
  }
};

/// Of the world's keys, the files that they name, and the program's own map.
std::uint64_t digest_keys(const Node& root, const Origin& origin, std::set<const Node*> left_out) {
  const TreeDigest tree{*origin.document, std::move(left_out)};
  return derive_key(tree.of(root),
                    {reinterpret_cast<const char*>(origin.cells.data()), origin.cells.size()});
}

std::uint64_t with_map_inputs(std::uint64_t key, const Model& model) {
  for (const std::string& path : model.settings->map_inputs)
    key = derive_key(key, digest_file(path));
  return key;
}

}  // namespace

std::uint64_t digest_file(const std::string& path) {
  return derive_key(file_tag, read_file(path, std::size_t{1} << 32));
}

std::uint64_t fingerprint(const Model& loaded, const std::set<std::string>& plugin_inputs) {
  std::set<const Node*> externals;
  for (const PluginSpecPtr& spec : loaded.settings->plugins) {
    if (is_external(spec->descriptor())) externals.insert(spec->choice.settings);
  }
  std::uint64_t key = with_map_inputs(
      digest_keys(*loaded.origin->root, *loaded.origin, std::move(externals)), loaded);
  for (const std::string& path : plugin_inputs) key += digest_file(path);  // in any order
  return key;
}

bool is_fingerprint_of(std::uint64_t stored, const Model& loaded,
                       const std::set<std::string>& plugin_inputs) {
  if (stored == fingerprint(loaded, plugin_inputs)) return true;
  // Paddock 1.0 took in the external plugins and old spellings, and knew only some maps' further
  // files.
  const std::uint64_t all_keys = digest_keys(*loaded.origin->untranslated, *loaded.origin, {});
  return stored == all_keys || stored == with_map_inputs(all_keys, loaded);
}

}  // namespace paddock::core
