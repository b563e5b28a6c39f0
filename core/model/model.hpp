// A world as it was read: checked, spread and placed. A model never changes, so clones share it;
// adding, removing or editing an object makes a new one, which shares most of its parts.
#pragma once

#include "geometry/figure.hpp"
#include "registry/instance.hpp"

namespace paddock::core {

struct PluginSpec;
using PluginSpecPtr = std::shared_ptr<const PluginSpec>;

/// A plugin with one set of parameters. The objects that have it form a batch.
struct PluginSpec {
  std::shared_ptr<const Document> document;  // holds `choice.settings`
  Choice choice;
  std::string key;      // equal for specs that can share a batch
  std::string purpose;  // names its random streams and its state; parameters play no part in it
  PluginSpecPtr kinematics;  // of a behavior's objects
  Flags ignored_roles = 0;
  int group = -1;  // of a group behavior
  bool listed = true;
  double rate = 0;  // Hz, of a sensor; 0 for every step

  const Descriptor& descriptor() const { return choice.plugin->descriptor; }
};

/// A recorder, a bridge or a renderer: it looks on, and is no part of the world's state.
inline bool is_external(const Descriptor& plugin) {
  return plugin.external && (plugin.kind == Kind::system || plugin.kind == Kind::renderer);
}

/// The system that turns a person's input into edits, and decides when a watched run steps.
inline bool is_live_controls(const Descriptor& plugin) { return plugin.pace != nullptr; }

/// The painter or the live controls. A run has one hash and one state file with them or without.
inline bool is_for_viewing(const Descriptor& plugin) {
  return plugin.paint != nullptr || is_live_controls(plugin);
}

/// Orders the keys of specs. A scenario's may be megabytes long, so a spec's own is not read.
struct KeyOrder {
  bool operator()(std::string_view a, std::string_view b) const {
    return (a.data() != b.data() || a.size() != b.size()) && a < b;
  }
};

/// One number for each component of the command.
struct CommandLimits {
  std::vector<double> vel_min, vel_max, acce;
};

/// How an object comes by goals once it has reached its last.
enum class GoalRenewal : std::uint8_t { none, loop, by_plugin };

/// What the objects of an entry have in common.
struct Blueprint {
  std::shared_ptr<const Document> document;
  const Node* source = nullptr;          // the keys that it was read from
  const Node* group_behavior = nullptr;  // that of its group's first member
  Flags flags = 0;
  int group = 0;
  std::size_t state_size = 3, command_size = 2;
  std::vector<double> first_command;
  CommandLimits limits;
  double goal_threshold = 0.1;  // m
  bool heading_counts = false;  // for arriving
  GoalRenewal renewal = GoalRenewal::none;
  double lowest_theta = -pi;
  PluginSpecPtr kinematics, behavior;
  std::span<const Param> behavior_params;  // of the plugin that `behavior_source` names
  std::vector<PluginSpecPtr> controllers, sensors;
  std::vector<PluginSpecPtr> systems;                    // that its keys ask the world to have
  std::vector<Color> colors{Color{}};                    // which its objects take in turn
  std::vector<std::shared_ptr<const Instance>> placers;  // `keys` plugins with a `place` hook

  bool moves() const { return (flags & flag::fixed) == 0; }
  Flags role() const { return flags & (flag::robot | flag::obstacle); }

  /// Its own behavior, or else the one that it offers its group; or null.
  const Node* behavior_source() const {
    const Node* const own = source->find("behavior");
    return own != nullptr ? own : source->find("group_behavior");
  }

  /// Visits the plugins that serve its objects.
  template <class Visitor>
  void for_each_spec(const Visitor& visit) const {
    if (moves()) visit(kinematics);
    if (behavior) visit(behavior);
    for (const PluginSpecPtr& controller : controllers) visit(controller);
    for (const PluginSpecPtr& sensor : sensors) visit(sensor);
  }
};

/// The keys that plugins have added to a shape.
struct ShapeExtras {
  std::shared_ptr<const Document> document;
  const Node* source = nullptr;
};

/// These keep the ways of making an object's `random_key` apart.
inline constexpr std::uint64_t named_stream = 0, robot_stream = 1, obstacle_stream = 2,
                               spawned_stream = 3;

struct Object {
  ObjectId id{};
  std::string name;
  std::uint64_t random_key = 0;
  std::shared_ptr<const Blueprint> blueprint;
  std::shared_ptr<const Figure> figure;
  std::shared_ptr<const ShapeExtras> shape_extras;  // null if there are none
  Color color;
  Pose start;
  std::vector<double> extra_start;  // what the state has after theta; the rest is zero
  std::vector<Pose> goals;

  bool is_map() const { return (blueprint->flags & flag::map) != 0; }
};

/// Where a world came from. Editing doesn't change it.
struct Origin {
  std::shared_ptr<Registry> registry;
  ReadingContext context;  // with the world's path
  std::uint64_t seed = 0;
  std::shared_ptr<const Document> document;
  const Node* as_written = nullptr;    // the files laid over each other, with `set`
  const Node* untranslated = nullptr;  // that without unknown sections
  const Node* root = nullptr;          // and that translated
  std::vector<PluginSpecPtr> renderers;
  std::string text;                 // if it was not read from a file
  std::vector<std::uint8_t> cells;  // of the program's own map
  Grid grid;                        // its layout
  std::vector<std::string> set;     // for a reload

  const std::string& path() const { return context.world_path; }
};

/// All of a world but its objects.
struct Settings {
  std::shared_ptr<const Document> document;
  const Node* source = nullptr;
  std::string name, first_status;
  Box extent;
  double step_time = 0;  // s
  std::uint64_t steps_between_frames = 1;
  bool moves_objects = true;           // or else the caller supplies the poses
  std::vector<PluginSpecPtr> plugins;  // the physics, and then the systems
  /// Holds the section `plugins` of `source`, if an edit has left it out of `document`.
  std::shared_ptr<const Document> systems_document;
  std::optional<Choice> map;
  std::size_t map_stride = 1;  // every so many cells are kept
  Color map_color;
  std::string map_key;                  // equal for settings that give the same map
  std::vector<std::string> map_inputs;  // files that the map has read, and no key names
};

struct Model {
  std::shared_ptr<const Origin> origin;
  std::shared_ptr<const Settings> settings;
  std::uint32_t next_id = 0;
  int next_group = 0;
  /// In the order of `Bodies`: those that move first, and each kinematics and behavior batch
  /// unbroken, so that plugins work on the engine's own arrays.
  std::vector<Object> objects;
  std::vector<Index> in_id_order;
  std::vector<PluginSpecPtr> specs;

  /// Takes objects in the order of their ids. The orders that result follow from those objects
  /// alone, and not from how they came to be there.
  void arrange(std::vector<Object> by_id);

  Index index_of(ObjectId id) const;
};

/// "robot_3" and the like.
std::string default_name(const Object& object);

}  // namespace paddock::core
