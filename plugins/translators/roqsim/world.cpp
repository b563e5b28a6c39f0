#include "world.hpp"

#include "props.hpp"
#include "robots.hpp"

namespace roqsim {
namespace {

bool is_python(std::string_view type) {
  return type.find(':') != std::string_view::npos || type.ends_with(".py");
}
bool is_bridge(std::string_view type) { return type == "ros2_bridge" || type == "sim_interfaces"; }
bool is_known(std::string_view type) {
  return Robots::spawns(type) || Devices::knows(type) || Props::knows(type) || is_bridge(type) ||
         type == "ceiling" || type == "sensor_coverage_probe" || type == "ground_truth_pose";
}

/// An item of `plugins` that names one of Paddock's systems.
bool is_system(const Node& item, const Translation& translation) {
  const Node* const name = item.is_scalar() ? &item : item.find("name");
  if (name == nullptr || translation.find_plugin(Kind::system, name->text).empty()) return false;
  for (std::size_t k = 0; item.is_mapping() && k < item.size(); ++k) {
    if (Robots::spawns(item.key(k).text) || Props::knows(item.key(k).text))
      return false;  // its instance's name
  }
  return true;
}

bool is_of_roqsim(const Node& root, const Translation& translation) {
  // What `--set` has added says nothing of the file.
  const auto has_section = [&](std::string_view key) {
    return root.find(key) != nullptr && root.find(key)->location.line != 0;
  };
  if (has_section("world") || has_section("robot") || has_section("obstacle")) return false;
  if (root.find("sim") != nullptr) return true;
  const Node* const plugins = root.find("plugins");
  return std::ranges::any_of(as_list(plugins), [&](const Node* item) {
    for (std::size_t k = 0; item->is_mapping() && k < item->size(); ++k) {
      if (is_known(item->key(k).text) || is_python(item->key(k).text))
        return !is_system(*item, translation);
    }
    return false;
  });
}

class WorldWriter : private Writer {
 public:
  explicit WorldWriter(Translation& translation)
      : Writer(translation),
        root_(*translation.root),
        translation_(translation),
        models_(translation) {}

  const Node& write() {
    const Node *const settings = root_.find("sim"), *const listed = root_.find("plugins");
    if (settings != nullptr && !settings->is_mapping())
      messages.error(settings->location, "'sim' must be a mapping");
    if (settings != nullptr) refuse_split_numbers(*settings, messages);
    const Entry sim{"sim", (settings != nullptr ? *settings : root_).location,
                    settings != nullptr ? Items{settings} : Items{}};
    Items own;
    for (const Node* item : as_list(listed))
      (is_system(*item, translation_) ? systems_ : own).push_back(item);
    std::vector<Entry> entries = read_entries(own, messages);

    Robots robots(translation_, models_);
    Props props(translation_, models_);
    const Items robot_list = robots.read(entries);
    for (const Entry& entry : entries) {
      if (Props::knows(entry.type)) props.read(entry);
      else read_other(entry);
    }
    location = sim.location;
    read_scene(sim, props);
    read_physics(sim, robots.fastest_rate);
    read_view(sim);
    read_pacing(sim);
    report_unread(sim);
    for (const Entry& entry : entries) {
      if (is_known(entry.type)) report_unread(entry);
      report_label(entry);
    }
    return put_together(robot_list, props.obstacles);
  }

 private:
  void read_other(const Entry& entry) {
    location = entry.location;
    if (is_bridge(entry.type)) {
      if (!has_bridge_) systems_.push_back(&word("ros2"));
      has_bridge_ = true;
    } else if (entry.type == "ceiling") {
      const Node& height = value_or(entry, "above_z", "2.5");
      if (!flag_of(entry, "enabled", true)) ceiling_ = &height;
    } else if (entry.type == "sensor_coverage_probe") {
      Items probe = plugin("coverage_probe");
      for (const char* key : {"sample", "resolution", "heights", "palette"})
        copy(probe, key, entry.find(key));
      systems_.push_back(&mapping(probe));
    } else if (entry.type == "ground_truth_pose") {
      entry.find("robot");  // every pose is known here
    } else if (is_python(entry.type)) {
      messages.error(
          location,
          quote(entry.type) + " is a Python plugin for roqsim; Paddock can't run such plugins");
    } else if (entry.type == "fiducial_marker") {
      messages.warning(location, "Paddock does not support fiducial markers, so it skips this one");
    } else if (!is_known(entry.type)) {
      messages.error(location, "Paddock does not support the roqsim plugin " + quote(entry.type));
    }
  }

  void read_scene(const Entry& sim, Props& props) {
    copy(world_, "name", sim.find("name"));
    if (sim.text("world", "empty_room") == "empty_room") {
      constexpr double side = Props::room_side + 2 * Props::wall_thickness;
      props.add_room(location);
      put(world_, "width", number(side));
      put(world_, "height", number(side));
      put(world_, "offset", numbers(std::array{-side / 2, -side / 2}));
      put(physics_, "floor_friction", word("2"));
    } else if (const std::string file = models_.find(*sim.find("world")); !file.empty()) {
      Items map = plugin("scene");
      put(map, "path", tree.scalar(file, sim.find("world")->location, true));
      copy(map, "ceiling", ceiling_);
      put(world_, "obstacle_map", mapping(map));
    }
  }

