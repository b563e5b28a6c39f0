// The half of `Editor` that reads YAML: that of `spawn` and `set`, and that of a state file.
#include <unordered_set>

#include "config/overrides.hpp"
#include "model/editor.hpp"
#include "model/map_maker.hpp"
#include "model/merge.hpp"
#include "model/placement.hpp"
#include "model/settings_reader.hpp"

namespace paddock::core {
namespace {

bool starts_with_key(std::string_view path, std::string_view key) {
  return equal_ignoring_case(path.substr(0, path.find('.')), key);
}

/// `root` is the translation of `given`.
void require_only_objects(const Node& root, const Node& given) {
  for (std::size_t i = 0; i < root.size(); ++i) {
    if (is_object_section(root.key(i).text)) continue;
    // A translator may have moved the key that the user wrote.
    std::size_t written = 0;
    while (written + 1 < given.size() && is_object_section(given.key(written).text)) ++written;
    fail_at(root.location,
            fmt::format("only the sections 'robot' and 'obstacle' can be spawned, not {}",
                        shown(lower_case(given.key(written).text))));
  }
}

/// The groups below `next_group`, and so already in the world, that the entries of `root` join.
std::set<int> groups_named_in(const Node& root, int next_group) {
  std::set<int> joined;
  for (std::size_t i = 0; i < root.size(); ++i) {
    const Node* const section = &root.value(i);
    for (const Node* entry : as_list(section)) {
      for (const Node* const groups = entry->find("group"); const Node* group : as_list(groups)) {
        const double number = group->number().value_or(-1);
        if (number >= 0 && number < next_group) joined.insert(static_cast<int>(number));
      }
    }
  }
  return joined;
}

}  // namespace

/// A base class, so that it is constructed before the `Reading` that refers to it.
struct OwnDiagnostics {
  Diagnostics own_diagnostics;
};

/// The readers for one change, with a document of its own that lasts as long as what was read.
struct Editor::ChangeReader : OwnDiagnostics, Reading {
  explicit ChangeReader(Editor& owner)
      : Reading(*owner.base_->origin, own_diagnostics), editor(owner), blueprints(*this) {
    plugins.find_existing = [&owner](std::string_view key) { return owner.find_spec(key); };
    keys.settings = owner.settings_->source;
    keys.settings_document = owner.settings_->document.get();
  }

  const Node& parse_mapping(std::string_view text, std::string_view source, bool is_new) const {
    const Node& node = document->parse(text, source, !is_new);
    if (!node.is_mapping())
      fail_at(node.location, "expected a mapping of keys and values, not " + describe(node));
    return node;
  }

  void know_group_of(const Blueprint& member) {
    blueprints.know_group(member.group,
                          member.group_behavior != nullptr
                              ? &document->copy(*member.group_behavior, *member.document)
                              : nullptr);
  }

  /// Keeps what concerns the new text `source`. The rest is the file's, and has been told.
  void note_findings(std::string_view source) const {
    editor.findings_ = {{}, diagnostics.warnings_about(source)};
    for (const auto& [node, path] : document->files) {
      if (node->location.source == source) editor.findings_.files.insert(path);
    }
  }

  /// Lets later changes share the blueprint's batches.
  void keep_specs(const Blueprint& blueprint) const {
    const auto keep = [&](const PluginSpecPtr& spec) {
      if (spec->document == document) editor.new_specs_.emplace(spec->key, spec);
    };
    blueprint.for_each_spec(keep);
    std::ranges::for_each(blueprint.systems, keep);
  }

