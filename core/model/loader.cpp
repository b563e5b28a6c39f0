// Loading has two halves. The first only reads and checks, so that every error is reported and
// every limit is met before the second spends time and memory on objects.
#include "model/loader.hpp"

#include <unordered_map>

#include "base/limits.hpp"
#include "config/overrides.hpp"
#include "model/map_maker.hpp"
#include "model/placement.hpp"
#include "model/settings_reader.hpp"
#include "model/source.hpp"
#include "paddock/text.hpp"

namespace paddock::core {
namespace {

bool looks_like_objects(const Node* section) {
  // Anchored values are templates, which other sections refer to.
  return !section->anchored && std::ranges::any_of(as_list(section), [](const Node* entry) {
    return !entry->anchored && (entry->find("kinematics") != nullptr ||
                                entry->find("shape") != nullptr || entry->find("state") != nullptr);
  });
}

class Loader {
 public:
  Loader(std::shared_ptr<Registry> registry, const LoadOptions& options, Diagnostics& diagnostics)
      : options_(options),
        diagnostics_(diagnostics),
        binder_(diagnostics, std::string(options.path), document_.get()),
        origin_{std::move(registry), std::string(options.path), options.seed, document_},
        plugins_(*origin_.registry, binder_, document_) {}

  /// Takes the tree of an earlier load, in place of reading the files.
  void reuse(const Origin& earlier) {
    document_->base = earlier.document->base ? earlier.document->base : earlier.document;
    root_ = earlier.whole;
    document_->parsed_files = earlier.document->parsed_files;
  }

  Model load(const std::vector<PluginSpecPtr>* kept_renderers, Weigh weigh = nullptr) {
    origin_.text = options_.text;
    origin_.set.assign(options_.set.begin(), options_.set.end());
    if (root_ == nullptr) root_ = &read_source(*document_, options_, diagnostics_);
    origin_.whole = root_;
    origin_.root = &known_sections(*document_, *root_, true);
    settings_ = read_settings(refuse_unknown_objects(*root_), *document_, binder_, plugins_);
    if (kept_renderers != nullptr) origin_.renderers = *kept_renderers;
    else read_renderers();
    read_map();
    BlueprintReader blueprints(*document_, binder_, plugins_, settings_.world.plot);
    entries_ = EntryReader(binder_, blueprints, settings_.world.extent())
                   .read_sections(*root_, next_group_);
    if (diagnostics_.error_count() == 0) check_totals(entries_, 0, diagnostics_);
    if (diagnostics_.error_count() == 0 && weigh != nullptr) check_channels(weigh);
    diagnostics_.throw_if_failed();

    make_world();
    check_references();
    diagnostics_.throw_if_failed();
    Model model{std::make_shared<Origin>(std::move(origin_)),
                std::make_shared<Settings>(std::move(settings_)),
                static_cast<std::uint32_t>(objects_.size()), next_group_};
    model.arrange(std::move(objects_));
    return model;
  }

 private:
  /// Any other unknown key is a warning, but a world must not run with objects left out.
  const Node& refuse_unknown_objects(const Node& root) {
    const Node* rest = &root;
    for (std::size_t i = 0; i < root.size(); ++i) {
      const Node& key = root.key(i);
      const auto is_key = [&](const Param& param) {
        return equal_ignoring_case(param.name, key.text);
      };
      if (std::ranges::any_of(FileKeys::params, is_key) || !looks_like_objects(&root.value(i)))
        continue;
      diagnostics_.error(
          key.location,
          fmt::format(
              "unknown section {} holds objects, which belong under 'robot' or 'obstacle'{}",
              shown(key.text),
              suggestion(key.text, std::array<std::string_view, 2>{"robot", "obstacle"})));
      if (diagnostics_.error_count() > 100) break;
      rest = &without_key(*document_, *rest, key.text);
    }
    return *rest;
  }

  void read_renderers() {
    const auto add = [&](const Node& settings) {
      if (const auto renderer = plugins_.read(Kind::renderer, settings)) {
        origin_.renderers.push_back(
            plugins_.use(*renderer, std::to_string(origin_.renderers.size())));
      }
    };
    for (const std::string_view renderer : options_.renderers)
      add(document_->parse(renderer, "--render", false));
    if (!options_.renderers.empty()) return;
    for (const Node* const list = node_of(settings_.world.renderers);
         const Node* renderer : as_list(list))
      add(*renderer);
  }

  /// Before the entries, as their defaults follow from the extent that it may give the world.
  void read_map() {
    const Grid& grid = options_.grid;
    if (!grid.cells.empty() && (grid.columns == 0 || grid.cells.size() % grid.columns != 0 ||
                                grid.cells.size() / grid.columns != grid.rows)) {
      throw Error("error: the grid's cells are not as many as its columns times its rows");
    }
    origin_.cells.assign(grid.cells.begin(), grid.cells.end());
    origin_.grid = {grid.extent, grid.columns, grid.rows};
    try {
      if (diagnostics_.error_count() == 0) map_ = make_map(settings_, origin_, 0, diagnostics_);
    } catch (const LocatedError& error) {
      diagnostics_.error(error.location(), error.message);
    }
    if (map_) take_extent(settings_, *map_);
  }

