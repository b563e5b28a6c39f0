#include "model/settings_reader.hpp"

#include "config/overrides.hpp"
#include "paddock/text.hpp"

namespace paddock::core {
namespace {

void read_systems(const Node* list, PluginReader& plugins, Diagnostics& diagnostics,
                  Settings& settings) {
  std::set<std::string> ids;
  for (const Node* system : as_list(list)) {
    SystemKeys keys;
    const std::optional<PluginReader::Checked> plugin = plugins.read(Kind::system, *system, keys);
    if (!plugin) continue;
    const std::string id =
        keys.id.empty() ? std::string(plugin->choice.plugin->descriptor.name) : keys.id;
    if (!ids.insert(id).second) {
      diagnostics.error(system->locate("id"),
                        fmt::format("{} comes twice; give each an 'id' of its own", shown(id)));
    }
    settings.plugins.push_back(
        plugins.use(*plugin, "", {.purpose = keys.id.empty() ? "" : " as " + id}));
  }
}

/// The key `fog_map` asks for the system of the same name, which takes the resolution.
void read_fog(const Node& root, Document& document, PluginReader& plugins, Settings& settings) {
  if (!settings.world.fog_map) return;
  const Location location = root.locate("world.fog_map");
  std::vector<const Node*> items{&document.scalar("name", location),
                                 &document.scalar("fog_map", location)};
  if (const Node* const resolution = root.find("world")->find("fog_map_resolution"))
    items.insert(items.end(), {&document.scalar("resolution", location), resolution});
  const auto plugin =
      plugins.read(Kind::system, document.collection(Node::Form::mapping, items, location));
  const auto is_same = [&](const PluginSpecPtr& use) {
    return plugin && use->choice.plugin == plugin->choice.plugin;
  };
  if (plugin && std::ranges::none_of(settings.plugins, is_same))
    settings.plugins.push_back(plugins.use(*plugin, ""));
}

/// Matplotlib's other options for saving mean nothing here.
void read_dpi(Binder& binder, Settings& settings) {
  const Node* const saved = node_of(settings.world.plot.saved_figure);
  if (saved == nullptr) return;
  if (!saved->is_mapping())
    binder.diagnostics().error(saved->location,
                               "'saved_figure' must be a mapping, not " + saved->description());
  if (const Node* const dpi = saved->find("dpi"))
    binder.read(*dpi, Param{.name = "dpi"}.between(1, 10'000), settings.dpi);
}

void read_map(Document& document, PluginReader& plugins, Settings& settings) {
  const WorldKeys& world = settings.world;
  const Node* map = node_of(world.obstacle_map);
  if (map == nullptr) return;
  if (map->is_scalar()) {
    map = &document.collection(Node::Form::mapping,
                               std::array{&document.scalar("path", map->location), map},
                               map->location);
  }
  const std::optional<PluginReader::Checked> plugin = plugins.read(Kind::map, *map);
  if (!plugin) return;
  settings.map = plugin->choice;
  settings.map_key =
      fmt::format("{} {} {} {} {} {} {}", plugin->choice.plugin->title(), plugin->values,
                  world.offset[0], world.offset[1], world.width, world.height, world.mdownsample);
}

/// As in IR-SIM, a file's unknown `control_mode` means auto. No collision or result depends on
/// that.
const Node& with_known_control_mode(const Node& root, Document& document,
                                    Diagnostics& diagnostics) {
  const Node* const world = root.find("world");
  const Node* const mode = world != nullptr ? world->find("control_mode") : nullptr;
  if (mode == nullptr || !mode->is_scalar() || mode->location.line == 0) return root;
  constexpr std::array<std::string_view, 2> modes{"auto", "keyboard"};
  if (std::ranges::count(modes, lower_case(mode->text)) > 0) return root;
  diagnostics.warning(mode->location,
                      fmt::format("'control_mode' takes auto or keyboard, so {} is read as auto{}",
                                  shown(mode->text), suggestion(mode->text, modes)));
  return with_path(document, root, "world.control_mode", document.scalar("auto", mode->location));
}

}  // namespace

Settings read_settings(const Node& given, Document& document, Binder& binder,
                       PluginReader& plugins) {
  const Node& root = with_known_control_mode(given, document, binder.diagnostics());
  FileKeys keys;
  binder.bind(root, {keys}, "the file");
  Settings settings{plugins.document(), &known_sections(document, root, false), keys.world,
                    keys.gui};
  if (const auto& old = keys.gui.keyboard.vel_max) {
    binder.diagnostics().notice(root.locate("gui.keyboard.vel_max"),
                                "'vel_max' is an old spelling of 'key_lv_max' and 'key_ang_max'");
    settings.gui.keyboard.key_lv_max = (*old)[0];
    settings.gui.keyboard.key_ang_max = (*old)[1];
  }
  const Node* mode = node_of(keys.world.collision_mode);
  if (mode == nullptr) mode = &document.collection(Node::Form::mapping, {}, root.location);
  if (const auto physics = plugins.read(Kind::physics, *mode))
    settings.plugins.push_back(plugins.use(*physics, ""));
  read_systems(node_of(keys.plugins), plugins, binder.diagnostics(), settings);
  read_fog(root, document, plugins, settings);
  read_map(document, plugins, settings);
  read_dpi(binder, settings);
  return settings;
}

const Node& with_externals_of(const Settings& present, const Node& saved, Document& document,
                              PluginReader& plugins) {
  std::vector<const Node*> systems;
  for (const Node* const list = saved.find("plugins"); const Node* system : as_list(list)) {
    SystemKeys keys;
    const std::optional<PluginReader::Checked> plugin = plugins.read(Kind::system, *system, keys);
    if (plugin && !is_external(plugin->choice.plugin->descriptor)) systems.push_back(system);
  }
  for (const PluginSpecPtr& use : present.plugins) {
    if (is_external(use->descriptor()))
      systems.push_back(&document.copy(*use->choice.settings, *use->document));
  }
  return with_key(document, saved, document.scalar("plugins", saved.location),
                  document.collection(Node::Form::list, systems, saved.location));
}

const Node& known_sections(Document& document, const Node& root, bool with_objects) {
  std::vector<const Node*> items;
  for (std::size_t i = 0; i < root.size(); ++i) {
    const std::string key = lower_case(root.key(i).text);
    if (key == "world" || key == "gui" || key == "plugins" ||
        (with_objects && (key == "robot" || key == "obstacle"))) {
      items.insert(items.end(), {&root.key(i), &root.value(i)});
    }
  }
  return document.collection(Node::Form::mapping, items, root.location);
}

}  // namespace paddock::core