  Editor& editor;
  BlueprintReader blueprints;
};

ObjectId Editor::spawn(std::string_view text, bool with_free_names) {
  ChangeReader reading(*this);
  const Node& given = reading.parse_mapping(text, "spawn", true);
  const Node& root = reading.translate(drop_disabled(*reading.document, given, reading.diagnostics),
                                       Section::file);
  require_only_objects(root, given);
  for (const int group : groups_named_in(root, next_group_)) {
    if (const Object* const member = first_member(group)) reading.know_group_of(*member->blueprint);
  }

  int next_group = next_group_;
  Unplaced made{
      EntryReader(reading, reading.blueprints, settings_->extent).read_sections(root, next_group),
      {},
      NumpyRandom(derive_key(derive_key(base_->origin->seed, episode_), next_id_))};
  if (reading.diagnostics.error_count() == 0)
    check_totals(made.entries, object_count_, reading.diagnostics);
  reading.diagnostics.throw_if_failed();
  for (const Entry& entry : made.entries)
    make_objects(entry, made.random, made.objects, reading.diagnostics);
  reading.note_findings("spawn");
  if (made.objects.empty()) return nobody;
  if (made.objects.size() >= nobody - next_id_)
    fail_at(root.location, "the world has used up its ids; reset it");
  for (std::uint32_t number = next_id_; Object & object : made.objects) {
    object.id = ObjectId{number};
    ++number;
    object.random_key = object.name.empty() ? derive_key(spawned_stream, to_number(object.id))
                                            : derive_key(named_stream, object.name);
    if (object.name.empty()) object.name = default_name(object);
  }
  check_names(made.objects, with_free_names, root.location);

  for (const Object& object : made.objects) put(object);
  for (const Entry& entry : made.entries) {
    for (const auto& blueprint : entry.blueprints.items) reading.keep_specs(*blueprint);
  }
  next_group_ = next_group;
  const ObjectId first = made.objects.front().id;
  next_id_ = to_number(made.objects.back().id) + 1;
  if (std::ranges::any_of(made.entries,
                          [](const Entry& entry) { return entry.distribution.non_overlapping; }))
    unplaced_.push_back(std::move(made));
  return first;
}

void Editor::check_names(std::span<const Object> objects, bool with_free_names,
                         Location location) const {
  std::unordered_set<std::string_view> names;
  for (const Object& object : objects) {
    if (!names.insert(object.name).second || (with_free_names && is_name_taken(object.name)))
      fail_at(location, fmt::format("more than one object is named {}", shown(object.name)));
  }
}

void Editor::set(ObjectId id, std::string_view text) {
  ChangeReader reading(*this);
  const Node& changes = reading.parse_mapping(text, "set", true);
  std::size_t world_wide = 0;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const std::string_view path = changes.key(i).text;
    if (is_settings_section(path.substr(0, path.find('.')), reading.keys)) ++world_wide;
  }
  if (world_wide == changes.size()) {
    set_world(reading, changes);
    reading.note_findings("set");
    findings_.files.insert(settings_->map_inputs.begin(), settings_->map_inputs.end());
    return;
  }
  if (world_wide > 0)
    fail_at(changes.location,
            "one request can't set both an object's keys and the world's keys; use two requests");
  const Object* const object = find(id);
  if (object == nullptr || object->is_map())
    fail_at(changes.location, "these are an object's keys, but no robot or obstacle is given");
  set_object(reading, *object, changes);
  reading.note_findings("set");
}

void Editor::set_object(ChangeReader& reading, const Object& object, const Node& changes) {
  Document& document = *reading.document;
  const Blueprint& old = *object.blueprint;
  const Node* keys = &document.copy(*old.source, *old.document);
  bool keeps_group_behavior = true;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const std::string_view path = changes.key(i).text;
    if (starts_with_key(path, "shape") && !equal_ignoring_case(path, "shape"))
      fail_at(changes.location, "give the whole 'shape', not a part of it");
    keys = &with_path(document, *keys, path, changes.value(i));
    keeps_group_behavior = keeps_group_behavior && !starts_with_key(path, "group_behavior");
  }
  keys = &reading.translate(drop_disabled(document, *keys, reading.diagnostics), Section::object);
  std::optional<ShapeRecipe> shape;
  if (const Node* const given = keys->find("shape")) shape.emplace(*given, reading);
  if (keeps_group_behavior) reading.know_group_of(old);
  Object edited = object;
  edited.blueprint = std::make_shared<Blueprint>(
      reading.blueprints.read(without_key(document, *keys, "shape"), old.role(), old.group));
  reading.diagnostics.throw_if_failed();

  if (const std::vector<Color>& colors = edited.blueprint->colors;
      colors.size() == 1 || old.colors.size() == 1)
    edited.color = colors[to_number(object.id) % colors.size()];
  edited.extra_start.resize(std::min(edited.extra_start.size(), edited.blueprint->state_size - 3));
  if (shape) {
    NumpyRandom random(derive_key(base_->origin->seed, object.random_key));
    edited.figure = shape->make(random);
    edited.shape_extras = shape->extras();
  }
  reading.keep_specs(*edited.blueprint);
  put(std::move(edited));
}

