// A world as it was read: checked, spread and placed. A model never changes, so clones share it;
// adding, removing or editing an object makes a new one, which shares most of its parts.
#pragma once

#include "geometry/figure.hpp"
#include "model/keys.hpp"
#include "registry/instance.hpp"

namespace paddock::core {

struct PluginSpec;
using PluginSpecPtr = std::shared_ptr<const PluginSpec>;

/// A plugin with one set of parameters. The objects that have it form a batch.
struct PluginSpec {
  std::shared_ptr<const Document> document;  // holds `choice.settings`
  Choice choice;
  std::string key;      // equal for uses that can share a batch
  std::string purpose;  // names its random streams and its state; parameters play no part in it
  PluginSpecPtr kinematics;  // of a behavior's objects
  Flags ignored_roles = 0;
  int group = -1;  // of a group behavior
  bool listed = true;

  const Descriptor& descriptor() const { return choice.plugin->descriptor; }
};

/// A recorder, a bridge or a renderer: it looks on, and is no part of the world's state.
inline bool is_external(const Descriptor& plugin) {
  return plugin.external && (plugin.kind == Kind::system || plugin.kind == Kind::renderer);
}

/// Orders the keys of uses. A scenario's may be megabytes long, so a use's own is not read.
struct KeyOrder {
  bool operator()(std::string_view a, std::string_view b) const {
    return (a.data() != b.data() || a.size() != b.size()) && a < b;
  }
};

/// What is drawn in place of a shape.
struct Sprite {
  enum class Form : std::uint8_t { none, car, rover, vacuum, file };
  Form form = Form::none;
  std::optional<Color> paint;  // by default the object's
  std::string path;
};

/// What the objects of an entry have in common.
struct Blueprint {
  std::shared_ptr<const Document> document;
  const Node* source = nullptr;          // what `keys` was read from
  const Node* group_behavior = nullptr;  // that of its group's first member
  ObjectKeys keys;  // a driven object's command vectors all have `command_size` items
  BehaviorKeys goals;
  KinematicsKeys drive;
  Flags flags = 0;
  int group = 0;
  std::size_t state_size = 3, command_size = 2;
  PluginSpecPtr kinematics, behavior;
  std::vector<PluginSpecPtr> sensors;
  std::vector<Color> colors;  // which its objects take in turn
  Sprite sprite;

  bool moves() const { return (flags & flag::fixed) == 0; }
  Flags role() const { return flags & (flag::robot | flag::obstacle); }

  /// Visits the plugins that serve its objects.
  template <class Visitor>
  void for_each_use(const Visitor& visit) const {
    if (moves()) visit(kinematics);
    if (behavior) visit(behavior);
    for (const PluginSpecPtr& sensor : sensors) visit(sensor);
  }
};

struct Object {
  ObjectId id{};
  std::string name;
  std::uint64_t random_key = 0;
  std::shared_ptr<const Blueprint> blueprint;
  std::shared_ptr<const Figure> figure;
  double wheelbase = 0;
  Color color;
  Pose start;
  std::vector<double> extra_start;  // what the state has after theta; the rest is zero
  std::vector<Pose> goals;

  bool is_map() const { return (blueprint->flags & flag::map) != 0; }
};

/// Where a world came from. Editing doesn't change it.
struct Origin {
  std::shared_ptr<Registry> registry;
  std::string path;
  std::uint64_t seed = 0;
  std::shared_ptr<const Document> document;
  const Node* root = nullptr;   // the resolved world, without unknown sections
  const Node* whole = nullptr;  // with them
  std::vector<PluginSpecPtr> renderers;
  std::string text;                 // if it was not read from `path`
  std::vector<std::uint8_t> cells;  // of the program's own map
  Grid grid;                        // its layout
  std::vector<std::string> set;     // for a reload
};

/// All of a world but its objects.
struct Settings {
  std::shared_ptr<const Document> document;
  const Node* source = nullptr;
  WorldKeys world;
  GuiKeys gui;
  std::vector<PluginSpecPtr> plugins;  // the physics, and then the systems
  /// Holds the section `plugins` of `source`, if an edit has left it out of `document`.
  std::shared_ptr<const Document> systems_document;
  double dpi = 100;
  std::optional<Choice> map;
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
  std::vector<PluginSpecPtr> uses;

  /// Takes objects in the order of their ids. The orders that result follow from those objects
  /// alone, and not from how they came to be there.
  void arrange(std::vector<Object> by_id);

  Index index_of(ObjectId id) const;
};

/// "robot_3" and the like.
std::string default_name(const Object& object);

}  // namespace paddock::core
