#include "model/settings_reader.hpp"

#include "config/overrides.hpp"
#include "model/keys.hpp"

namespace paddock::core {

SettingsReader::SettingsReader(const Node& root, Reading& reading)
    : settings{reading.document, &known_sections(root, reading, false)},
      reading_(reading),
      file_keys_(reading.keys, Section::file, &root, root.location),
      world_keys_(reading.keys, Section::world, root.find("world"), root.location) {
  reading.keys.settings = settings.source;
  reading.keys.settings_document = reading.document.get();
  FileKeys file;
  WorldKeys world;
  reading.binder.bind(root, file_keys_.targets({file}), "the file");
  if (const Node* const section = node_of(file.world); section != nullptr && section->is_mapping())
    reading.binder.bind(*section, world_keys_.targets({world}), "world");
  else if (section != nullptr) reading.binder.bind_section(*section, world, "world");
  file_keys_.apply(effects_);
  world_keys_.apply(effects_);

  const Vec2 corner{world.offset[0], world.offset[1]};
  const double steps_in_sample = std::round(world.sample_time.value_or(0) / world.step_time);
  settings.name = world.name;
  settings.first_status = world.status;
  settings.extent = {corner, corner + Vec2{world.width, world.height}};
  settings.step_time = world.step_time;
  constexpr double most_steps = 1e18;  // fits into 64 bits
  settings.steps_between_frames =
      static_cast<std::uint64_t>(std::clamp(steps_in_sample, 1.0, most_steps));
  settings.moves_objects = world.step_mode == WorldKeys::StepMode::internal;
  settings.map_stride = static_cast<std::size_t>(world.mdownsample);
  if (!effects_.colors.empty()) settings.map_color = effects_.colors.front();
  renderers = node_of(world.renderers);

  const Node* mode = node_of(world.collision_mode);
  if (mode == nullptr) mode = &reading.document->collection(Node::Form::mapping, {}, root.location);
  if (const auto physics = reading.plugins.read(Kind::physics, *mode))
    settings.plugins.push_back(reading.plugins.share(*physics, ""));
  read_systems(node_of(file.plugins));
  add_asked_systems();
  read_map(node_of(world.obstacle_map));
}

void SettingsReader::finish(std::span<const Object> objects) {
  file_keys_.finish(effects_, nullptr, objects);
  world_keys_.finish(effects_, nullptr, objects);
}

void SettingsReader::read_systems(const Node* list) {
  std::set<std::string> ids;
  for (const Node* system : as_list(list)) {
    SystemKeys keys;
    const auto plugin = reading_.plugins.read(Kind::system, *system, std::array{Target(keys)});
    if (!plugin) continue;
    const std::string id =
        keys.id.empty() ? std::string(plugin->choice.plugin->descriptor.name) : keys.id;
    if (!ids.insert(id).second) {
      reading_.diagnostics.error(
          system->locate("id"),
          fmt::format("{} is listed twice; give each an 'id' of its own", shown(id)));
    }
    settings.plugins.push_back(
        reading_.plugins.share(*plugin, "", {.purpose = keys.id.empty() ? "" : " as " + id}));
  }
}

void SettingsReader::add_asked_systems() {
  for (const auto& [kind, asked] : effects_.plugins) {
    if (kind != Kind::system) continue;
    const auto plugin = reading_.plugins.read(kind, *asked);
    if (!plugin) continue;
    // A world has one set of live controls, and those that it lists go first.
    const Plugin* const wanted = plugin->choice.plugin;
    const auto takes_its_place = [&](const PluginSpecPtr& spec) {
      return spec->choice.plugin == wanted ||
             (is_live_controls(wanted->descriptor) && is_live_controls(spec->descriptor()));
    };
    if (std::ranges::none_of(settings.plugins, takes_its_place))
      settings.plugins.push_back(reading_.plugins.share(*plugin, ""));
  }
}

void SettingsReader::read_map(const Node* map) {
  if (map == nullptr) return;
  if (map->is_scalar()) map = &mapping_with(*reading_.document, "path", *map);
  const auto plugin = reading_.plugins.read(Kind::map, *map);
  if (!plugin) return;
  const auto [low, high] = settings.extent;
  settings.map = plugin->choice;
  settings.map_key = fmt::format("{} {} {} {} {} {} {}", plugin->choice.plugin->title(),
                                 plugin->values, low.x, low.y, high.x, high.y, settings.map_stride);
}

bool is_settings_section(std::string_view key, const KeyReader& keys) {
  return equal_ignoring_case(key, "world") || equal_ignoring_case(key, "plugins") ||
         keys.has_key(Section::file, key);
}

const Node& known_sections(const Node& root, Reading& reading, bool with_objects) {
  std::vector<const Node*> items;
  for (std::size_t i = 0; i < root.size(); ++i) {
    const std::string key = lower_case(root.key(i).text);
    if (is_object_section(key) ? with_objects : is_settings_section(key, reading.keys))
      items.insert(items.end(), {&root.key(i), &root.value(i)});
  }
  return reading.document->collection(Node::Form::mapping, items, root.location);
}

const Node& with_externals_of(const Settings& present, const Node& saved, Reading& reading) {
  Document& document = *reading.document;
  std::vector<const Node*> systems;
  for (const Node* const list = saved.find("plugins"); const Node* system : as_list(list)) {
    SystemKeys keys;
    const auto plugin = reading.plugins.read(Kind::system, *system, std::array{Target(keys)});
    if (plugin && !is_external(plugin->choice.plugin->descriptor)) systems.push_back(system);
  }
  for (const PluginSpecPtr& spec : present.plugins) {
    if (is_external(spec->descriptor()))
      systems.push_back(&document.copy(*spec->choice.settings, *spec->document));
  }
  return with_key(document, saved, document.scalar("plugins", saved.location),
                  document.collection(Node::Form::list, systems, saved.location));
}

}  // namespace paddock::core
