// Turns one object's keys into a blueprint: finds its plugins, and checks the keys against them.
#pragma once

#include <map>

#include "model/plugin_reader.hpp"

namespace paddock::core {

class BlueprintReader {
 public:
  BlueprintReader(Document& document, Binder& binder, PluginReader& plugins, const WorldPlot& plot)
      : document_(document), binder_(binder), plugins_(plugins), plot_(plot) {}

  /// `mapping` holds only `ObjectKeys`, with one object's values. `role` is robot or obstacle.
  Blueprint read(const Node& mapping, Flags role, int default_group);

  /// Tells of a group that has members already, and of its `group_behavior` if it has one.
  void know_group(int group, const Node* behavior);

 private:
  struct Behavior {
    const Node* source = nullptr;
    std::optional<PluginReader::Checked> plugin;
    BehaviorKeys keys;
  };

  std::optional<Layout> read_kinematics(const Node& mapping, Blueprint& blueprint);
  void size_commands(const Node& mapping, const Layout& layout, Blueprint& blueprint);
  Behavior read_behavior(const Node* settings);
  void choose_behavior(Blueprint& blueprint, bool driven);
  void read_sensors(const Node& mapping, Blueprint& blueprint);

  Document& document_;
  Binder& binder_;
  PluginReader& plugins_;
  const WorldPlot& plot_;
  std::map<int, Behavior> group_behaviors_;  // each group's first member's
};

}  // namespace paddock::core
