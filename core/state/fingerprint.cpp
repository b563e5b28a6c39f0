// State files hold this number, so what it is for a given world must never change.
#include "paddock/text.hpp"
#include "state/parts.hpp"

namespace paddock::core {
namespace {

bool is_drawing_key(std::string_view key) {
  return key == "plot" || key == "color" || key == "description" || key == "gui" ||
         key == "renderers";
}

std::uint64_t digest_file(const std::string& path) {
  return derive_key(1, read_file(path, std::size_t{1} << 32));
}

/// 0 for what is as good as absent.
std::uint64_t digest(const Node& node, const Document& document) {
  if (const auto file = document.files.find(&node); file != document.files.end()) {
    return digest_file(file->second);
  }
  if (const std::optional<double> number = node.number())
    return derive_key(2, std::bit_cast<std::uint64_t>(*number));
  if (const std::optional<bool> truth = node.boolean())
    return derive_key(2, std::bit_cast<std::uint64_t>(*truth ? 1.0 : 0.0));
  if (node.is_scalar()) return derive_key(3, lower_case(node.text));
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < node.size(); ++i) {
    if (node.is_list()) {
      sum = derive_key(sum + 4, digest(*node.items[i], document));
    } else if (const std::string key = lower_case(node.key(i).text); !is_drawing_key(key)) {
      if (const std::uint64_t value = digest(node.value(i), document))
        sum += derive_key(value, key);  // in any order
    }
  }
  return sum;
}

}  // namespace

std::uint64_t fingerprint(const Origin& origin) {
  std::uint64_t key =
      derive_key(digest(*origin.root, *origin.document),
                 {reinterpret_cast<const char*>(origin.cells.data()), origin.cells.size()});
  for (const std::string& path : origin.map_inputs) key = derive_key(key, digest_file(path));
  return key;
}

}  // namespace paddock::core