  /// roqsim has only the physics' step. A step here is the longest in which no sensor misses a
  /// frame.
  void read_physics(const Entry& sim, double fastest_rate) {
    for (const char* key : {"timestep", "integrator", "solver", "iterations", "ls_iterations",
                            "noslip_iterations", "impratio", "cone", "gravity"})
      copy(physics_, key, sim.find(key));
    Items physics = plugin("mujoco3d");
    physics.insert(physics.end(), physics_.begin(), physics_.end());
    put(world_, "collision_mode", mapping(physics));
    double step = 0;
    for (const double candidate : {0.1, 0.05, 0.02, 0.01}) {
      step = candidate;
      if (step * fastest_rate <= 1) break;
    }
    put(world_, "step_time", number(step));
  }

  /// MuJoCo's azimuth runs anticlockwise from +x, and its elevation is negative from above.
  void read_view(const Entry& sim) {
    const Node* const given = sim.find("view");
    if (given == nullptr) return;
    const Entry view{"view", given->location, {given}};
    const bool chases = flag_of(view, "follow_heading", false);
    Items plot, camera;
    const Node *const target = view.find("lookat"), *const followed = view.find("track");
    if (followed == nullptr) copy(camera, "target", target);
    copy(camera, "distance", view.find("distance"));
    if (view.find("azimuth") != nullptr)
      put(camera, "azimuth", number((chases ? 0 : 90) - number_of(view, "azimuth", 0)));
    if (view.find("elevation") != nullptr)
      put(camera, "elevation", number(std::clamp(-number_of(view, "elevation", 0), 0.0, 90.0)));
    if (chases) put(camera, "chase", word("true"));
    put(plot, "view", word("3d"));
    copy(plot, "viewpoint", followed);
    put(plot, "camera", mapping(camera));
    put(world_, "plot", mapping(plot));
    report_unread(view);
  }

  void read_pacing(const Entry& sim) {
    const Node* const pacing = sim.find("pacing");
    if (pacing == nullptr || equal_ignoring_case(pacing->text, "realtime")) return;
    if (equal_ignoring_case(pacing->text, "asap")) put(gui_, "speed", word("inf"));
    else if (pacing->find("factor") != nullptr) put(gui_, "speed", *pacing->find("factor"));
    else messages.error(pacing->location, "'pacing' takes realtime, asap or {factor: N}");
  }

  void report_label(const Entry& entry) {
    const bool makes_object = Robots::spawns(entry.type) || Props::knows(entry.type);
    if (!makes_object || entry.label == nullptr || entry.find("name") != nullptr) return;
    messages.warning(
        entry.label->location,
        "this 'name' labels the plugin only; to name the object, put a 'name' among the keys of " +
            quote(entry.type));
  }

  /// Key by key, and `over` wins.
  const Node& merged(const Node& under, const Node* over) {
    if (over == nullptr) return under;
    if (!under.is_mapping() || !over->is_mapping()) return *over;
    const Node* all = &under;
    for (std::size_t k = 0; k < over->size(); ++k) {
      const Node* const own = under.find(over->key(k).text);
      all = &with_key(tree, *all, over->key(k),
                      own != nullptr ? merged(*own, &over->value(k)) : over->value(k));
    }
    return *all;
  }

  /// Paddock's own sections, as `--set` adds them, change the result.
  const Node& put_together(Items robots, Items obstacles) {
    location = root_.location;
    const Node* const more_robots = root_.find("robot");
    const Node* const more_obstacles = root_.find("obstacle");
    if (more_robots != nullptr && more_robots->is_mapping() && !robots.empty())
      robots[0] = &merged(*robots[0], more_robots);
    else robots.insert(robots.end(), as_list(more_robots).begin(), as_list(more_robots).end());
    obstacles.insert(obstacles.end(), as_list(more_obstacles).begin(),
                     as_list(more_obstacles).end());
    const Node& world = merged(mapping(world_), root_.find("world"));
    Items world_keys(world.items.begin(), world.items.end());
    if (!models_.asset_folders.empty()) {
      const Node* const given = world.find("model_path");
      Items folders(as_list(given).begin(), as_list(given).end());
      for (const std::string& folder : models_.asset_folders) folders.push_back(&name(folder));
      put(world_keys, "model_path", list(folders));
    }

    Items file;
    put(file, "world", mapping(world_keys));
    if (!gui_.empty() || root_.find("gui") != nullptr)
      put(file, "gui", merged(mapping(gui_), root_.find("gui")));
    if (!robots.empty()) put(file, "robot", list(robots));
    if (!obstacles.empty()) put(file, "obstacle", list(obstacles));
    if (!systems_.empty()) put(file, "plugins", list(systems_));
    const std::set<std::string> taken{"sim", "world", "gui", "robot", "obstacle", "plugins"};
    for (std::size_t k = 0; k < root_.size(); ++k) {
      if (!taken.contains(lower_case(root_.key(k).text)))
        file.insert(file.end(), {&root_.key(k), &root_.value(k)});
    }
    return tree.collection(Node::Form::mapping, file, root_.location);
  }

  const Node& root_;
  Translation& translation_;
  ModelFinder models_;
  Items world_, physics_, gui_, systems_;
  const Node* ceiling_ = nullptr;
  bool has_bridge_ = false;
};

}  // namespace

void WorldTranslator::translate(Translation& translation) {
  if (translation.section == Section::file && is_of_roqsim(*translation.root, translation))
    translation.root = &WorldWriter(translation).write();
}

}  // namespace roqsim
