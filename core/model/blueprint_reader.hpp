// Turns one object's keys into a blueprint: finds its plugins, and checks the keys against them.
#pragma once

#include <map>

#include "model/keys.hpp"
#include "model/reading.hpp"

namespace paddock::core {

class BlueprintReader {
 public:
  explicit BlueprintReader(Reading& reading) : reading_(reading) {}

  /// `given` holds only one object's keys and values. `role` is robot or obstacle.
  Blueprint read(const Node& given, Flags role, int default_group);
  /// Tells of a group that has members already, and of its `group_behavior` if it has one.
  void know_group(int group, const Node* behavior);

 private:
  struct Behavior {
    const Node* source = nullptr;
    std::optional<PluginReader::Checked> plugin;
    BehaviorKeys keys;
    std::shared_ptr<SectionKeys> added_keys;
  };

  const Layout* read_kinematics(const ObjectKeys& keys, SectionKeys& added_keys,
                                KeyEffects& effects, Blueprint& blueprint);
  void size_commands(const ObjectKeys& keys, const Layout& layout, Blueprint& blueprint);
  Behavior read_behavior(const Node* settings);
  void choose_behavior(const Behavior& own, const Behavior& offered, bool driven,
                       Blueprint& blueprint);
  std::span<const Node* const> limited_list(const Node* const& list, std::string_view what);
  void read_controllers(const Node* list, Blueprint& blueprint);
  void add_sensor(const Node& settings, bool listed, Blueprint& blueprint);
  void take_effects(const KeyEffects& effects, Blueprint& blueprint);

  Reading& reading_;
  std::map<int, Behavior> group_behaviors_;  // each group's first member's
};

}  // namespace paddock::core
