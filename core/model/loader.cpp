#include "model/loader.hpp"

#include <unordered_map>

#include "model/map_maker.hpp"
#include "model/placement.hpp"
#include "model/source.hpp"

namespace paddock::core {
namespace {

bool looks_like_objects(const Node* section) {
  // Anchored values are templates, which other sections refer to.
  return !section->anchored && std::ranges::any_of(as_list(section), [](const Node* entry) {
    return !entry->anchored && (entry->find("kinematics") != nullptr ||
                                entry->find("shape") != nullptr || entry->find("state") != nullptr);
  });
}

Model load_again(const Origin& origin, std::uint64_t seed, bool reads_files,
                 Diagnostics& diagnostics) {
  const std::vector<std::string_view> set(origin.set.begin(), origin.set.end());
  const LoadOptions options{
      .path = origin.path(),
      .text = origin.text,
      .seed = seed,
      .set = set,
      .grid = {origin.grid.extent, origin.grid.columns, origin.grid.rows, origin.cells}};
  return CheckedWorld(origin.registry, options, diagnostics, &origin, reads_files).build();
}

}  // namespace

CheckedWorld::CheckedWorld(const std::shared_ptr<Registry>& registry, const LoadOptions& options,
                           Diagnostics& diagnostics, const Origin* earlier, bool reads_files)
    : origin_{.registry = registry,
              .context = registry->reading_context(std::string(options.path)),
              .seed = options.seed,
              .text = std::string(options.text),
              .set = {options.set.begin(), options.set.end()}},
      reading_(origin_, diagnostics),
      root_(parse_and_translate(options, reads_files ? nullptr : earlier)),
      settings_(refuse_unknown_objects(root_), reading_) {
  if (earlier != nullptr) origin_.renderers = earlier->renderers;
  else read_renderers(options.renderers, settings_.renderers);
  // The map comes before the entries, as their defaults follow from the extent that it may give.
  read_map(options.grid);
  BlueprintReader blueprints(reading_);
  entries_ = EntryReader(reading_, blueprints, settings_.settings.extent)
                 .read_sections(root_, next_group_);
  if (diagnostics.error_count() == 0) check_totals(entries_, 0, diagnostics);
  diagnostics.throw_if_failed();
}

const Node& CheckedWorld::parse_and_translate(const LoadOptions& options, const Origin* earlier) {
  Document& document = *reading_.document;
  origin_.document = reading_.document;
  if (earlier == nullptr) {
    origin_.as_written = &read_source(document, options, reading_.diagnostics);
  } else {
    document.base = earlier->document->base ? earlier->document->base : earlier->document;
    document.parsed_files = earlier->document->parsed_files;
    origin_.as_written = earlier->as_written;
  }
  const Node& root = reading_.translate(*origin_.as_written, Section::file);
  origin_.untranslated = &known_sections(*origin_.as_written, reading_, true);
  origin_.root = &known_sections(root, reading_, true);
  return root;
}

/// Any other unknown key is a warning, but a world must not run with objects left out.
const Node& CheckedWorld::refuse_unknown_objects(const Node& root) {
  constexpr std::size_t most_errors = 100;
  constexpr std::array<std::string_view, 2> object_sections{"robot", "obstacle"};
  const Node* rest = &root;
  for (std::size_t i = 0; i < root.size(); ++i) {
    const Node& key = root.key(i);
    const bool is_known = find_param(FileKeys::params, key.text) != nullptr ||
                          reading_.keys.has_key(Section::file, key.text);
    if (is_known || !looks_like_objects(&root.value(i))) continue;
    reading_.diagnostics.error(
        key.location,
        fmt::format("unknown section {} holds objects, which belong under 'robot' or 'obstacle'{}",
                    shown(key.text), suggestion(key.text, object_sections)));
    if (reading_.diagnostics.error_count() > most_errors) break;
    rest = &without_key(*reading_.document, *rest, key.text);
  }
  return *rest;
}

void CheckedWorld::read_renderers(std::span<const std::string_view> asked, const Node* listed) {
  const auto add = [&](const Node& settings) {
    if (const auto renderer = reading_.plugins.read(Kind::renderer, settings)) {
      origin_.renderers.push_back(
          reading_.plugins.share(*renderer, std::to_string(origin_.renderers.size())));
    }
  };
  for (const std::string_view renderer : asked)
    add(reading_.document->parse(renderer, "--render", false));
  if (!asked.empty()) return;
  for (const Node* renderer : as_list(listed)) add(*renderer);
}

void CheckedWorld::read_map(const Grid& grid) {
  if (!grid.cells.empty() && (grid.columns == 0 || grid.cells.size() % grid.columns != 0 ||
                              grid.cells.size() / grid.columns != grid.rows)) {
    throw Error("error: the grid's number of cells must equal its columns times its rows");
  }
  origin_.cells.assign(grid.cells.begin(), grid.cells.end());
  origin_.grid = {grid.extent, grid.columns, grid.rows};
  try {
    if (reading_.diagnostics.error_count() == 0)
      map_ = make_map(settings_.settings, origin_, 0, reading_.diagnostics);
  } catch (const LocatedError& error) {
    reading_.diagnostics.error(error.location(), error.message);
  }
  if (map_) take_extent(settings_.settings, *map_);
}

Model CheckedWorld::sample(std::span<const Entry* const> entries) const {
  std::vector<Object> samples;
  Diagnostics unheard;
  for (const Entry* entry : entries) {
    Entry one = *entry;
    one.number = 1;
    one.blueprints.items = {entry->blueprints.items.back()};
    NumpyRandom random(0);
    make_objects(one, random, samples, unheard);
    samples.back().id = static_cast<ObjectId>(samples.size() - 1);
  }
  Model model{std::make_shared<Origin>(origin_), std::make_shared<Settings>(settings_.settings),
              static_cast<std::uint32_t>(samples.size()), next_group_};
  model.arrange(std::move(samples));
  return model;
}

Model CheckedWorld::build() && {
  NumpyRandom random(origin_.seed);
  std::size_t total = 1;  // the map
  for (const Entry& entry : entries_) total += entry.number;
  std::vector<Object> objects;
  objects.reserve(total);
  for (const Entry& entry : entries_) make_objects(entry, random, objects, reading_.diagnostics);
  if (map_) {
    const Blueprint blueprint{.flags = map_->blueprint->flags, .group = next_group_};
    ++next_group_;
    map_->blueprint = std::make_shared<Blueprint>(blueprint);
    objects.push_back(std::move(*map_));
  }
  clear_overlaps(entries_, random, objects);
  name_objects(objects);
  settings_.finish(objects);
  reading_.diagnostics.throw_if_failed();

  Model model{std::make_shared<Origin>(std::move(origin_)),
              std::make_shared<Settings>(std::move(settings_.settings)),
              static_cast<std::uint32_t>(objects.size()), next_group_};
  model.arrange(std::move(objects));
  return model;
}

void CheckedWorld::name_objects(std::span<Object> objects) const {
  std::unordered_map<std::string_view, Location> given;
  for (const Entry& entry : entries_) {
    for (std::size_t k = 0; k < entry.number; ++k) {
      const Node* const name = entry.names[k];
      if (name != nullptr && !given.emplace(name->text, name->location).second) {
        reading_.diagnostics.error(
            name->location, fmt::format("more than one object is named {}", shown(name->text)));
      }
    }
  }
  std::array<std::uint64_t, 2> counts{};  // of obstacles and robots so far
  for (std::uint32_t number = 0; Object & object : objects) {
    object.id = ObjectId{number};
    ++number;
    const bool robot = (object.blueprint->flags & flag::robot) != 0;
    std::uint64_t& count = counts[robot ? 1 : 0];
    const std::uint64_t place = count;
    ++count;
    // Noise follows a given name, or else the place within the role, so that adding a robot
    // changes no other object's.
    if (!object.is_map())
      object.random_key = object.name.empty()
                              ? derive_key(robot ? robot_stream : obstacle_stream, place)
                              : derive_key(named_stream, object.name);
    if (!object.name.empty()) continue;
    object.name = default_name(object);
    if (const auto taken = given.find(object.name); taken != given.end()) {
      reading_.diagnostics.error(
          taken->second,
          fmt::format("{} is also the default name of object {}", shown(object.name), object.id));
    }
  }
}

Model reload_model(const Origin& origin, std::uint64_t seed, TextSink on_warning) {
  Diagnostics diagnostics;
  Model model = load_again(origin, seed, true, diagnostics);
  diagnostics.flush(on_warning);
  return model;
}

Model reseed_model(const Origin& origin, std::uint64_t seed) {
  Diagnostics diagnostics;
  return load_again(origin, seed, false, diagnostics);
}

}  // namespace paddock::core
