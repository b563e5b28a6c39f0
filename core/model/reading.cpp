#include "model/reading.hpp"

#include "base/limits.hpp"

namespace paddock::core {
namespace {

class TreeAccess final : public TreeBuilder, public TreeReader {
 public:
  TreeAccess(Reading& reading, const Node* const& root) : reading_(reading), root_(root) {}

  const Node& add(const Node& node) noexcept override {
    if (node.is_scalar()) return reading_.document->scalar(node.text, node.location, node.quoted);
    return reading_.document->collection(node.form, node.items, node.location);
  }

  const Node* parse_file(std::string_view path) noexcept override {
    try {
      reading_.document->parsed_files.emplace_back(path);
      return &reading_.document->parse(read_file(std::string(path), limit::file_bytes), path);
    } catch (const LocatedError& error) {
      reading_.diagnostics.error(error.location(), error.message);
    } catch (const std::exception& error) {
      reading_.diagnostics.error(root_->location, error.what());
    }
    return nullptr;
  }

  const Node& world() noexcept override {
    static constexpr Node none{.form = Node::Form::mapping};
    const Node* section = root_->find("world");
    const Node* const running = reading_.keys.settings;
    if (section == nullptr && running != nullptr) section = running->find("world");
    return section != nullptr ? *section : none;
  }

  void disabled(const Node& list, FunctionRef<void(const Node&)> visit) noexcept override {
    const auto parts = [](Location l) { return std::tuple(l.source, l.line, l.column); };
    for (const Document* document :
         {&std::as_const(*reading_.document), reading_.document->base.get()}) {
      if (document == nullptr) continue;
      for (const auto& [place, item] : document->disabled) {
        if (parts(place) == parts(list.location)) visit(*item);
      }
    }
  }

 private:
  bool read(const Node& mapping, std::span<const Param> params, void* keys) noexcept override {
    detail::Fault fault;
    detail::guard(fault, [&] {
      Binder::fill({params, keys}, mapping, reading_.document.get(), reading_.binder.context());
    });
    return !fault.failed;
  }

  Reading& reading_;
  const Node* const& root_;
};

/// The physics that a world names, if it has a `translate` hook. The check reports a wrong name.
const Plugin* translating_physics(const Node& world, Registry& registry) {
  const Node* const mode = world.find("collision_mode");
  const Node* const name = mode != nullptr ? plugin_name(*mode) : nullptr;
  if (name == nullptr) return nullptr;
  try {
    const Plugin& physics = registry.get(Kind::physics, name->text);
    return physics.descriptor.translate != nullptr ? &physics : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace

const Node& Reading::translate(const Node& root, Section section) {
  const Node* present = &root;
  TreeAccess access(*this, present);
  const auto find_plugin = [&](Kind kind, std::string_view name) {
    return registry.find_name(kind, name);
  };
  const auto run = [&](const Plugin& plugin) {
    Translation translation{section, present, access, diagnostics, find_plugin, access};
    const Instance translator({&plugin, &root});
    translator.call(&Descriptor::translate, translation, "translate");
    if (translation.root == nullptr || !translation.root->is_mapping())
      translator.fail("must return a mapping as the root of the tree");
    present = translation.root;
  };
  for (const Plugin* plugin : registry.get_all(Kind::translator)) run(*plugin);
  if (const Plugin* const physics = translating_physics(access.world(), registry)) run(*physics);
  return *present;
}

}  // namespace paddock::core