  /// Only a plugin's `build` knows its channels, so one object of each large entry is built first.
  void check_channels(Weigh weigh) {
    std::size_t objects = 0;
    for (const Entry& entry : entries_) objects += entry.number;
    if (objects < 50'000) return;  // so few are made at once, and `Batch` then meets the limit
    std::vector<const Entry*> large;
    std::vector<Object> samples;
    for (const Entry& entry : entries_) {
      if (entry.number < 100) continue;
      Entry one = entry;
      one.number = 1;
      one.blueprints.items = {entry.blueprints.items.back()};
      NumpyRandom random(0);
      make_objects(one, random, samples, diagnostics_);
      samples.back().id = static_cast<ObjectId>(large.size());
      large.push_back(&entry);
    }
    if (large.empty()) return;
    Model model{std::make_shared<Origin>(origin_), std::make_shared<Settings>(settings_),
                static_cast<std::uint32_t>(samples.size()), next_group_};
    model.arrange(std::move(samples));
    std::size_t total = 0;
    for (auto entry = large.begin(); const std::size_t bytes : weigh(std::move(model))) {
      const Entry& own = **entry++;
      total += bytes * (own.number + 1 - std::min(own.blueprints.items.size(), own.number));
      if (total <= limit::channel_bytes) continue;
      return diagnostics_.error(
          own.location,
          fmt::format("with this entry the readings and other plugin data pass the limit of {} GiB",
                      limit::channel_bytes >> 30));
    }
  }

  void make_world() {
    NumpyRandom random(origin_.seed);
    std::size_t total = 1;
    for (const Entry& entry : entries_) total += entry.number;
    objects_.reserve(total);
    for (const Entry& entry : entries_) make_objects(entry, random, objects_, diagnostics_);
    if (map_) {
      const Blueprint blueprint{.flags = map_->blueprint->flags, .group = next_group_++};
      map_->blueprint = std::make_shared<Blueprint>(blueprint);
      objects_.push_back(std::move(*map_));
    }
    clear_overlaps(entries_, random, objects_);
    name_objects();
  }

  void name_objects() {
    std::unordered_map<std::string_view, Location> given;
    for (const Entry& entry : entries_) {
      for (std::size_t k = 0; k < entry.number; ++k) {
        const Node* const name = entry.names[k];
        if (name != nullptr && !given.emplace(name->text, name->location).second) {
          diagnostics_.error(name->location,
                             fmt::format("more than one object is named {}", shown(name->text)));
        }
      }
    }
    std::array<std::uint64_t, 2> counts{};  // of obstacles and robots so far
    for (std::uint32_t number = 0; Object & object : objects_) {
      object.id = ObjectId{number++};
      const bool robot = (object.blueprint->flags & flag::robot) != 0;
      const std::uint64_t place = counts[robot ? 1 : 0]++;
      // Noise follows a given name, or else the place within the role, so that adding a robot
      // changes no other object's.
      if (!object.is_map())
        object.random_key =
            object.name.empty() ? derive_key(robot ? 1 : 2, place) : derive_key(0, object.name);
      if (!object.name.empty()) continue;
      object.name = default_name(object);
      if (const auto taken = given.find(object.name); taken != given.end()) {
        diagnostics_.error(taken->second, fmt::format("{} is also the default name of object {}",
                                                      shown(object.name), object.id));
      }
    }
  }

  /// Checks the keys that point at objects, and the drawing keys that take more than one type.
  void check_references() {
    const WorldPlot& plot = settings_.world.plot;
    if (const Node* const viewpoint = node_of(plot.viewpoint)) {
      std::array<double, 2> center{};
      if (!viewpoint->is_scalar()) {
        binder_.read(*viewpoint, {.name = "viewpoint"}, center);
      } else if (std::ranges::find(objects_, viewpoint->text, &Object::name) == objects_.end()) {
        diagnostics_.warning(viewpoint->location,
                             fmt::format("no object is named {}, so there is none to follow",
                                         shown(viewpoint->text)));
      }
    }
    if (settings_.world.control_mode == WorldKeys::ControlMode::keyboard) {
      const auto id = static_cast<std::size_t>(settings_.gui.keyboard.key_id);
      if (id < objects_.size() && (objects_[id].blueprint->flags & flag::robot) != 0) {
        diagnostics_.notice(
            root_->locate("world.control_mode"),
            fmt::format("{} obeys only the keyboard; --set world.control_mode=auto frees it",
                        shown(objects_[id].name)));
      } else if (id > 0) {
        diagnostics_.error(root_->locate("gui.keyboard.key_id"),
                           fmt::format("there is no robot {} for the keyboard to drive", id));
      }
    }
  }

  const LoadOptions& options_;
  Diagnostics& diagnostics_;
  std::shared_ptr<Document> document_ = std::make_shared<Document>();
  Binder binder_;
  Origin origin_;
  PluginReader plugins_;
  const Node* root_ = nullptr;
  Settings settings_;
  std::vector<Entry> entries_;
  std::vector<Object> objects_;
  std::optional<Object> map_;
  int next_group_ = 0;
};

Model load_again(const Origin& origin, std::uint64_t seed, bool reads_files) {
  const std::vector<std::string_view> set(origin.set.begin(), origin.set.end());
  const LoadOptions options{
      .path = origin.path,
      .text = origin.text,
      .seed = seed,
      .set = set,
      .grid = {origin.grid.extent, origin.grid.columns, origin.grid.rows, origin.cells}};
  Diagnostics diagnostics;
  Loader loader(origin.registry, options, diagnostics);
  if (!reads_files) loader.reuse(origin);
  return loader.load(&origin.renderers);
}

}  // namespace

Model load_model(std::shared_ptr<Registry> registry, const LoadOptions& options,
                 Diagnostics& diagnostics, Weigh weigh) {
  return Loader(std::move(registry), options, diagnostics).load(nullptr, weigh);
}

Model reload_model(const Origin& origin, std::uint64_t seed) {
  return load_again(origin, seed, true);
}

Model reseed_model(const Origin& origin, std::uint64_t seed) {
  return load_again(origin, seed, false);
}

}  // namespace paddock::core
