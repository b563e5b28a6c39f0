#include "model/extensions.hpp"

namespace paddock::core {

KeyReader::KeyReader(Registry& registry, Binder& own_binder, Document& own_document)
    : binder(own_binder), document(own_document), plugins(registry.get_all(Kind::keys)) {
  for (const Plugin* plugin : plugins) {
    for (const Param& param : plugin->descriptor.params) {
      const Param* const first = find(plugin->descriptor.section, param.name);
      if (*param.name == '\0' || first == &param) continue;
      throw Error(fmt::format("error: {} in {} adds the key '{}', which another plugin has added",
                              plugin->title(), plugin->library, param.name));
    }
  }
}

const Param* KeyReader::find(Section section, std::string_view key) const {
  for (const Plugin* plugin : plugins) {
    if (plugin->descriptor.section != section) continue;
    if (const Param* const param = find_param(plugin->descriptor.params, key)) return param;
  }
  return nullptr;
}

SectionKeys::SectionKeys(KeyReader& reader, Section section, const Node* mapping, Location location)
    : reader_(reader),
      source_(mapping != nullptr && mapping->is_mapping()
                  ? *mapping
                  : reader.document.collection(Node::Form::mapping, {}, location)) {
  for (const Plugin* plugin : reader.plugins) {
    if (plugin->descriptor.section == section)
      instances_.push_back(std::make_shared<Instance>(Choice{plugin, &source_}));
  }
}

std::vector<Target> SectionKeys::targets(std::initializer_list<Target> own) const {
  std::vector<Target> all(own);
  for (const auto& instance : instances_) all.push_back(instance->params());
  return all;
}

void SectionKeys::apply(KeyEffects& effects) {
  effects_ = &effects;
  for (const auto& instance : instances_) instance->call(&Descriptor::apply, *this, "apply");
}

void SectionKeys::finish(KeyEffects& effects, const Layout* layout,
                         std::span<const Object> objects) {
  effects_ = &effects;
  layout_ = layout;
  objects_ = objects;
  for (const auto& instance : instances_) instance->call(&Descriptor::finish, *this, "finish");
}

void SectionKeys::keep_placers(std::vector<std::shared_ptr<const Instance>>& placers) {
  for (const auto& instance : instances_) {
    if (instance->descriptor().place != nullptr) placers.push_back(instance);
  }
}

void SectionKeys::add_plugin(Kind kind, std::string_view name, std::string_view key,
                             std::span<const Forwarded> parameters) noexcept {
  Document& document = reader_.document;
  const Location location = source_.locate(key);
  std::vector<const Node*> items{&document.scalar("name", location),
                                 &document.scalar(name, location)};
  for (const Forwarded& forwarded : parameters) {
    if (const Node* const value = source_.find(forwarded.key))
      items.insert(items.end(), {&document.scalar(forwarded.parameter, location), value});
  }
  effects_->plugins.push_back({kind, &document.collection(Node::Form::mapping, items, location)});
}

void SectionKeys::set_colors(std::span<const Color> colors) noexcept {
  effects_->colors.assign(colors.begin(), colors.end());
}

void SectionKeys::add_flags(Flags flags) noexcept {
  effects_->flags |= static_cast<Flags>(flags & (flag::fixed | flag::unobstructed));
}

void SectionKeys::make_movable(std::string_view key) noexcept {
  effects_->default_kinematics =
      &reader_.document.collection(Node::Form::mapping, {}, source_.locate(key));
}

void SectionKeys::objects(FunctionRef<void(std::string_view, Flags)> visit) const noexcept {
  for (const Object& object : objects_) visit(object.name, object.blueprint->flags);
}

void SectionKeys::read(Section section, std::span<const Param> params, void* keys) noexcept {
  const Node* const node =
      section == Section::file ? reader_.settings : reader_.settings->find("world");
  if (node == nullptr) return;
  detail::Fault reported_where_that_section_is_read;
  detail::guard(reported_where_that_section_is_read, [&] {
    Binder::fill({params, keys}, *node, reader_.settings_document, reader_.binder.context());
  });
}

bool SectionKeys::read(const Node& node, const Param& rule, const ParamType& type,
                       void* value) noexcept {
  return reader_.binder.read(node, rule, type, value, true);
}

}  // namespace paddock::core