void Editor::set_world(ChangeReader& reading, const Node& changes) {
  Document& document = *reading.document;
  // A scenario with many such changes would otherwise be read again for each of them.
  bool keeps_systems = settings_->source->find("plugins") != nullptr;
  for (std::size_t i = 0; i < changes.size(); ++i)
    keeps_systems = keeps_systems && !starts_with_key(changes.key(i).text, "plugins");
  const Node* root = settings_->source;
  if (keeps_systems) root = &without_key(document, *root, "plugins");
  root = &document.copy(*root, *settings_->document);
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (lower_case(changes.key(i).text).starts_with("world.renderers"))
      fail_at(changes.location, "the renderers can't be changed while the world runs");
    root = &with_path(document, *root, changes.key(i).text, changes.value(i));
  }
  set_settings(reading, drop_disabled(document, *root, reading.diagnostics), keeps_systems);
}

void Editor::keep_systems(Document& document, Settings& settings) const {
  const Node& section = *settings_->source->find("plugins");
  settings.systems_document =
      settings_->systems_document ? settings_->systems_document : settings_->document;
  document.files.insert(settings.systems_document->files.begin(),
                        settings.systems_document->files.end());
  settings.source =
      &with_key(document, *settings.source, document.scalar("plugins", section.location), section);

  // They go between the physics and what a key of the world asks for, unless they have that too.
  const auto listed = std::span(settings_->plugins).subspan(1, as_list(&section).size());
  std::erase_if(settings.plugins, [&](const PluginSpecPtr& spec) {
    return std::ranges::any_of(listed, [&](const PluginSpecPtr& other) {
      return other->choice.plugin == spec->choice.plugin;
    });
  });
  settings.plugins.insert(settings.plugins.begin() + 1, listed.begin(), listed.end());
}

void Editor::set_settings(ChangeReader& reading, const Node& root, bool keeps_systems) {
  auto settings = std::make_shared<Settings>(
      SettingsReader(reading.translate(root, Section::file), reading).settings);
  reading.diagnostics.throw_if_failed();
  if (keeps_systems) keep_systems(*reading.document, *settings);
  if (settings->step_time != settings_->step_time)
    fail_at(root.locate("world.step_time"), "'step_time' can't be changed while the world runs");
  if (settings->map_key != settings_->map_key) replace_map(*settings, reading.diagnostics);
  if (const Object* const present = map()) take_extent(*settings, *present);
  settings_ = std::move(settings);
}

void Editor::replace_map(Settings& settings, Diagnostics& diagnostics) {
  const Object* const old = map();
  const int group = old != nullptr ? old->blueprint->group : next_group_;
  std::optional<Object> made = make_map(settings, *base_->origin, group, diagnostics);
  if (!made) {
    if (old != nullptr) remove(old->id);
    return;
  }
  made->id = old != nullptr ? old->id : ObjectId{next_id_};
  if (old == nullptr) {
    ++next_id_;
    ++next_group_;
  }
  made->name = default_name(*made);
  put(std::move(*made));
}

std::shared_ptr<const Blueprint> Editor::read_blueprint(std::string_view keys,
                                                        std::string_view group_behavior, Flags role,
                                                        int group) {
  ChangeReader reading(*this);
  Document& document = *reading.document;
  const Node& behavior = document.parse(group_behavior, "a saved group");
  const Node& offer = mapping_with(document, "group_behavior", behavior);
  reading.blueprints.know_group(group,
                                reading.translate(offer, Section::object).find("group_behavior"));
  const Node& saved = reading.parse_mapping(keys, "a saved object", false);
  auto blueprint = std::make_shared<const Blueprint>(
      reading.blueprints.read(reading.translate(saved, Section::object), role, group));
  reading.diagnostics.throw_if_failed();
  reading.keep_specs(*blueprint);
  return blueprint;
}

std::shared_ptr<const ShapeExtras> Editor::read_shape_extras(std::string_view text) {
  if (text.empty()) return nullptr;
  const auto document = std::make_shared<Document>();
  return std::make_shared<ShapeExtras>(
      ShapeExtras{document, &document->parse(text, "a saved shape")});
}

void Editor::read_settings(std::string_view text) {
  ChangeReader reading(*this);
  const Node& saved = reading.parse_mapping(text, "the saved settings", false);
  set_settings(reading, with_externals_of(*settings_, saved, reading));
}

}  // namespace paddock::core
