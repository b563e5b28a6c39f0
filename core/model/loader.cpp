// Loading has two halves. The first only reads and checks, so that every error is reported and
// every limit is met before the second spends time and memory on maps and objects.
#include <unordered_map>

#include "config/overrides.hpp"
#include "model/map_maker.hpp"
#include "model/placement.hpp"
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
        binder_(diagnostics, std::string(options.path)),
        model_{.registry = std::move(registry),
               .document = document_,
               .path = std::string(options.path),
               .seed = options.seed},
        plugins_(*model_.registry, binder_, model_.uses) {}

  Model load() {
    read_sections(read_source(*document_, options_, diagnostics_));
    if (diagnostics_.error_count() == 0) check_totals(entries_, diagnostics_);
    diagnostics_.throw_if_failed();
    make_world();
    check_references();
    diagnostics_.throw_if_failed();
    arrange(model_.objects);
    return std::move(model_);
  }

 private:
  void read_sections(const Node& root) {
    root_ = &root;
    FileKeys keys;
    binder_.bind(refuse_unknown_objects(root), {keys}, "the file");
    model_.world = keys.world;
    model_.gui = keys.gui;
    if (const auto& old = keys.gui.keyboard.vel_max) {
      diagnostics_.notice(root.locate("gui.keyboard.vel_max"),
                          "'vel_max' is an old spelling of 'key_lv_max' and 'key_ang_max'");
      model_.gui.keyboard.key_lv_max = (*old)[0];
      model_.gui.keyboard.key_ang_max = (*old)[1];
    }

    const Node* const physics = node_of(keys.world.collision_mode);
    use_alone(Kind::physics, physics != nullptr
                                 ? *physics
                                 : document_->collection(Node::Form::mapping, {}, root.location));
    read_map(node_of(keys.world.obstacle_map));

    EntryReader reader(*document_, binder_, plugins_, keys.world.extent());
    int first_group = 0;
    for (const auto& [section, role] :
         {std::pair(node_of(keys.robot), flag::robot), {node_of(keys.obstacle), flag::obstacle}}) {
      for (int group = first_group; const Node* node : as_list(section)) {
        for (const auto& blueprint :
             entries_.emplace_back(reader.read(*node, role, group++)).blueprints.items) {
          first_group = std::max(first_group, blueprint->group + 1);
        }
      }
    }
    map_group_ = first_group;

    for (const Node* const list = node_of(keys.plugins); const Node* system : as_list(list))
      use_alone(Kind::system, *system);
    if (options_.renderers.empty()) {
      for (const Node* const list = node_of(keys.world.renderers);
           const Node* renderer : as_list(list))
        use_alone(Kind::renderer, *renderer);
    }
    for (const std::string_view renderer : options_.renderers)
      use_alone(Kind::renderer, document_->parse(renderer, "--render", false));
  }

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

  void use_alone(Kind kind, const Node& settings) {
    if (const std::optional<PluginReader::Checked> plugin = plugins_.read(kind, settings)) {
      plugins_.use(*plugin, std::to_string(model_.uses.size()));
    }
  }

  void read_map(const Node* settings) {
    if (settings == nullptr) return;
    if (settings->is_scalar()) {
      const std::array items{&document_->scalar("path", settings->location), settings};
      settings = &document_->collection(Node::Form::mapping, items, settings->location);
    }
    map_ = plugins_.read(Kind::map, *settings);
  }

  void make_world() {
    std::vector<Object>& objects = model_.objects;
    NumpyRandom random(model_.seed);
    std::size_t total = 1;
    for (const Entry& entry : entries_) total += entry.number;
    objects.reserve(total);
    for (const Entry& entry : entries_) make_objects(entry, random, objects, diagnostics_);
    if (map_) {
      if (auto map =
              make_map(map_->choice, model_, root_->locate("world.mdownsample"), diagnostics_)) {
        const Blueprint blueprint{.flags = flag::obstacle | flag::map | flag::fixed,
                                  .group = map_group_};
        objects.push_back(
            {.blueprint = std::make_shared<Blueprint>(blueprint), .figure = std::move(map)});
      }
    }
    clear_overlaps(entries_, random, objects);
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
    for (ObjectId id = 0; Object & object : model_.objects) {
      object.id = id++;
      const bool robot = (object.blueprint->flags & flag::robot) != 0;
      const std::uint64_t place = counts[robot ? 1 : 0]++;
      // Noise follows a given name, or else the place within the role, so that adding a robot
      // changes no other object's.
      object.random_key =
          object.name.empty() ? derive_key(robot ? 1 : 2, place) : derive_key(0, object.name);
      if (!object.name.empty()) continue;
      object.name = fmt::format("{}_{}", robot ? "robot" : "obstacle", object.id);
      if (const auto taken = given.find(object.name); taken != given.end()) {
        diagnostics_.error(taken->second, fmt::format("{} is also the default name of object {}",
                                                      shown(object.name), object.id));
      }
    }
  }

  /// Checks the keys that point at objects, and the drawing keys that take more than one type.
  void check_references() {
    const WorldPlot& plot = model_.world.plot;
    if (const Node* const viewpoint = node_of(plot.viewpoint)) {
      std::array<double, 2> center{};
      if (!viewpoint->is_scalar()) {
        binder_.read(*viewpoint, {.name = "viewpoint"}, center);
      } else if (std::ranges::find(model_.objects, viewpoint->text, &Object::name) ==
                 model_.objects.end()) {
        diagnostics_.warning(viewpoint->location,
                             fmt::format("no object is named {}, so there is none to follow",
                                         shown(viewpoint->text)));
      }
    }
    if (const Node* const saved = node_of(plot.saved_figure)) {
      double dpi = 0;
      if (!saved->is_mapping())
        diagnostics_.error(saved->location,
                           "'saved_figure' must be a mapping, not " + saved->description());
      if (const Node* const given = saved->find("dpi"))
        binder_.read(*given, Param{.name = "dpi"}.above(0), dpi);
    }
    if (model_.world.control_mode == WorldKeys::ControlMode::keyboard) {
      const auto id = static_cast<std::size_t>(model_.gui.keyboard.key_id);
      if (id < model_.objects.size() && (model_.objects[id].blueprint->flags & flag::robot) != 0) {
        diagnostics_.notice(
            root_->locate("world.control_mode"),
            fmt::format("{} obeys only the keyboard; --set world.control_mode=auto frees it",
                        shown(model_.objects[id].name)));
      } else if (id > 0) {
        diagnostics_.error(root_->locate("gui.keyboard.key_id"),
                           fmt::format("there is no robot {} for the keyboard to drive", id));
      }
    }
  }

  const LoadOptions& options_;
  Diagnostics& diagnostics_;
  Binder binder_;
  std::shared_ptr<Document> document_ = std::make_shared<Document>();
  Model model_;
  PluginReader plugins_;
  const Node* root_ = nullptr;
  std::vector<Entry> entries_;
  std::optional<PluginReader::Checked> map_;
  int map_group_ = 0;
};

}  // namespace

void arrange(std::vector<Object>& objects) {
  const auto batch = [](const Object& object) {
    const Blueprint& blueprint = *object.blueprint;
    return blueprint.moves() ? std::pair(blueprint.kinematics, blueprint.behavior)
                             : std::pair(no_use, no_use);
  };
  if (!std::ranges::is_sorted(objects, {}, batch)) std::ranges::stable_sort(objects, {}, batch);
}

Model load_model(std::shared_ptr<Registry> registry, const LoadOptions& options,
                 Diagnostics& diagnostics) {
  return Loader(std::move(registry), options, diagnostics).load();
}

}  // namespace paddock::core
