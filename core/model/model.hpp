// A world as it was read: checked, spread and placed. It never changes, so clones share it.
#pragma once

#include "geometry/figure.hpp"
#include "model/keys.hpp"
#include "registry/instance.hpp"

namespace paddock::core {

/// A place in `Model::uses`.
using UseIndex = std::uint32_t;
inline constexpr UseIndex no_use = nobody;

/// A plugin with one set of parameters. The objects that have it form a batch.
struct Use {
  Choice choice;
  std::string key;               // equal for uses that can share a batch
  std::string purpose;           // names its random streams; parameters play no part in it
  UseIndex kinematics = no_use;  // of a behavior's objects
  Flags ignored_roles = 0;
  bool listed = true;

  const Descriptor& descriptor() const { return choice.plugin->descriptor; }
};

/// What the objects of an entry have in common.
struct Blueprint {
  ObjectKeys keys;  // a driven object's command vectors all have `command_size` items
  BehaviorKeys goals;
  KinematicsKeys drive;
  Flags flags = 0;
  int group = 0;
  std::size_t state_size = 3, command_size = 2;
  UseIndex kinematics = no_use, behavior = no_use;
  std::vector<UseIndex> sensors;
  std::optional<Color> color;  // none if its objects take the palette's in turn

  bool moves() const { return (flags & flag::fixed) == 0; }
};

struct Object {
  ObjectId id = 0;
  std::string name;
  std::uint64_t random_key = 0;
  std::shared_ptr<const Blueprint> blueprint;
  std::shared_ptr<const Figure> figure;
  double wheelbase = 0;
  Color color;
  Pose start;
  std::vector<double> extra_start;  // what the state has after theta; the rest is zero
  std::vector<Pose> goals;
};

struct Model {
  std::shared_ptr<Registry> registry;
  std::shared_ptr<const Document> document;
  std::string path;
  std::uint64_t seed = 0;
  WorldKeys world;
  GuiKeys gui;
  std::vector<Use> uses;
  /// In the order of `Bodies`: those that move first, and each kinematics and behavior batch
  /// unbroken, so that plugins work on the engine's own arrays.
  std::vector<Object> objects;
};

/// Puts objects that are in the order of their ids into the order that `Model::objects` needs.
void arrange(std::vector<Object>& objects);

/// Reads the world that `options` names. It throws every error in it at once.
Model load_model(std::shared_ptr<Registry> registry, const LoadOptions& options,
                 Diagnostics& diagnostics);

}  // namespace paddock::core
