#include <paddock/sdk.hpp>
#include <paddock/tree.hpp>

// Once this library is installed, it sees every world before the engine checks it.
struct MyPlugin {
  void translate(paddock::Translation& translation) const {
    const paddock::Node& root = *translation.root;
    const paddock::Node* const vehicles = root.find("vehicle");
    if (translation.section != paddock::Section::file || vehicles == nullptr) return;
    if (root.find("robot") != nullptr) {
      translation.messages.error(vehicles->location, "give 'vehicle' or 'robot', but not both");
      return;
    }
    // Nodes never change, so these make changed copies.
    paddock::TreeBuilder& tree = translation.tree;
    const paddock::Node& rest = without_key(tree, root, "vehicle");
    translation.root = &with_key(tree, rest, tree.scalar("robot", vehicles->location), *vehicles);
  }
};

PADDOCK_EXPORT(paddock::translator<MyPlugin>("my.plugin", "Reads the section vehicle as robot"))
