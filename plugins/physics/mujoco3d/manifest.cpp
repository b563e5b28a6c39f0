#include "manifest.hpp"

#include "../../translators/roqsim/devices.hpp"

namespace mujoco3d {
namespace {

using namespace paddock;

std::string plugin_of(const Node& item) {
  const Node* name = item.is_scalar() ? &item : item.find("name");
  if (name == nullptr) name = item.find("type");
  return name != nullptr ? lower_case(name->text) : "";
}

/// Key by key, unless they name different plugins.
const Node& lay_over(const Node& under, const Node& over, TreeBuilder& tree) {
  const bool is_same = plugin_of(over).empty() || plugin_of(over) == plugin_of(under);
  if (!under.is_mapping() || !is_same) return over;
  if (!over.is_mapping()) return over.is_scalar() ? under : over;
  // It keeps the place of `over`, which is where a user looks first.
  const Node* merged = &tree.collection(Node::Form::mapping, under.items, over.location);
  for (std::size_t k = 0; k < over.size(); ++k)
    merged = &with_key(tree, *merged, over.key(k), over.value(k));
  return *merged;
}

/// The n-th of a name in the world's list changes the n-th of that name in the manifest's. The
/// world's come first, so that their places are as it wrote them.
const Node& merge_plugins(const Node* listed, const Node* offered, Translation& translation) {
  std::vector<const Node*> rest;
  for (const Node* item : as_list(offered)) rest.push_back(item);
  const auto take = [&](const Node& item) -> const Node* {
    const auto same =
        std::ranges::find(rest, plugin_of(item), [](const Node* n) { return plugin_of(*n); });
    if (same == rest.end()) return nullptr;
    const Node* const found = *same;
    rest.erase(same);
    return found;
  };
  std::vector<const Node*> items;
  for (const Node* item : as_list(listed)) {
    const Node* const under = take(*item);
    items.push_back(under != nullptr ? &lay_over(*under, *item, translation.tree) : item);
  }
  if (listed != nullptr)
    translation.reader.disabled(*listed, [&](const Node& item) { take(item); });
  items.insert(items.end(), rest.begin(), rest.end());
  return translation.tree.collection(Node::Form::list, items,
                                     (listed != nullptr ? listed : offered)->location);
}

/// Also where the list has one list for each object.
const Node& merge_plugin_lists(const Node* listed, const Node* offered, Translation& translation) {
  if (listed == nullptr || std::ranges::none_of(as_list(listed), &Node::is_list))
    return merge_plugins(listed, offered, translation);
  std::vector<const Node*> lists;
  for (const Node* list : listed->items)
    lists.push_back(&merge_plugins(list, offered, translation));
  return translation.tree.collection(Node::Form::list, lists, listed->location);
}

}  // namespace

const Node& with_manifest(const Node& entry, const std::string& model_file, bool is_attached,
                          Translation& translation, const Node** home) {
  const std::string path = find_manifest(model_file);
  if (path.empty()) return entry;
  const Node* manifest = translation.reader.parse_file(path);
  if (manifest == nullptr || manifest->is_null()) return entry;
  if (!manifest->is_mapping()) {
    translation.messages.error(manifest->location,
                               "a manifest holds an object's keys, such as 'controllers'");
    return entry;
  }
  if (manifest->find("plugins") != nullptr)
    manifest = &roqsim::from_manifest(*manifest, is_attached, translation);
  if (home != nullptr) *home = manifest->find("home");

  // The manifest's limits are those of its own kinematics model's command.
  const Node *const chosen = entry.find("kinematics"), *const usual = manifest->find("kinematics");
  const bool has_other_kinematics =
      chosen != nullptr && usual != nullptr && plugin_of(*chosen) != plugin_of(*usual);
  const Node* merged = &entry;
  for (std::size_t k = 0; k < manifest->size(); ++k) {
    const Node &key = manifest->key(k), *value = &manifest->value(k);
    const std::string name = lower_case(key.text);
    const Node* const own = entry.find(name);
    if (name == "controllers" || name == "sensors")
      value = &merge_plugin_lists(own, value, translation);
    else if (is_attached) continue;
    else if (name.starts_with("vel_") && has_other_kinematics) continue;
    else if (own != nullptr) value = &lay_over(*value, *own, translation.tree);
    merged = &with_key(translation.tree, *merged, key, *value);
  }
  return *merged;
}

}  // namespace mujoco3d
